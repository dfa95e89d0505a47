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

/// The index of a window that has no result.
inline constexpr uint64_t no_index = UINT32_MAX;

/// What the two searches share.
class WinnerPlan : public PoolPlan {
 protected:
  WinnerPlan(const Call& call, const WinnerJob& job)
      : PoolPlan(call, job),
        geometry_(job.geometry),
        weights_(job.weights),
        indices_(call, job.indices, job.whole, job.live) {}

  virtual void search(const Task& task, const Block& values, const Block& indices) const = 0;

  Geometry geometry_;
  IndexWeights weights_;
  PoolOutput indices_;

 private:
  Status run(const Task& first) const final {
    indices_.fill_margins(first, no_index);
    return PoolPlan::run(first);
  }

  void write(const Task& task, const Block& values) const final {
    const Block indices = indices_.open(task, values.box);
    search(task, values, indices);
    blank_short_windows(task.call(), indices, no_index);
    indices_.close(task, indices);
  }
};

/// Searches small windows tap by tap, and leaves the others to `search_entries`.
Status pool_winners(const Call& call, const WinnerJob& job);
/// For any windows, at the price of their maxima.
Status search_entries(const Call& call, const WinnerJob& job);

}  // namespace poolpack::detail
