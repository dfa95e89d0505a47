// What fill and pad share.
#pragma once

#include "operators/memory/block_ops.hpp"
#include "operators/memory/plan.hpp"
#include "poolpack/filling.hpp"

namespace poolpack::detail {

Status check_fill_value(const Call& call, const FillValue& value, DataType type,
                        const Shape& shape);

/// With one axis at least, so that there is always a last one.
Box whole_box(const Shape& shape);

/// Like `for_lines`, but with the longest outer axis as the lines, should the nearest be short: a
/// batch costs as much as dozens of short runs.
void for_long_lines(Block input, Block output, FunctionRef<void(const Lines&)> visit);

/// Fills blocks with a number or a colour.
class Painter {
 public:
  /// No block will have more than `most` elements.
  Painter(const Call& call, Plan& plan, const FillValue& value, DataType type, int64_t most);
  Painter(const Painter&) = delete;
  Painter& operator=(const Painter&) = delete;

  void paint(const Block& block) const;

 private:
  void paint_channels(const Block& block) const;

  const MoveKernels& kernels_;
  /// The bytes of the value, and of as many copies of it as the swatch has.
  size_t period_;
  size_t length_;
  /// Copies of the value, end to end: in `room_`, unless one alone is too long for that.
  std::byte* swatch_;
  std::byte room_[tuning::swatch_bytes];
};

}  // namespace poolpack::detail
