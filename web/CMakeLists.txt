# One WebAssembly module and Emscripten's glue for it. scripts/build.mjs builds this once for each
# target, and bundles the glue with web/js.

target_sources(poolpack PRIVATE platform.cpp)

file(GLOB bindings CONFIGURE_DEPENDS bindings/*.cpp)
add_executable(poolpack_module EXCLUDE_FROM_ALL ${bindings})
target_link_libraries(poolpack_module PRIVATE poolpack poolpack_internal)
target_compile_options(poolpack_module PRIVATE -fno-exceptions -fno-rtti ${simd_flags}
                                               "${POOLPACK_FOR_SIZE}")
target_compile_definitions(
  poolpack_module PRIVATE EMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0 POOLPACK_VERSION="${PROJECT_VERSION}")

set(imports ${CMAKE_CURRENT_SOURCE_DIR}/bindings/imports.js)
set(prelude ${CMAKE_CURRENT_SOURCE_DIR}/bindings/prelude.js)
set_target_properties(
  poolpack_module
  PROPERTIES OUTPUT_NAME poolpack
             LINK_DEPENDS "${imports};${prelude}"
             # Parsing Embind's headers takes longer than the rest.
             UNITY_BUILD ON)

# Binaryen's -O2 makes the module no faster, and a tenth larger once gzipped: by inlining and
# renumbering locals it takes the likeness from a template's instances. These passes keep it, and
# the last one puts the instances side by side, within gzip's window.
set(passes
    optimize-level=2 shrink-level=2 strip-target-features duplicate-function-elimination dae
    precompute dce rse simplify-locals vacuum remove-unused-names remove-unused-brs merge-blocks
    optimize-instructions vacuum
    # The first kilobyte is the stack's far end, so small offsets can go into loads and stores.
    low-memory-unused optimize-added-constants reorder-functions-by-name)
list(JOIN passes , passes)
list(TRANSFORM POOLPACK_SPARED_PASSES PREPEND -Wl,-mllvm= OUTPUT_VARIABLE spared_passes)

target_link_options(
  poolpack_module
  PRIVATE
  --no-entry
  $<$<CONFIG:Release>:-O1>
  ${spared_passes}
  -sBINARYEN_EXTRA_PASSES=${passes}
  # Keeps the names to sort by, which unless mangled would start with their return types. For
  # profilers, poolpack.js.symbols lists them by index.
  --emit-symbol-map
  -Wl,--no-demangle
  -fno-rtti
  -lembind
  --js-library=${imports}
  --pre-js=${prelude}
  # A factory that starts a compiled module at once, and asks nothing of its surroundings.
  -sMODULARIZE
  -sENVIRONMENT=web
  -sWASM_ASYNC_COMPILATION=0
  -sINCOMING_MODULE_JS_API=[]
  -sFILESYSTEM=0
  -sTEXTDECODER=0
  # No code from strings, which a content security policy forbids.
  -sDYNAMIC_EXECUTION=0
  -sEMBIND_AOT
  -sINITIAL_MEMORY=2MB
  -sMAXIMUM_MEMORY=2GB
  -sALLOW_MEMORY_GROWTH
  # Else a call beside large resident tensors could add 96 MB that it does not need.
  -sMEMORY_GROWTH_GEOMETRIC_CAP=2MB
  # bindings/malloc.cpp has the allocator.
  -sMALLOC=none
  -sABORTING_MALLOC=0
  # Below the data, so that an overflow traps.
  -sSTACK_SIZE=256KB
  -Wl,--stack-first
  -sEXPORTED_RUNTIME_METHODS=wasmMemory,stackSave,stackRestore)
