# A user's project that builds poolpack from the sources in POOLPACK, by the METHOD given.
cmake_minimum_required(VERSION 3.25)
project(parent LANGUAGES CXX)

if(METHOD STREQUAL "FetchContent")
  include(FetchContent)
  FetchContent_Declare(poolpack SOURCE_DIR ${POOLPACK} BINARY_DIR ${PROJECT_BINARY_DIR}/poolpack)
  FetchContent_MakeAvailable(poolpack)
else()
  add_subdirectory(${POOLPACK} poolpack)
endif()

add_executable(example ${POOLPACK}/examples/native/main.cpp)
target_link_libraries(example PRIVATE poolpack::poolpack)
if(TARGET poolpack::openmp)
  add_executable(threads ../openmp/threads.cpp)
  target_link_libraries(threads PRIVATE poolpack::openmp)
endif()
