# A toolchain for WebAssembly: clang, lld and wasi-libc. Debian's are found by themselves. With
# others, set CMAKE_C_COMPILER and CMAKE_SYSROOT.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
if(NOT CMAKE_C_COMPILER)
  set(CMAKE_C_COMPILER clang)
endif()
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
set(CMAKE_C_FLAGS_INIT -msimd128)
# The stack then grows away from the data, so that overflowing it traps.
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,--stack-first)
