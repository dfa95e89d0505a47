#pragma once

#include "configs/quantile_kernels.hpp"
#include "operators/axes/reduce_job.hpp"

namespace poolpack::detail {

/// The quantiles along axes that are not empty.
Status select_in_lines(const Call& call, const ReduceJob& job, const Quantile& quantile);

/// For integers without an `ignore`, which have no value for that.
Status refuse_empty_quantile(const Call& call, DataType type);

}  // namespace poolpack::detail
