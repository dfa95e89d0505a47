// The sorting networks of the commonest medians as straight code, with a window in each lane.
#pragma once

#include <utility>

#include "algorithms/network.hpp"
#include "kernels/ranks/picker.hpp"

/// Inlined hundreds of times, a step would take a sanitizer minutes to compile.
#if defined(__GNUC__) && (defined(POOLPACK_ASSERTS) || !defined(__OPTIMIZE__))
#define POOLPACK_NETWORK_STEP [[gnu::noinline]]
#else
#define POOLPACK_NETWORK_STEP POOLPACK_INLINE
#endif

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

/// Larger squares share a network in pairs. Four would take a third less time and twice as long to
/// compile, which only Wasm, with its narrow vectors, is worth.
#ifdef POOLPACK_SIMD_WASM
inline constexpr size_t most_widely_shared = 7;
#else
inline constexpr size_t most_widely_shared = 5;
#endif

/// One vector of windows from each of a few lines. The compiler keeps the wires in registers, and
/// drops those that lead nowhere. Without gaps, a `Key` may be any type that the lanes compare.
template <class Key, size_t Side, bool Gapped>
struct CompiledMedians {
  static constexpr size_t windows =
      Gapped || Side > most_widely_shared ? 2 : detail::compiled_windows;
  static constexpr size_t middle = Side * Side / 2;
  static constexpr const auto& network = median_network<Side, windows, Gapped>;
  static constexpr size_t inputs = network.inputs;
  static_assert(network.results[windows - 1].ranks.count == (Gapped ? middle + 1 : 1));

  /// Two arrays, since Clang leaves one that has over 1,024 uses in memory.
  struct Wires {
    Vec<Key>* lesser;
    Vec<Key>* greater;
  };

  [[nodiscard]] POOLPACK_INLINE Vec<Key> tap(size_t row, size_t column, size_t bytes = 0) const {
    return load(advance<Key>(rows[row], columns[column] + bytes));
  }

  [[nodiscard]] POOLPACK_INLINE Vec<Key> get(Wires wires, size_t wire) const {
    if (wire < inputs) return tap(wire / Side, wire % Side);
    return (wire - inputs) % 2 == 0 ? wires.lesser[(wire - inputs) / 2]
                                    : wires.greater[(wire - inputs) / 2];
  }

  POOLPACK_NETWORK_STEP void compare(Wires wires, size_t index) const {
    const auto a = get(wires, network.comparators[index].a);
    const auto b = get(wires, network.comparators[index].b);
    wires.lesser[index] = min(a, b);
    wires.greater[index] = max(a, b);
    if (Side > 3 && !Gapped && index % 8 == 7) {
      pin(wires.lesser[index]);
      pin(wires.greater[index]);
    }
  }

  POOLPACK_NETWORK_STEP void offer(RankPicker<Key>& picker, Wires wires, size_t first,
                                   size_t rank) const {
    picker.offer(static_cast<const Key*>(gaps.thresholds), rank,
                 get(wires, network.lists[first + rank]));
  }

  // Clang allows no fold of more than 256 terms.
  template <size_t... Index>
  POOLPACK_INLINE void compare_from(size_t first, Wires wires,
                                    std::index_sequence<Index...>) const {
    [[maybe_unused]] const bool in_order[] = {true, (compare(wires, first + Index), true)...};
  }

  template <size_t Window = 0, size_t Done = 0>
  POOLPACK_INLINE void run(const NetworkJob& job, Wires wires, size_t offset) const {
    constexpr auto result = network.results[Window];
    compare_from(Done, wires, std::make_index_sequence<result.end - Done>());
    if constexpr (Gapped) {
      RankPicker<Key> picker;
      picker.count = RankPicker<Key>::no_count();
      POOLPACK_UNROLL(row, Side) {
        POOLPACK_UNROLL(column, Side)
          picker.count = add(picker.count, tap(Window + row, column, gaps.flags));
      }
      picker.start(get(wires, network.lists[result.ranks.first]));
      POOLPACK_UNROLL(rank, middle) offer(picker, wires, result.ranks.first, rank + 1);
      picker.deliver(job, gaps, offset);
    } else {
      store(advance<Key>(job.lower, offset), get(wires, network.lists[result.ranks.first]));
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
      Vec<Key> low[Medians::network.count];
      Vec<Key> high[Medians::network.count];
      medians.run(job, {low, high}, line * job.result_step + at);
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
