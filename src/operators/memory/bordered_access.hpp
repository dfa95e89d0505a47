// An input that a border continues beyond its ends. No padded copy of the whole is ever made.
#pragma once

#include "operators/base/checks.hpp"
#include "operators/memory/tensor_access.hpp"

namespace poolpack::detail {

Status check_border(const Call& call, Border border);

class BorderedAccess {
 public:
  /// The tensor's elements have the positions `inside`, and the border's lie around them. The last
  /// axis has no border. `loosest` is as for `TensorAccess`.
  BorderedAccess(const Call& call, const ConstTensor& tensor, const Box& inside, Border border,
                 Spacing loosest = Spacing::sliced);

  /// Reserves room for the largest box that will be `read`, if any may need it.
  void stage(Plan& plan, const Box& largest);

  /// Whether a block may be a copy.
  [[nodiscard]] bool is_staged() const { return border_ != Border::none || tensor_.is_staged(); }
  /// Of the blocks that lie inside. The others are dense.
  [[nodiscard]] Spacing spacing() const { return tensor_.spacing(); }
  [[nodiscard]] size_t item() const { return tensor_.item(); }

  /// In place if the box lies inside, and the tensor can be read so. The block stays valid until
  /// the task's next `read`.
  [[nodiscard]] Block read(const Task& task, const Box& box) const;
  /// Gives any block the elements at its positions. That needs no `stage`.
  void copy_to(const Task& task, const Block& block) const { fill_from(0, task, block); }

 private:
  /// Positions in a row that are copies of `source`, forwards or backwards.
  struct Image {
    Range source;
    bool is_reversed;
  };

  [[nodiscard]] int64_t period(size_t axis) const;
  [[nodiscard]] Image image_at(size_t axis, const Range& positions) const;
  /// The block lies inside along the axes before `axis`.
  void fill_from(size_t axis, const Task& task, const Block& block) const;
  void fill_margin(size_t axis, const Task& task, const Block& block, const Range& margin) const;
  /// In the tensor's own positions.
  [[nodiscard]] Box unshifted(Box box) const;

  Box inside_;
  Border border_;
  TensorAccess tensor_;
  Slot staging_;
};

}  // namespace poolpack::detail
