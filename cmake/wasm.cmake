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
# What plans and checks is compiled for size: beside -Os, that takes 7 KB off the download and adds
# a twentieth to the smallest calls. The kernels are unrolled and vectorised by hand.
set(POOLPACK_FOR_SIZE "$<$<CONFIG:Release>:-Oz;-flto>")
target_compile_options(poolpack PRIVATE "${POOLPACK_FOR_SIZE}")
# These passes make code longer and each copy of it less like the next, and the engine's own compiler
# does their work again. Leaving them out takes 4 KB off the download.
set(POOLPACK_SPARED_PASSES -disable-machine-cse -disable-machine-licm -enable-pre=false
                           -enable-load-pre=false)
set(spared_in_kernels ${POOLPACK_SPARED_PASSES} -jump-threading-threshold=0
                      -rotation-max-header-size=0)
list(TRANSFORM spared_in_kernels PREPEND -mllvm=)
poolpack_add_backend(${backend} ${simd_flags} ${relaxed_flags} $<$<CONFIG:Release>:-O2> -fno-lto
                     -fno-unroll-loops -fno-vectorize -fno-slp-vectorize ${spared_in_kernels})

# conda-forge's Emscripten warns about the newer Binaryen that it needs to link at -O3.
add_link_options(-Wno-version-check)
