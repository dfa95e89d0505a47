# Sets poolpack_architecture to x86, arm or generic, and adds that architecture's backends. Each
# backend alone is compiled with its instruction set, so the library runs on any processor.
include(CheckCXXSourceCompiles)

# CMAKE_SYSTEM_PROCESSOR can differ from what the compiler builds for, so ask the compiler.
function(poolpack_check_macros result condition)
  set(CMAKE_REQUIRED_QUIET ON)
  check_cxx_source_compiles("#if !(${condition})\n#error\n#endif\nint main() {}" ${result})
endfunction()

list(LENGTH CMAKE_OSX_ARCHITECTURES apple_architectures)
if(apple_architectures GREATER 1)
  message(FATAL_ERROR "poolpack builds for one architecture at a time; join the builds with lipo.")
endif()

poolpack_check_macros(POOLPACK_IS_X86 "__x86_64__ || __i386__ || _M_X64 || _M_IX86")
poolpack_check_macros(POOLPACK_IS_ARM "__aarch64__ || __arm__ || _M_ARM64")

poolpack_add_backend(scalar)

if(POOLPACK_IS_X86)
  set(poolpack_architecture x86)
  if(MSVC)
    poolpack_add_backend(sse2)
    poolpack_add_backend(avx2 /arch:AVX2)
    poolpack_add_backend(avx512 /arch:AVX512)
  else()
    set(avx2_flags -mavx2 -mfma -mf16c)
    if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
      # GCC spills wide vectors with aligned moves, to a stack that Windows aligns to 16 bytes only.
      list(APPEND avx2_flags -Wa,-muse-unaligned-vector-move)
    endif()
    poolpack_add_backend(sse2 -msse2)
    poolpack_add_backend(avx2 ${avx2_flags})
    poolpack_add_backend(avx512 ${avx2_flags} -mavx512f -mavx512bw -mavx512dq -mavx512vl
                         ${POOLPACK_AVX512_FLAGS})
    if(CMAKE_SIZEOF_VOID_P EQUAL 4)
      # The x87 unit's extra precision would change results.
      target_compile_options(poolpack_options INTERFACE -msse2 -mfpmath=sse)
    endif()
  endif()
elseif(POOLPACK_IS_ARM)
  set(poolpack_architecture arm)
  if(CMAKE_SIZEOF_VOID_P EQUAL 4)
    poolpack_add_backend(neon -mfpu=neon)
  else()
    poolpack_add_backend(neon)
  endif()
else()
  set(poolpack_architecture generic)
endif()
