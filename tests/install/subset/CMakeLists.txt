# A user's project that builds a shared poolpack with two operators and one type.
cmake_minimum_required(VERSION 3.25)
project(subset LANGUAGES CXX)

set(BUILD_SHARED_LIBS ON)
set(POOLPACK_OPERATORS reduce_max,arg_max CACHE STRING "")
set(POOLPACK_TYPES float32 CACHE STRING "")
add_subdirectory(${POOLPACK} poolpack)

add_executable(reductions ../reductions.cpp)
target_link_libraries(reductions PRIVATE poolpack::poolpack)
