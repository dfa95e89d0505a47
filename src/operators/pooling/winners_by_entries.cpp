// Winners at the price of maxima. Elements are packed with their labels into entries, and those are
// folded like any others. A label is the part of an index that differs within a window, counted
// from the corner of the tile's input, so it rises in row-major order.
#include <bit>

#include "operators/pooling/wide_entries.hpp"
#include "operators/pooling/winners.hpp"
#include "operators/windows/census.hpp"

namespace poolpack::detail {
namespace {

using namespace axes;

int64_t floor_divide(int64_t a, int64_t b) { return b == 1 ? a : (a < 0 ? a - b + 1 : a) / b; }

/// Writes the sum of `term(axis, position)` over all axes but the first, for each element of a
/// plane. Mostly the term `is_linear` along a row.
void tabulate(const Box& box, uint32_t* table, bool is_linear, auto term) {
  const size_t count = length_of(box[channels]);
  const size_t row = length_of(box[width]) * count;
  const uint32_t first_row = term(depth, box[depth].begin) + term(height, box[height].begin);
  const uint32_t first_column = term(width, box[width].begin);
  for (size_t c = 0; c < count; ++c)
    table[c] =
        first_row + first_column + term(channels, box[channels].begin + static_cast<int64_t>(c));
  // A linear one doubles the part of the row that is done.
  for (size_t done = count, more = 0; done != row; done += more) {
    more = is_linear ? std::min(done, row - done) : count;
    const uint32_t gain =
        term(width, box[width].begin + static_cast<int64_t>(done / count)) - first_column;
    for (size_t i = 0; i < more; ++i) table[done + i] = table[i] + gain;
  }
  uint32_t* next = table;
  for (int64_t z = box[depth].begin; z < box[depth].end; ++z) {
    for (int64_t y = box[height].begin; y < box[height].end; ++y, next += row) {
      const uint32_t gain = term(depth, z) + term(height, y) - first_row;
      for (size_t i = 0; i < row && next != table; ++i) next[i] = table[i] + gain;
    }
  }
}

/// The steps of such a table.
Steps table_steps(const Box& box) {
  Steps steps = Block::dense(nullptr, sizeof(uint32_t), box).steps;
  steps[outer] = 0;
  return steps;
}

class EntrySearchPlan final : public WinnerPlan {
 public:
  EntrySearchPlan(const Call& call, const WinnerJob& job)
      : WinnerPlan(call, job),
        order_(job.order),
        wide_(type_, order_),
        tiling_(choose_entries(call, job)),
        kernels_(call.kernels<EntryKernels>(type_).widths[std::countr_zero(entry_ / 4)]),
        folder_(call, *this, *tiling_.boxes(), Fold::best_entry(call, kernels_.max),
                Spacing::dense) {
    const Box chunk = tiling_.largest_chunk();
    const Box tile = tiling_.tiles().largest();
    stage(call, tiling_.tiles(), chunk);
    indices_.stage(*this, tile);
    entries_ = reserve(chunk.volume(), entry_, line_slack);
    winners_ = reserve(tile.volume(), entry_, line_slack);
    table_ = reserve(std::max(chunk.volume(), tile.volume()) / tile[outer].end, sizeof(uint32_t),
                     line_slack);
    if (job.needs_census())
      census_.emplace(call, *this, tiling_, type_, *ignored_, inside_.most() <= INT16_MAX);
  }

 private:
  [[nodiscard]] int64_t label_at(size_t axis, int64_t position) const {
    return position * weights_.position[axis] +
           floor_divide(position, geometry_[axis].dilation) * weights_.tap[axis];
  }

  [[nodiscard]] bool has_linear_labels() const {
    return geometry_[width].dilation == 1 || weights_.tap[width] == 0;
  }

  /// The most that an axis adds to a label, in a tile of so many outputs.
  [[nodiscard]] double most_label(size_t axis, int64_t outputs) const {
    const Window& window = geometry_[axis];
    const int64_t steps =
        (outputs == window.outputs ? window.inputs
                                   : std::min(window.reach_of(outputs), window.inputs)) -
        1;
    return static_cast<double>(steps) * static_cast<double>(weights_.position[axis]) +
           static_cast<double>(divide_up(steps, window.dilation)) *
               static_cast<double>(weights_.tap[axis]);
  }

  /// Sets `entry_` to the narrowest entry that has room for its tiles' labels.
  Tiling choose_entries(const Call& call, const WinnerJob& job) {
    const size_t item = size_of(type_);
    for (entry_ = std::max<size_t>(2 * item, 4);; entry_ *= 2) {
      const TileNeeds needs{entry_, entry_, item + entry_ + 4, item + entry_ + 4, true};
      Tiling tiling(call, geometry_, job.needs_census() ? Census::adding_to(needs) : needs);
      double most = 0;
      for (const size_t axis : spatial) most += most_label(axis, tiling.tiles.cell[axis]);
      const int bits =
          entry_ == sizeof(WideEntry) ? 32 : ticket_bits(entry_, item) - (is_float(type_) ? 1 : 0);
      if (most + 1 < static_cast<double>(memory_budget(int64_t{1} << bits))) return tiling;
      if (entry_ != sizeof(WideEntry)) continue;
      // Only windows that are mostly padding get here. One alone has labels that are indices.
      if (most >= 0x1p32) std::fill_n(tiling.tiles.cell.begin() + depth, spatial.size(), 1);
      return tiling;
    }
  }

  void search(const Task& task, const Block& values, const Block& indices) const override {
    note_path(entry_ == sizeof(WideEntry) ? "wide entries" : "entries");
    const Box corner = geometry_.reach(values.box);
    Block held{};
    bool lost_payloads = false;
    const Block winners = task[winners_].block(entry_, values.box);
    folder_.run(
        task,
        [&](const Box& box) {
          return pack(task, held = input_.read(task, box), corner, lost_payloads);
        },
        winners);
    unpack(task, winners, corner, values, indices);
    if (lost_payloads) fetch_nans(task, held, values, indices);
    if (!census_) return;
    Census::Tile tile;
    const Block counts = census_->count(
        task, tile, [&](const Box& box) { return input_.read(task, box); }, values.box);
    const uint8_t* const flags = census_->flag(task, counts, *min_count_);
    blank_block(task.call(), values, flags, no_result_);
    blank_block(task.call(), indices, flags, no_index);
  }

  Block pack(const Task& task, const Block& elements, const Box& corner,
             bool& lost_payloads) const {
    const Block entries = task[entries_].block(entry_, elements.box);
    auto* const labels = task.array<uint32_t>(table_);
    // What lies before the corner is in no window, and may have any label that fits.
    const bool is_linear = has_linear_labels() && elements.box[width].begin >= corner[width].begin;
    tabulate(elements.box, labels, is_linear, [&](size_t axis, int64_t position) {
      const int64_t begin = corner[axis].begin;
      return axis == channels ? 0
                              : static_cast<uint32_t>(label_at(axis, std::max(position, begin)) -
                                                      label_at(axis, begin));
    });
    const Steps steps = table_steps(elements.box);
    StridedLoop(elements.box, {&elements.steps, &entries.steps, &steps})
        .for_each([&](const LineBatch& batch) {
          const Packing job{
              {elements.data + batch.offset[0], batch.step[0], entries.data + batch.offset[1],
               batch.step[1], batch.length, batch.lines},
              labels + batch.offset[2] / sizeof(uint32_t),
              batch.step[2],
              order_,
              ignored_.has_value(),
              ignored_.value_or(0)};
          lost_payloads |= kernels_.pack != nullptr ? kernels_.pack(job) : wide_.pack(job);
        });
    return entries;
  }

  void unpack(const Task& task, const Block& winners, const Box& corner, const Block& values,
              const Block& indices) const {
    const Box& tile = values.box;
    auto* const offsets = task.array<uint32_t>(table_);
    tabulate(tile, offsets, has_linear_labels(), [&](size_t axis, int64_t output) {
      const Window& window = geometry_[axis];
      if (axis == channels) return static_cast<uint32_t>(output * weights_.position[axis]);
      const int64_t first_tap =
          weights_.tap[axis] == 0
              ? 0
              : floor_divide(output * window.stride - window.before, window.dilation);
      return static_cast<uint32_t>(label_at(axis, corner[axis].begin) -
                                   first_tap * weights_.tap[axis]);
    });
    const Steps steps = table_steps(tile);
    const Steps bases{static_cast<size_t>(weights_.position[outer])};
    StridedLoop(tile, {&winners.steps, &values.steps, &indices.steps, &steps, &bases})
        .for_each([&](const LineBatch& batch) {
          const Unpacking job{
              {winners.data + batch.offset[0], batch.step[0], values.data + batch.offset[1],
               batch.step[1], batch.length, batch.lines},
              reinterpret_cast<uint32_t*>(indices.data + batch.offset[2]),
              batch.step[2],
              offsets + batch.offset[3] / sizeof(uint32_t),
              batch.step[3],
              static_cast<uint32_t>(static_cast<size_t>(tile[outer].begin) * bases[outer] +
                                    batch.offset[4]),
              static_cast<uint32_t>(batch.step[4]),
              order_,
              ignored_.value_or(0)};
          if (kernels_.unpack != nullptr)
            kernels_.unpack(job);
          else
            wide_.unpack(job);
        });
  }

  /// An entry has no room for a NaN's payload, so those winners are read again.
  void fetch_nans(const Task& task, Block held, const Block& values, const Block& indices) const {
    const Box& tile = values.box;
    Grid{tile, {1, 1, 1, 1, 1}}.for_each([&](const Box& output) {
      std::byte* const value = values.part(output).data;
      const int64_t index = load<int32_t>(indices.part(output).data);
      if (index < 0 || key_at(type_, value) != nan_key(type_)) return;
      Box winner = output;
      for (const size_t axis : spatial) {
        const Window& window = geometry_[axis];
        const int64_t position =
            weights_.tap[axis] != 0 ? window.reach(output[axis]).begin +
                                          index / weights_.tap[axis] % window.size * window.dilation
                                    : index / weights_.position[axis] % window.inputs;
        winner[axis] = {position, position + 1};
      }
      if (!held.box.contains(winner)) held = input_.read(task, winner);
      std::memcpy(value, held.part(winner).data, held.item);
    });
  }

  Order order_;
  WideCoder wide_;
  /// The bytes of an entry.
  size_t entry_ = 0;
  WindowTiling tiling_;
  const EntryKernels::Width& kernels_;
  Folder folder_;
  std::optional<Census> census_;
  Slot entries_;
  Slot winners_;
  /// The labels of a chunk's plane, and later the offsets of a tile's.
  Slot table_;
};

}  // namespace

Status search_entries(const Call& call, const WinnerJob& job) {
  return plan_and_run<EntrySearchPlan>(call, job);
}

}  // namespace poolpack::detail
