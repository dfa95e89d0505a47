// Copies between a strided piece of a tensor and its staging area, whatever the order of its axes.
#pragma once

#include "operators/memory/strided_tensor.hpp"

namespace poolpack::detail {

enum class Direction : uint8_t { in, out };
/// What becomes of the gaps along axes that are spaced alike in the tensor and the staging area.
enum class Gaps : uint8_t { skipped, copied };

/// Runs that are contiguous both in a tensor and in a staging area, and the axes that they repeat
/// along. A copy may visit them in any order, so the axes are kept as the tensor's memory has them.
class Passage {
 public:
  Passage(const StridedTensor::Piece& piece, const Block& block, Gaps gaps);

  void copy(const MoveKernels& kernels, std::byte* tensor, Direction direction) const;
  void copy(const Call& call, Remote& remote, Direction direction) const;

 private:
  struct Axis {
    size_t count;
    /// In the tensor, in elements. Never negative.
    size_t stride;
    /// In the staging area, in bytes. Negative amounts wrap.
    size_t step;
  };
  /// Takes the offset and the staged address of a line's first run, and the line's axis.
  using Visit = FunctionRef<void(size_t, std::byte*, const Axis&)>;

  Passage(size_t item, size_t run, size_t offset, std::byte* staged)
      : item_(item), run_(run), offset_(offset), staged_(staged) {}

  void add(Axis axis);
  void for_each_line(Visit visit) const;
  /// Copies planes with one side contiguous in the tensor and the other in the staging area. False
  /// if there are none that are large enough.
  bool transpose(const MoveKernels& kernels, std::byte* tensor, Direction direction) const;
  void cross(Remote& remote, Direction direction) const;
  void relay(const Call& call, Remote& remote, Direction direction, std::byte* room) const;

  size_t item_;
  /// The elements in a run.
  size_t run_;
  /// Of the element that lies lowest in the tensor.
  size_t offset_;
  std::byte* staged_;
  size_t rank_ = 0;
  /// By rising stride. Each has a count above 1.
  std::array<Axis, max_axes> axes_{};
};

}  // namespace poolpack::detail
