// A comparator network that selects rightly among zeros and ones does so among any numbers.
#include "algorithms/network.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <map>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "harness/choices.hpp"

namespace poolpack::test {
namespace {

class NetworkProof {
 public:
  explicit NetworkProof(const detail::NetworkShape& shape) : shape_(shape) {
    EXPECT_TRUE(network_->build(shape));
  }

  /// For at most 64 taps. It follows the set of all states that the taps can be in, which each sort
  /// shrinks, and keeps apart the groups of taps that have not met yet.
  [[nodiscard]] bool holds_for_all_inputs(size_t window) const {
    std::map<size_t, uint64_t> bit_of_wire;
    std::map<uint64_t, std::vector<uint64_t>> states_of_group;
    for (uint64_t bit = 1; const size_t wire : taps_of(window)) {
      bit_of_wire[wire] = bit;
      states_of_group[bit] = {0, bit};
      bit <<= 1;
    }
    const int taps = static_cast<int>(bit_of_wire.size());
    // A wire that is read twice, or is not the window's, has no bit.
    const auto take = [&](size_t wire) {
      const auto node = bit_of_wire.extract(wire);
      return node ? node.mapped() : 0;
    };
    for (const size_t i : comparators_of(window)) {
      const uint64_t low = take(network_->comparators[i].a);
      const uint64_t high = take(network_->comparators[i].b);
      if (low == 0 || high == 0) return false;
      for (uint64_t& state : join(states_of_group, low | high)) {
        if ((state & (low | high)) == low) state ^= low | high;
      }
      bit_of_wire[network_->inputs + 2 * i] = low;
      bit_of_wire[network_->inputs + 2 * i + 1] = high;
    }
    for (size_t rank = shape_.first_rank; rank <= shape_.last_rank; ++rank) {
      const uint64_t bit = take(result(window, rank));
      for (const uint64_t state : join(states_of_group, UINT64_MAX)) {
        const auto zeros = static_cast<size_t>(taps - std::popcount(state));
        if (((state & bit) != 0) != (zeros <= rank)) return false;
      }
    }
    return true;
  }

  /// The zeros and ones of 64 samples lie side by side. Each has just enough zeros for some wanted
  /// rank to be one, or just too few.
  [[nodiscard]] bool holds_for_samples(size_t window, Choices& choices) const {
    std::vector<uint64_t> wires(network_->inputs + 2 * network_->count);
    std::vector<size_t> taps = taps_of(window);
    for (size_t wire = 0; wire < network_->inputs; ++wire) wires[wire] = choices.bits();
    for (const size_t wire : taps) wires[wire] = UINT64_MAX;
    size_t zeros[64];
    for (size_t sample = 0; sample < 64; ++sample) {
      zeros[sample] = shape_.first_rank + choices.below(shape_.last_rank - shape_.first_rank + 2);
      for (size_t i = 0; i < zeros[sample]; ++i) {
        std::swap(taps[i], taps[i + choices.below(taps.size() - i)]);
        wires[taps[i]] ^= uint64_t{1} << sample;
      }
    }
    for (size_t i = 0; i < network_->results[window].end; ++i) {
      const auto [a, b] = network_->comparators[i];
      wires[network_->inputs + 2 * i] = wires[a] & wires[b];
      wires[network_->inputs + 2 * i + 1] = wires[a] | wires[b];
    }
    for (size_t rank = shape_.first_rank; rank <= shape_.last_rank; ++rank) {
      for (size_t sample = 0; sample < 64; ++sample) {
        if (((wires[result(window, rank)] >> sample & 1) != 0) != (zeros[sample] <= rank))
          return false;
      }
    }
    return true;
  }

 private:
  using Built = detail::Network<768, 16384>;

  /// Makes one of the groups that have any of some bits, and returns its states.
  static std::vector<uint64_t>& join(std::map<uint64_t, std::vector<uint64_t>>& groups,
                                     uint64_t bits) {
    std::vector<uint64_t> members;
    for (const auto& [group, states] : groups) {
      if ((group & bits) != 0) members.push_back(group);
    }
    if (members.size() == 1) return groups[members[0]];
    uint64_t joined = 0;
    std::vector<uint64_t> product{0};
    for (const uint64_t group : members) {
      const std::vector<uint64_t> before = std::exchange(product, {});
      for (const uint64_t state : std::set(groups[group].begin(), groups[group].end())) {
        for (const uint64_t other : before) product.push_back(state | other);
      }
      joined |= group;
      groups.erase(group);
    }
    return groups[joined] = product;
  }

  [[nodiscard]] std::vector<size_t> taps_of(size_t window) const {
    std::vector<size_t> wires;
    for (size_t row = 0; row < shape_.rows; ++row) {
      for (size_t column = 0; column < shape_.columns; ++column) {
        if ((shape_.taps[row] >> column & 1) != 0)
          wires.push_back((window * shape_.stride + row) * shape_.columns + column);
      }
    }
    return wires;
  }

  [[nodiscard]] size_t result(size_t window, size_t rank) const {
    return network_->lists[network_->results[window].ranks.first + rank - shape_.first_rank];
  }

  /// Those that lead to its results, in order.
  [[nodiscard]] std::vector<size_t> comparators_of(size_t window) const {
    std::vector<char> is_read(network_->inputs + 2 * network_->count);
    for (size_t rank = shape_.first_rank; rank <= shape_.last_rank; ++rank)
      is_read[result(window, rank)] = 1;
    std::vector<size_t> needed;
    for (size_t i = network_->results[window].end; i-- > 0;) {
      if (is_read[network_->inputs + 2 * i] + is_read[network_->inputs + 2 * i + 1] == 0) continue;
      is_read[network_->comparators[i].a] = is_read[network_->comparators[i].b] = 1;
      needed.push_back(i);
    }
    std::ranges::reverse(needed);
    return needed;
  }

  detail::NetworkShape shape_;
  std::unique_ptr<Built> network_ = std::make_unique<Built>();
};

std::vector<uint64_t> whole_rows(size_t rows, size_t columns) {
  std::vector<uint64_t> taps(rows, UINT64_MAX >> (64 - columns));
  return taps;
}

TEST(Networks, TheCompiledMediansHoldForAllInputs) {
  for (const size_t side : {3, 5, 7}) {
    const std::vector<uint64_t> taps = whole_rows(side, side);
    const size_t middle = side * side / 2;
    for (const auto& [windows, has_gaps] :
         {std::pair<size_t, bool>{4, false}, {2, false}, {2, true}}) {
      const NetworkProof proof(
          {taps.data(), side, side, windows, 1, has_gaps ? 0 : middle, middle});
      for (size_t window = 0; window < windows; ++window)
        EXPECT_TRUE(proof.holds_for_all_inputs(window)) << side << " " << has_gaps << " " << window;
    }
  }
}

/// Any footprint, stride, number of windows and ranks.
void prove_some_network(Choices& choices, size_t rows, size_t columns, bool is_exhaustive) {
  std::vector<uint64_t> taps = whole_rows(rows, columns);
  if (choices.one_in(3)) {
    for (uint64_t& row : taps) row &= choices.bits();
    taps[choices.below(rows)] |= 1;
  }
  size_t count = 0;
  for (const uint64_t row : taps) count += static_cast<size_t>(std::popcount(row));
  const size_t last = choices.below(count);
  const auto first = choices.pick<size_t>({last, last - std::min<size_t>(last, 1), 0});
  const size_t windows = size_t{1} << choices.below(4);
  const auto stride = choices.pick<size_t>({1, 1, 2, 3});
  const NetworkProof proof({taps.data(), rows, columns, windows, stride, first, last});
  for (size_t window = 0; window < windows; ++window) {
    ASSERT_TRUE(is_exhaustive ? proof.holds_for_all_inputs(window)
                              : proof.holds_for_samples(window, choices))
        << testing::PrintToString(taps) << ", window " << window << " of " << windows << ", stride "
        << stride << ", ranks " << first << " to " << last;
  }
}

TEST(Networks, SmallOnesHoldForAllInputs) {
  Choices choices(1);
  for (size_t rows = 1; rows <= 24; ++rows) {
    for (size_t columns = 1; rows * columns <= 24; ++columns)
      prove_some_network(choices, rows, columns, true);
  }
}

TEST(Networks, LargeOnesHoldForSamples) {
  Choices choices(2);
  for (int trial = 0; trial < 40; ++trial) {
    const size_t columns = 1 + choices.below(choices.pick<size_t>({1, 15, 64}));
    prove_some_network(choices, 1 + choices.below(255 / columns), columns, false);
  }
}

}  // namespace
}  // namespace poolpack::test
