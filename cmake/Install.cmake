include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/fellmap)
file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" pc_to_prefix ${pc_to_prefix})

# Whoever links a static library also links what that library needs.
function(fell_install_library target pc_description pc_requires pc_needs pc_libs)
  if(BUILD_SHARED_LIBS)
    set(pc_requires_private ${pc_needs})
    set(pc_libs "")
  else()
    string(APPEND pc_requires " ${pc_needs}")
  endif()
  configure_file(${PROJECT_SOURCE_DIR}/cmake/library.pc.in ${target}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${target}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
  install(TARGETS ${target} EXPORT ${target}-targets)
  install(EXPORT ${target}-targets NAMESPACE fellmap:: DESTINATION ${package_dir})
endfunction()

fell_install_library(fellmap "${PROJECT_DESCRIPTION}" "" "" -lm)
install(DIRECTORY include/fellmap TYPE INCLUDE PATTERN unstable EXCLUDE)
if(FELL_IO)
  string(REPLACE ";" " " io_modules "${FELL_IO_MODULES}")
  string(REPLACE ">=" " >= " pc_modules "${io_modules}")
  fell_install_library(fellmap-io "Files and threads for fellmap" fellmap "${pc_modules}" "")
  install(TARGETS fellmap-cli)
endif()
if(TARGET fellmap-editor)
  install(TARGETS fellmap-editor)
endif()

configure_file(cmake/fellmap-config.cmake.in fellmap-config.cmake @ONLY)
write_basic_package_version_file(fellmap-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/fellmap-config.cmake
              ${PROJECT_BINARY_DIR}/fellmap-config-version.cmake
        DESTINATION ${package_dir})
