// The modes of large windows. Those that overlap slide over the classes of a part, which are its
// different elements in ascending order. The others are sorted one by one.
#include "configs/mode_kernels.hpp"
#include "operators/ranks/mode_job.hpp"
#include "operators/ranks/ordering.hpp"
#include "operators/ranks/ranked_plane.hpp"
#include "operators/ranks/window_steps.hpp"

namespace poolpack::detail {
namespace {

class ModeCountsPlan final : public RankPlan {
 public:
  ModeCountsPlan(const Call& call, const ModeJob& job, const Sizes& part)
      : RankPlan(call, job),
        walk_(call.kernels<ModeKernels>(job.input.type).walk),
        least_(static_cast<uint32_t>(job.min_count)),
        plane_(*this, stencil_, keys().item, part),
        steps_(*this, stencil_, part) {
    const size_t item = keys().item;
    const int64_t classes = std::min(plane_.points(), int64_t{1} << std::min<size_t>(8 * item, 32));
    const int64_t outputs = Box::of(axes::count, part).volume();
    counts_ = reserve(classes + int64_t{class_group}, sizeof(uint32_t));
    nodes_ = reserve(class_nodes(classes), sizeof(uint64_t));
    found_ = reserve(outputs, sizeof(uint32_t));
    modes_ = reserve(outputs, item);
    cut(call, part);
  }

  /// A count and its share of the nodes. Narrow types have too few classes to matter.
  static size_t point_bytes(size_t item) { return item <= 2 ? 0 : 6; }

 private:
  void write(const Task& task, const RankPart& part) const override {
    note_path("modes by counts");
    const RankedPlane::Ranks ranks = plane_.rank(task, keys(), part);
    const Block modes = task[modes_].block(keys().item, part.output.box);
    with_key_of(keys().item, [&]<class Key>(Key) {
      const auto* const all = static_cast<const Key*>(ranks.keys);
      ModeWalk walk{.plane = ranks.of_points,
                    .window = steps_.window,
                    .moves = {},
                    .classes = classify(ranks, all),
                    .least = least_,
                    .counts = task.array<uint32_t>(counts_),
                    .nodes = task.array<uint64_t>(nodes_),
                    .modes = task.array<uint32_t>(found_)};
      steps_.moves_over(part.output.box, walk.moves);
      walk_(walk);
      std::ranges::transform(std::span(walk.modes, static_cast<size_t>(modes.box.volume())),
                             modes.as<Key>(), [&](uint32_t id) {
                               return id == walk.classes ? keys().missing<Key>()
                                                         : all[ranks.points[id]];
                             });
    });
    keys().decode(modes, part.output, true);
  }

  /// Turns the ranks into classes, and their points into one of each class. Returns how many.
  template <class Key>
  [[nodiscard]] uint32_t classify(const RankedPlane::Ranks& ranks, const Key* all) const {
    uint32_t classes = 0;
    for (const uint32_t point : std::span(ranks.points, ranks.missing)) {
      if (classes == 0 || all[point] != all[ranks.points[classes - 1]])
        ranks.points[classes++] = point;
      ranks.of_points[point] = classes - 1;
    }
    for (uint32_t& id :
         std::span(ranks.of_points, ranks.has_gaps ? static_cast<size_t>(plane_.points()) : 0))
      id = std::min(id, classes);
    return classes;
  }

  void (*walk_)(const ModeWalk&);
  uint32_t least_;
  RankedPlane plane_;
  WindowSteps steps_;
  Slot counts_;
  Slot nodes_;
  Slot found_;
  Slot modes_;
};

class ModeSortingPlan final : public RankPlan {
 public:
  ModeSortingPlan(const Call& call, const ModeJob& job)
      : RankPlan(call, job),
        least_(static_cast<size_t>(job.min_count)),
        window_(reserve(stencil_.geometry.most_taps(), keys().item)),
        order_(
            reserve(2 * std::min(stencil_.taps, stencil_.geometry.most_taps()), sizeof(uint32_t))) {
    stencil_.own_footprint(*this);
    cut(call, {1, 1, 1, 1, 1});
  }

 private:
  void write(const Task& task, const RankPart& part) const override {
    note_path("modes by sorting");
    // A window may be nearly all padding, which takes no room.
    const Box present = part.source.present(part.inputs);
    with_key_of(keys().item, [&]<class Key>(Key) {
      const Key mode =
          present.empty() ? keys().missing<Key>() : find_mode<Key>(task, part, present);
      store(part.output.data, static_cast<Key>(mode ^ static_cast<Key>(keys().coding.flip)));
    });
  }

  template <class Key>
  [[nodiscard]] Key find_mode(const Task& task, const RankPart& part, const Box& present) const {
    using namespace axes;
    const Block window = task[window_].block(sizeof(Key), present);
    const bool has_holes = part.source.read(part.inputs, window);
    const Key* const all = window.as<Key>();
    auto* const order = task.array<uint32_t>(order_);
    size_t count = 0;
    stencil_.for_each_run(present, [&](int64_t z, int64_t y, const Range& run) {
      const int64_t row =
          (z - present[depth].begin) * present[height].size() + y - present[height].begin;
      auto point =
          static_cast<uint32_t>(row * present[width].size() + run.begin - present[width].begin);
      for (int64_t left = run.size(); left != 0; --left, ++point) {
        if (!has_holes || !keys().is_missing(all[point])) order[count++] = point;
      }
    });
    if (count < least_) return keys().missing<Key>();
    sort_positions(all, order, order + count, count);
    return longest_run(all, {order, count});
  }

  /// An element starts a longer run if it equals the one that far on.
  template <class Key>
  static Key longest_run(const Key* all, std::span<const uint32_t> order) {
    Key mode = all[order[0]];
    for (size_t start = 0, longest = 1; start + longest < order.size();) {
      if (all[order[start]] == all[order[start + longest]]) {
        mode = all[order[start]];
        ++longest;
      } else {
        ++start;
      }
    }
    return mode;
  }

  size_t least_;
  Slot window_;
  /// The points, and as many to spare.
  Slot order_;
};

}  // namespace

std::optional<Status> try_mode_counts(const Call& call, const ModeJob& job) {
  // A plane holds the padding too. Centred windows that span their input are half that on each
  // axis.
  if (job.stencil.overlap() == 1 || job.stencil.extent().volume() > 8 * job.geometry.most_taps())
    return std::nullopt;
  const size_t item = size_of(job.input.type);
  const std::optional<Sizes> part =
      RankedPlane::part_for(job.stencil, item, ModeCountsPlan::point_bytes(item));
  if (!part) return std::nullopt;
  return plan_and_run<ModeCountsPlan>(call, job, *part);
}

Status sort_for_modes(const Call& call, const ModeJob& job) {
  return plan_and_run<ModeSortingPlan>(call, job);
}

}  // namespace poolpack::detail
