// A small dense array reduced to one result by one row kernel. A plan's tiles would take longer
// than a JavaScript loop does.
#pragma once

#include "configs/fold_kernels.hpp"
#include "poolpack/tensor.hpp"

namespace poolpack::web {

/// Each of the functions that make one looks at the call in the frame. If that needs the operator,
/// the way leads nowhere. Only a call that `is_checked` by its operator may have options or an
/// `out`.
class ShortWay {
 public:
  static ShortWay to_extreme(bool is_checked, detail::Order order);
  static ShortWay to_position(bool is_checked, detail::Order order);
  static ShortWay to_sum(bool is_checked);
  static ShortWay to_mean(bool is_checked);

  /// Answers the call, or returns false if it needs the operator.
  [[nodiscard]] bool take() const { return way_ != nullptr && way_(*this); }

 private:
  static ShortWay to_quotient(bool is_checked, DataType type, bool is_mean);
  static bool fold(const ShortWay& way);
  static bool divide(const ShortWay& way);

  bool (*way_)(const ShortWay&) = nullptr;
  detail::Lines run_{};
  decltype(detail::FoldKernels::runs) fold_ = nullptr;
  decltype(detail::MeanKernels::divide) divide_ = nullptr;
  size_t divisor_ = 1;
  /// From the quotient to the result, if that has another type.
  void (*narrow_)(const detail::Lines&) = nullptr;
};

}  // namespace poolpack::web
