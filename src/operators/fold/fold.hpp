#pragma once

#include "operators/base/call.hpp"
#include "operators/base/element_bits.hpp"

namespace poolpack::detail {

/// A way to combine taps: a maximum, a minimum or a sum.
struct Fold {
  /// The kernels that read the input, and those that read earlier passes' results.
  const FoldKernels* first;
  const FoldKernels* later;
  DataType input_type;
  DataType type;
  /// The bits of the result of no taps.
  uint64_t identity;
  /// Whether a tap may count twice.
  bool idempotent;
  /// For sums, the kernel that makes averages of them.
  DivideKernel divide = nullptr;
  /// Whether the sums are only ever wanted as averages.
  bool divides = false;

  static Fold best(const Call& call, DataType type, Order order) {
    const FoldKernels* kernels =
        order == Order::max ? &call.kernels(type).max : &call.kernels(type).min;
    return {kernels, kernels, type, type, identity_of(type, order), true};
  }

  static Fold sum(const Call& call, DataType type, bool squares = false) {
    const TypeKernels& kernels = call.kernels(type);
    const DataType sum = traits_of(type).sum;
    const FoldKernels* later =
        sum == DataType::int32 ? &call.kernels().sum_int32 : &call.kernels(sum).sum;
    return {
        squares ? &kernels.sum_squares : &kernels.sum, later, type, sum, 0, false, kernels.divide};
  }

  [[nodiscard]] size_t item() const { return traits_of(type).size; }
  /// Whether long folds pile up more rounding errors than their results may have.
  [[nodiscard]] bool rounds() const { return !idempotent && type == DataType::float32; }
};

}  // namespace poolpack::detail
