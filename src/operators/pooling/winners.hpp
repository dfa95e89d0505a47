// The first best element of each window, and its index.
#pragma once

#include "operators/pooling/pool_job.hpp"

namespace poolpack::detail {

/// What an index gains for each step of an element's position, and of its number in the window.
struct IndexWeights {
  IndexWeights(const Geometry& geometry, Indexing indexing) {
    int64_t weight = 1;
    for (size_t axis = axes::count; axis-- > 0;) {
      if (indexing != Indexing::flat && (axis == axes::outer || axis == axes::channels)) continue;
      (indexing == Indexing::window ? tap : position)[axis] = weight;
      weight *= indexing == Indexing::window ? geometry[axis].size : geometry[axis].inputs;
    }
  }

  std::array<int64_t, axes::count> position{};
  std::array<int64_t, axes::count> tap{};
};

struct WinnerJob : PoolJob {
  const Tensor& indices;
  Order order;
  IndexWeights weights;
};

/// Searches small windows tap by tap, and leaves the others to `search_entries`.
Status pool_winners(const Call& call, const WinnerJob& job);
/// For any windows, at the price of their maxima.
Status search_entries(const Call& call, const WinnerJob& job);

}  // namespace poolpack::detail
