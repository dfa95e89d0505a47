// A backend: its public microkernels, and the target by which operators find their tables.
#pragma once

#include "configs/backends.hpp"
#include "kernels/common/table.hpp"
#include "kernels/microkernels/microkernels.hpp"

namespace poolpack::POOLPACK_ISA {

template <Host host>
static constexpr detail::Target target{
    .set = detail::InstructionSet::POOLPACK_ISA,
    .host = host,
    .vector_bytes = lanes<float> == 1 ? 0 : vector_bytes,
};

/// Those of the float32 maxima also say which way they use.
struct KernelNames {
  const char* backend;
  const char* maxpool_float32;
  const char* maxpool_uint8;
  const char* argmaxpool_float32;
  const char* unpool;
  const char* rmax_float32;
  const char* rmax_float16;
  const char* rmax_uint8;
  const char* fill;
};

#define POOLPACK_KERNEL_NAMES(backend, isa, float_max) \
  {backend,                                            \
   "maxpool_float32_" isa "_" float_max,               \
   "maxpool_uint8_" isa,                               \
   "argmaxpool_float32_" isa,                          \
   "unpool_x32_" isa,                                  \
   "rmax_float32_" isa "_" float_max,                  \
   "rmax_float16_" isa,                                \
   "rmax_uint8_" isa,                                  \
   "fill_" isa}

template <Host host>
static consteval Backend make_backend(KernelNames names) {
  using FloatMax = BestFor<float, Order::max, host>;
  using ByteMax = PlainBest<uint8_t, Order::max>;
  constexpr size_t first = detail::first_pass_taps;
  constexpr size_t later = detail::later_pass_taps;
  return {
      names.backend,
      {names.maxpool_float32, maxpool<float, FloatMax>, first, later, lanes<float>},
      {names.maxpool_uint8, maxpool<uint8_t, ByteMax>, first, later, lanes<uint8_t>},
      {names.argmaxpool_float32, argmaxpool<float>, first, later, lanes<float>},
      {names.unpool, unpool, lanes<uint32_t>},
      {names.rmax_float32, rmax<float, FloatMax>, block_vectors * lanes<float>},
      {names.rmax_float16, rmax<uint16_t, BitwiseBest<Half, Order::max>>,
       block_vectors * lanes<uint16_t>},
      {names.rmax_uint8, rmax<uint8_t, ByteMax>, block_vectors * lanes<uint8_t>},
      {names.fill, fill, vector_bytes},
      &target<host>,
  };
}

}  // namespace poolpack::POOLPACK_ISA
