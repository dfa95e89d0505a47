# The instruction set and the backends of one WebAssembly module.
set(POOLPACK_WASM_TARGET simd CACHE STRING "The module to build: scalar, simd or relaxed-simd")

if(POOLPACK_WASM_TARGET STREQUAL "scalar")
  set(backend scalar)
elseif(POOLPACK_WASM_TARGET STREQUAL "simd")
  set(backend wasm)
  set(simd_flags -msimd128)
elseif(POOLPACK_WASM_TARGET STREQUAL "relaxed-simd")
  set(backend wasm)
  set(simd_flags -msimd128)
  set(relaxed_flags -mrelaxed-simd)
else()
  message(FATAL_ERROR "POOLPACK_WASM_TARGET is '${POOLPACK_WASM_TARGET}'; "
                      "it must be scalar, simd or relaxed-simd.")
endif()

# Only code that can use an instruction set gets its flag, so a compiler cache shares the rest among
# the modules.
target_compile_options(poolpack PRIVATE ${simd_flags})
# Engines unroll loops themselves, and the kernels are unrolled and vectorised by hand.
target_compile_options(poolpack PRIVATE -fno-unroll-loops)
poolpack_add_backend(${backend} ${simd_flags} ${relaxed_flags} -fno-vectorize -fno-slp-vectorize)

# conda-forge's Emscripten warns about the newer Binaryen that it needs to link at -O3.
add_link_options(-Wno-version-check)
