find_package(PkgConfig REQUIRED)
set(FELL_IO_MODULES "glib-2.0>=2.68" jansson libisal zlib pangocairo gdk-pixbuf-2.0 expat libzstd sqlite3
    libpng pixman-1 "libtiff-4>=4.5")
set(FELL_IO_MODULES ${FELL_IO_MODULES} PARENT_SCOPE)
pkg_check_modules(FELL_IO_DEPS REQUIRED IMPORTED_TARGET GLOBAL ${FELL_IO_MODULES})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/io/gdal/[^/]*$")
add_library(fellmap-io ${sources})
add_subdirectory(../tools/art art)
set(default_ini ${PROJECT_SOURCE_DIR}/data/default/TerrDB.ini)
add_custom_command(OUTPUT default_set.c COMMAND fellmap-art ${default_ini} default_set.c
                   DEPENDS fellmap-art ${default_ini} COMMENT "Drawing the default set" VERBATIM)
file(GLOB_RECURSE recipes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/data/recipes/*.recipe)
set(embed ${PROJECT_SOURCE_DIR}/cmake/EmbedRecipes.cmake)
add_custom_command(OUTPUT builtin_recipes.c DEPENDS ${recipes} ${embed} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/data/recipes -DOUTPUT=builtin_recipes.c -P ${embed})
target_sources(fellmap-io PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/default_set.c ${CMAKE_CURRENT_BINARY_DIR}/builtin_recipes.c)
add_library(fellmap::io ALIAS fellmap-io)
target_include_directories(fellmap-io PRIVATE .)
target_compile_definitions(fellmap-io PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64
                           FELL_GDAL_MODULE="libfellmap-gdal-${PROJECT_VERSION}.so")
target_link_libraries(fellmap-io PUBLIC fellmap PRIVATE PkgConfig::FELL_IO_DEPS m ${CMAKE_DL_LIBS})
# The names by which base/deferred.h loads these. The linker drops them, since nothing calls them directly.
foreach(name tiff cairo pangocairo gdk_pixbuf sqlite3)
  string(REGEX MATCH "[^;]*/lib${name}(-[0-9.]+)?\\.so" file "${FELL_IO_DEPS_LINK_LIBRARIES}")
  file(REAL_PATH ${file} file)
  string(REGEX MATCH "[^/]+\\.so\\.[0-9]+" soname ${file})
  string(TOUPPER ${name} name)
  target_compile_definitions(fellmap-io PRIVATE FELL_${name}_LIBRARY="${soname}")
endforeach()
set_property(TARGET PkgConfig::FELL_IO_DEPS APPEND PROPERTY INTERFACE_LINK_OPTIONS LINKER:--as-needed)
set_target_properties(fellmap-io PROPERTIES EXPORT_NAME io
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

# GDAL takes long to start, so it is behind a module that is loaded on first use.
if(FELL_GDAL)
  pkg_check_modules(FELL_GDAL_DEPS IMPORTED_TARGET "gdal>=3.4" glib-2.0)
endif()
if(FELL_GDAL AND FELL_GDAL_DEPS_FOUND)
  file(GLOB sources CONFIGURE_DEPENDS gdal/*.c)
  add_library(fellmap-gdal MODULE ${sources})
  target_include_directories(fellmap-gdal PRIVATE .)
  target_link_libraries(fellmap-gdal PRIVATE fellmap PkgConfig::FELL_GDAL_DEPS m)
  set_target_properties(fellmap-gdal PROPERTIES OUTPUT_NAME fellmap-gdal-${PROJECT_VERSION}
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_dependencies(fellmap-io fellmap-gdal)
  # GDAL throws C++ exceptions, and ASan stops at the first unless their runtime was loaded at the start.
  if(CMAKE_C_FLAGS MATCHES "-fsanitize=[^ ]*address")
    target_link_options(fellmap-io INTERFACE LINKER:--push-state,--no-as-needed,-lstdc++,--pop-state)
  endif()
elseif(FELL_GDAL)
  message(WARNING "Without GDAL (libgdal-dev), fellmap reads no georeferenced elevation data.")
endif()
