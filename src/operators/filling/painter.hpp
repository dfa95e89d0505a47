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

/// Like `for_lines`, but with the longest outer axis as the lines, should the nearest be shorter: a
/// batch costs as much as dozens of short runs.
inline void for_runs(Block input, Block output, FunctionRef<void(const Lines&)> visit) {
  Box& box = output.box;
  size_t outer = box.rank;
  // Takes the axes that continue from these steps in both blocks, and counts their positions.
  const auto take_axes = [&](size_t input_step, size_t output_step) {
    size_t count = 1;
    for (; outer > 0; count *= static_cast<size_t>(box[--outer].size())) {
      const bool continues = input.steps[outer - 1] == count * input_step &&
                             output.steps[outer - 1] == count * output_step;
      if (!continues && box[outer - 1].size() != 1) break;
    }
    return static_cast<int64_t>(count);
  };
  take_axes(input.item, output.item);
  if (outer > 1) {
    const size_t nearest = outer - 1;
    const int64_t lines = take_axes(input.steps[nearest], output.steps[nearest]);
    size_t longest = 0;
    for (size_t axis = 1; axis < outer; ++axis)
      longest = box[axis].size() > box[longest].size() ? axis : longest;
    if (lines < std::min(box[longest].size(), tuning::least_lines)) {
      std::swap(box[longest], box[nearest]);
      std::swap(input.steps[longest], input.steps[nearest]);
      std::swap(output.steps[longest], output.steps[nearest]);
    }
  }
  for_lines(input, output, visit);
}

/// Fills blocks with a number or a colour.
class Painter {
 public:
  /// `widest` is the most elements that a block will have along its last axis.
  Painter(const Call& call, const FillValue& value, DataType type, int64_t widest, Scratch& scratch)
      : call_(call),
        colour_(value.colour.empty() ? std::span(&value.number, 1) : value.colour),
        type_(type),
        item_(size_of(type)),
        swatch_(scratch.buffer(colour_.size() == 1 ? 1 : widest, item_, tuning::swatch_bytes)) {}

  void paint(const Block& block) {
    mix(colour_.size() == 1 ? Range{0, 1} : block.box[block.box.rank - 1]);
    for_runs(block, block, [&](const Lines& lines) {
      const size_t bytes = lines.length * item_;
      if (bytes > tuning::short_run_bytes && sizeof(uint64_t) % period_ == 0)
        return fill_lines(
            call_, {nullptr, 0, lines.output, lines.output_step, bytes / period_, lines.count},
            period_, load_bits(swatch_.data, period_));
      repeat(bytes);
      for (size_t done = 0; done < bytes; done += length_) {
        copy_lines({swatch_.data, 0, static_cast<std::byte*>(lines.output) + done,
                    lines.output_step, std::min(length_, bytes - done), lines.count});
      }
    });
  }

 private:
  /// Starts the swatch with these channels of the colour.
  void mix(Range channels) {
    if (channels == channels_) return;
    channels_ = channels;
    period_ = length_ = static_cast<size_t>(channels.size()) * item_;
    for (size_t i = 0; i < period_ / item_; ++i) {
      store_bits(swatch_.data + i * item_, item_,
                 encode(type_, colour_[static_cast<size_t>(channels.begin) + i]));
    }
  }

  /// Repeats them until they cover a run, or are long enough to be worth a copy.
  void repeat(size_t bytes) {
    for (; length_ < bytes && 2 * length_ <= tuning::swatch_bytes; length_ *= 2)
      std::memcpy(swatch_.data + length_, swatch_.data, length_);
  }

  const Call& call_;
  std::span<const double> colour_;
  DataType type_;
  size_t item_;
  Buffer swatch_;
  Range channels_{};
  /// The bytes of those channels, and of all their copies.
  size_t period_ = 0;
  size_t length_ = 0;
};

}  // namespace poolpack::detail
