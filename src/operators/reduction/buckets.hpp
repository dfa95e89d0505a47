#pragma once

#include <optional>
#include <span>

#include "operators/reduction/partition.hpp"

namespace poolpack::detail {

struct EnvelopeJob {
  const ConstTensor& input;
  size_t axis;
  Partition buckets;
  std::optional<uint64_t> ignored;
  /// The minima and the maxima, and then perhaps the indices of each.
  std::span<const Tensor> outputs;
};

Status find_envelope(const Call& call, const EnvelopeJob& job);

}  // namespace poolpack::detail
