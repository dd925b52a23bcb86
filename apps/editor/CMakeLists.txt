find_package(PkgConfig REQUIRED)
pkg_check_modules(FELL_EDITOR_DEPS IMPORTED_TARGET GLOBAL
                  gtk4>=4.8 libadwaita-1>=1.2 gtksourceview-5)
if(NOT FELL_EDITOR_DEPS_FOUND)
  message(NOTICE "The editor is left out: it needs GTK 4.8, libadwaita 1.2 and GtkSourceView 5.")
  return()
endif()

pkg_get_variable(compile_resources gio-2.0 glib_compile_resources)
file(GLOB_RECURSE resources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/resources resources/*)
list(JOIN resources "</file><file>" files)
file(CONFIGURE OUTPUT resources.xml CONTENT
     "<gresources><gresource prefix='/org/fellmap/Editor'><file>${files}</file></gresource></gresources>")
list(TRANSFORM resources PREPEND resources/)
add_custom_command(OUTPUT resources.c VERBATIM
  COMMAND ${compile_resources} --generate-source --target=resources.c
          --sourcedir=${CMAKE_CURRENT_SOURCE_DIR}/resources resources.xml
  DEPENDS ${resources} ${CMAKE_CURRENT_BINARY_DIR}/resources.xml)
set_source_files_properties(resources.c PROPERTIES COMPILE_OPTIONS -w SKIP_PRECOMPILE_HEADERS ON)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(fellmap-editor ${sources} resources.c)
target_include_directories(fellmap-editor PRIVATE .)
target_precompile_headers(fellmap-editor PRIVATE <adwaita.h>)
# Newer toolkits must not warn of what the oldest supported one has no substitute for.
target_compile_definitions(fellmap-editor PRIVATE _XOPEN_SOURCE=700
                           GDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8
                           ADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2)
target_link_libraries(fellmap-editor PRIVATE fellmap-io PkgConfig::FELL_EDITOR_DEPS m)
set_target_properties(fellmap-editor PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
