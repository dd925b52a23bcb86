# The page takes two builds. That for the host writes the terrain sets as C, since reading them needs
# libfellmap-io. That for WebAssembly is told of the file by FELL_WEB_SETS.
if(FELL_IO)
  add_executable(web-write-sets EXCLUDE_FROM_ALL write_sets.c)
  target_link_libraries(web-write-sets PRIVATE fellmap-io)
  set(FELL_WEB_SETS ${PROJECT_BINARY_DIR}/web_sets.c)
  add_custom_command(OUTPUT ${FELL_WEB_SETS} COMMAND web-write-sets ${FELL_WEB_SETS} DEPENDS web-write-sets VERBATIM)
endif()

file(GLOB_RECURSE recipes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/data/recipes/*.recipe)
set(embed ${PROJECT_SOURCE_DIR}/cmake/EmbedRecipes.cmake)
add_custom_command(OUTPUT builtin_recipes.c DEPENDS ${recipes} ${embed} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/data/recipes -DOUTPUT=builtin_recipes.c -P ${embed})

set(io ${PROJECT_SOURCE_DIR}/io)
add_library(web-builtins STATIC EXCLUDE_FROM_ALL builtins.c ${FELL_WEB_SETS} ${CMAKE_CURRENT_BINARY_DIR}/builtin_recipes.c
            ${io}/assets/guess.c ${io}/assets/recipes/builtin.c)
target_include_directories(web-builtins PUBLIC . ${io})
target_link_libraries(web-builtins PUBLIC fellmap)

# What the tests and the benchmark run on each processor.
add_executable(portable-probe ${PROJECT_SOURCE_DIR}/tests/portable/probe.c)
target_link_libraries(portable-probe PRIVATE web-builtins)
set_target_properties(portable-probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT FELL_TESTS OR CMAKE_C_FLAGS MATCHES "-fsanitize")
  set_target_properties(portable-probe PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "wasm32")
  # So that it is linted like the rest.
  add_library(web-bridge OBJECT EXCLUDE_FROM_ALL bridge.c wesnoth_map.c)
  target_link_libraries(web-bridge PRIVATE web-builtins)
  return()
endif()

# The probe measures the stack, so it has room to spare.
target_link_options(portable-probe PRIVATE -Wl,-z,stack-size=2097152)

add_executable(web-bridge bridge.c wesnoth_map.c)
target_link_libraries(web-bridge PRIVATE web-builtins)
target_link_options(web-bridge PRIVATE -mexec-model=reactor
                    -Wl,--strip-all,--max-memory=1073741824,-z,stack-size=524288)

find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
file(GLOB parts CONFIGURE_DEPENDS *.html *.css *.js ../tutorial/*.recipe ../highlands/Landscape.txt)
set(page ${PROJECT_BINARY_DIR}/fellmap.html)
add_custom_command(OUTPUT ${page} DEPENDS web-bridge bundle.py ${parts} VERBATIM
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/bundle.py $<TARGET_FILE:web-bridge> ${page})
add_custom_target(web-page ALL DEPENDS ${page})
