// Boxes of positions, and the memory that holds them.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "configs/assert.hpp"
#include "operators/base/function_ref.hpp"
#include "poolpack/tensor.hpp"

namespace poolpack::detail {

/// A tensor's axes, and one more for the channels that it may lack.
inline constexpr size_t max_axes = max_rank + 1;

inline constexpr int64_t cache_line = 64;

using Sizes = std::array<int64_t, max_axes>;
/// Unsigned, so that the step of an axis that is never stepped along may wrap.
using Steps = std::array<size_t, max_axes>;

/// For `a >= 0` and `b > 0`.
constexpr int64_t divide_up(int64_t a, int64_t b) { return (a + b - 1) / b; }
constexpr int64_t round_up(int64_t a, int64_t b) { return divide_up(a, b) * b; }
/// The least piece that cuts `length` into as few pieces as `most` does.
constexpr int64_t balanced(int64_t length, int64_t most) {
  return divide_up(length, divide_up(length, most));
}

struct Range {
  int64_t begin;
  int64_t end;

  [[nodiscard]] int64_t size() const { return end - begin; }
  [[nodiscard]] bool empty() const { return end <= begin; }
  [[nodiscard]] Range within(const Range& other) const {
    return {std::max(begin, other.begin), std::min(end, other.end)};
  }
  friend bool operator==(Range, Range) = default;
};

struct Box {
  size_t rank;
  std::array<Range, max_axes> ranges;

  /// The box from the origin to `sizes`.
  static Box of(size_t rank, const Sizes& sizes);

  Range& operator[](size_t axis) { return ranges[axis]; }
  const Range& operator[](size_t axis) const { return ranges[axis]; }
  [[nodiscard]] bool empty() const;
  /// Saturates far above any size that could be allocated.
  [[nodiscard]] int64_t volume() const;
  [[nodiscard]] Box within(const Box& other) const;
  [[nodiscard]] bool contains(const Box& inner) const;
};

/// Calls `visit` for boxes that together cover `outer` but not `inner`, which lies in it.
void for_each_margin(Box outer, const Box& inner, FunctionRef<void(const Box&)> visit);

/// A box cut into cells of equal size, but for the last ones. They count in row-major order.
struct Grid {
  Box whole;
  Sizes cell;

  /// Cells of at most `volume` positions. The first axes give way first, which keeps runs long.
  static Grid of_at_most(int64_t volume, const Box& whole);

  [[nodiscard]] Box largest() const { return Box::of(whole.rank, cell); }
  [[nodiscard]] size_t count() const;
  void for_each(size_t first, size_t end, FunctionRef<void(const Box&)> visit) const;
  void for_each(FunctionRef<void(const Box&)> visit) const { for_each(0, SIZE_MAX, visit); }
};

/// The elements of a box in memory. The last axis is contiguous.
struct Block {
  /// The element at the box's first corner.
  std::byte* data;
  size_t item;
  Box box;
  /// In bytes.
  Steps steps;

  static Block dense(void* data, size_t item, const Box& box);

  /// Whether the elements lie end to end, in row-major order.
  [[nodiscard]] bool is_dense() const;

  /// The same memory, for a box within this one.
  [[nodiscard]] Block part(const Box& inner) const;

  template <class T>
  [[nodiscard]] T* as() const {
    POOLPACK_ASSERT(sizeof(T) == item);
    return reinterpret_cast<T*>(data);
  }
};

/// Working memory that knows its size, so that each block laid out in it is checked.
struct Buffer {
  std::byte* data = nullptr;
  int64_t bytes = 0;

  /// A dense block at its start, with at least `slack` bytes left after it.
  [[nodiscard]] Block block(size_t item, const Box& box, size_t slack = 0) const {
    POOLPACK_ASSERT(box.volume() * static_cast<int64_t>(item) + static_cast<int64_t>(slack) <=
                    bytes);
    return Block::dense(data, item, box);
  }
};

}  // namespace poolpack::detail
