// The sorting networks of the commonest medians as straight code, with a window in each lane.
#pragma once

#include <utility>

#include "algorithms/network.hpp"
#include "kernels/ranks/picker.hpp"

namespace poolpack::POOLPACK_ISA {

/// The medians of some squares. With gaps, it gives every rank up to theirs.
template <size_t Side, size_t Windows, bool Gapped>
consteval auto build_median_network() {
  constexpr size_t middle = Side * Side / 2;
  uint64_t taps[Side] = {};
  for (uint64_t& row : taps) row = (1 << Side) - 1;
  detail::Network<Side + Windows, 4 * Side * Side * Windows> built{};
  built.build({taps, Side, Side, Windows, 1, Gapped ? 0 : middle, middle});
  return built;
}

template <size_t Side, size_t Windows, bool Gapped>
inline constexpr auto median_network = build_median_network<Side, Windows, Gapped>();

/// One vector of windows from each of a few lines. The compiler keeps the wires in registers, and
/// drops those that lead nowhere. Without gaps, a `Key` may be any type that the lanes compare.
template <class Key, size_t Side, bool Gapped>
struct CompiledMedians {
  // More windows would share a little more, and double the code.
  static constexpr size_t windows = Gapped || Side > 5 ? 2 : detail::compiled_windows;
  static constexpr size_t middle = Side * Side / 2;
  static constexpr const auto& network = median_network<Side, windows, Gapped>;
  static constexpr size_t inputs = network.inputs;
  static_assert(network.results[windows - 1].ranks.count == (Gapped ? middle + 1 : 1));

  [[nodiscard]] POOLPACK_INLINE Vec<Key> tap(size_t row, size_t column, size_t bytes = 0) const {
    return load(advance<Key>(rows[row], columns[column] + bytes));
  }

  template <size_t Wire>
  [[nodiscard]] POOLPACK_INLINE Vec<Key> get(const Vec<Key>* wires) const {
    if constexpr (Wire < inputs)
      return tap(Wire / Side, Wire % Side);
    else
      return wires[Wire - inputs];
  }

  template <size_t Index>
  POOLPACK_INLINE void compare(Vec<Key>* wires) const {
    const auto a = get<network.comparators[Index].a>(wires);
    const auto b = get<network.comparators[Index].b>(wires);
    wires[2 * Index] = min(a, b);
    wires[2 * Index + 1] = max(a, b);
  }

  template <size_t First, size_t... Index>
  POOLPACK_INLINE void compare_from(Vec<Key>* wires, std::index_sequence<Index...>) const {
    (compare<First + Index>(wires), ...);
  }

  template <size_t First, size_t... Rank>
  POOLPACK_INLINE void offer_from(RankPicker<Key>& picker, const Vec<Key>* wires,
                                  std::index_sequence<Rank...>) const {
    const auto* thresholds = static_cast<const Key*>(gaps.thresholds);
    picker.start(get<network.lists[First]>(wires));
    (picker.offer(thresholds, Rank + 1, get<network.lists[First + Rank + 1]>(wires)), ...);
  }

  template <size_t Window = 0, size_t Done = 0>
  POOLPACK_INLINE void run(const NetworkJob& job, Vec<Key>* wires, size_t offset) const {
    constexpr auto result = network.results[Window];
    compare_from<Done>(wires, std::make_index_sequence<result.end - Done>());
    if constexpr (Gapped) {
      RankPicker<Key> picker;
      picker.count = RankPicker<Key>::no_count();
      POOLPACK_UNROLL(row, Side) {
        POOLPACK_UNROLL(column, Side)
          picker.count = add(picker.count, tap(Window + row, column, gaps.flags));
      }
      offer_from<result.ranks.first>(picker, wires, std::make_index_sequence<middle>());
      picker.deliver(job, gaps, offset);
    } else {
      store(advance<Key>(job.lower, offset), get<network.lists[result.ranks.first]>(wires));
    }
    if constexpr (Window + 1 < windows)
      run<Window + 1, result.end>(job, wires, offset + job.result_step);
  }

  /// A tap's address is the sum of one of each, which spares the registers for all of those sums.
  const void* rows[windows + Side - 1];
  size_t columns[Side];
  NetworkGaps gaps;
};

/// Notices a NaN, which reaches a sum, and a -0, which has the least bits.
template <class T>
struct OddFloatWatch {
  POOLPACK_INLINE void see(Vec<T> a, Vec<T> b) {
    sum = add(sum, add(a, b));
    least = min(least, min(as<Signed<T>>(a), as<Signed<T>>(b)));
  }
  [[nodiscard]] POOLPACK_INLINE bool rings() const {
    return any_nan(sum) || lane_bits(equal(least, splat(lowest_key<Signed<T>>))) != 0;
  }

  Vec<T> sum = splat(T{0});
  Vec<Signed<T>> least = splat(Signed<T>{0});
};

template <class Key, size_t Side, bool Gapped>
POOLPACK_KERNEL void compiled_medians(const NetworkJob& given) {
  using Medians = CompiledMedians<Key, Side, Gapped>;
  constexpr size_t windows = Medians::windows;
  constexpr size_t rows = windows + Side - 1;
  const NetworkJob job = given;  // A copy, which stores cannot alias.
  Medians medians{{}, {}, Gapped ? *job.gaps : NetworkGaps{}};
  size_t columns[Side] = {};
  POOLPACK_UNROLL(column, Side - 1) columns[column + 1] = job.taps[column + 1];
  const size_t last_line = job.lines - lesser(job.lines, windows);
  const size_t last = (job.length - lesser(job.length, lanes<Key>)) * sizeof(Key);
  [[maybe_unused]] OddFloatWatch<Key> watch;
  for (size_t line = 0;; line = lesser(line + windows, last_line)) {
    POOLPACK_UNROLL(row, rows)
      medians.rows[row] = advance<Key>(job.keys, (line + row) * job.key_step);
    for (size_t at = 0;; at = lesser(at + sizeof(Vec<Key>), last)) {
      POOLPACK_UNROLL(column, Side) medians.columns[column] = at + columns[column];
      if constexpr (Real<Key>) {
        POOLPACK_UNROLL(pair, rows / 2)
          watch.see(medians.tap(2 * pair, 0), medians.tap(2 * pair + 1, 0));
      }
      Vec<Key> wires[2 * Medians::network.count];
      medians.run(job, wires, line * job.result_step + at);
      if (at == last) break;
    }
    if constexpr (Real<Key>) {
      *job.met_odd_float = watch.rings();
      if (*job.met_odd_float) return;
    }
    if (line == last_line) return;
  }
}

}  // namespace poolpack::POOLPACK_ISA
