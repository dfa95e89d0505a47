// What the plans of envelope are given.
#pragma once

#include <array>
#include <optional>

#include "operators/reduction/partition.hpp"

namespace poolpack::detail {

struct EnvelopeJob {
  /// The places of the outputs.
  enum Output : uint8_t { min, max, min_indices, max_indices, mean, rms, count, output_count };
  static constexpr std::array statistics{mean, rms, count};
  /// Null for those that are not wanted. The indices come together.
  using Outputs = std::array<const Tensor*, output_count>;

  const ConstTensor& input;
  size_t axis;
  Partition buckets;
  std::optional<uint64_t> ignored;
  Outputs outputs;

  [[nodiscard]] bool has_statistics() const {
    return outputs[mean] != nullptr || outputs[rms] != nullptr || outputs[count] != nullptr;
  }
};

/// Whether a job is so small and so plain that it needs no tiles.
bool is_one_batch(const Call& call, const EnvelopeJob& job);

// Both are for an input that is not empty.
Status envelope_of_one_batch(const Call& call, const EnvelopeJob& job);
Status envelope_of_tiles(const Call& call, const EnvelopeJob& job);

}  // namespace poolpack::detail
