// A tile's best elements so far, and the way from there to the caller's tensors.
#pragma once

#include <cmath>
#include <optional>

#include "operators/windows/drivers.hpp"

namespace poolpack::detail {

/// What all parts of one search for winners share.
struct WinnerJob {
  WinnerJob(const Call& of, const WindowJob& job, Order how, const Winners& results);

  /// The value of a window that has no element.
  [[nodiscard]] uint64_t nothing() const { return ignored.value_or(identity); }
  [[nodiscard]] bool ignores_nan() const { return std::isnan(decode(type, ignored.value_or(0))); }
  /// Greater for a better element, and equal for two that tie.
  [[nodiscard]] int64_t rank_of(uint64_t bits) const {
    const int64_t key = key_of(type, bits);
    return order == Order::max || (is_float(type) && key == nan_key(type)) ? key : -key;
  }

  const Call& call;
  const ConstTensor& input;
  const Geometry& geometry;
  const Winners& winners;
  DataType type;
  Order order;
  /// The element that loses to all others.
  uint64_t identity;
  std::optional<uint64_t> ignored;
  /// The index of a window that has no element.
  uint32_t nobody;
};

/// For each output, an element and its 32-bit index.
struct Board {
  Block values;
  Block indices;

  [[nodiscard]] Board part(const Box& box) const { return {values.part(box), indices.part(box)}; }
  /// Leaves each output without an element.
  void clear(const WinnerJob& job) const;
  /// Keeps the better of two elements, and of two that tie the one with the lower index. So the
  /// parts of a window can be merged in any order.
  void merge(const WinnerJob& job, const Board& rivals) const;
  /// Where the identity has won, takes the witness's index. If the witness is the identity too, the
  /// output has no element.
  void settle(const WinnerJob& job, const Board& witnesses) const;
};

/// Scratch for boards.
class SpareBoard {
 public:
  SpareBoard(const WinnerJob& job, int64_t outputs, Scratch& scratch)
      : item_(size_of(job.type)),
        values_(scratch.buffer(outputs, item_)),
        indices_(scratch.buffer(outputs, sizeof(uint32_t))) {}

  /// The board that comes after `skipped` others of its size.
  [[nodiscard]] Board of(const Box& box, int64_t skipped = 0) const {
    const auto block = [&](const Buffer& buffer, size_t item) {
      const int64_t used = skipped * box.volume() * static_cast<int64_t>(item);
      return Buffer{buffer.data + used, buffer.bytes - used}.block(item, box);
    };
    return {block(values_, item_), block(indices_, sizeof(uint32_t))};
  }

 private:
  size_t item_;
  Buffer values_;
  Buffer indices_;
};

/// A task's way to the results. Where they are wanted in another type, or not at all, a board lies
/// in scratch.
class WinnerOutput {
 public:
  WinnerOutput(const WinnerJob& job, const Box& largest, Scratch& scratch);

  /// Lets `search` fill a tile's board, and delivers it.
  void write(const Box& tile, FunctionRef<void(const Board&)> search) const;

 private:
  void review_values(const Block& values, const Block& given) const;

  const WinnerJob& job_;
  TensorAccess indices_;
  std::optional<TensorAccess> values_;
  Buffer own_values_;
  Buffer own_indices_;
  Buffer spare_;
};

}  // namespace poolpack::detail
