// The options that only some of the sliding pools take.
#pragma once

#include "operators/base/checks.hpp"
#include "poolpack/pooling.hpp"

namespace poolpack::detail {

/// Which of them an operator takes.
struct Takes {
  bool ignore = true;
  bool border = true;
  bool footprint = false;
  bool clamp = false;
  bool count_padding = false;
  bool alpha = false;
  bool ddof = false;
  bool q = false;
  bool method = false;
};

/// Refuses the others. The values of `clamp`, `ddof`, `q` and `method` are the operator's to check.
Status refuse_options(const Call& call, const PoolOptions& options, const Takes& takes);

/// For any result but a sum or a spread: the `bits` of a window that has none, which are those of
/// `ignore`, or else NaN. It refuses a `min_count` if the result's type can hold neither.
Status find_no_result(const Call& call, const PoolOptions& options, DataType input, DataType result,
                      uint64_t& bits);

}  // namespace poolpack::detail
