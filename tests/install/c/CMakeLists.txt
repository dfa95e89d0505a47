# A user's project that has no C++ compiler.
cmake_minimum_required(VERSION 3.25)
project(only_c LANGUAGES C)

find_package(poolpack 0.3 REQUIRED)

add_executable(example ../../../examples/c/main.c)
target_link_libraries(example PRIVATE poolpack::poolpack)
