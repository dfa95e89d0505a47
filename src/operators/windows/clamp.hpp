#pragma once

#include "operators/memory/block_ops.hpp"
#include "operators/windows/drivers.hpp"

namespace poolpack::detail {

/// Applies a job's clamp, if it has one, to a block of its results.
inline void apply_clamp(const Call& call, const WindowJob& job, const Block& block) {
  if (!job.clamp) return;
  const DataType type = job.input.type;
  const uint64_t low = encode(type, job.clamp->low);
  const uint64_t high = encode(type, job.clamp->high);
  for_lines(block, block, [&](const Lines& lines) { call.kernels(type).clamp(lines, low, high); });
}

}  // namespace poolpack::detail
