# Defines poolpack::openmp if the compiler has OpenMP. It adds only flags, since the executor is all
# in a header, so the program's compiler decides and not the one that built the library.
find_package(OpenMP QUIET ${poolpack_openmp_scope} COMPONENTS CXX)
if(OpenMP_CXX_FOUND AND NOT TARGET poolpack::openmp)
  add_library(poolpack::openmp INTERFACE IMPORTED ${poolpack_openmp_scope})
  target_link_libraries(poolpack::openmp INTERFACE poolpack::poolpack OpenMP::OpenMP_CXX)
endif()
