// The plans of the reductions that fold. Each is for an input and an output that are not empty.
#pragma once

#include "operators/axes/reduce_job.hpp"

namespace poolpack::detail {

Status reduce_extremes(const Call& call, const ReduceJob& job, Order order);
Status reduce_means(const Call& call, const ReduceJob& job);

}  // namespace poolpack::detail
