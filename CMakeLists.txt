cmake_minimum_required(VERSION 3.21)

file(STRINGS include/fellmap/api.h version_line REGEX "define FELL_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(fellmap VERSION ${version} LANGUAGES C
        DESCRIPTION "Makes, checks and draws the terrain of tile games")

option(FELL_IO "Build libfellmap-io and the command" ${PROJECT_IS_TOP_LEVEL})
option(FELL_EDITOR "Build the editor, if GTK 4 is installed" ON)
option(FELL_INSTALL "Add rules to install fellmap" ${PROJECT_IS_TOP_LEVEL})
option(FELL_TESTS "Build the tests" OFF)
option(FELL_FUZZ "Build the fuzzer, with the flags of the preset fuzz" OFF)
option(FELL_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(GNUInstallDirs)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  # A fused multiply-add would change the maps.
  add_compile_options(-ffp-contract=off -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wvla
                      -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wundef
                      $<$<BOOL:${FELL_WERROR}>:-Werror>)
endif()

add_subdirectory(src)
if(FELL_IO)
  add_subdirectory(io)
  add_subdirectory(apps/cli)
  if(FELL_EDITOR)
    add_subdirectory(apps/editor)
  endif()
endif()
if(FELL_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
if(FELL_TESTS OR FELL_FUZZ)
  add_subdirectory(fuzz)
endif()
if(FELL_INSTALL)
  include(cmake/Install.cmake)
endif()
if(FELL_INSTALL AND PROJECT_IS_TOP_LEVEL)
  include(cmake/Package.cmake)
endif()
