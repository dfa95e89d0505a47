find_package(benchmark QUIET)
if(NOT benchmark_FOUND)
  message(FATAL_ERROR "Install Google Benchmark (libbenchmark-dev on Debian), and run this again.")
endif()
find_package(OpenMP COMPONENTS CXX)
find_package(dnnl CONFIG QUIET)
find_library(XNNPACK_LIBRARY XNNPACK)
find_path(XNNPACK_INCLUDE_DIR xnnpack.h)

include(jobs.cmake)
poolpack_write_jobs(${CMAKE_CURRENT_BINARY_DIR}/jobs.inc core fused awkward)

add_executable(poolpack_bench main.cpp ours.cpp problem.cpp)
target_include_directories(poolpack_bench SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(poolpack_bench PRIVATE poolpack poolpack_options benchmark::benchmark)

if(OpenMP_CXX_FOUND)
  target_link_libraries(poolpack_bench PRIVATE OpenMP::OpenMP_CXX)
endif()

if(XNNPACK_LIBRARY AND XNNPACK_INCLUDE_DIR)
  target_sources(poolpack_bench PRIVATE xnnpack.cpp)
  target_include_directories(poolpack_bench SYSTEM PRIVATE ${XNNPACK_INCLUDE_DIR})
  target_link_libraries(poolpack_bench PRIVATE ${XNNPACK_LIBRARY})
  target_compile_definitions(poolpack_bench PRIVATE POOLPACK_BENCH_XNNPACK)
endif()

# oneDNN is held to one thread through OpenMP.
if(dnnl_FOUND AND OpenMP_CXX_FOUND)
  target_sources(poolpack_bench PRIVATE onednn.cpp)
  target_link_libraries(poolpack_bench PRIVATE DNNL::dnnl)
  target_compile_definitions(poolpack_bench PRIVATE POOLPACK_BENCH_ONEDNN)
  # conda's build needs the newer libstdc++ that lies beside it, and that is the one loaded.
  target_link_options(poolpack_bench PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--allow-shlib-undefined>)
endif()
