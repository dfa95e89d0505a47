// What fill and pad share.
#pragma once

#include "operators/base/checks.hpp"
#include "operators/base/element_bits.hpp"
#include "operators/geometry/tiling.hpp"
#include "operators/memory/block_ops.hpp"
#include "operators/memory/tasks.hpp"
#include "operators/memory/tensor_access.hpp"
#include "poolpack/filling.hpp"

namespace poolpack::detail {

inline Status check_fill_value(const Call& call, const FillValue& value, DataType type,
                               const Shape& shape) {
  if (value.colour.empty()) return check_value(call, "value", type, value.number);
  const int64_t channels = shape.empty() ? 1 : shape[shape.size() - 1];
  POOLPACK_TRY(check_count(call, "value", value.colour.size(), static_cast<size_t>(channels),
                           "element of the last axis"));
  for (const double number : value.colour) POOLPACK_TRY(check_value(call, "value", type, number));
  return {};
}

/// With one axis at least, so that there is always a last one.
inline Box box_of(const Shape& shape) {
  Box box = Box::of(std::max<size_t>(shape.size(), 1), {1});
  for (size_t axis = 0; axis < shape.size(); ++axis) box[axis].end = shape[axis];
  return box;
}

inline Grid tiles_of(const Call& call, const Box& box, size_t item) {
  Geometry copy;
  for (size_t axis = 0; axis < box.rank; ++axis) copy.add(Window::kept(box[axis].size()));
  return {box, Tiling(call, copy, {.item = item}).tiles.cell};
}

/// Fills blocks with a number or a colour.
class Painter {
 public:
  Painter(const Call& call, const FillValue& value, DataType type, int64_t widest, Scratch& scratch)
      : call_(call),
        value_(value),
        type_(type),
        item_(size_of(type)),
        swatch_(scratch.take<std::byte>(
            value.colour.empty() ? 0
                                 : widest * static_cast<int64_t>(item_) + int64_t{swatch_bytes})) {}

  void paint(const Block& block) const {
    if (value_.colour.empty()) return fill_block(call_, block, encode(type_, value_.number));

    // The block's part of the colour, repeated for long enough to be worth a copy.
    const Range channels = block.box[block.box.rank - 1];
    const size_t period = static_cast<size_t>(channels.size()) * item_;
    for (size_t i = 0; i < period / item_; ++i) {
      store_bits(swatch_ + i * item_, item_,
                 encode(type_, value_.colour[static_cast<size_t>(channels.begin) + i]));
    }
    const size_t length = (swatch_bytes / period + 1) * period;
    for (size_t done = period; done < length; done *= 2)
      std::memcpy(swatch_ + done, swatch_, std::min(done, length - done));

    for_lines(block, block, [&](const Lines& lines) {
      const size_t bytes = lines.length * item_;
      if (8 % period == 0) {
        return call_.kernels().fill(
            {nullptr, 0, lines.output, lines.output_step, bytes, lines.count},
            load<uint64_t>(swatch_));
      }
      for (size_t line = 0; line < lines.count; ++line) {
        std::byte* to = static_cast<std::byte*>(lines.output) + line * lines.output_step;
        for (size_t done = 0; done < bytes; done += length)
          std::memcpy(to + done, swatch_, std::min(length, bytes - done));
      }
    });
  }

 private:
  static constexpr size_t swatch_bytes = 4096;

  const Call& call_;
  const FillValue& value_;
  DataType type_;
  size_t item_;
  std::byte* swatch_;
};

}  // namespace poolpack::detail
