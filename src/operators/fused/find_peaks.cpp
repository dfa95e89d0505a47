#include <cmath>
#include <memory>

#include "algorithms/radix.hpp"
#include "operators/base/built.hpp"
#include "operators/fused/peak_search.hpp"
#include "operators/geometry/spatial.hpp"
#include "operators/memory/owned_memory.hpp"
#include "poolpack/fused.hpp"

namespace poolpack {
namespace {

using namespace detail;

Status assign_peaks(const Call& call, Peaks& peaks, const ConstTensor& input,
                    const Selector& found) {
  const size_t rank = input.shape.size();
  const size_t item = size_of(input.type);
  const Shape shape{static_cast<int64_t>(found.size()), static_cast<int64_t>(rank)};
  const auto fill = [&](std::byte* values, int32_t* coordinates) {
    std::array<Radix, max_rank> sizes;
    for (size_t axis = 0; axis < rank && found.size() != 0; ++axis)
      sizes[axis] = Radix(input.shape[axis]);
    for (size_t i = 0; i < found.size(); ++i) {
      Selector::Element peak = found[i];
      store_bits(values + i * item, item, peak.bits);
      for (size_t axis = rank; axis-- > 0;)
        coordinates[i * rank + axis] = static_cast<int32_t>(sizes[axis].take_digit(peak.position));
    }
  };
  return OwnedResultAccess::assign(call, peaks, input.type, shape, fill);
}

/// The least key of an element beyond `threshold`, if there is such a key. No element need have it.
std::optional<int64_t> least_key_beyond(const Ranking& ranking, double threshold) {
  const DataType type = ranking.type;
  const bool largest = ranking.order == Order::max;
  if (!largest && threshold == -infinity) threshold = infinity;
  const double near =
      is_float(type) ? threshold : std::clamp(std::round(threshold), lowest(type), highest(type));
  const uint64_t nearest = encode(type, near);
  const double value = decode(type, nearest);
  const int64_t key = ranking.key(nearest);
  if (largest ? value > threshold : value < threshold) return key;
  return key != INT64_MAX ? std::optional(key + 1) : std::nullopt;
}

/// Selectors for the shares of a search, with their memory end to end. How much they need depends
/// on the data. But growing it piece by piece would take more, and leave holes in a Wasm memory.
class PeakLists {
 public:
  PeakLists(PeakPlan& plan, int64_t limit, int64_t least_key)
      : ranking_(plan.ranking()),
        limit_(limit),
        least_key_(least_key),
        selectors_(plan.own<Selector>(plan.shares())) {}

  /// Starts afresh, with room for `offers(share)` peaks in each. False if memory is short.
  bool reset(FunctionRef<int64_t(size_t)> offers) {
    int64_t total = 0;
    for (size_t i = 0; i < selectors_.size(); ++i)
      total += Selector::bytes_for(ranking_, limit_, offers(i));
    memory_.reset();
    memory_ = allocate_bytes(total);
    std::byte* next = memory_.get();
    for (size_t i = 0; i < selectors_.size() && memory_ != nullptr; ++i) {
      const int64_t bytes = Selector::bytes_for(ranking_, limit_, offers(i));
      std::construct_at(&selectors_[i], ranking_, static_cast<size_t>(limit_), next, bytes)
          ->raise_bar(least_key_);
      next += bytes;
    }
    return memory_ != nullptr && !selectors_.empty();
  }

  [[nodiscard]] std::span<Selector> selectors() const { return selectors_; }

 private:
  const Ranking& ranking_;
  int64_t limit_;
  int64_t least_key_;
  std::span<Selector> selectors_;
  OwnedBytes memory_;
};

Status collect_peaks(const Call& call, PeakPlan& plan, const ConstTensor& input, int64_t limit,
                     int64_t least_key, Peaks& peaks) {
  const size_t shares = plan.shares();
  PeakLists lists(plan, limit, least_key);
  const int64_t guess = std::min(
      plan.elements(), cache_budget(tuning::uncounted_peaks) / static_cast<int64_t>(shares));
  if (!lists.reset([&](size_t) { return guess; })) return call.out_of_memory();
  const std::span<Selector> selectors = lists.selectors();
  POOLPACK_TRY(plan.search(call, selectors));

  if (std::ranges::any_of(selectors, &Selector::overflowed)) {
    const auto counted = [&](size_t i) {
      return selectors[i].overflowed() ? static_cast<int64_t>(selectors[i].taken()) : guess;
    };
    if (!lists.reset(counted)) return call.out_of_memory();
    POOLPACK_TRY(plan.search(call, selectors));
  }

  Selector& found = selectors[0];
  for (size_t i = 1; i < shares; ++i) found.absorb(selectors[i]);
  found.sort();
  return assign_peaks(call, peaks, input, found);
}

}  // namespace

Status find_peaks(const ConstTensor& input, const PeakOptions& options, Peaks& peaks,
                  const Context& context) {
  POOLPACK_REQUIRE_BUILT(find_peaks);
  Call call("find_peaks", context);
  Spatial spatial;
  POOLPACK_TRY(check_input(call, "the input", input, value_types));
  POOLPACK_TRY(spatial.find(call, input.shape, "window", options.window, options.layout));
  POOLPACK_TRY(check_shape(call, "window", options.window));
  for (size_t i = 0; i < spatial.count; ++i) {
    const int64_t size = options.window[i];
    if (size % 2 == 0)
      return call.value_error("window is {}; each size must be odd, to have a centre",
                              {options.window});
    // A window that reaches across the whole axis from either end gains nothing by being longer.
    const int64_t half = std::min(size / 2, std::max<int64_t>(spatial.size(i) - 1, 0));
    spatial.windows[i] = {spatial.size(i), spatial.size(i), 2 * half + 1, 1, 1, half, half};
  }
  if (std::isnan(options.threshold)) return call.value_error("threshold must be a number, got NaN");
  const int64_t limit = options.limit.value_or(max_elements);
  POOLPACK_TRY(check_range(call, "limit", {limit}, 0));
  POOLPACK_TRY(call.start());

  const Ranking ranking(input.type, options.largest ? Order::max : Order::min,
                        ignored_bits(input.type, options.ignore));
  const std::optional<int64_t> least_key = least_key_beyond(ranking, options.threshold);
  if (!least_key || limit == 0 || element_count(input.shape) == 0)
    return assign_peaks(call, peaks, input, {ranking, 0, nullptr, 0});
  PeakPlan plan(call, input, spatial.geometry().simplified(), ranking, options.plateaus);
  return collect_peaks(call, plan, input, limit, *least_key, peaks);
}

}  // namespace poolpack
