#pragma once

#include <optional>
#include <span>

#include "operators/base/call.hpp"

namespace poolpack::detail {

/// An axis cut into `count` buckets: at `edges` if there are any, else into ones of `size` if that
/// is not 0, else as evenly as can be.
struct Partition {
  size_t axis = 0;
  int64_t count = 0;
  int64_t size = 0;
  std::span<const int64_t> edges;
};

struct EnvelopeJob {
  const ConstTensor& input;
  Partition buckets;
  std::optional<uint64_t> ignored;
  /// The minima and the maxima, and then perhaps the indices of each.
  std::span<const Tensor> outputs;
};

Status find_envelope(const Call& call, const EnvelopeJob& job);

}  // namespace poolpack::detail
