#pragma once

#include "operators/sweep.hpp"
#include "operators/windows.hpp"

namespace poolpack::detail {

/// Applies a job's clamp, if it has one, to a block of its results.
inline void apply_clamp(const Call& call, const WindowJob& job, const Block& block) {
  if (!job.clamp) return;
  const DataType type = job.input.type;
  const uint32_t low = encode(type, job.clamp->low);
  const uint32_t high = encode(type, job.clamp->high);
  for_lines(block, block, [&](const Lines& lines) { call.kernels(type).clamp(lines, low, high); });
}

}  // namespace poolpack::detail
