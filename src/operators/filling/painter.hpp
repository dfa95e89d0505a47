// What fill and pad share.
#pragma once

#include "operators/base/checks.hpp"
#include "operators/base/element_bits.hpp"
#include "operators/memory/block_ops.hpp"
#include "operators/memory/plan.hpp"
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
inline Box whole_box(const Shape& shape) {
  Box box = Box::of(std::max<size_t>(shape.size(), 1), {1});
  for (size_t axis = 0; axis < shape.size(); ++axis) box[axis].end = shape[axis];
  return box;
}

/// Fills blocks with a number or a colour.
class Painter {
 public:
  /// No block will have more than `most` elements.
  Painter(const Call& call, Plan& plan, const FillValue& value, DataType type, int64_t most)
      : kernels_(call.moves()),
        period_(std::max<size_t>(value.colour.size(), 1) * size_of(type)),
        length_(period_),
        swatch_(period_ <= sizeof room_ ? room_ : plan.own<std::byte>(period_).data()) {
    if (swatch_ == nullptr) return;
    const size_t item = size_of(type);
    const auto colour = value.colour.empty() ? std::span(&value.number, 1) : value.colour;
    for (size_t i = 0; i < colour.size(); ++i)
      store_bits(swatch_ + i * item, item, encode(type, colour[i]));

    // The fill kernel takes the long runs of a value that repeats within a word.
    const size_t longest =
        sizeof(uint64_t) % period_ == 0 ? short_copy_bytes : static_cast<size_t>(most) * item;
    for (; length_ < longest && 2 * length_ <= sizeof room_; length_ *= 2)
      std::memcpy(swatch_ + length_, swatch_, length_);
  }

  Painter(const Painter&) = delete;
  Painter& operator=(const Painter&) = delete;

  void paint(const Block& block) const {
    if (static_cast<size_t>(block.box[block.box.rank - 1].size()) * block.item < period_)
      return paint_channels(block);
    for_long_lines(block, block, [&](const Lines& lines) {
      const size_t bytes = lines.length * block.item;
      if (bytes > short_copy_bytes && sizeof(uint64_t) % period_ == 0) {
        return kernels_.fill({nullptr, 0, lines.output, lines.output_step, bytes, lines.count},
                             load<uint64_t>(swatch_));
      }
      for (size_t done = 0; done < bytes; done += length_) {
        copy_lines({swatch_, 0, static_cast<std::byte*>(lines.output) + done, lines.output_step,
                    std::min(length_, bytes - done), lines.count});
      }
    });
  }

 private:
  // Part of a colour is copied from a block in which every pixel is the same one.
  void paint_channels(const Block& block) const {
    const size_t last = block.box.rank - 1;
    Block colour{swatch_ + static_cast<size_t>(block.box[last].begin) * block.item,
                 block.item,
                 block.box,
                 {}};
    colour.steps[last] = block.item;
    copy_long_lines(colour, block);
  }

  const MoveKernels& kernels_;
  /// The bytes of the value, and of as many copies of it as the swatch has.
  size_t period_;
  size_t length_;
  /// Copies of the value, end to end: in `room_`, unless one alone is too long for that.
  std::byte* swatch_;
  std::byte room_[tuning::swatch_bytes];
};

}  // namespace poolpack::detail
