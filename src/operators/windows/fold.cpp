#include "operators/windows/fold.hpp"

#include <bit>

#include "configs/entry_kernels.hpp"
#include "configs/fold_kernels.hpp"
#include "operators/base/element_bits.hpp"
#include "operators/windows/across.hpp"

namespace poolpack::detail {
namespace {

/// So many roundings of float32, and the division's, stay within a relative error of 1e-5.
constexpr int64_t most_roundings = 160;

int64_t count_roundings(const Fold& fold, const Geometry& geometry) {
  return AxisWindows::roundings(geometry[axes::depth].most_taps()) +
         AxisWindows::roundings(geometry[axes::height].most_taps()) +
         Across(fold, geometry).roundings();
}

/// How many elements of a type add up within a signed or unsigned integer of so many bits.
int64_t most_terms(DataType type, int bits) {
  const bool is_signed = lowest(type) < 0;
  const int64_t most = (int64_t{1} << (bits - (is_signed ? 1 : 0))) - 1;
  return most / static_cast<int64_t>(is_signed ? -lowest(type) : highest(type));
}

Fold sum_of_bytes(const Call& call, DataType type, const Geometry& geometry, int64_t most_counted) {
  Fold fold = Fold::sum(call, type, false);
  const Across::Route route = Across(fold, geometry).route();
  const int64_t most = most_terms(type, 16);
  if (route != Across::Route::runs && most_counted <= most) return Fold::sum_in_shorts(call, type);
  fold.widens = route == Across::Route::prefix_sums &&
                geometry[axes::depth].most_taps() * geometry[axes::height].most_taps() <= most;
  if (fold.widens) fold.kernels = call.kernels<WindowSumKernels>(type).widening;
  return fold;
}

}  // namespace

Fold Fold::best(const Call& call, DataType type, Order order) {
  const auto& extremes = call.kernels<WindowExtremeKernels>(type);
  Fold fold{.kernels = order == Order::max ? extremes.max : extremes.min,
            .algebra = Algebra::idempotent,
            .keys = extremes.to_keys != nullptr ? &extremes : nullptr,
            .order = order};
  if (fold.keys != nullptr) {
    type = fold.item() == 2   ? DataType::int16
           : fold.item() == 4 ? DataType::int32
                              : DataType::int64;
  }
  fold.identity = identity_of(type, order);
  fold.runs_of_terms = fold.runs_of_states = call.kernels<ExtremeKernels>(type)[order].runs;
  fold.squares = order == Order::max ? &SquareKernels::max : &SquareKernels::min;
  fold.square_type = type;
  return fold;
}

Fold Fold::best_entry(const Call& call, const PassKernels* kernels) {
  if (kernels == nullptr) return best(call, DataType::int32, Order::max);
  Fold fold{kernels, Algebra::idempotent, no_entry(kernels->item)};
  if (kernels->item == sizeof(double)) {
    fold.runs_of_terms = call.kernels<ExtremeKernels>(DataType::float64).max.runs;
    fold.runs_of_states = fold.runs_of_terms;
  }
  return fold;
}

Fold Fold::sum(const Call& call, DataType type, bool wide) {
  const DataType sum_type = wide ? DataType::float64 : traits_of(type).sum;
  const SumPassKernels& sums = sum_type == DataType::float64
                                   ? call.kernels<DoubleSumKernels>(type).in_doubles
                                   : call.kernels<WindowSumKernels>(type).in_words;
  Fold fold{.kernels = sums.passes,
            .algebra = is_float(sum_type) ? Algebra::rounding : Algebra::exact,
            .identity = encode(sum_type, -0.0),
            .sum_type = sum_type,
            .divide = sums.divide,
            .average_item = size_of(type)};
  if (sum_type == traits_of(type).sum) fold.runs_of_terms = call.kernels<SumKernels>(type).sum.runs;
  if (is_float(sum_type)) fold.runs_of_states = call.kernels<SumKernels>(sum_type).sum.runs;
  if (sum_type == type) fold.squares = &SquareKernels::average;
  fold.square_type = type;
  return fold;
}

Fold Fold::sum(const Call& call, DataType type, const Geometry& geometry, int64_t most_counted) {
  if (size_of(type) == 1) return sum_of_bytes(call, type, geometry, most_counted);
  const Fold narrow = sum(call, type, false);
  bool suffices = true;
  if (narrow.sum_type == DataType::int32)
    suffices = geometry.most_taps() <= most_terms(type, lowest(type) < 0 ? 32 : 31);
  if (narrow.sum_type == DataType::float32)
    suffices = most_counted <= 1 << 24 && count_roundings(narrow, geometry) <= most_roundings;
  return suffices ? narrow : sum(call, type, true);
}

Fold Fold::sum(const Call& call, DataType type, const TapSet& taps, const Box& part,
               int64_t most_counted) {
  if (size_of(type) == 1 && most_counted <= most_terms(type, 16)) return sum_in_shorts(call, type);
  if (type != DataType::float32) return sum(call, type, false);
  // Each run joins the sum in powers of two, and the sum is doubled up to the longest of those.
  int64_t roundings = std::bit_width(length_of(part[axes::width]));
  const bool suffices = most_counted <= 1 << 24 && taps.for_each_run(part, [&](const Box& run) {
    return (roundings += std::popcount(length_of(run[axes::width]))) <= most_roundings;
  });
  return sum(call, type, !suffices);
}

Fold Fold::sum_in_shorts(const Call& call, DataType type) {
  const SumPassKernels& shorts = call.kernels<WindowSumKernels>(type).in_shorts;
  return {.kernels = shorts.passes,
          .algebra = Algebra::exact,
          .squares = &SquareKernels::average,
          .square_type = type,
          .sum_type = lowest(type) < 0 ? DataType::int16 : DataType::uint16,
          .divide = shorts.divide,
          .average_item = 1};
}

Fold Fold::sum_of_squares(const Call& call) {
  Fold fold = sum(call, DataType::float32, true);
  fold.kernels = call.kernels<DoubleSumKernels>(DataType::float32).squares;
  return fold;
}

}  // namespace poolpack::detail
