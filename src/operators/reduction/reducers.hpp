// The plans of the reductions that fold. Each is for an input and an output that are not empty.
#pragma once

#include "operators/axes/reduce_job.hpp"

namespace poolpack::detail {

Status reduce_extremes(const Call& call, const ReduceJob& job, Order order);

enum class Total : uint8_t { sum, mean };
Status reduce_totals(const Call& call, const ReduceJob& job, Total total);
/// What a line gives that has no element left.
double total_of_nothing(const ReduceJob& job, Total total);

}  // namespace poolpack::detail
