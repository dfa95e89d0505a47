// Builds one comparator network for several windows, each a few rows below the one before. They
// sort the taps that they have in common once, and forget those that can no longer have a wanted
// rank (Adams, "Fast median filters using separable sorting networks"). It works at compile time
// too.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace poolpack::detail {

struct NetworkShape {
  /// For each row of a window, a bit for each column that has a tap.
  const uint64_t* taps;
  size_t rows;
  size_t columns;
  size_t windows;
  /// The rows from one window to the next.
  size_t stride;
  /// Each window gives its taps of these ranks, both counted.
  size_t first_rank;
  size_t last_rank;
};

/// The first `inputs` wires are the rows' elements. Comparator i then writes the lesser of its two
/// wires to wire `inputs + 2 * i`, and the greater to the next. Not all lead to a result.
template <size_t MostRows, size_t MostComparators>
class Network {
 public:
  using Wire = uint16_t;
  struct Pair {
    Wire a;
    Wire b;
  };
  /// Wires in ascending order, as a stretch of `lists`.
  struct Sorted {
    size_t first;
    size_t count;
  };
  struct Result {
    Sorted ranks;
    /// The comparators that it needs come before this one.
    size_t end;
  };

  static constexpr size_t most_windows = 64;
  static constexpr size_t most_wires = 3 * MostComparators;

  size_t inputs;
  size_t count;
  Pair comparators[MostComparators];
  Result results[most_windows];
  Wire lists[most_wires];

  /// Returns false if it has no room. A window has at least one tap.
  constexpr bool build(const NetworkShape& shape) {
    shape_ = shape;
    rows_ = (shape.windows - 1) * shape.stride + shape.rows;
    inputs = rows_ * shape.columns;
    if (rows_ > MostRows || inputs > MostComparators || shape.windows > most_windows) return false;
    count = used_ = taps_ = 0;
    fits_ = true;
    for (size_t row = 0; row < shape.rows; ++row) taps_ += ones(shape.taps[row]);
    for (size_t row = 0; row < rows_; ++row) std::ranges::fill(blocks_[row], Sorted{});
    refine({0, shape.windows}, {}, {});
    shape_.taps = nullptr;
    return fits_;
  }

 private:
  struct Windows {
    size_t begin;
    size_t end;
  };
  /// What is left of the taps that some windows have in common.
  struct Core {
    Sorted kept;
    size_t seen;
    size_t forgotten_below;
  };
  struct Piece {
    size_t row;
    uint64_t columns;
  };

  static constexpr size_t ones(uint64_t bits) { return static_cast<size_t>(std::popcount(bits)); }

  [[nodiscard]] constexpr uint64_t common_columns(Windows windows, size_t row) const {
    uint64_t common = windows.begin != windows.end ? UINT64_MAX : 0;
    for (size_t window = windows.begin; window < windows.end && common != 0; ++window) {
      const size_t own_row = row - window * shape_.stride;
      common &= own_row < shape_.rows ? shape_.taps[own_row] : 0;
    }
    return common;
  }

  /// Adds to the core of `parent` the further taps that some of its windows have in common.
  constexpr void refine(Windows windows, Windows parent, Core core) {
    size_t pieces = 0;
    for (size_t i = 0, row = windows.begin * shape_.stride; i < shape_.rows; ++i, ++row) {
      const uint64_t columns = common_columns(windows, row) & ~common_columns(parent, row);
      if (columns != 0) pieces_[pieces++] = {row, columns};
    }
    if (pieces != 0) {
      const Sorted further = sort_pieces(pieces_, pieces);
      core.kept = merge(core.kept, further);
      core.seen += further.count;
      if (!fits_) return;
      const size_t unseen = taps_ - core.seen;
      const size_t too_low = std::max(shape_.first_rank, unseen) - unseen - core.forgotten_below;
      const size_t end = std::min(core.kept.count, shape_.last_rank + 1 - core.forgotten_below);
      core.kept = {core.kept.first + too_low, end - too_low};
      core.forgotten_below += too_low;
    }
    if (windows.end - windows.begin == 1) {
      results[windows.begin] = {core.kept, count};
      return;
    }
    const size_t middle = (windows.begin + windows.end) / 2;
    refine({windows.begin, middle}, windows, core);
    refine({middle, windows.end}, windows, core);
  }

  /// Blocks of 1, 2, 4… whole rows are sorted only once.
  constexpr Sorted sort_pieces(const Piece* pieces, size_t length) {
    const auto is_whole = [&](const Piece& piece) { return ones(piece.columns) == shape_.columns; };
    const bool is_block = std::has_single_bit(length) &&
                          pieces[length - 1].row == pieces[0].row + length - 1 &&
                          std::all_of(pieces, pieces + length, is_whole);
    Sorted& block = blocks_[pieces[0].row][std::countr_zero(length)];
    if (is_block && block.count != 0) return block;
    Sorted sorted{};
    if (length == 1) {
      sorted = sort_columns(pieces[0].row, pieces[0].columns);
    } else {
      const size_t half = std::bit_floor(length - 1);
      const Sorted above = sort_pieces(pieces, half);
      sorted = merge(above, sort_pieces(pieces + half, length - half));
    }
    if (is_block) block = sorted;
    return sorted;
  }

  constexpr Sorted sort_columns(size_t row, uint64_t columns) {
    if (std::has_single_bit(columns)) {
      const Sorted one = allocate(1);
      const auto column = static_cast<size_t>(std::countr_zero(columns));
      lists[one.first] = static_cast<Wire>(row * shape_.columns + column);
      return one;
    }
    uint64_t right = columns;
    for (size_t i = ones(columns) / 2; i != 0; --i) right &= right - 1;
    const Sorted left = sort_columns(row, columns ^ right);
    return merge(left, sort_columns(row, right));
  }

  /// Batcher's odd-even merge, of lists whose wires lie `step` apart.
  constexpr Sorted merge(Sorted a, Sorted b, size_t step = 1) {
    const Sorted merged = allocate(a.count + b.count);
    if (!fits_) return {};
    Wire* const to = lists + merged.first;
    if (a.count == 0 || b.count == 0) {
      const Sorted only = a.count == 0 ? b : a;
      for (size_t i = 0; i < only.count; ++i) to[i] = lists[only.first + i * step];
    } else if (merged.count == 2) {
      compare(lists[a.first], lists[b.first], to);
    } else {
      const Sorted even =
          merge({a.first, (a.count + 1) / 2}, {b.first, (b.count + 1) / 2}, 2 * step);
      const Sorted odd =
          merge({a.first + step, a.count / 2}, {b.first + step, b.count / 2}, 2 * step);
      if (!fits_) return {};
      to[0] = lists[even.first];
      to[merged.count - 1] =
          lists[even.count > odd.count ? even.first + even.count - 1 : odd.first + odd.count - 1];
      for (size_t i = 0; i < odd.count && i + 1 < even.count; ++i)
        compare(lists[odd.first + i], lists[even.first + i + 1], to + 2 * i + 1);
      used_ = even.first;
    }
    return merged;
  }

  constexpr void compare(Wire a, Wire b, Wire* to) {
    fits_ = fits_ && count < MostComparators;
    if (!fits_) return;
    to[0] = static_cast<Wire>(inputs + 2 * count);
    to[1] = static_cast<Wire>(to[0] + 1);
    comparators[count++] = {a, b};
  }

  constexpr Sorted allocate(size_t length) {
    fits_ = fits_ && used_ + length <= most_wires;
    if (!fits_) return {};
    used_ += length;
    return {used_ - length, length};
  }

  NetworkShape shape_;
  size_t rows_;
  size_t taps_;
  size_t used_;
  bool fits_;
  Piece pieces_[MostRows];
  Sorted blocks_[MostRows][std::bit_width(MostRows)];
};

}  // namespace poolpack::detail
