# Builds this benchmark against the library of another checkout, for `--baseline`.
cmake_minimum_required(VERSION 3.25)
project(poolpack_baseline LANGUAGES CXX)

add_subdirectory(${POOLPACK_CHECKOUT} library)
add_compile_definitions(POOLPACK_BENCH_BASELINE)
add_subdirectory(.. bench)
