#include "operators/ranks/key_reader.hpp"

#include "operators/ranks/tuning.hpp"

namespace poolpack::detail {

void KeyReader::stage(Plan& plan, const Box& reach) {
  const auto item = static_cast<int64_t>(keys.item);
  const int64_t volume = reach.volume();
  packed_ = plan.reserve(std::min(volume, cache_budget(tuning::packed_key_bytes / item)), keys.item,
                         gather_slack);
  if (!input_.is_staged()) return;
  most_read_ = std::min(volume, cache_budget(tuning::rank_staging_bytes / item));
  input_.stage(plan, Box::of(1, {most_read_}));
}

KeySource::KeySource(const KeyReader& reader, const Task& task, const Box& reach)
    : reader_(reader), task_(task), reach_(reach) {
  if (!reach.empty() && reach.volume() <= reader.most_read_)
    held_ = reader.input_.read(task, reach);
}

Box KeySource::present(const Lattice& lattice) const {
  Box points = lattice.box;
  for (size_t axis = 0; axis < axes::count; ++axis) {
    const auto points_before = [&](int64_t position) {
      const int64_t distance = std::max<int64_t>(position - lattice.origin[axis], 0);
      return lattice.pitch[axis] == 1 ? distance : divide_up(distance, lattice.pitch[axis]);
    };
    points[axis] =
        points[axis].within({points_before(reach_[axis].begin), points_before(reach_[axis].end)});
  }
  return points;
}

// Each piece fits the staging area with all that lies between its points. Points that lie far apart
// are read one by one.
Grid KeySource::pieces_of(const Lattice& lattice, const Box& points) const {
  Grid pieces{points, {}};
  int64_t volume = 1;
  for (size_t axis = axes::count; axis-- > 0;) {
    const int64_t pitch = lattice.pitch[axis];
    const int64_t most = (reader_.most_read_ / volume - 1) / pitch + 1;
    const bool is_sparse = pitch - 1 > int64_t{tuning::crossing_cost} / volume;
    pieces.cell[axis] = is_sparse ? 1 : std::min(points[axis].size(), most);
    volume *= (pieces.cell[axis] - 1) * pitch + 1;
  }
  return pieces;
}

Block KeySource::elements_at(const Lattice& lattice, const Box& points) const {
  Box span = points;
  for (size_t axis = 0; axis < axes::count; ++axis) {
    const auto position = [&](int64_t point) {
      return lattice.origin[axis] + point * lattice.pitch[axis];
    };
    span[axis] = {position(points[axis].begin), position(points[axis].end - 1) + 1};
  }
  Block elements = held_ ? held_->part(span) : reader_.input_.read(task_, span);
  elements.box = points;
  for (const size_t axis : axes::spatial)
    elements.steps[axis] *= static_cast<size_t>(lattice.pitch[axis]);
  return elements;
}

bool KeySource::read(const Lattice& lattice, const Block& keys) const {
  const Keys& coder = reader_.keys;
  const Buffer room = task_[reader_.packed_];
  bool has_gaps = false;
  const auto read_piece = [&](const Box& points) {
    const Block elements = elements_at(lattice, points);
    if (!has_short_runs(elements)) {
      has_gaps |= coder.encode(elements, keys.part(points));
      return;
    }
    const int64_t most = (room.bytes - int64_t{gather_slack}) / static_cast<int64_t>(coder.item);
    Grid::of_at_most(most, points).for_each([&](const Box& some) {
      const Block packed = room.block(coder.item, some, gather_slack);
      gather_block(task_.call().moves(), elements.part(some), packed);
      has_gaps |= coder.encode(packed, keys.part(some));
    });
  };
  const Box points = present(lattice);
  if (points.empty()) return false;
  if (held_)
    read_piece(points);
  else
    pieces_of(lattice, points).for_each(read_piece);
  return has_gaps;
}

}  // namespace poolpack::detail
