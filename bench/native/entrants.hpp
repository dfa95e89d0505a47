#pragma once

#include <functional>
#include <vector>

#include "problem.hpp"

namespace poolpack::bench {

/// One way of doing a job, with all its set-up done and its outputs allocated.
struct Attempt {
  std::function<void()> run;
  /// What the last run wrote, in the job's own layout.
  std::function<Outputs()> outputs;
};

/// The ways that an entrant has of doing a job, if any. The fastest one is timed.
using Attempts = std::vector<Attempt>;

Attempt poolpack_attempt(const Job& job, const Array& input, const Context& context);

/// The shape that a pooling job gives for an input of this shape and layout.
Shape pooled_shape(const Job& job, const Shape& input, Layout layout);

// A peer gets the layout and the element type that suit it, with no conversion charged.
Attempts xnnpack_attempts(const Job& job, const Array& input);
Attempts onednn_attempts(const Job& job, const Array& input);

}  // namespace poolpack::bench
