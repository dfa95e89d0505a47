// The modes of large windows, from a count of each class that changes only at the window's rim.
#pragma once

#include "configs/mode_kernels.hpp"
#include "kernels/ranks/plough.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::class_group;
using detail::ModeWalk;

/// A tree over the counts, whose nodes hold a score that none below them exceeds. A rise goes up at
/// once. A fall is put right only when the root rests on it, so most cost nothing, and none more
/// than one path.
class ClassCounts {
 public:
  explicit ClassCounts(const ModeWalk& job) : counts_(job.counts), missing_(job.classes) {
    uint64_t* nodes = job.nodes;
    size_t size = missing_ / class_group + 1;
    std::memset(counts_, 0, size * class_group * sizeof *counts_);
    for (;; size = (size + class_group - 1) / class_group) {
      levels_[height_++] = nodes;
      nodes += (size + class_group - 1) / class_group * class_group;
      if (size == 1) break;
    }
    std::memset(job.nodes, 0, static_cast<size_t>(nodes - job.nodes) * sizeof *nodes);
  }

  POOLPACK_INLINE void remove(uint32_t id) {
    if (id == missing_) return;
    --counts_[id];
    --total;
  }

  POOLPACK_INLINE void add(uint32_t id) {
    if (id == missing_) return;
    ++counts_[id];
    ++total;
    const uint64_t score = score_of(id);
    size_t node = id / class_group;
    for (size_t level = 0; level < height_ && levels_[level][node] < score; node /= class_group)
      levels_[level++][node] = score;
  }

  /// Some class has a count.
  POOLPACK_INLINE uint32_t mode() {
    for (;;) {
      const uint64_t root = *levels_[height_ - 1];
      const auto id = static_cast<uint32_t>(~root);
      if (score_of(id) == root) return id;
      mend(id / class_group);
    }
  }

  uint32_t total = 0;

 private:
  /// Of equal counts, the least class has the best.
  [[nodiscard]] uint64_t score_of(size_t id) const {
    return uint64_t{counts_[id]} << 32 | static_cast<uint32_t>(~id);
  }

  template <class Score>
  POOLPACK_INLINE static uint64_t best_in_group(size_t group, Score score) {
    uint64_t best = 0;
    POOLPACK_UNROLL(i, class_group) {
      const uint64_t each = score(group * class_group + i);
      best = each > best ? each : best;
    }
    return best;
  }

  POOLPACK_INLINE void mend(size_t node) {
    levels_[0][node] = best_in_group(node, [&](size_t id) { return score_of(id); });
    for (size_t level = 1; level < height_; ++level) {
      node /= class_group;
      levels_[level][node] = best_in_group(node, [&](size_t i) { return levels_[level - 1][i]; });
    }
  }

  uint32_t* counts_;
  uint32_t missing_;
  uint64_t* levels_[detail::most_class_levels] = {};
  size_t height_ = 0;
};

[[maybe_unused]] POOLPACK_KERNEL void walk_classes(const ModeWalk& job) {
  using detail::PlaneRuns;
  ClassCounts counts(job);
  const auto for_each_in = [](const uint32_t* origin, PlaneRuns runs, auto visit) {
    for (size_t i = 0; i < runs.count; ++i) {
      const uint32_t* at = origin + runs.runs[i].offset;
      for (const uint32_t* const end = at + runs.runs[i].length; at != end; ++at)
        POOLPACK_INLINED visit(*at);
    }
  };
  plough(job.plane, job.window, job.moves,
         [&](const uint32_t* origin, PlaneRuns leaving, PlaneRuns entering, size_t result) {
           POOLPACK_INLINED for_each_in(origin, leaving, [&](uint32_t id) { counts.remove(id); });
           POOLPACK_INLINED for_each_in(origin, entering, [&](uint32_t id) { counts.add(id); });
           job.modes[result] = counts.total < job.least ? job.classes : counts.mode();
         });
}

}  // namespace poolpack::POOLPACK_ISA
