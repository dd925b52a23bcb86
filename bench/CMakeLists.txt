add_executable(bench-redraw redraw.c)
target_link_libraries(bench-redraw PRIVATE fellmap-io PkgConfig::FELL_IO_DEPS)
add_executable(bench-walk walk.c)
target_link_libraries(bench-walk PRIVATE fellmap-io PkgConfig::FELL_IO_DEPS)
