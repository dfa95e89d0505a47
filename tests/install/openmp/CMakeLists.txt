cmake_minimum_required(VERSION 3.25)
project(threads LANGUAGES CXX)

find_package(poolpack REQUIRED COMPONENTS openmp)

add_executable(threads threads.cpp)
target_link_libraries(threads PRIVATE poolpack::openmp)
