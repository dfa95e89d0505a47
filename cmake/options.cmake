# poolpack_options: the warnings and float rules of everything that this project compiles.
add_library(poolpack_options INTERFACE)
if(MSVC)
  target_compile_options(
    poolpack_options INTERFACE /W4 /permissive- /utf-8 /bigobj /fp:precise
                               $<$<BOOL:${POOLPACK_WARNINGS_AS_ERRORS}>:/WX>)
else()
  target_compile_options(
    poolpack_options
    INTERFACE -Wall
              -Wextra
              -Wpedantic
              $<$<BOOL:${POOLPACK_WARNINGS_AS_ERRORS}>:-Werror>
              # Notes on ABI changes of ancient compilers.
              -Wno-psabi
              # Results must not depend on a parent project's flags, nor on whether the processor
              # can fuse a multiply and an add.
              -fno-fast-math
              -ffp-contract=off)
endif()

# poolpack_internal: the same, and the private headers.
add_library(poolpack_internal INTERFACE)
target_include_directories(poolpack_internal INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(poolpack_internal INTERFACE poolpack_options)

set(POOLPACK_SANITIZE "" CACHE STRING "Sanitizers for the whole build, as in address,undefined")
if(POOLPACK_SANITIZE)
  add_compile_options(-fsanitize=${POOLPACK_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${POOLPACK_SANITIZE})
  add_compile_definitions(POOLPACK_ASSERTS)
  if(POOLPACK_SANITIZE MATCHES address)
    add_compile_definitions(POOLPACK_POISON_SCRATCH)
  endif()
endif()
