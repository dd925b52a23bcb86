include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/fellmap)
file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" pc_to_prefix ${pc_to_prefix})

# A static build also installs a shared library, from the same objects.
function(fell_install_library target shared_name pc_description pc_requires pc_needs pc_libs)
  set(shared ${target})
  if(NOT BUILD_SHARED_LIBS AND NOT WIN32)
    set(shared ${target}-shared)
    add_library(${shared} SHARED $<TARGET_OBJECTS:${target}>)
    target_include_directories(${shared} INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_link_libraries(${shared} PRIVATE m ${ARGN})
    set_target_properties(${shared} PROPERTIES OUTPUT_NAME ${target} EXPORT_NAME ${shared_name}
                          VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
    install(TARGETS ${shared} EXPORT ${target}-targets)
  endif()
  set_target_properties(${shared} PROPERTIES INSTALL_RPATH $ORIGIN)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/library.pc.in ${target}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${target}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
  install(TARGETS ${target} EXPORT ${target}-targets)
  install(EXPORT ${target}-targets NAMESPACE fellmap:: DESTINATION ${package_dir})
endfunction()

fell_install_library(fellmap shared "${PROJECT_DESCRIPTION}" "" "" -lm)
install(DIRECTORY include/fellmap TYPE INCLUDE PATTERN internal EXCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)

if(FELL_IO)
  string(REPLACE ";" " " io_modules "${FELL_IO_MODULES}")
  string(REPLACE ">=" " >= " pc_modules "${io_modules}")
  fell_install_library(fellmap-io io-shared "Files and threads for fellmap" fellmap "${pc_modules}" ""
                       PkgConfig::FELL_IO_DEPS)
  if(TARGET fellmap-io-shared)
    target_link_libraries(fellmap-io-shared PUBLIC fellmap-shared)
  endif()
  add_custom_command(OUTPUT fellmap.1 DEPENDS fellmap-cli packaging/man-page VERBATIM
                     COMMAND sh ${PROJECT_SOURCE_DIR}/packaging/man-page $<TARGET_FILE:fellmap-cli> fellmap.1)
  add_custom_target(fellmap-man ALL DEPENDS fellmap.1)
  install(TARGETS fellmap-cli)
  install(FILES ${PROJECT_BINARY_DIR}/fellmap.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES packaging/fellmap.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
          RENAME fellmap)
  install(FILES README.md CHANGELOG.md CONTRIBUTING.md TYPE DOC)
  install(DIRECTORY docs examples TYPE DOC)
endif()

if(TARGET fellmap-gdal)
  install(TARGETS fellmap-gdal DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()

if(TARGET fellmap-editor)
  install(TARGETS fellmap-editor)
  install(FILES packaging/fellmap-editor.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES packaging/org.fellmap.Editor.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
  install(FILES packaging/org.fellmap.Editor.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
  install(FILES apps/editor/resources/icons/scalable/apps/org.fellmap.Editor.svg
          DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
endif()

# To make room for the installed path, CMake would add an empty entry to the built one. That would load libraries from
# whatever folder the program is run in.
foreach(target fellmap fellmap-io fellmap-gdal fellmap-cli fellmap-editor)
  if(FELL_IO AND TARGET ${target})
    set_target_properties(${target} PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON
                          LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  endif()
endforeach()

configure_file(cmake/fellmap-config.cmake.in fellmap-config.cmake @ONLY)
write_basic_package_version_file(fellmap-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/fellmap-config.cmake
              ${PROJECT_BINARY_DIR}/fellmap-config-version.cmake
        DESTINATION ${package_dir})
