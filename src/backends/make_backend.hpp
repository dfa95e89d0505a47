// The one list of kernels, from which every backend makes its constant table.
#pragma once

#include "configs/backends.hpp"
#include "kernels/alpha.hpp"
#include "kernels/arg_runs.hpp"
#include "kernels/buckets.hpp"
#include "kernels/divide.hpp"
#include "kernels/fill.hpp"
#include "kernels/finish.hpp"
#include "kernels/gather.hpp"
#include "kernels/mask.hpp"
#include "kernels/microkernels.hpp"
#include "kernels/missing.hpp"
#include "kernels/pack.hpp"
#include "kernels/rank.hpp"
#include "kernels/resize.hpp"
#include "kernels/softmax.hpp"
#include "kernels/transpose.hpp"
#ifndef POOLPACK_SIMD_SCALAR
#include "backends/make_slides.hpp"
#endif

namespace poolpack::POOLPACK_ISA {

static inline const detail::TypeKernels& scalar_kernels(DataType type) {
  return *detail::scalar_backend.kernels->types.entries[static_cast<size_t>(type)];
}

template <class T>
static constexpr DataType type_of = is<T, float>      ? DataType::float32
                                    : is<T, Half>     ? DataType::float16
                                    : is<T, uint8_t>  ? DataType::uint8
                                    : is<T, int8_t>   ? DataType::int8
                                    : is<T, uint16_t> ? DataType::uint16
                                    : is<T, int16_t>  ? DataType::int16
                                    : is<T, uint32_t> ? DataType::uint32
                                                      : DataType::int32;

/// A set without lanes of double borrows the scalar backend's sums that need them.
template <DataType type>
static consteval void add_scalar_sums(detail::TypeKernels& kernels) {
  kernels.sum.rows = [](const Rows& job) { scalar_kernels(type).sum.rows(job); };
  kernels.sum.runs = [](const Lines& job) { scalar_kernels(type).sum.runs(job); };
  kernels.sum.buckets = [](const Buckets& job) { scalar_kernels(type).sum.buckets(job); };
  kernels.divide = [](const Rows& job, const Divisors& divisors) {
    return scalar_kernels(type).divide(job, divisors);
  };
}

template <class T>
static consteval void add_sums(detail::TypeKernels& kernels) {
  if constexpr (!has_double_lanes && is<Sum<T>, double>) {
    add_scalar_sums<type_of<T>>(kernels);
  } else {
    kernels.sum = {.rows = sum_rows<T>, .runs = sum_runs<T>};
    if constexpr (!is<T, Half>) kernels.sum.buckets = sum_buckets<T>;
    kernels.divide = divide_sums<T>;
  }
  if constexpr (Real<T> || is<T, int32_t>) kernels.invert = invert<T>;
  if constexpr (is<T, float>)
    kernels.sum_squares = {sum_rows<T, Term::square>, sum_runs<T, Term::square>};
  if constexpr (is<Sum<T>, float>) kernels.root = root<T>;
}

/// `Best` is the one of best.hpp's ways that finds the extremes of T.
template <class T, template <class, Order> class Best>
static consteval detail::TypeKernels make_type_kernels() {
  using Max = Best<T, Order::max>;
  using Min = Best<T, Order::min>;
  detail::TypeKernels kernels{};
  kernels.max = {best_rows<Max>, best_runs<Max>};
  kernels.min = {best_rows<Min>, best_runs<Min>};
  kernels.arg_max = {arg_rows<T, Order::max>, arg_runs<T, Order::max, Max>};
  kernels.arg_min = {arg_rows<T, Order::min>, arg_runs<T, Order::min, Min>};
  if constexpr (Real<T> && exact_float_compares) {
    kernels.arg_max.runs_of_numbers = arg_runs_of_numbers<T, Order::max>;
    kernels.arg_min.runs_of_numbers = arg_runs_of_numbers<T, Order::min>;
  }
  kernels.max.buckets = best_buckets<Max>;
  kernels.min.buckets = best_buckets<Min>;
  if constexpr (has_double_lanes)
    kernels.pack = pack<T>;
  else
    kernels.pack = [](const Packing& job) { scalar_kernels(type_of<T>).pack(job); };
  kernels.rank = {filter<T>, top_lines<T>};
  kernels.clamp = clamp<T>;
  kernels.replace = replace<T>;
  kernels.presence = presence<T>;
  if constexpr (Real<T>) kernels.is_plain = is_plain<T>;
  if constexpr (needs_alarm<Max>) {
    kernels.max.bare = best_rows<PlainBest<T, Order::max>>;
    kernels.min.bare = best_rows<PlainBest<T, Order::min>>;
  }

  add_sums<T>(kernels);
#ifndef POOLPACK_SIMD_SCALAR
  add_slides<T, Best>(kernels);
#endif
  return kernels;
}

template <class T, template <class, Order> class Best = PlainBest>
static constexpr detail::TypeKernels type_kernels = make_type_kernels<T, Best>();

static constexpr detail::TypeKernels no_kernels{};

template <template <class, Order> class FloatBest>
static consteval const detail::TypeKernels* kernels_of(DataType type) {
  switch (type) {
    case DataType::float32:
      return &type_kernels<float, FloatBest>;
    case DataType::float16:
      return &type_kernels<Half, BitwiseBest>;
    case DataType::float64:
#ifdef POOLPACK_SIMD_WASM
      // Both hosts share one way, which spares the download six kernels.
      return &type_kernels<double, PseudoBest>;
#else
      if constexpr (has_double_lanes)
        return &type_kernels<double, FloatBest>;
      else
        return &detail::scalar_float64_kernels;
#endif
    case DataType::uint8:
      return &type_kernels<uint8_t>;
    case DataType::int8:
      return &type_kernels<int8_t>;
    case DataType::uint16:
      return &type_kernels<uint16_t>;
    case DataType::int16:
      return &type_kernels<int16_t>;
    case DataType::uint32:
      return &type_kernels<uint32_t>;
    case DataType::int32:
      return &type_kernels<int32_t>;
    case DataType::int64:
      break;
  }
  return &no_kernels;
}

template <template <class, Order> class FloatBest>
static consteval detail::ByType kernels_by_type() {
  detail::ByType table{};
  for (size_t type = 0; type < detail::type_count; ++type)
    table.entries[type] = kernels_of<FloatBest>(static_cast<DataType>(type));
  return table;
}

/// `FloatBest` is the way for float32 and float64.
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
    .types = kernels_by_type<FloatBest>(),
    .sum_int32 = {.rows = sum_rows<int32_t, Term::element, int32_t>,
                  .runs = sum_runs<int32_t, Term::element, int32_t>,
                  .buckets = sum_buckets<int32_t, int32_t>},
    .total = total<>,
    .has_magnitude = has_magnitude,
    .rescale = rescale,
    .fill = fill_lines,
    .gather = gather_pixels,
    .spread = spread_pixels,
    .transpose = {transpose<uint8_t>, transpose<uint16_t>, transpose<uint32_t>,
                  transpose<uint64_t>},
    .walk_bounds = walk_bounds,
    .to_bytes = to_bytes,
    .to_halves = to_halves,
    .masks = {mask_kernels<uint8_t>, mask_kernels<uint16_t>, mask_kernels<uint32_t>,
              mask_kernels<uint64_t>},
    .softmax = {exponentiate, normalisers, scale, shift, temper},
    .resize = {resample, blend_arg_max<>},
    .alpha = {is_opaque, premultiply, unpremultiply},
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
static consteval Backend make_operator_backend(const char* name) {
  Backend backend{};
  backend.name = name;
  backend.kernels = &kernels<FloatBest>;
  return backend;
}

template <template <class, Order> class FloatBest>
static consteval Backend make_backend(KernelNames names) {
  using FloatMax = FloatBest<float, Order::max>;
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
      &kernels<FloatBest>,
  };
}

}  // namespace poolpack::POOLPACK_ISA
