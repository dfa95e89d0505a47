#include "operators/spread/moment_fold.hpp"

#include "operators/memory/strided_loop.hpp"
#include "operators/spread/tuning.hpp"

namespace poolpack::detail {
namespace {

// A long axis of narrow rows that is one window goes through so many lanes on every backend. These
// set the order of sums.
constexpr int64_t virtual_lanes = 16;
constexpr int64_t least_rows_in_lanes = 256;

/// Lines of long windows take so much to turn, for each input.
constexpr int64_t long_turning_bytes = 24;

/// An odd number of cache lines, so that the planes fall in different sets.
int64_t plane_bytes(int64_t count) {
  return (divide_up(count * int64_t{sizeof(double)}, cache_line) | 1) * cache_line;
}

}  // namespace

int64_t room_for_moments(int64_t count) { return int64_t{moment_count} * plane_bytes(count); }

Slot reserve_moments(Plan& plan, int64_t count) {
  return plan.reserve(count == 0 ? 0 : room_for_moments(count));
}

Planes planes_of(const Field& field, int64_t rows, int64_t length) {
  const size_t row_step = static_cast<size_t>(length) * sizeof(double);
  return {field.block.data, field.plane_step, static_cast<size_t>(rows) * row_step, row_step};
}

Field Field::moments(const Buffer& room, const Box& box) {
  POOLPACK_ASSERT(room_for_moments(box.volume()) <= room.bytes);
  return {room.block(sizeof(double), box), Held::moments,
          static_cast<size_t>(plane_bytes(box.volume()))};
}

int64_t rows_side_by_side(const AxisPass& pass) {
  if (!pass.window.is_whole() || pass.window.size < least_rows_in_lanes) return 1;
  return divide_up(virtual_lanes, pass.inner);
}

size_t MomentFold::scratch_per_input(size_t passes, bool has_long_windows) {
  constexpr size_t in_lanes = moment_bytes * (virtual_lanes + 1) / least_rows_in_lanes + 1;
  return in_lanes + moment_bytes * std::min<size_t>(passes - 1, 2) +
         (has_long_windows ? moment_bytes + long_turning_bytes : 0);
}

MomentFold::MomentFold(const Call& call, Plan& plan, const Spread& spread, Box largest,
                       const AxisPasses& passes)
    : kernels_(call.kernels<SpreadKernels>()), slider_(call, spread) {
  std::array<int64_t, 2> between{};
  int64_t volume = largest.volume();
  int64_t block = 1;
  int64_t in_lanes = 0;
  bool has_long_windows = false;
  for (size_t i = 0; i < passes.count; ++i) {
    const auto& [axis, window, outputs, inner] = passes.list[i];
    if (largest[axis].size() >= least_rows_in_lanes)
      in_lanes = std::max(in_lanes, largest.volume() / least_rows_in_lanes * (virtual_lanes + 1));
    largest[axis] = outputs;
    volume = std::max(volume, largest.volume());
    block = std::max(block, std::min(window.size, outputs.size()));
    has_long_windows |= window.size > most_short_taps;
    if (i + 1 < passes.count) between[i % 2] = std::max(between[i % 2], largest.volume());
  }
  between_ = {reserve_moments(plan, between[0]), reserve_moments(plan, between[1])};
  // The quotient above was rounded down.
  lanes_ = reserve_moments(plan, in_lanes == 0 ? 0 : in_lanes + virtual_lanes + 1);
  const int64_t to_turn = volume * static_cast<int64_t>(2 * moment_bytes);
  const int64_t room =
      tuning::least_turning_room + (has_long_windows ? long_turning_bytes * volume : 0);
  slider_.reserve(plan, block, volume, std::min(to_turn, room));
}

void MomentFold::run(const Task& task, Field input, const AxisPasses& passes,
                     const Field& output) const {
  int64_t taps = 1;
  for (size_t i = 0; i < passes.count; ++i) {
    const AxisPass& pass = passes.list[i];
    Box box = input.block.box;
    const Range rows = std::exchange(box[pass.axis], pass.outputs);
    int64_t lines = 1;
    int64_t length = 1;
    for (size_t axis = 0; axis < box.rank; ++axis) {
      if (axis != pass.axis) (axis < pass.axis ? lines : length) *= box[axis].size();
    }
    const Field folded =
        i + 1 == passes.count ? output : Field::moments(task[between_[i % 2]], box);
    SlideJob job{.input = planes_of(input, rows.size(), length),
                 .output = planes_of(folded, pass.outputs.size(), length),
                 .held = input.held,
                 .finishes = folded.held != Held::moments,
                 .lines = lines,
                 .rows = rows.size(),
                 .length = length,
                 .window = pass.window,
                 .outputs = pass.outputs,
                 .taps = taps};
    job.window.before += rows.begin;
    if (const int64_t lanes = rows_side_by_side(pass); lanes > 1)
      fold_in_lanes(task, job, lanes);
    else
      slider_.run(task, job);
    taps *= std::max<int64_t>(pass.window.most_taps(), 1);
    input = folded;
  }
}

// Row i goes into row i mod `lanes`, and the rows that are left over into one more.
void MomentFold::fold_in_lanes(const Task& task, SlideJob job, int64_t lanes) const {
  note_path("spread in lanes");
  const int64_t rounds = job.rows / lanes;
  const int64_t rest = job.rows % lanes;
  const int64_t kept = rest == 0 ? lanes : lanes + 1;
  const Planes partial = planes_of(
      Field::moments(task[lanes_], Box::of(1, {job.lines * kept * job.length})), kept, job.length);
  const auto fold = [&](const Planes& from, int64_t rows, int64_t length, const Planes& to) {
    slider_.run(task, {from, to, job.held, false, job.lines, rows, length, Window::whole(rows),
                       job.outputs, job.taps});
  };
  const auto widened = [&](Planes planes) {
    planes.row_step *= static_cast<size_t>(lanes);
    return planes;
  };
  fold(widened(job.input), rounds, lanes * job.length, widened(partial));
  if (rest != 0)
    fold(moved(job.input, 0, rounds * lanes), rest, job.length, moved(partial, 0, lanes));

  job.input = partial;
  job.held = Held::moments;
  job.rows = kept;
  job.window = Window::whole(kept);
  job.taps *= rounds;
  slider_.run(task, job);
}

void MomentFold::merge(const Field& more, const Field& totals) const {
  StridedLoop(totals.block.box, {&more.block.steps, &totals.block.steps}, StridedLoop::Run::strided)
      .for_each([&](const LineBatch& batch) {
        kernels_.merge({{more.block.data + batch.offset[0], more.plane_step, batch.step[0], 0},
                        {totals.block.data + batch.offset[1], totals.plane_step, batch.step[1], 0},
                        batch.lines,
                        batch.length,
                        batch.unit[0] == 0});
      });
}

void MomentFold::finish(const Task& task, const Field& totals, const Block& results) const {
  const int64_t length = results.box.volume();
  slider_.run(task, {planes_of(totals, 1, length),
                     planes_of({results}, 1, length),
                     Held::moments,
                     true,
                     1,
                     1,
                     length,
                     Window::whole(1),
                     {0, 1},
                     1});
}

}  // namespace poolpack::detail
