include(architecture.cmake)

target_sources(poolpack PRIVATE platform/environment.cpp platform/${poolpack_architecture}.cpp)

set_target_properties(
  poolpack
  PROPERTIES VERSION ${PROJECT_VERSION}
             # Before 1.0, a minor release may change the ABI.
             SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
             DEFINE_SYMBOL POOLPACK_BUILDING_SHARED
             POSITION_INDEPENDENT_CODE ON
             CXX_VISIBILITY_PRESET hidden
             VISIBILITY_INLINES_HIDDEN ON)

# Only programs that link poolpack::openmp get OpenMP.
find_package(OpenMP QUIET COMPONENTS CXX)
if(OpenMP_CXX_FOUND)
  add_library(poolpack_openmp INTERFACE)
  add_library(poolpack::openmp ALIAS poolpack_openmp)
  target_link_libraries(poolpack_openmp INTERFACE poolpack OpenMP::OpenMP_CXX)
endif()
