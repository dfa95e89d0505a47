# Build against an installed poolpack:
#   cmake -S examples/native -B build/example -DCMAKE_PREFIX_PATH=PREFIX
#   cmake --build build/example
cmake_minimum_required(VERSION 3.25)
project(poolpack_example LANGUAGES CXX)

find_package(poolpack 0.1 REQUIRED)

add_executable(example main.cpp)
target_link_libraries(example PRIVATE poolpack::poolpack)
