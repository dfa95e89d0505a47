#include "operators/pooling/sum_tiling.hpp"

#include "operators/windows/census.hpp"

namespace poolpack::detail {
namespace {

/// The most that a call could hold whatever its tensors, since the order of a sum must not depend
/// on those: staged elements and a copy, or two if they are widened; staged results, sums, counts
/// and results once more.
TileNeeds tile_needs(const Summands& summands, size_t state) {
  const DataType type = summands.type;
  const size_t item = size_of(type);
  const size_t result = size_of(summands.result_type);
  const size_t terms = term_type_of(type) != type ? size_of(term_type_of(type)) : item;
  // Bytes are summed in 32 bits, and integers of 32 are divided as doubles.
  int64_t most_taps = item == 1 ? INT32_MAX / UINT8_MAX : max_elements;
  if (!is_float(type) && item == 4) most_taps = most_double_divisor;
  const TileNeeds needs{std::max(item, result),     state,           item + terms,
                        2 * result + 2 * state + 4, summands.copies, most_taps};
  return summands.has_census ? Census::adding_to(needs) : needs;
}

WindowTiling tile_sums(const Call& call, const Summands& summands, const TapSet* taps,
                       size_t state) {
  if (taps != nullptr) return FootprintTiling::for_sums(*taps, state);
  return Tiling(call, summands.geometry, tile_needs(summands, state));
}

Fold choose_sum(const Call& call, const Summands& summands, const WindowTiling& tiling) {
  const DataType term = term_type_of(summands.type);
  if (term == DataType::float32 && summands.result_type == DataType::float64)
    return Fold::sum(call, term, true);
  // Only bytes come of sums in 16 bits.
  const int64_t most_counted =
      size_of(term) == 1 && summands.result_type != term ? max_elements : summands.most_counted;
  if (summands.taps != nullptr) {
    if (tiling.is_chunked()) return Fold::sum(call, term, is_float(term));
    return Fold::sum(call, term, *summands.taps, tiling.footprint()->parts.whole, most_counted);
  }
  if (!tiling.is_chunked()) return Fold::sum(call, term, tiling.boxes()->geometry(), most_counted);
  if (size_of(term) == 1) return Fold::sum(call, term, false);
  const std::optional<Geometry> windows = tiling.boxes()->chunk_windows();
  return windows ? Fold::sum(call, term, *windows, 1) : Fold::sum(call, term, true);
}

}  // namespace

SumTiling::SumTiling(const Call& call, const Summands& summands, const TapSet* owned_taps)
    : tiling(tile_sums(call, summands, owned_taps, size_of(traits_of(summands.type).sum))),
      fold(choose_sum(call, summands, tiling)) {
  if (fold.item() > size_of(traits_of(summands.type).sum))
    tiling = tile_sums(call, summands, owned_taps, fold.item());
}

}  // namespace poolpack::detail
