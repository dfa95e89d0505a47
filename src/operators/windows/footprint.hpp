#pragma once

#include <optional>

#include "operators/geometry/spatial.hpp"
#include "operators/memory/tensor_access.hpp"
#include "operators/windows/tap_set.hpp"

namespace poolpack::detail {

/// The taps of a call's footprint. A plan keeps them with `TapSet(plan, taps)`.
class FootprintTaps {
 public:
  /// Checks the footprint, if there is one, and reads its mask. The call has started, and `output`
  /// is checked, but may be empty. Without a `min_count`, each window must have a tap.
  Status read(const Call& call, const Spatial& spatial, const PoolOptions& options,
              const Tensor& output, bool mirrored = false);

  /// Null without a footprint. Its geometry is the `Spatial`'s, not simplified.
  [[nodiscard]] const TapSet* taps() const { return taps_ ? &*taps_ : nullptr; }

 private:
  /// Reads a mask of any integer type as bytes of 0 or 1.
  class FlagsPlan final : public Plan {
   public:
    FlagsPlan(const Call& call, const ConstTensor& mask);

    std::span<uint8_t> flags;

   private:
    Status run(const Task& task) const override;

    Grid pieces_;
    TensorAccess mask_;
  };

  std::optional<FlagsPlan> mask_;
  std::optional<TapSet> taps_;
};

}  // namespace poolpack::detail
