// How kernels walk a row: in blocks of four vectors, then vector by vector, with one loop body.
#pragma once

#include "kernels/common/alarms.hpp"
#include "kernels/common/conversions.hpp"
#include "kernels/common/preconditions.hpp"

namespace poolpack::POOLPACK_ISA {

/// Four vectors hide an instruction's latency, and two accumulators for each fit in 16 registers.
inline constexpr size_t block_vectors = 4;

/// 0, 1, 2 and so on.
template <class T>
inline Vec<Signed<T>> lane_numbers() {
  static constexpr auto positions = [] {
    struct {
      Signed<T> lane[lanes<T>];
    } counting{};
    for (size_t i = 0; i < lanes<T>; ++i) counting.lane[i] = static_cast<Signed<T>>(i);
    return counting;
  }();
  return load(positions.lane);
}

/// A mask of the first `count` lanes.
template <class T>
inline Mask<T> first_lanes(size_t count) {
  return as<T>(greater(splat(static_cast<Signed<T>>(count)), lane_numbers<T>()));
}

/// Asks for what a stream will soon reach, which the hardware does only within a page, and too late
/// for a store that has others queued behind it. It is a hint and cannot fault. Wasm has none.
POOLPACK_INLINE void prefetch_after([[maybe_unused]] const void* at) {
#if defined(__GNUC__) && !defined(__wasm__)
  constexpr uintptr_t distance = 1024;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the address may lie past the buffer.
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(at) + distance));
#endif
}

/// The part of a row that a loop body works on. Rows of a type narrower than `Lane` come and go in
/// the low lanes.
template <class Lane, size_t Vectors>
struct Stretch {
  static constexpr size_t vectors = Vectors;

  size_t start;
  /// The lanes in use. Only a lone vector can be partial.
  size_t count = lanes<Lane>;

  template <class T>
  [[nodiscard]] POOLPACK_INLINE Vec<T> get(const T* row, size_t v) const {
    const T* from = row + start + v * lanes<Lane>;
    if (Vectors == 1 && count != lanes<Lane>) return load_partial(from, count);
    if constexpr (8 * sizeof(T) == sizeof(Lane))
      return as<T>(splat(read<SignedOfSize<lanes<Lane>>>(from)));
    else if constexpr (sizeof(T) < sizeof(Lane))
      return load_low<lanes<Lane>>(from);
    else
      return load(from);
  }

  template <class T>
  POOLPACK_INLINE void put(T* row, size_t v, Vec<T> value) const {
    T* to = row + start + v * lanes<Lane>;
    if (Vectors == 1 && count != lanes<Lane>)
      store_partial(to, value, count);
    else if constexpr (8 * sizeof(T) == sizeof(Lane))
      write(to, first(as<SignedOfSize<lanes<Lane>>>(value)));
    else if constexpr (sizeof(T) < sizeof(Lane))
      store_low<lanes<Lane>>(to, value);
    else
      store(to, value);
  }

  /// `value`, with `padding` in the lanes that are not in use.
  [[nodiscard]] POOLPACK_INLINE Vec<Lane> padded(Vec<Lane> value, Vec<Lane> padding) const {
    if (Vectors > 1 || count == lanes<Lane>) return value;
    return select(first_lanes<Lane>(count), value, padding);
  }

  template <class T>
  [[nodiscard]] POOLPACK_INLINE Vec<Lane> get_widened(const T* row, size_t v) const {
    if constexpr (sizeof(T) < sizeof(Lane))
      return widen_low<Lane>(get(row, v));
    else
      return as<Lane>(get(row, v));
  }

  /// A row of any element type T, by value.
  template <class T>
  [[nodiscard]] POOLPACK_INLINE Vec<Lane> get_numbers(const Stored<T>* row, size_t v) const {
    return to_numbers<Lane, T>(get(row, v));
  }

  template <class T>
  POOLPACK_INLINE void put_narrowed(T* row, size_t v, Vec<Lane> value) const {
    if constexpr (sizeof(T) < sizeof(Lane))
      put(row, v, narrow_low<T>(value));
    else
      put(row, v, as<T>(value));
  }
};

/// Whether a row's last stretch may overlap the one before, or must be partial instead.
enum class Tail : uint8_t { overlap, exact };

/// Calls `body(stretch)` until a row is covered. `Blocks` is false for a body that is long enough
/// to hide its loop.
template <class Lane, bool Blocks = true, class Body>
POOLPACK_INLINE void for_each_stretch(size_t length, Tail tail, Body body) {
  constexpr size_t width = lanes<Lane>;
  constexpr size_t block = block_vectors * width;
  size_t at = 0;
  if constexpr (Blocks) {
    if (length >= block) {
      // A block costs about what two lone vectors do.
      const size_t least = tail == Tail::overlap ? 2 * width : block;
      for (const size_t last = length - block;; at = last) {
        do POOLPACK_INLINED body(Stretch<Lane, block_vectors>{at});
        while ((at += block) <= last);
        if (at + least > length) break;
      }
    }
  }
  if (Blocks && at >= length) return;
  do {
    if (tail == Tail::overlap && length >= width && at + width > length) at = length - width;
    POOLPACK_INLINED body(Stretch<Lane, 1>{at, length - at < width ? length - at : width});
  } while ((at += width) < length);
}

/// Calls `body(line, input, output)` for each line.
template <class In, class Out, class Body>
POOLPACK_INLINE void for_each_line(const Lines lines, Body body) {
  expect<In, Out>(lines);
  size_t line = 0;
  do {
    POOLPACK_INLINED body(line, advance<In>(lines.input, line * lines.input_step),
                          advance<Out>(lines.output, line * lines.output_step));
  } while (++line != lines.count);
}

/// Calls `body(input)` for each line of a job that has no output.
template <class In, class Body>
POOLPACK_INLINE void for_each_input(const Lines lines, Body body) {
  expect<In, void>(lines);
  size_t line = 0;
  do {
    POOLPACK_INLINED body(advance<In>(lines.input, line * lines.input_step));
  } while (++line != lines.count);
}

/// Calls `body(line, offset, output)` for each line; `offset` is to be added to each row.
template <class Out, class Body>
POOLPACK_INLINE void for_each_line(const Rows& job, Body body) {
  size_t line = 0;
  do {
    POOLPACK_INLINED body(line, job.offset + line * job.step,
                          advance<Out>(job.output, line * job.output_step));
  } while (++line != job.lines);
}

inline const void* const* rows_of(const Rows& job, size_t line) {
  return advance<const void*>(static_cast<const void*>(job.rows), line * job.list_step);
}

/// Folds all lanes into the first.
template <class T, size_t Lanes = lanes<T>, class Fold>
POOLPACK_INLINE Vec<T> fold_lanes(Vec<T> v, Fold fold) {
  if constexpr (Lanes == 1)
    return v;
  else
    return fold_lanes<T, Lanes / 2>(fold(v, upper<Lanes / 2 * sizeof(T)>(v)), fold);
}

/// A row's first vector. A row too short for one is padded with its first element.
template <class T>
inline Vec<T> load_head(const T* row, size_t length) {
  if (length >= lanes<T>) return load(row);
  return select(first_lanes<T>(length), load_partial(row, length),
                as<T>(splat(read<Signed<T>>(row))));
}

}  // namespace poolpack::POOLPACK_ISA
