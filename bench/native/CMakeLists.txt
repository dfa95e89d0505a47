add_library(poolpack_bench_calls STATIC job.cpp ours.cpp problem.cpp)
target_link_libraries(poolpack_bench_calls PUBLIC poolpack poolpack_options)

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_executable(poolpack_count count.cpp)
  target_link_libraries(poolpack_count PRIVATE poolpack_bench_calls)
  if(CMAKE_CROSSCOMPILING)
    return()
  endif()
  add_library(poolpack_count_plugin MODULE count_plugin.cpp)
  set_target_properties(poolpack_count_plugin PROPERTIES PREFIX "")
  target_link_libraries(poolpack_count_plugin PRIVATE poolpack_options)
endif()

find_package(benchmark QUIET)
if(NOT benchmark_FOUND)
  message(FATAL_ERROR "Install Google Benchmark (libbenchmark-dev on Debian), and run this again.")
endif()
find_package(OpenMP COMPONENTS CXX)
find_package(dnnl CONFIG QUIET)
find_package(OpenCV CONFIG QUIET COMPONENTS core imgproc)
find_library(CPUINFO_LIBRARY cpuinfo)
find_library(XNNPACK_LIBRARY XNNPACK)
find_path(XNNPACK_INCLUDE_DIR xnnpack.h)

add_executable(poolpack_sweep sweep.cpp allocations.cpp)
target_link_libraries(poolpack_sweep PRIVATE poolpack_bench_calls)

add_executable(poolpack_bench main.cpp)
target_compile_definitions(poolpack_bench
                           PRIVATE POOLPACK_BENCH_JOBS="${CMAKE_CURRENT_SOURCE_DIR}/../jobs")
target_link_libraries(poolpack_bench PRIVATE poolpack_bench_calls benchmark::benchmark)
# conda's builds need the newer libstdc++ that lies beside them, and that is the one loaded.
target_link_options(poolpack_bench PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--allow-shlib-undefined>)

if(NOT POOLPACK_CHECKOUT)
  # A baseline may have other row kernels.
  target_sources(poolpack_bench PRIVATE microkernels.cpp row_kernels.cpp)
  target_link_libraries(poolpack_bench PRIVATE poolpack_internal)
endif()

if(OpenMP_CXX_FOUND)
  target_link_libraries(poolpack_bench PRIVATE OpenMP::OpenMP_CXX)
  target_link_libraries(poolpack_sweep PRIVATE OpenMP::OpenMP_CXX)
endif()

if(XNNPACK_LIBRARY AND XNNPACK_INCLUDE_DIR)
  target_sources(poolpack_bench PRIVATE xnnpack.cpp)
  target_include_directories(poolpack_bench SYSTEM PRIVATE ${XNNPACK_INCLUDE_DIR})
  target_link_libraries(poolpack_bench PRIVATE ${XNNPACK_LIBRARY})
  target_compile_definitions(poolpack_bench PRIVATE POOLPACK_BENCH_XNNPACK)
  if(CPUINFO_LIBRARY)
    target_link_libraries(poolpack_bench PRIVATE ${CPUINFO_LIBRARY})
    target_compile_definitions(poolpack_bench PRIVATE POOLPACK_BENCH_CPUINFO)
  endif()
endif()

# oneDNN is held to one thread through OpenMP.
if(dnnl_FOUND AND OpenMP_CXX_FOUND)
  target_sources(poolpack_bench PRIVATE onednn.cpp)
  target_link_libraries(poolpack_bench PRIVATE DNNL::dnnl)
  target_compile_definitions(poolpack_bench PRIVATE POOLPACK_BENCH_ONEDNN)
endif()

if(OpenCV_FOUND)
  target_sources(poolpack_bench PRIVATE opencv.cpp)
  target_link_libraries(poolpack_bench PRIVATE opencv_core opencv_imgproc)
  target_compile_definitions(poolpack_bench PRIVATE POOLPACK_BENCH_OPENCV)
endif()
