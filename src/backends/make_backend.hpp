// The one list of kernels, from which every backend makes its constant table.
#pragma once

#include "configs/backends.hpp"
#include "kernels/arg_runs.hpp"
#include "kernels/buckets.hpp"
#include "kernels/contest.hpp"
#include "kernels/fill.hpp"
#include "kernels/finish.hpp"
#include "kernels/gather.hpp"
#include "kernels/microkernels.hpp"
#include "kernels/rank.hpp"
#include "kernels/resize.hpp"
#include "kernels/softmax.hpp"
#include "kernels/transpose.hpp"
#ifndef POOLPACK_SIMD_SCALAR
#include "kernels/slide.hpp"
#endif

namespace poolpack::POOLPACK_ISA {

template <Order order>
using HalfBest = BitwiseBest<Half, order>;

template <class T, class Max = IntegerBest<T, Order::max>, class Min = IntegerBest<T, Order::min>>
static consteval detail::TypeKernels type_kernels() {
  detail::TypeKernels kernels{
      .max = {best_rows<Max>, best_runs<Max>},
      .min = {best_rows<Min>, best_runs<Min>},
      .arg_max = {arg_rows<LeaderFor<T, Order::max>>, arg_runs<T, Order::max>},
      .arg_min = {arg_rows<LeaderFor<T, Order::min>>, arg_runs<T, Order::min>},
      .rank = {filter<T>, top_lines<T>},
      .clamp = clamp<T>,
      .sum = {sum_rows<T>, sum_runs<T>},
      .average = average<T>,
      .sum_squares = {},
      .root = nullptr,
  };
  kernels.max.buckets = best_buckets<Max>;
  kernels.min.buckets = best_buckets<Min>;
  kernels.sum.buckets = sum_buckets<T>;
  kernels.arg_max.buckets = arg_buckets<T, Order::max>;
  kernels.arg_min.buckets = arg_buckets<T, Order::min>;
  kernels.contest = {enter<T>, play<ContestLane<T>>};
#ifndef POOLPACK_SIMD_SCALAR
  if constexpr (is<T, float>) kernels.max.slide = SlideKernels<Max>::all;
#endif
  if constexpr (is_float<T>) {
    kernels.sum_squares = {sum_rows<T, Term::square>, sum_runs<T, Term::square>};
    kernels.root = root<T>;
  }
  return kernels;
}

/// `FloatBest` is one of best.hpp's ways to find a float32 maximum.
template <template <class, Order> class FloatBest>
static constexpr detail::Kernels kernels{
    .vector_bytes = lanes<float> == 1 ? 0 : vector_bytes,
    .block_bytes = block_vectors * vector_bytes,
#ifdef POOLPACK_HAS_BYTE_SHUFFLE
    .has_byte_shuffle = true,
#else
    .has_byte_shuffle = false,
#endif
    .flushes_subnormals = lanes<float> > 1 && !exact_float_compares,
    .types = {type_kernels<float, FloatBest<float, Order::max>, FloatBest<float, Order::min>>(),
              type_kernels<Half, HalfBest<Order::max>, HalfBest<Order::min>>(),
              type_kernels<uint8_t>(), type_kernels<int8_t>(), type_kernels<int16_t>()},
    .sum_int32 = {sum_rows<int32_t>, sum_runs<int32_t>, nullptr, sum_buckets<int32_t>},
    .total = total<>,
    .has_magnitude = has_magnitude,
    .gather = gather_pixels,
    .transpose = transpose,
    .to_bytes = to_bytes,
    .softmax = {exponentiate, normalisers, scale, shift},
    .resize = {resample, blend_arg_max<>},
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

template <template <class, Order> class FloatBest>
static consteval Backend make_backend(KernelNames names) {
  using FloatMax = FloatBest<float, Order::max>;
  using ByteMax = IntegerBest<uint8_t, Order::max>;
  constexpr size_t first = detail::first_pass_taps;
  constexpr size_t later = detail::later_pass_taps;
  return {
      names.backend,
      {names.maxpool_float32, maxpool<float, FloatMax>, first, later, lanes<float>},
      {names.maxpool_uint8, maxpool<uint8_t, ByteMax>, first, later, lanes<uint8_t>},
      {names.argmaxpool_float32, argmaxpool<float>, first, later, lanes<float>},
      {names.unpool, unpool, lanes<uint32_t>},
      {names.rmax_float32, rmax<float, FloatMax>, block_vectors * lanes<float>},
      {names.rmax_float16, rmax<uint16_t, HalfBest<Order::max>>, block_vectors * lanes<uint16_t>},
      {names.rmax_uint8, rmax<uint8_t, ByteMax>, block_vectors * lanes<uint8_t>},
      {names.fill, fill, vector_bytes},
      &kernels<FloatBest>,
  };
}

}  // namespace poolpack::POOLPACK_ISA
