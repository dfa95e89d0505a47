// Sums are made in 32 bits. A tile goes through float64 totals where it has several chunks or a
// mask, or where float32 may not have been enough.
#include <bit>
#include <cmath>

#include "operators/fold/runner.hpp"
#include "operators/memory/tasks.hpp"
#include "operators/windows/chunk_reader.hpp"
#include "operators/windows/clamp.hpp"
#include "operators/windows/drivers.hpp"

namespace poolpack::detail {
namespace {

class SumWorker {
 public:
  SumWorker(const Call& call, const WindowJob& job, Summary summary, const Tiling& tiling,
            const Plan& plan, const Tensor& output, Scratch& scratch)
      : call_(call),
        job_(job),
        summary_(summary),
        type_(job.input.type),
        windows_(windows_of(job.geometry)),
        in_one_go_(!tiling.chunked && job.mask == nullptr),
        reader_(call, job, tiling, 0, scratch),
        runner_(call, plan, scratch),
        output_(call, output, tiling.tiles.whole, tiling.tile, scratch),
        piece_(plan.piece),
        sums_(scratch.take<uint32_t>(tiling.tile.volume())),
        totals_(scratch.take<double>(
            in_one_go_ && type_ != DataType::float32 ? 0 : tiling.tile.volume())) {}

  void run(const Box& tile) const {
    const Block output = output_.open(tile);
    if (in_one_go_) {
      reader_.for_each_chunk(tile, [&](const Block& chunk, bool) { run_in_one_go(chunk, output); });
    } else {
      std::fill_n(totals_, tile.volume(), 0.0);
      reader_.for_each_chunk(tile, [&](const Block& chunk, bool) { add_chunk(chunk, tile); });
      finish_totals(output);
    }
    apply_clamp(call_, job_, output);
    output_.close(output);
  }

 private:
  void run_in_one_go(const Block& chunk, const Block& output) const {
    bool finite = true;
    Grid{output.box, piece_}.for_each([&](const Box& piece) {
      const Block sums = Block::dense(sums_, 4, piece);
      runner_.run(chunk, sums);
      if (summary_ == Summary::l2)
        return for_lines(sums, output.part(piece), call_.kernels(type_).root);
      for_each_divisor(piece, [&](const Box& part, int64_t divisor) {
        for_lines(sums.part(part), output.part(part), [&](const Lines& lines) {
          finite &= call_.kernels(type_).average(lines, static_cast<int32_t>(divisor));
        });
      });
    });
    if (!needs_float64(chunk, finite)) return;
    std::fill_n(totals_, output.box.volume(), 0.0);
    add_in_float64(chunk, output.box);
    finish_totals(output);
  }

  void add_chunk(const Block& chunk, const Box& tile) const {
    const Block sums = Block::dense(sums_, 4, tile);
    runner_.run(chunk, sums);
    if (!is_float(type_)) {
      for (int64_t i = 0, count = tile.volume(); i < count; ++i)
        totals_[i] += static_cast<int32_t>(sums_[i]);
    } else if (needs_float64(chunk, !has_magnitude(sums, 0x7F80'0000, 0x7FFF'FFFF))) {
      add_in_float64(chunk, tile);
    } else {
      add_to_totals(call_.kernels(), sums, totals_);
    }
  }

  [[nodiscard]] bool has_magnitude(const Block& block, uint32_t low, uint32_t high) const {
    bool found = false;
    for_lines(block, block, [&](const Lines& lines) {
      found = found || call_.kernels().has_magnitude(lines, low, high);
    });
    return found;
  }

  /// Infinities and NaNs in the input are ordinary. Only finite elements so large or so small that
  /// 2^31 of them, or of their squares, could leave float32's range call for the slow way.
  [[nodiscard]] bool needs_float64(const Block& chunk, bool finite_sums) const {
    if (type_ != DataType::float32) return false;
    const auto bits = [](float value) { return std::bit_cast<uint32_t>(value); };
    constexpr uint32_t largest = 0x7F7F'FFFF;
    if (summary_ != Summary::l2)
      return !finite_sums && has_magnitude(chunk, bits(0x1p96F), largest);
    return has_magnitude(chunk, bits(0x1p48F), largest) || has_magnitude(chunk, 1, bits(0x1p-63F));
  }

  void add_in_float64(const Block& chunk, const Box& tile) const {
    call_.note(Method::float64);
    const TapSource source{chunk};
    const Block totals = Block::dense(totals_, sizeof(double), tile);
    WindowLoop(source, windows_, tile, {&totals.steps})
        .for_each_group(
            [&](const TapGroup& group, const LineBatch& batch) {
              for (size_t line = 0; line < batch.lines; ++line) {
                auto& total = *reinterpret_cast<double*>(totals.data + batch.offset[1] +
                                                         line * batch.step[1]);
                for (size_t tap = 0; tap < group.count; ++tap) {
                  const double x = load<float>(static_cast<const std::byte*>(group.rows[tap]) +
                                               batch.offset[0] + line * batch.step[0]);
                  total += summary_ == Summary::l2 ? x * x : x;
                }
              }
            },
            StridedLoop::Run::none);
  }

  /// Visits the parts of a box of outputs that share a divisor.
  void for_each_divisor(const Box& outputs, FunctionRef<void(const Box&, int64_t)> visit) const {
    if (job_.mask != nullptr) {
      Box row = outputs;
      for (int64_t i = 0; i < outputs[0].size(); ++i) {
        row[0] = {outputs[0].begin + i, outputs[0].begin + i + 1};
        visit(row, reader_.tap_counts()[i]);
      }
      return;
    }
    Box counted = job_.geometry.inputs();
    if (summary_ == Summary::average_with_padding) {
      for (size_t axis = 0; axis < counted.rank; ++axis)
        counted[axis] = {-windows_[axis]->before, counted[axis].end + windows_[axis]->after};
    }
    for_each_region(
        windows_, outputs, counted,
        [&](const Region& region) { visit(region.outputs, region.tap_count()); }, Likeness::counts);
  }

  [[nodiscard]] uint64_t result_of(double total, int64_t divisor) const {
    if (summary_ == Summary::l2) return encode(DataType::float32, std::sqrt(total));
    if (is_float(type_)) return encode(DataType::float32, total / static_cast<double>(divisor));
    const int64_t size = (2 * static_cast<int64_t>(std::abs(total)) + divisor) / (2 * divisor);
    return static_cast<uint32_t>(total < 0 ? -size : size);
  }

  void finish_totals(const Block& output) const {
    const Block results = Block::dense(sums_, 4, output.box);
    for_each_divisor(output.box, [&](const Box& box, int64_t divisor) {
      const Block part = results.part(box);
      for_lines(part, part, [&](const Lines& lines) {
        for (size_t line = 0; line < lines.count; ++line) {
          const size_t start = static_cast<size_t>(static_cast<uint32_t*>(lines.output) - sums_) +
                               line * lines.output_step / 4;
          for (size_t i = start; i < start + lines.length; ++i)
            sums_[i] = static_cast<uint32_t>(result_of(totals_[i], divisor));
        }
      });
    });
    // An average of one only rounds to the element type.
    for_lines(results, output, [&](const Lines& lines) { call_.kernels(type_).average(lines, 1); });
  }

  const Call& call_;
  const WindowJob& job_;
  Summary summary_;
  DataType type_;
  Windows windows_;
  bool in_one_go_;
  ChunkReader reader_;
  FoldRunner runner_;
  TensorAccess output_;
  const Sizes& piece_;
  uint32_t* sums_;
  double* totals_;
};

}  // namespace

Status window_sums(const Call& call, const WindowJob& job, Summary summary, const Tensor& output) {
  const DataType type = job.input.type;
  TileLimits limits{.item = 4};
  if (!is_float(type)) limits.most_taps = INT32_MAX >> (size_of(type) == 1 ? 8 : 15);
  const Tiling tiling(call, job.geometry, limits);
  if (tiling.chunked) call.note(Method::chunks);
  const Plan plan(call, job.geometry, tiling, Fold::sum(call, type, summary == Summary::l2),
                  job.spacing(call, {}));

  return run_tiles<SumWorker>(call, tiling.tiles, job, summary, tiling, plan, output);
}

}  // namespace poolpack::detail
