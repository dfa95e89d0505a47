// Sorting networks with a window in each lane: compiled for the commonest medians, and else
// interpreted.
#pragma once

#include <utility>

#include "algorithms/network.hpp"
#include "kernels/ranks/coding.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::NetworkGaps;
using detail::NetworkJob;
using detail::NetworkProgram;

/// Chooses each lane's two ranks by its count, as the sorted keys go by.
template <class Key>
struct RankPicker {
  /// Counts start at the lowest key, so that all 255 of a byte compare as signed.
  static Vec<Key> no_count() { return splat(lowest_key<Key>); }

  POOLPACK_INLINE void start(Vec<Key> key) { least = lower = upper = key; }

  POOLPACK_INLINE void offer(const Key* thresholds, size_t rank, Vec<Key> key) {
    lower = select(greater(count, load(thresholds + 2 * rank * lanes<Key>)), key, lower);
    upper = select(greater(count, load(thresholds + (2 * rank + 1) * lanes<Key>)), key, upper);
  }

  POOLPACK_INLINE void deliver(const NetworkJob& job, const NetworkGaps& gaps,
                               size_t offset) const {
    const auto has_result = greater(count, load(static_cast<const Key*>(gaps.thresholds)));
    const auto missing = splat(static_cast<Key>(gaps.coding->missing));
    auto a = lower;
    auto b = upper;
    if (sizeof(Key) > 1 && gaps.coding->infinity != 0) {
      const auto has_nan = equal(least, splat(lowest_key<Key>));
      a = select(has_nan, least, a);
      b = select(has_nan, least, b);
    }
    store(advance<Key>(job.lower, offset), select(has_result, a, missing));
    store(advance<Key>(job.upper, offset), select(has_result, b, missing));
    store(advance<Key>(gaps.counts, offset), bit_xor(count, no_count()));
  }

  Vec<Key> count;
  Vec<Key> least;
  Vec<Key> lower;
  Vec<Key> upper;
};

/// A wire has so many vectors, which share the cost of reading a comparator. More would crowd the
/// first-level cache.
inline constexpr size_t wire_vectors = vector_bytes > 32 ? 2 : 4;

template <class Key>
inline Key* wire_at(const NetworkJob& job, size_t wire) {
  return static_cast<Key*>(job.wires) + wire * wire_vectors * lanes<Key>;
}

template <class Key, size_t Vectors>
POOLPACK_KERNEL void run_comparators(void* wires, const NetworkProgram::Comparator* comparator,
                                     size_t count) {
  const auto wire = [wires](size_t number) {
    return static_cast<Key*>(wires) + number * wire_vectors * lanes<Key>;
  };
  // Each is read ahead of the stores before it, which some processors let no load overtake.
  for (auto next = *comparator; count != 0; --count) {
    const Key* const a = wire(next.a);
    const Key* const b = wire(next.b);
    Key* const low = wire(next.lesser);
    Key* const high = wire(next.greater);
    next = *++comparator;
    POOLPACK_UNROLL(v, Vectors) {
      const auto x = load(a + v * lanes<Key>);
      const auto y = load(b + v * lanes<Key>);
      store(low + v * lanes<Key>, min(x, y));
      store(high + v * lanes<Key>, max(x, y));
    }
  }
}

template <class Key, size_t Vectors>
POOLPACK_INLINE void pick_from_wires(const NetworkJob& job, const Key* keys, const uint16_t* sorted,
                                     size_t offset) {
  const NetworkGaps& gaps = *job.gaps;
  RankPicker<Key> pickers[Vectors];
  POOLPACK_UNROLL(v, Vectors) pickers[v].count = RankPicker<Key>::no_count();
  for (size_t tap = 0; tap < job.tap_count; ++tap) {
    const Key* flags = advance<Key>(keys, gaps.flags + job.taps[tap]);
    POOLPACK_UNROLL(v, Vectors)
      pickers[v].count = add(pickers[v].count, load(flags + v * lanes<Key>));
  }
  POOLPACK_UNROLL(v, Vectors) pickers[v].start(load(wire_at<Key>(job, sorted[0]) + v * lanes<Key>));
  for (size_t rank = 1; rank < job.program->ranks; ++rank) {
    const Key* wire = wire_at<Key>(job, sorted[rank]);
    POOLPACK_UNROLL(v, Vectors)
      pickers[v].offer(static_cast<const Key*>(gaps.thresholds), rank, load(wire + v * lanes<Key>));
  }
  POOLPACK_UNROLL(v, Vectors) pickers[v].deliver(job, gaps, offset + v * sizeof(Vec<Key>));
}

/// Runs the program on the windows at `keys`, whose results lie at `offset`.
template <class Key, size_t Vectors>
POOLPACK_KERNEL void run_program(const NetworkJob& job, const Key* keys, size_t offset) {
  const auto copy = [](Key* to, const Key* from) {
    POOLPACK_UNROLL(v, Vectors) store(to + v * lanes<Key>, load(from + v * lanes<Key>));
  };
  NetworkProgram program = *job.program;
  for (size_t window = 0; window < program.windows; ++window, offset += job.result_step) {
    const NetworkProgram::Stage stage = program.stages[window];
    for (const auto* end = program.loads + stage.loads; program.loads != end; ++program.loads)
      copy(wire_at<Key>(job, program.loads->wire), advance<Key>(keys, program.loads->offset));
    run_comparators<Key, Vectors>(job.wires, program.comparators, stage.comparators);
    program.comparators += stage.comparators;
    const uint16_t* sorted = program.results + window * program.ranks;
    if (job.gaps != nullptr) {
      pick_from_wires<Key, Vectors>(job, advance<Key>(keys, window * job.key_step), sorted, offset);
    } else {
      copy(advance<Key>(job.lower, offset), wire_at<Key>(job, sorted[0]));
      if (program.ranks == 2) copy(advance<Key>(job.upper, offset), wire_at<Key>(job, sorted[1]));
    }
  }
}

template <class Key>
static void interpret_network(const NetworkJob& job) {
  constexpr size_t width = lanes<Key>;
  for (size_t line = 0; line < job.lines; line += job.program->windows) {
    const Key* keys = advance<Key>(job.keys, line * job.key_step);
    const size_t offset = line * job.result_step;
    size_t at = 0;
    for (; at + (wire_vectors - 1) * width < job.length; at += wire_vectors * width)
      run_program<Key, wire_vectors>(job, keys + at, offset + at * sizeof(Key));
    for (; at < job.length; at += width)
      run_program<Key, 1>(job, keys + at, offset + at * sizeof(Key));
  }
}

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
    return load(advance<Key>(columns[column], at + row * key_step + bytes));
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

  const void* columns[Side];
  size_t key_step;
  size_t at;
  NetworkGaps gaps;
};

/// The processor's prefetchers lose track of so many short rows. It is a hint and cannot fault.
POOLPACK_INLINE void prefetch_row([[maybe_unused]] const void* first,
                                  [[maybe_unused]] size_t bytes) {
#if defined(__GNUC__) && !defined(__wasm__)
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the address may lie past the buffer.
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(first) + bytes));
#endif
}

template <class Key, size_t Side, bool Gapped>
POOLPACK_KERNEL void compiled_medians(const NetworkJob& given) {
  using Medians = CompiledMedians<Key, Side, Gapped>;
  constexpr size_t windows = Medians::windows;
  const NetworkJob job = given;  // A copy, which stores cannot alias.
  Medians medians{{}, job.key_step, 0, Gapped ? *job.gaps : NetworkGaps{}};
  POOLPACK_UNROLL(column, Side) medians.columns[column] = advance<Key>(job.keys, job.taps[column]);
  const size_t last_line = job.lines - lesser(job.lines, windows);
  const size_t last = (job.length - lesser(job.length, lanes<Key>)) * sizeof(Key);
  // For floats: a NaN reaches this sum, and a -0 has the least bits.
  [[maybe_unused]] auto sum = splat(Key{0});
  [[maybe_unused]] auto least = splat(Signed<Key>{0});
  for (size_t line = 0;; line = lesser(line + windows, last_line)) {
    for (size_t at = 0;; at = lesser(at + sizeof(Vec<Key>), last)) {
      medians.at = line * job.key_step + at;
      const size_t offset = line * job.result_step + at;
      if constexpr (Side == 3 && !Gapped && vector_bytes >= 32) {
        POOLPACK_UNROLL(row, windows) {
          prefetch_row(job.keys, medians.at + (windows + Side - 1 + row) * job.key_step);
          prefetch_row(job.lower, offset + (windows + row) * job.result_step);
        }
      }
      Vec<Key> wires[2 * Medians::network.count];
      medians.run(job, wires, offset);
      if constexpr (Real<Key>) {
        POOLPACK_UNROLL(pair, (windows + Side - 1) / 2) {
          const auto a = medians.tap(2 * pair, 0);
          const auto b = medians.tap(2 * pair + 1, 0);
          sum = add(sum, add(a, b));
          least = min(least, min(as<Signed<Key>>(a), as<Signed<Key>>(b)));
        }
      }
      if (at == last) break;
    }
    if constexpr (Real<Key>) {
      *job.met_odd_float =
          any_nan(sum) || lane_bits(equal(least, splat(lowest_key<Signed<Key>>))) != 0;
      if (*job.met_odd_float) return;
    }
    if (line == last_line) return;
  }
}

}  // namespace poolpack::POOLPACK_ISA
