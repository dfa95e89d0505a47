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

# A C compiler does not link the C++ runtime, which a static library needs.
set(poolpack_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER poolpack_runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+.*|m)$")
list(REMOVE_DUPLICATES poolpack_runtime)
if(NOT BUILD_SHARED_LIBS)
  foreach(library IN LISTS poolpack_runtime)
    target_link_libraries(poolpack INTERFACE $<$<LINK_LANGUAGE:C>:${library}>)
  endforeach()
endif()

# A parent project must see the target too.
set(poolpack_openmp_scope GLOBAL)
include(openmp.cmake)

if(POOLPACK_INSTALL)
  include(install.cmake)
endif()
