#include "reference/numbers.hpp"

#include <algorithm>
#include <numeric>

namespace poolpack::test {

// Not inline, or the linker could pick the suite's unoptimised copy.
void sort_by_rank(std::vector<size_t>& positions, std::span<const double> values,
                  bool largest_first, size_t places) {
  const auto sorted = static_cast<ptrdiff_t>(std::min(places, positions.size()));
  std::ranges::partial_sort(positions, positions.begin() + sorted, [&](size_t a, size_t b) {
    if (ranks_above(values[a], values[b])) return largest_first;
    if (ranks_above(values[b], values[a])) return !largest_first;
    return a < b;
  });
}

std::pair<size_t, size_t> sorted_around(std::span<const double> values, double h) {
  const auto is_below = [&](size_t a, size_t b) {
    return values[a] == values[b] ? std::signbit(values[a]) && !std::signbit(values[b])
                                  : values[a] < values[b];
  };
  std::vector<size_t> order(values.size());
  std::iota(order.begin(), order.end(), size_t{0});
  const auto lower = order.begin() + static_cast<ptrdiff_t>(h);
  std::ranges::nth_element(order, lower, is_below);
  return {*lower,
          h == std::floor(h) ? *lower : *std::min_element(lower + 1, order.end(), is_below)};
}

}  // namespace poolpack::test
