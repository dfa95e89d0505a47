# A WebAssembly module for each of the package's entry points, and Emscripten's glue for it.
# scripts/build.mjs builds these once for each target, and bundles the glue with web/js.

target_sources(poolpack PRIVATE platform.cpp)

set(imports ${CMAKE_CURRENT_SOURCE_DIR}/bindings/imports.js)
set(prelude ${CMAKE_CURRENT_SOURCE_DIR}/bindings/prelude.js)
file(GLOB bindings CONFIGURE_DEPENDS bindings/*.cpp)

add_link_options(
  --no-entry
  # -O3 would also rename each module's imports in its own way, and they share one glue.
  $<$<CONFIG:Release>:-O2>
  # Binaryen would inline any function that has one caller. Engines allocate registers worse in long
  # functions, and move a call to optimised code only when it enters one.
  -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=0
  # poolpack.js.symbols names the functions by index. LDFLAGS=--profiling-funcs puts the names in
  # the module itself.
  --emit-symbol-map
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
  -sEXPORTED_RUNTIME_METHODS=wasmMemory,wasmTable,stackSave,stackRestore)

# All link the same library, of which they keep what their operators reach.
foreach(entry IN ITEMS poolpack reduce pool)
  set(module ${entry}_module)
  add_executable(${module} EXCLUDE_FROM_ALL ${bindings})
  target_link_libraries(${module} PRIVATE poolpack poolpack_internal)
  target_compile_options(${module} PRIVATE -fno-exceptions -fno-rtti ${simd_flags})
  target_compile_definitions(
    ${module} PRIVATE EMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0 POOLPACK_VERSION="${PROJECT_VERSION}")
  set_target_properties(
    ${module}
    PROPERTIES OUTPUT_NAME ${entry}
               LINK_DEPENDS "${imports};${prelude}"
               # Parsing Embind's headers takes longer than the rest.
               UNITY_BUILD ON
               UNITY_BUILD_BATCH_SIZE 0)

  list(JOIN chosen_operators "|" chosen)
  list(FILTER ${entry}_operators INCLUDE REGEX "^(${chosen})$")
  list(JOIN ${entry}_operators "," names)
  target_compile_definitions(${module} PRIVATE POOLPACK_OPERATORS="${names}")
endforeach()
