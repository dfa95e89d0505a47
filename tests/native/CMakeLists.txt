option(POOLPACK_BUILD_FUZZER "Build the libFuzzer target, which needs Clang" OFF)

# Each target is one translation unit: the tests are built for many platforms, and most of that time
# would go to parsing the same headers.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
if(POOLPACK_BUILD_FUZZER)
  # Only the library's coverage should guide the fuzzer.
  add_compile_options(-fno-sanitize=fuzzer-no-link)
endif()
if(EMSCRIPTEN)
  add_link_options(-O1 -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB -sEXIT_RUNTIME -sNODERAWFS
                   --profiling-funcs)
endif()

file(GLOB harness_sources CONFIGURE_DEPENDS harness/*.cpp reference/*.cpp)
add_library(poolpack_harness STATIC ${harness_sources})
target_include_directories(poolpack_harness PUBLIC .)
target_link_libraries(poolpack_harness PUBLIC poolpack poolpack_internal)
if(NOT MSVC)
  # The reference's loops take longer than the library's. What it hands the library is fenced, or
  # comes from the sanitizers' own allocator.
  target_compile_options(poolpack_harness PRIVATE -O2 -fno-sanitize=address,undefined)
endif()
if(BUILD_SHARED_LIBS)
  # The harness needs the library's hooks, which a shared one does not export.
  target_sources(poolpack_harness PRIVATE $<TARGET_OBJECTS:poolpack>)
endif()
# <windows.h> must not spill its macros over the rest.
set_source_files_properties(harness/fenced_buffer.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                                                                 COMPILE_DEFINITIONS NOMINMAX)

add_executable(poolpack_tests)
if(EMSCRIPTEN)
  set(environment --pre-js=${CMAKE_CURRENT_SOURCE_DIR}/environment.js)
endif()
target_link_libraries(poolpack_tests PRIVATE poolpack_harness GTest::gtest ${environment})
if(NOT MSVC)
  # The suite only arranges cases; the loops over elements are in the harness.
  target_compile_options(poolpack_tests PRIVATE -O0)
endif()
# In a Wasm module, this tells the tests of kernels whose tables to take.
target_compile_options(poolpack_tests PRIVATE ${simd_flags})

if(POOLPACK_SANITIZE MATCHES thread)
  target_sources(poolpack_tests PRIVATE suite/main.cpp suite/threads_test.cpp)
  # Without OpenMP, whose synchronisation ThreadSanitizer cannot see.
  add_test(NAME threads COMMAND poolpack_tests)
else()
  add_executable(poolpack_corpus corpus.cpp)
  target_link_libraries(poolpack_corpus PRIVATE poolpack_harness)
  target_compile_options(poolpack_corpus PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-O1>)

  # The property tests alone, which build in a fraction of the suite's time.
  add_executable(poolpack_properties EXCLUDE_FROM_ALL suite/main.cpp suite/property_test.cpp)
  target_link_libraries(poolpack_properties PRIVATE poolpack_harness GTest::gtest ${environment})
  target_compile_options(poolpack_properties PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-O0> ${simd_flags})

  file(GLOB suite_sources CONFIGURE_DEPENDS suite/*.cpp)
  target_sources(poolpack_tests PRIVATE ${suite_sources})
  include(primitives/checks.cmake)
  if(TARGET poolpack::openmp)
    target_link_libraries(poolpack_tests PRIVATE poolpack::openmp)
  endif()
  add_test(NAME suite COMMAND poolpack_tests)
  # Else glibc hands each large array back to the system, and the next one faults its pages in.
  set_tests_properties(
    suite PROPERTIES ENVIRONMENT "MALLOC_MMAP_MAX_=0;MALLOC_TRIM_THRESHOLD_=2000000000")
endif()

if(NOT EMSCRIPTEN)
  find_package(Threads REQUIRED)
  target_link_libraries(poolpack_tests PRIVATE Threads::Threads)

  add_executable(poolpack_first_use first_use.cpp)
  target_link_libraries(poolpack_first_use PRIVATE poolpack poolpack_options Threads::Threads)
  add_dependencies(poolpack_tests poolpack_first_use)
  function(add_first_use_test requested expected)
    add_test(NAME first_use.${expected} COMMAND poolpack_first_use ${expected})
    set_tests_properties(first_use.${expected} PROPERTIES ENVIRONMENT POOLPACK_BACKEND=${requested})
  endfunction()
  add_first_use_test("" fastest)
  add_first_use_test(scalar scalar)
  add_first_use_test(abacus none)
endif()

if(POOLPACK_BUILD_FUZZER)
  add_executable(poolpack_fuzz fuzz.cpp)
  target_link_libraries(poolpack_fuzz PRIVATE poolpack_harness)
  target_link_options(poolpack_fuzz PRIVATE -fsanitize=fuzzer)
endif()
