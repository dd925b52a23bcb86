find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

file(GLOB target_sources CONFIGURE_DEPENDS targets/*.c)
# Only the fuzzer calls libfuzzer.c, but any build compiles and lints it.
add_library(fuzz-targets STATIC harness.c libfuzzer.c probes.c ${target_sources})
target_include_directories(fuzz-targets PUBLIC .)
target_compile_definitions(fuzz-targets PUBLIC _GNU_SOURCE)
target_link_libraries(fuzz-targets PUBLIC fellmap-io PkgConfig::FELL_IO_DEPS)

if(FELL_FUZZ)
  add_executable(fellmap-fuzz libfuzzer.c)
  target_link_libraries(fellmap-fuzz PRIVATE fuzz-targets -fsanitize=fuzzer)
endif()

add_executable(fellmap-replay replay.c)
target_link_libraries(fellmap-replay PRIVATE fuzz-targets)

add_test(NAME fuzz/seeds
         COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/seeds.py $<TARGET_FILE:fellmap-cli> seeds)
set_tests_properties(fuzz/seeds PROPERTIES FIXTURES_SETUP fuzz_seeds)
foreach(source ${target_sources})
  cmake_path(GET source STEM name)
  add_test(NAME fuzz/${name} COMMAND fellmap-replay ${name} seeds/${name})
  # ASan holds back freed memory, which would count as the input's.
  set_tests_properties(fuzz/${name} PROPERTIES FIXTURES_REQUIRED fuzz_seeds
                       ENVIRONMENT "ASAN_OPTIONS=quarantine_size_mb=16;G_SLICE=always-malloc")
endforeach()
