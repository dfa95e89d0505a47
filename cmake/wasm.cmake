# The instruction set and the backends of one WebAssembly module.
set(POOLPACK_WASM_TARGET simd CACHE STRING "The module to build: scalar, simd or relaxed-simd")

if(POOLPACK_WASM_TARGET STREQUAL "scalar")
  set(backends scalar)
elseif(POOLPACK_WASM_TARGET STREQUAL "simd")
  set(backends wasm_x86 wasm_arm)
  target_compile_options(poolpack_options INTERFACE -msimd128)
elseif(POOLPACK_WASM_TARGET STREQUAL "relaxed-simd")
  set(backends wasm_x86 wasm_arm)
  target_compile_options(poolpack_options INTERFACE -msimd128 -mrelaxed-simd)
else()
  message(FATAL_ERROR "POOLPACK_WASM_TARGET is '${POOLPACK_WASM_TARGET}'; "
                      "it must be scalar, simd or relaxed-simd.")
endif()

# Only the kernels are worth their size in speed.
target_compile_options(poolpack PRIVATE $<$<CONFIG:Release>:-Os>)
foreach(backend IN LISTS backends)
  poolpack_add_backend(${backend} $<$<CONFIG:Release>:-O3>)
endforeach()

# conda-forge's Emscripten warns about the newer Binaryen that it needs to link at -O3.
add_link_options(-Wno-version-check)
