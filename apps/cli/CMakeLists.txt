file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(fellmap-cli ${sources})
target_compile_definitions(fellmap-cli PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(fellmap-cli PRIVATE fellmap-io PkgConfig::FELL_IO_DEPS m)
set_target_properties(fellmap-cli PROPERTIES OUTPUT_NAME fellmap
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
