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
  add_link_options(-O1 -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB -sEXIT_RUNTIME -sNODERAWFS)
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

add_executable(poolpack_corpus corpus.cpp)
target_link_libraries(poolpack_corpus PRIVATE poolpack_harness)

file(GLOB suite_sources CONFIGURE_DEPENDS suite/*.cpp)
add_executable(poolpack_tests ${suite_sources} primitives/probe.cpp)
target_link_libraries(poolpack_tests PRIVATE poolpack_harness GTest::gtest)
if(NOT MSVC)
  # The suite only arranges cases; the loops over elements are in the harness.
  target_compile_options(poolpack_tests PRIVATE -O0)
endif()

# The checks of the SIMD primitives are compiled once for each backend, with its flags.
get_target_property(backend_sources poolpack SOURCES)
list(FILTER backend_sources INCLUDE REGEX src/backends/)
foreach(source IN LISTS backend_sources)
  cmake_path(GET source STEM set)
  string(TOUPPER ${set} macro)
  get_source_file_property(flags ${source} TARGET_DIRECTORY poolpack COMPILE_OPTIONS)
  list(REMOVE_ITEM flags NOTFOUND)
  add_library(poolpack_${set}_checks OBJECT primitives/checks.cpp)
  target_compile_definitions(poolpack_${set}_checks PRIVATE POOLPACK_SIMD_${macro}=)
  target_compile_options(poolpack_${set}_checks PRIVATE ${flags} $<$<NOT:$<BOOL:${MSVC}>>:-O0>)
  target_link_libraries(poolpack_${set}_checks PRIVATE poolpack_internal)
  target_include_directories(poolpack_${set}_checks PRIVATE . ${PROJECT_SOURCE_DIR}/src/include)
  target_compile_features(poolpack_${set}_checks PRIVATE cxx_std_20)
  target_link_libraries(poolpack_tests PRIVATE poolpack_${set}_checks)
  list(APPEND sets ${set})
endforeach()
list(JOIN sets , sets)
target_compile_definitions(poolpack_tests PRIVATE POOLPACK_SETS=${sets})

if(POOLPACK_SANITIZE MATCHES thread)
  # Without OpenMP, whose synchronisation ThreadSanitizer cannot see.
  add_test(NAME threads COMMAND poolpack_tests --gtest_filter=Threads.*)
else()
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
