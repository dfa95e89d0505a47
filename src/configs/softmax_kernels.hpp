// The kernels of softmax. Each may work in place.
#pragma once

#include "configs/fold_kernels.hpp"

namespace poolpack::detail {

/// The steps of a softmax of each of some lines, or of each of their columns. The arrays have an
/// entry for each such softmax. `factor` is one over the temperature.
struct SoftmaxSteps {
  /// Writes exp((x - maximum) * factor), and adds those powers to the total. `totals` must have
  /// `sum_lanes` entries to spare, which keep their values.
  void (*exponentiate)(const Lines&, const float* maxima, float factor, double* totals);
  /// Writes power * normaliser. Below 2e-38 it may give 0.
  void (*scale)(const Lines&, const float* normalisers);
  /// Writes (x - maximum) * factor - normaliser.
  void (*shift)(const Lines&, const float* maxima, float factor, const float* normalisers);
};

struct SoftmaxKernels {
  SoftmaxSteps of_lines;
  SoftmaxSteps of_columns;
  /// The reciprocals or logarithms of totals; NaN where the maximum is not finite.
  void (*normalisers)(const double* totals, const float* maxima, size_t count, bool logarithm,
                      float* normalisers);
};

}  // namespace poolpack::detail
