# The instruction set and the backends of one WebAssembly module.
set(POOLPACK_WASM_TARGET simd CACHE STRING "The module to build: scalar, simd or relaxed-simd")

if(POOLPACK_WASM_TARGET STREQUAL "scalar")
  set(backend scalar)
elseif(POOLPACK_WASM_TARGET STREQUAL "simd")
  set(backend wasm)
  target_compile_options(poolpack_options INTERFACE -msimd128)
elseif(POOLPACK_WASM_TARGET STREQUAL "relaxed-simd")
  set(backend wasm)
  target_compile_options(poolpack_options INTERFACE -msimd128 -mrelaxed-simd)
else()
  message(FATAL_ERROR "POOLPACK_WASM_TARGET is '${POOLPACK_WASM_TARGET}'; "
                      "it must be scalar, simd or relaxed-simd.")
endif()

# The kernels are unrolled and vectorised by hand.
target_compile_options(poolpack PRIVATE $<$<CONFIG:Release>:-Os>)
poolpack_add_backend(${backend} $<$<CONFIG:Release>:-O2> -fno-unroll-loops -fno-vectorize
                     -fno-slp-vectorize)

# conda-forge's Emscripten warns about the newer Binaryen that it needs to link at -O3.
add_link_options(-Wno-version-check)
