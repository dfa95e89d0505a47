#pragma once

#include <optional>

#include "operators/memory/passage.hpp"
#include "operators/memory/plan.hpp"
#include "operators/memory/strided_tensor.hpp"

namespace poolpack::detail {

/// How the blocks of a tensor are spaced. In all three, the last axis is contiguous. In the last
/// two, the other steps of an input may be 0, or so short that its runs overlap.
enum class Spacing : uint8_t {
  /// The tensor is row-major, or all its blocks are packed copies.
  dense,
  /// The last two axes, a row of pixels, are contiguous.
  dense_rows,
  /// Pixels lie apart. Each is at least `tuning::least_run_in_place` bytes long.
  sliced,
};

/// How a tensor will be reached, as `whole`. It is packed if its runs are short or its strides
/// irregular, or if it is spaced more loosely than `loosest`. It is staged if it is packed or
/// remote. Any other remote view is read with its gaps where those are small, which spares a second
/// copy.
struct Placement {
  Placement(const Call& call, const ConstTensor& tensor, const Box& whole,
            Spacing loosest = Spacing::sliced);

  bool staged = false;
  Spacing spacing = Spacing::dense;
};

/// A bit for each axis that must not be joined to those before them, lest a view that could be
/// worked on in place be staged.
uint32_t seams_of(const ConstTensor& tensor);

/// A plan's way to a tensor: in place where it can be, else through a staging area.
class TensorAccess {
 public:
  /// `whole` is the tensor's shape as the operator sees it. It cannot be used until it has a
  /// staging area, should it need one.
  TensorAccess(const Call& call, const ConstTensor& tensor, const Box& whole,
               Spacing loosest = Spacing::sliced);
  /// The same, and `stage`.
  TensorAccess(const Call& call, Plan& plan, const ConstTensor& tensor, const Box& whole,
               const Box& largest, Spacing loosest = Spacing::sliced)
      : TensorAccess(call, tensor, whole, loosest) {
    stage(plan, largest);
  }

  /// If it is staged, reserves room for the largest box to come.
  void stage(Plan& plan, const Box& largest);
  /// Or takes room that the caller has other uses for too. Its blocks there are dense.
  void stage_in(const Slot& staging) {
    staging_ = staging;
    keeps_gaps_ = false;
  }

  [[nodiscard]] bool is_staged() const { return strided_.has_value(); }
  [[nodiscard]] Spacing spacing() const { return spacing_; }
  [[nodiscard]] size_t item() const { return tensor_.item; }
  [[nodiscard]] const Slot& staging() const { return staging_; }

  /// A block stays valid until the task's next `read` or `open`.
  [[nodiscard]] Block read(const Task& task, const Box& box) const;
  /// Gives a block to write, which `close` then delivers.
  [[nodiscard]] Block open(const Task& task, const Box& box) const;
  /// Gives an open block, or part of one, what the tensor has there.
  void load(const Task& task, const Block& block) const;
  void close(const Task& task, const Block& block) const;

 private:
  [[nodiscard]] Block read_with_gaps(const Task& task, const Box& box) const;
  void transfer(const Call& call, const Block& block, Direction direction,
                Gaps gaps = Gaps::skipped) const;

  Remote* remote_;
  /// Of a staged tensor, only `data` and `item` count.
  Block tensor_;
  Spacing spacing_;
  std::optional<StridedTensor> strided_;
  Slot staging_;
  bool keeps_gaps_ = false;
};

}  // namespace poolpack::detail
