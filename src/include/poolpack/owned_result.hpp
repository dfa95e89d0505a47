#pragma once

#include "poolpack/export.hpp"
#include "poolpack/tensor.hpp"

namespace poolpack {

/// Some values and their positions. How many depends on the data, so it owns their memory.
class OwnedResult {
 public:
  OwnedResult(const OwnedResult&) = delete;
  OwnedResult& operator=(const OwnedResult&) = delete;

  /// Shaped [n].
  [[nodiscard]] ConstTensor values() const { return values_; }

 protected:
  /// The positions have `rank` axes.
  POOLPACK_API explicit OwnedResult(size_t rank) noexcept;
  POOLPACK_API OwnedResult(OwnedResult&& other) noexcept;
  POOLPACK_API OwnedResult& operator=(OwnedResult&& other) noexcept;
  POOLPACK_API ~OwnedResult();

  [[nodiscard]] ConstTensor positions() const { return positions_; }

 private:
  friend struct OwnedResultAccess;
  Tensor values_{.shape = {0}};
  Tensor positions_{.type = DataType::int32};
};

}  // namespace poolpack
