# Builds with only some of the operators and element types. This sets `chosen_operators` and, for
# each of the package's entry points, `<entry>_operators`.
set(POOLPACK_OPERATORS "" CACHE STRING "Operators to build, as in max_pool,arg_max; empty for all")
set(POOLPACK_TYPES "" CACHE STRING "The input types to build, as in uint8,float32; empty for all")

set(pool_operators
    maxPool minPool averagePool l2Pool argMaxPool argMinPool maxUnpool adaptiveMaxPool
    adaptiveMinPool adaptiveAveragePool opening closing fill pad)
set(reduce_operators
    reduceMax reduceMin reduceMean reduceSum reduceVariance reduceStd argMax argMin topK softmax
    logSoftmax topP envelope)
set(poolpack_operators
    ${pool_operators} ${reduce_operators} sumPool variancePool stdPool quantilePool medianPool
    modePool reduceMedian reduceQuantile findPeaks labelMap)
set(poolpack_types
    float32 float16 bfloat16 float64 uint8 int8 uint16 int16 uint32 int32 uint64 int64)

# Sets `chosen` to the names that an option lists, in any letter case and with or without
# underscores. An empty option chooses all.
function(poolpack_choose chosen option kind)
  set(known ${ARGN})
  string(TOLOWER "${known}" keys)
  string(REGEX MATCHALL "[^,; ]+" given "${${option}}")
  set(names)
  foreach(name IN LISTS given)
    string(TOLOWER ${name} key)
    string(REPLACE _ "" key ${key})
    list(FIND keys ${key} place)
    if(place EQUAL -1)
      list(JOIN known ", " choices)
      message(FATAL_ERROR "poolpack has no ${kind} '${name}'. It has ${choices}.")
    endif()
    list(GET known ${place} name)
    list(APPEND names ${name})
  endforeach()
  if(NOT names)
    set(names ${known})
  endif()
  set(${chosen} ${names} PARENT_SCOPE)
endfunction()

poolpack_choose(chosen_operators POOLPACK_OPERATORS operator ${poolpack_operators})
poolpack_choose(chosen_types POOLPACK_TYPES "element type" ${poolpack_types})

# src/configs/subset.hpp reads this.
if(POOLPACK_TYPES)
  list(JOIN chosen_types "," names)
  target_compile_definitions(poolpack_internal INTERFACE POOLPACK_TYPES=${names})
endif()

# And src/operators/base/built.hpp this. web/CMakeLists.txt has its own way.
if(POOLPACK_OPERATORS AND NOT EMSCRIPTEN)
  list(JOIN chosen_operators "," names)
  string(REGEX REPLACE "[A-Z]" "_\\0" names ${names})
  string(TOLOWER ${names} names)
  target_compile_definitions(poolpack_internal INTERFACE POOLPACK_NATIVE_OPERATORS="${names}")
  if(APPLE)
    target_link_options(poolpack_internal INTERFACE LINKER:-dead_strip)
  elseif(NOT MSVC)
    target_compile_options(poolpack_internal INTERFACE -ffunction-sections -fdata-sections)
    target_link_options(poolpack_internal INTERFACE LINKER:--gc-sections)
  endif()
endif()
