// The steps of a softmax on one block of its input, [outer, axis, inner].
#pragma once

#include "operators/fold/runner.hpp"
#include "operators/memory/tensor_access.hpp"

namespace poolpack::detail {

struct SoftmaxJob {
  const ConstTensor& input;
  const Tensor& output;
  bool logarithm;
  double temperature;
  /// With one output along the axis.
  const Geometry& geometry;
  const Tiling& tiling;
  Plan max;
  Plan sum;

  /// Whether the powers can wait for their sum where the result goes. If not, the input is read
  /// again.
  [[nodiscard]] bool keeps_powers() const {
    return !logarithm && (!tiling.chunked || output.type == DataType::float32);
  }
};

/// The input and the output as floats. They may share one buffer, so a block that is opened may lie
/// exactly over the one that was read.
class SoftmaxTensors {
 public:
  SoftmaxTensors(const Call& call, const SoftmaxJob& job, Scratch& scratch);

  [[nodiscard]] Block read(const Box& box) const;
  [[nodiscard]] Block open(const Box& box) const;
  /// Opens what has been closed before, as it is. Only for a float32 output.
  [[nodiscard]] Block reopen(const Box& box) const { return output_.read(box); }
  void close(const Block& result) const;

  /// Where the powers of a box go: the opened output if they are kept, and else a spare buffer.
  [[nodiscard]] Block open_powers(const Box& box) const;

 private:
  const Call& call_;
  const SoftmaxJob& job_;
  /// It is also the staging area of whichever ends are float32.
  Buffer floats_;
  Buffer spare_;
  TensorAccess input_;
  TensorAccess output_;
};

/// `maxima`, `sums` and `normalisers` have one float for each of the block's lines. Each step may
/// work in place.
class SoftmaxSteps {
 public:
  SoftmaxSteps(const Call& call, const SoftmaxJob& job, Scratch& scratch);

  void find_maxima(const Block& x, float* maxima, bool accumulate) const;
  void exponentiate(const Block& x, const float* maxima, const Block& powers) const;
  void exponentiate_and_sum(const Block& x, const float* maxima, const Block& powers,
                            float* sums) const;
  void scale(const Block& powers, const float* normalisers, const Block& result) const;
  /// The last step of the logarithm.
  void shift(const Block& x, const float* maxima, const float* normalisers,
             const Block& result) const;

 private:
  /// Elements, and what is still to be subtracted from each line.
  struct Tempered {
    Block x;
    const float* maxima;
  };
  /// Divides by the temperature, into `room`, unless that is 1.
  Tempered temper(const Block& x, const float* maxima, const Block& room) const;

  /// Calls `apply(lines, a, b)` with the lines of two blocks and with one or two values for each
  /// line of the softmax, in the form that keeps the lanes full.
  void broadcast(const Block& input, const Block& output, std::array<const float*, 2> values,
                 FunctionRef<void(const Lines&, Broadcast, const float*)> apply) const;

  const SoftmaxJob& job_;
  const SoftmaxKernels& kernels_;
  FoldRunner max_;
  FoldRunner sum_;
  float* zeros_;
  /// If runs are shorter than a vector: the values, repeated for each element.
  std::array<float*, 2> spread_{};
};

}  // namespace poolpack::detail
