find_package(PkgConfig REQUIRED)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
pkg_check_modules(FELL_TEST_DEPS REQUIRED IMPORTED_TARGET cmocka libpng)

add_library(test-support STATIC unit/support.c unit/land_support.c unit/starving.c unit/water_support.c)
target_link_libraries(test-support PUBLIC fellmap-io PkgConfig::FELL_IO_DEPS PkgConfig::FELL_TEST_DEPS m)
target_compile_definitions(test-support PUBLIC PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")

file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source ${unit_tests})
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test-support)
  add_test(NAME unit/${name} COMMAND ${name})
endforeach()

# The library hides its search for routes, so this takes the core's objects.
add_executable(test_search core/test_search.c $<TARGET_OBJECTS:fellmap>)
target_include_directories(test_search PRIVATE ../src $<TARGET_PROPERTY:fellmap,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(test_search PRIVATE PkgConfig::FELL_IO_DEPS PkgConfig::FELL_TEST_DEPS m)
add_test(NAME unit/test_search COMMAND test_search)

file(GLOB python_tests CONFIGURE_DEPENDS cli/test_*.py editor/test_*.py)
add_library(glib-locks OBJECT EXCLUDE_FROM_ALL threads/glib_locks.c)
target_link_libraries(glib-locks PRIVATE PkgConfig::FELL_IO_DEPS ${CMAKE_DL_LIBS})
target_compile_definitions(glib-locks PRIVATE _GNU_SOURCE)
set_target_properties(glib-locks PROPERTIES C_VISIBILITY_PRESET default)
if(CMAKE_C_FLAGS MATCHES "-fsanitize=thread")
  target_link_libraries(fellmap-cli PRIVATE glib-locks)
  # It has one thread, and would take several times as long to draw the default set.
  target_compile_options(fellmap-art PRIVATE -fno-sanitize=thread -O2)
  list(APPEND python_tests ${CMAKE_CURRENT_SOURCE_DIR}/threads/test_races.py)
endif()
foreach(source ${python_tests})
  cmake_path(GET source STEM name)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME kind)
  add_test(NAME ${kind}/${name} COMMAND Python3::Interpreter -B -m unittest -v ${name}
           WORKING_DIRECTORY ${folder})
  # A suite that lacks its game or its data exits with 77, and CTest lists it as skipped.
  set_tests_properties(${kind}/${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT
    "FELLMAP=$<TARGET_FILE:fellmap-cli>;FELL_BUILD=${PROJECT_BINARY_DIR};CC=${CMAKE_C_COMPILER};CFLAGS=${CMAKE_C_FLAGS}")
endforeach()

add_library(faults MODULE cli/faults.c)
target_compile_definitions(faults PRIVATE _GNU_SOURCE)
target_link_libraries(faults PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(faults PROPERTIES C_VISIBILITY_PRESET default)

if(TARGET fellmap-editor)
  add_library(editor-probe MODULE editor/probe.c)
  target_link_libraries(editor-probe PRIVATE PkgConfig::FELL_EDITOR_DEPS PkgConfig::FELL_IO_DEPS X11)
  # The editor's own level of the API. GTK 4.18 deprecates its X11 functions and has none in their place.
  target_compile_definitions(editor-probe PRIVATE GDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8)
endif()

# The library hides its WML reader, so this compiles its own copy.
file(GLOB wml_sources CONFIGURE_DEPENDS ../io/assets/wesnoth/wml/*.c)
add_executable(preprocess preprocess.c ../io/base/file.c ../io/base/lock.c ../io/base/system.c ${wml_sources})
target_include_directories(preprocess PRIVATE ../io)
target_compile_definitions(preprocess PRIVATE _GNU_SOURCE)
target_link_libraries(preprocess PRIVATE fellmap PkgConfig::FELL_IO_DEPS)

add_subdirectory(toy)

# So that the examples are compiled and linted like the rest.
foreach(example print_map dungeon game_loop convert document)
  add_executable(example-${example} ../examples/${example}.c)
  target_link_libraries(example-${example} PRIVATE fellmap-io)
endforeach()

get_directory_property(all_tests TESTS)
set_property(TEST ${all_tests} APPEND PROPERTY ENVIRONMENT
  "LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp:print_suppressions=0")
