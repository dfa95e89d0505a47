// Runs any sorting network, with a window in each lane and the wires in memory.
#pragma once

#include "kernels/ranks/picker.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::NetworkProgram;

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

}  // namespace poolpack::POOLPACK_ISA
