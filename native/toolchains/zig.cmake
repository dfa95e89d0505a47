# Compiles for ${POOLPACK_TRIPLE}, which is macOS or Windows, with the Zig at ${POOLPACK_ZIG}. It
# brings those systems' headers. Nothing is linked, since that would have Zig build its libc++.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES POOLPACK_TRIPLE POOLPACK_ZIG)
set(POOLPACK_ZIG zig CACHE STRING "The Zig program")
string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR ${POOLPACK_TRIPLE})
if(POOLPACK_TRIPLE MATCHES macos)
  set(CMAKE_SYSTEM_NAME Darwin)
  # CMake insists on this tool, which only a shared library needs.
  set(CMAKE_INSTALL_NAME_TOOL true)
else()
  set(CMAKE_SYSTEM_NAME Windows)
endif()
set(CMAKE_CXX_COMPILER ${POOLPACK_ZIG} c++ -target ${POOLPACK_TRIPLE} -c)
# ccache cannot read a compiler's name of several words.
unset(ENV{CMAKE_CXX_COMPILER_LAUNCHER})
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
# Zig would add debug information and a sanitizer to an unoptimised build.
set(CMAKE_CXX_FLAGS_INIT "-g0 -fno-sanitize=undefined")
# Zig turns off each feature that the flags do not name, and 512-bit registers are one.
set(POOLPACK_AVX512_FLAGS -mevex512)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_DISABLE_FIND_PACKAGE_OpenMP ON)
