cmake_minimum_required(VERSION 3.25)
project(
  poolpack
  VERSION 0.3.0
  DESCRIPTION "Pooling and max-reduction kernels"
  LANGUAGES CXX)

option(POOLPACK_BUILD_TESTS "Build the GoogleTest suite" OFF)
option(POOLPACK_BUILD_BENCHMARKS "Build the native benchmark" OFF)
option(POOLPACK_WARNINGS_AS_ERRORS "Fail the build on a warning" OFF)
option(POOLPACK_INSTALL "Generate install rules" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_CXX_EXTENSIONS OFF)
endif()

include(GNUInstallDirs)
include(cmake/options.cmake)
include(cmake/subset.cmake)

# Each folder is one translation unit, since parsing headers would take most of the compile time.
add_library(poolpack)
set_target_properties(poolpack PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
file(GLOB core_folders LIST_DIRECTORIES true src/operators/*)
foreach(folder IN ITEMS src/configs ${core_folders} native/c)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  cmake_path(GET folder FILENAME group)
  if(POOLPACK_JOIN_FOLDERS) # Quicker still, for the presets that nobody edits in.
    set(group core)
  endif()
  target_sources(poolpack PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
endforeach()
set_source_files_properties(native/c/version.cpp PROPERTIES COMPILE_DEFINITIONS
                                                            POOLPACK_VERSION="${PROJECT_VERSION}")
add_library(poolpack::poolpack ALIAS poolpack)
target_compile_features(poolpack PUBLIC cxx_std_20)
target_include_directories(
  poolpack
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(poolpack PRIVATE $<BUILD_INTERFACE:poolpack_internal>)
if(MSVC)
  target_compile_options(poolpack PRIVATE /GR-)
  target_compile_definitions(poolpack PRIVATE _CRT_SECURE_NO_WARNINGS)
else()
  target_compile_options(poolpack PRIVATE -fno-exceptions -fno-rtti)
endif()

# Adds src/backends/<name>.cpp and each family's kernels for that instruction set. They are compiled
# with the flags that follow the name, and a preset's own. A family is an object of its own, which
# the linker takes only if an operator asks for its table.
function(poolpack_add_backend name)
  set(sources ${PROJECT_SOURCE_DIR}/src/backends/${name}.cpp)
  string(TOUPPER ${name} macro)
  file(GLOB tables CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src
       ${PROJECT_SOURCE_DIR}/src/kernels/*/table.hpp)
  list(REMOVE_ITEM tables kernels/common/table.hpp)
  list(TRANSFORM tables REPLACE ".+" "#include \"\\0\"\n" OUTPUT_VARIABLE units)
  list(TRANSFORM tables REPLACE "kernels/(.*)/.*" "\\1" OUTPUT_VARIABLE families)
  if(POOLPACK_JOIN_FOLDERS)
    list(JOIN units "" units)
    set(families all)
  endif()
  foreach(family unit IN ZIP_LISTS families units)
    set(source ${PROJECT_BINARY_DIR}/tables/${name}_${family}.cpp)
    file(CONFIGURE OUTPUT ${source} CONTENT "#define POOLPACK_SIMD_${macro}\n${unit}")
    list(APPEND sources ${source})
  endforeach()
  # Kernels come vectorised already, and GCC 12 can vectorise an unrolled integer sum wrongly.
  set(flags ${ARGN} $<$<CXX_COMPILER_ID:GNU>:-fno-tree-vectorize> ${POOLPACK_BACKEND_FLAGS})
  target_sources(poolpack PRIVATE ${sources})
  set_source_files_properties(
    ${sources} TARGET_DIRECTORY poolpack PROPERTIES COMPILE_OPTIONS "${flags}")
endfunction()

if(EMSCRIPTEN)
  include(cmake/wasm.cmake)
  add_subdirectory(web)
else()
  add_subdirectory(native)
  if(SKBUILD)
    add_subdirectory(native/python)
  endif()
endif()

if(POOLPACK_BUILD_TESTS)
  enable_testing()
  include(cmake/googletest.cmake)
  if(EMSCRIPTEN)
    # Test programs are CommonJS, but Node would go by the checkout's package.json.
    file(CONFIGURE OUTPUT package.json CONTENT [[{ "type": "commonjs" }]])
  endif()
  add_subdirectory(tests/native)
  if(UNIX AND NOT EMSCRIPTEN)
    add_subdirectory(tests/c)
  endif()
endif()

if(POOLPACK_BUILD_BENCHMARKS)
  add_subdirectory(bench/native)
endif()
