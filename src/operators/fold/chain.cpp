#include "operators/fold/chain.hpp"

#include <algorithm>

namespace poolpack::detail {
namespace {

int64_t least_root(int64_t value, size_t degree) {
  for (int64_t root = 2;; ++root) {
    int64_t power = 1;
    for (size_t i = 0; i < degree; ++i) power *= root;
    if (power >= value) return root;
  }
}

}  // namespace

bool Chain::suits(int64_t size, size_t count) {
  // From a little over 2 taps a link to 32.
  return count == 1 || (size >= int64_t{1} << (count + 1) && size >> (5 * count) == 0);
}

Chain::Chain(int64_t size, size_t count, bool may_overlap) : links{}, length(count) {
  for (size_t i = count - 1; i > 0; --i) {
    int64_t taps = std::min(least_root(size, i + 1), size);
    if (may_overlap) {
      links[i] = {taps, size / taps, 0};
      size -= (taps - 1) * (size / taps);
      continue;
    }
    // A neighbouring radix may leave much less over.
    for (const int64_t other : {taps - 1, taps + 1}) {
      if (other >= 2 && other <= size && size % other + 1 < size % taps) taps = other;
    }
    links[i] = {taps, size / taps, size % taps};
    size /= taps;
  }
  links[0] = {size, 1, 0};
}

}  // namespace poolpack::detail
