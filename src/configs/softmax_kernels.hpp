// The kernels of softmax.
#pragma once

#include "configs/jobs.hpp"

namespace poolpack::detail {

/// One float for each line, or one for each column.
struct Broadcast {
  const float* values;
  bool per_column;
};

struct SoftmaxKernels {
  /// exp(x - maximum).
  void (*exponentiate)(const Lines&, Broadcast maxima);
  /// Turns sums into their reciprocals or logarithms; NaN where the maximum is not finite.
  void (*normalisers)(float* sums, const float* maxima, size_t count, bool logarithm);
  /// x * factor, for x and factors from 0 to 1, or NaN factors. Below 2e-38 it may give 0.
  void (*scale)(const Lines&, Broadcast factors);
  /// x - maximum - logarithm.
  void (*shift)(const Lines&, Broadcast maxima, const float* logarithms);
  /// (x - maximum) * factor, even where the difference alone would overflow.
  void (*temper)(const Lines&, Broadcast maxima, float factor);
};

}  // namespace poolpack::detail
