#pragma once

#include <functional>
#include <string>
#include <vector>

#include "problem.hpp"

namespace poolpack::bench {

/// One way of doing a job, with all its set-up done and its outputs allocated.
struct Attempt {
  std::function<void()> run;
  /// What the last run wrote, in the job's own layout.
  std::function<Outputs()> outputs;
  /// How many pixels at each border it computes by another rule.
  size_t margin = 0;
};

/// The ways that an entrant has of doing a job, if any. The fastest one is timed.
using Attempts = std::vector<Attempt>;

Attempt poolpack_attempt(const Job& job, const Array& input, const Context& context);

/// Whether the C microkernels can do a job in its own layout.
bool suits_microkernels(const Job& job);
/// Those of the default backend, through an indirection buffer.
Attempts microkernel_attempts(const Job& job, const Array& input);

/// Registers kernels/NAME/BACKEND/ROUND, for each row kernel on a few lines that fit the cache.
void register_row_kernels(int64_t rounds);

/// The shape that a pooling job gives for an input of this shape and layout.
Shape pooled_shape(const Job& job, const Shape& input, Layout layout);

// A peer gets the layout and the element type that suit it, with no conversion charged.
Attempts xnnpack_attempts(const Job& job, const Array& input);
Attempts onednn_attempts(const Job& job, const Array& input);
Attempts opencv_attempts(const Job& job, const Array& original);

// Each names its peer, and the widest vectors that the peer now allows itself.
/// Also holds XNNPACK to the backend that POOLPACK_BACKEND names, so it comes before any attempt.
std::string prepare_xnnpack();
std::string describe_onednn();
std::string describe_opencv();

inline std::string describe_vectors(bool avx2, bool avx512) {
  if (avx512) return " up to AVX-512";
  return avx2 ? " up to AVX2" : " without AVX2";
}

}  // namespace poolpack::bench
