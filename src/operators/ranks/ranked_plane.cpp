#include "operators/ranks/ranked_plane.hpp"

#include <numeric>

#include "operators/ranks/ordering.hpp"
#include "operators/ranks/tuning.hpp"
#include "operators/ranks/window_steps.hpp"

namespace poolpack::detail {
namespace {

/// What a plane may take of the working memory, beside the 16 bytes for each element of a window.
constexpr int64_t ranked_plane_bytes = int64_t{18} << 20;

/// Lists the points of a box that are not missing.
template <class Key>
uint32_t list_points(const Keys& coder, const Block& plane, const Box& box, bool has_missing,
                     uint32_t* order) {
  using namespace axes;
  const Key* keys = plane.as<Key>();
  const Key missing = coder.missing<Key>();
  const auto length = static_cast<uint32_t>(box[width].size());
  uint32_t listed = 0;
  for (int64_t z = box[depth].begin; z < box[depth].end; ++z) {
    for (int64_t y = box[height].begin; y < box[height].end; ++y) {
      const auto first = static_cast<uint32_t>(
          (z * plane.box[height].end + y) * plane.box[width].end + box[width].begin);
      if (!has_missing) {
        std::iota(order + listed, order + listed + length, first);
        listed += length;
        continue;
      }
      for (uint32_t point = first; point < first + length; ++point) {
        order[listed] = point;
        listed += keys[point] != missing ? 1 : 0;
      }
    }
  }
  return listed;
}

}  // namespace

RankedPlane::RankedPlane(Plan& plan, const Stencil& stencil, size_t item, const Sizes& part)
    : plane_(stencil.plane_of(part)),
      keys_(plan.reserve(points(), item)),
      order_(plan.reserve(points(), sizeof(uint32_t))),
      ranks_(plan.reserve(points(), sizeof(uint32_t))) {}

std::optional<Sizes> RankedPlane::part_for(const Stencil& stencil, size_t item,
                                           size_t point_bytes) {
  // A part has so many times a window's halo along each axis.
  const auto part_of = [&](double halos) {
    Sizes part{};
    for (size_t axis = 0; axis < axes::count; ++axis) {
      const Window& window = stencil.windows[axis];
      const double most =
          halos * static_cast<double>(window.halo()) / static_cast<double>(window.stride);
      part[axis] = balanced(window.outputs, 1 + static_cast<int64_t>(most));
    }
    return part;
  };
  const auto points_of = [&](double halos) { return stencil.plane_of(part_of(halos)).volume(); };
  // A window that is nearly all padding is not worth the memory that it is allowed.
  const int64_t elements = std::min(stencil.taps, 8 * stencil.geometry.most_taps());
  const int64_t bytes =
      memory_budget(ranked_plane_bytes) + 16 * elements - WindowSteps::most_bytes(stencil);
  const int64_t most_points = std::min(
      bytes / static_cast<int64_t>(item + 2 * sizeof(uint32_t) + point_bytes), max_elements);
  if (points_of(0) > most_points) return std::nullopt;

  constexpr double step = 1.25;
  const int64_t wanted =
      std::max(tuning::ranked_windows * points_of(0), cache_budget(tuning::least_ranked_plane));
  double halos = 1;
  while (halos < tuning::least_ranked_plane && points_of(halos * step) <= wanted) halos *= step;
  while (points_of(halos) > most_points ||
         Box::of(axes::count, part_of(halos)).volume() > tuning::rank_tile_outputs)
    halos /= step;
  return part_of(halos);
}

RankedPlane::Ranks RankedPlane::rank(const Task& task, const Keys& keys,
                                     const RankPart& part) const {
  const Block plane = task[keys_].block(keys.item, plane_);
  const bool has_holes = part.source.read(part.inputs, plane.part(part.inputs.box));
  const Box present = part.source.present(part.inputs);
  auto* const order = task.array<uint32_t>(order_);
  Ranks ranks{task.array<uint32_t>(ranks_),
              order,
              plane.data,
              0,
              0,
              has_holes || present.empty() || !present.contains(part.inputs.box)};
  if (!present.empty()) {
    with_key_of(keys.item, [&]<class Key>(Key) {
      const Key* all = plane.as<Key>();
      ranks.missing =
          list_points<Key>(keys, plane, present, has_holes && keys.coding.ignores, order);
      sort_positions(all, order, ranks.of_points, ranks.missing);
      while (ranks.first_number < ranks.missing && keys.is_nan(all[order[ranks.first_number]]))
        ++ranks.first_number;
    });
  }
  uint32_t* const of_points = ranks.of_points;
  const uint32_t count = ranks.missing;
  if (ranks.has_gaps) std::fill_n(of_points, points(), count);
  for (uint32_t rank = 0; rank < count; ++rank) of_points[order[rank]] = rank;
  return ranks;
}

}  // namespace poolpack::detail
