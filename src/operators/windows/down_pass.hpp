// Windows along one axis, whose taps are rows. A row is a row of an image, a whole plane, a pixel's
// channels, or a stretch of a long series. The edges cut the spans, so nothing is padded.
#pragma once

#include "configs/window_kernels.hpp"
#include "operators/base/call.hpp"

namespace poolpack::detail {

/// Starts with `care`, and returns the care that the rows turned out to need.
Care fold_down(const DownKernels* by_care, const Down& job, Care care);

}  // namespace poolpack::detail
