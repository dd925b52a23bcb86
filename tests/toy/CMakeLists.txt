# The command and the editor once more, with one file added to the library and one row to its table.
set(table ${PROJECT_SOURCE_DIR}/io/formats/table)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table}.def)
file(READ ${table}.def rows)
file(CONFIGURE OUTPUT formats/table.def CONTENT "${rows}FORMAT(toy)\n")

add_library(toy-format OBJECT format.c ${table}.c)
target_include_directories(toy-format PRIVATE ${CMAKE_CURRENT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/io)
target_link_libraries(toy-format PUBLIC fellmap PkgConfig::FELL_IO_DEPS m)
set(other_objects "$<FILTER:$<TARGET_OBJECTS:fellmap-io>,EXCLUDE,formats/table[.]c>")

add_executable(toy-fellmap $<TARGET_OBJECTS:fellmap-cli> ${other_objects})
target_link_libraries(toy-fellmap PRIVATE toy-format)
if(TARGET fellmap-editor)
  add_executable(toy-editor "$<FILTER:$<TARGET_OBJECTS:fellmap-editor>,EXCLUDE,[.][gp]ch$>" ${other_objects})
  target_link_libraries(toy-editor PRIVATE toy-format PkgConfig::FELL_EDITOR_DEPS)
endif()
