#include "reference/numbers.hpp"

#include <algorithm>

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

}  // namespace poolpack::test
