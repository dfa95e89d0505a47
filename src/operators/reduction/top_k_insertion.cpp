#ifdef POOLPACK_PENDING
// Many short lines are sorted side by side in the lanes.
#include <cmath>

#include "operators/geometry/taps.hpp"
#include "operators/memory/block_ops.hpp"
#include "operators/memory/tasks.hpp"
#include "operators/reduction/top_k_job.hpp"

namespace poolpack::detail {
namespace {

class InsertionWorker {
 public:
  InsertionWorker(const Call& call, const TopJob& job, const Tiling& tiling, Scratch& scratch)
      : call_(call),
        job_(job),
        ranking_(job.ranking),
        k_(static_cast<size_t>(job.k)),
        borrows_columns_(tiling.tile[2].end < call.lanes(sizeof(uint32_t)) &&
                         tiling.tile[0].end > 1 && job.geometry[1].size > 1),
        input_(call, job.input, job.geometry.inputs(), tiling.chunk, scratch),
        writer_(call, job, job.results(tiling.tile), scratch),
        winners_(scratch.take<uint32_t>(job.results(tiling.tile).volume())),
        cleaned_(scratch.buffer(ranking_.ignored ? tiling.chunk.volume() : 0, ranking_.item)),
        gathered_(scratch.buffer(
            borrows_columns_
                ? TapSource::bytes_for(tiling.chunk, ranking_.item, job.geometry[1].size)
                : 0)) {}

  void run(const Box& tile) {
    const Block input = input_.read(job_.geometry.reach(tile));
    if (ranking_.ignored)
      sort_without_ignored(input);
    else
      sort(input);
    writer_.open(job_.results(tile));
    write(input);
    writer_.close();
  }

 private:
  POOLPACK_HOT void write(const Block& input) const {
    const auto rows = static_cast<size_t>(input.box[0].size());
    const auto columns = static_cast<size_t>(input.box[2].size());
    for (size_t row = 0; row < rows; ++row) {
      for (size_t place = 0; place < k_; ++place) {
        for (size_t column = 0; column < columns; ++column) {
          const uint32_t index = winners_[(place * rows + row) * columns + column];
          if (index == TopWriter::no_index)
            writer_.put_nothing(row, place, column);
          else
            writer_.put(row, place, column, index, element(input, row, index, column));
        }
      }
    }
  }

  static uint64_t element(const Block& block, size_t row, size_t index, size_t column) {
    return load_bits(
        block.data + row * block.steps[0] + index * block.steps[1] + column * block.item,
        block.item);
  }

  /// Fills `winners_`, as [place, row, column].
  void sort(const Block& input) const {
    const Window& window = job_.geometry[1];
    const auto rows = static_cast<size_t>(input.box[0].size());
    const auto columns = static_cast<size_t>(input.box[2].size());
    const auto sort_lines = [&](const std::byte* data, size_t step, uint32_t* to, size_t length) {
      call_.kernels(ranking_.type)
          .rank.top_lines({data, step, to, rows * columns * sizeof(uint32_t), length,
                           static_cast<size_t>(window.size)},
                          k_, ranking_.flip);
    };
    if (borrows_columns_) {
      const TapSource source = TapSource::deinterleaved(call_.moves(), input, window, gathered_);
      return sort_lines(gathered_.data, source.phase_step, winners_, rows * columns);
    }
    for (size_t row = 0; row < rows; ++row)
      sort_lines(input.data + row * input.steps[0], input.steps[1], winners_ + row * columns,
                 columns);
  }

  /// Ignored elements are sorted as the worst that there can be, and then struck from the winners.
  void sort_without_ignored(const Block& input) const {
    const bool nan_is_worst = is_float(ranking_.type) && ranking_.order == Order::min;
    const uint64_t worst = nan_is_worst ? encode(ranking_.type, std::nan(""))
                                        : identity_of(ranking_.type, ranking_.order);
    const Block cleaned = cleaned_.block(input.item, input.box);
    const Replaced found =
        replace_block(call_, ranking_.type, input, cleaned, *ranking_.ignored, worst);
    sort(cleaned);
    if (!found.any) return;

    const auto rows = static_cast<size_t>(input.box[0].size());
    const auto columns = static_cast<size_t>(input.box[2].size());
    const int64_t worst_key = ranking_.key(worst);
    // A NaN of any other bits ranks with the substitute too.
    const bool ambiguous = found.ambiguous || (nan_is_worst && ranking_.ignored_key != worst_key);
    const size_t length = ambiguous ? static_cast<size_t>(input.box[1].size()) : 0;
    for (size_t row = 0; row < rows; ++row) {
      for (size_t column = 0; column < columns; ++column) {
        const auto winner = [&](size_t place) -> uint32_t& {
          return winners_[(place * rows + row) * columns + column];
        };
        const auto key = [&](const Block& block, size_t index) {
          return ranking_.key(element(block, row, index, column));
        };
        size_t place = k_;
        while (place > 0 && key(cleaned, winner(place - 1)) == worst_key) --place;
        // The places from there on go to real elements that are as bad, if there are any.
        for (uint32_t index = 0; index < length && place < k_; ++index) {
          if (key(input, index) == worst_key) winner(place++) = index;
        }
        while (place < k_) winner(place++) = TopWriter::no_index;
      }
    }
  }

  const Call& call_;
  const TopJob& job_;
  const Ranking& ranking_;
  size_t k_;
  /// Too few columns for the lanes borrow those of the following rows.
  bool borrows_columns_;
  TensorAccess input_;
  TopWriter writer_;
  uint32_t* winners_;
  Buffer cleaned_;
  Buffer gathered_;
};

}  // namespace

Status top_by_insertion(const Call& call, const TopJob& job, const Tiling& tiling) {
  note_path("top insertion");
  return run_tiles<InsertionWorker>(call, tiling.tiles, job, tiling);
}

}  // namespace poolpack::detail
#endif
