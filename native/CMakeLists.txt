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

# Hidden visibility does not cover the standard library's templates.
if(BUILD_SHARED_LIBS AND CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  target_link_options(poolpack PRIVATE LINKER:--version-script=${exports})
  set_target_properties(poolpack PROPERTIES LINK_DEPENDS ${exports})
endif()

# A parent project must see the target too.
set(poolpack_openmp_scope GLOBAL)
include(openmp.cmake)

if(POOLPACK_INSTALL)
  include(install.cmake)
endif()
