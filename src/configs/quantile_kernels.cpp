#include "configs/quantile_kernels.hpp"

namespace poolpack::detail {

RankPair ranks_of(const Quantile& quantile, uint32_t count) {
  const double place = quantile.q * (count - 1);
  const auto floor = static_cast<uint32_t>(static_cast<int32_t>(place));
  const uint32_t ceiling = floor + (place > floor ? 1 : 0);
  return {quantile.method == QuantileMethod::higher ? ceiling : floor,
          quantile.method == QuantileMethod::lower ? floor : ceiling};
}

}  // namespace poolpack::detail
