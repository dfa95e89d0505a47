#include "operators/windows/summer.hpp"

#include <bit>
#include <cfloat>
#include <cmath>

#include "operators/windows/clamp.hpp"

namespace poolpack::detail {
namespace {

/// The squares of smaller floats are subnormal: inexact, and on some processors very slow.
constexpr float least_squarable = 0x1p-63F;

constexpr uint32_t bits_of(float value) { return std::bit_cast<uint32_t>(value); }

}  // namespace

Summer::Summer(const Call& call, const SumJob& job, Scratch& scratch)
    : call_(call),
      job_(job),
      type_(job.type()),
      sum_item_(job.plan.fold.item()),
      squares_(job.summary == Summary::l2),
      reader_(call, job.windows, job.tiling, job.windows.ignored.value_or(0), scratch),
      runner_(call, job.plan, scratch) {
  const int64_t outputs = job.tiling.tile.volume();
  const bool ignores = job.windows.ignored.has_value();
  if (job.in_one_go && !squares_)
    divider_.emplace(call, job.windows.geometry, job.counted, job.plan.fold.type, job.tiling.tile,
                     scratch);
  const bool only_slides =
      job.plan.method == Method::slide && job.plan.fold.divides && type_ != DataType::float32;
  if (!only_slides) sums_ = scratch.buffer(outputs, sum_item_);
  if (ignores || type_ == DataType::float32) {
    copy_ = scratch.buffer(job.tiling.chunk.volume(), size_of(type_));
    other_sums_ = scratch.buffer(outputs + int64_t{slide_slack}, sum_item_);
  }
  if (ignores && job.in_one_go) {
    reciprocals_ = scratch.take<float>(outputs + int64_t{slide_slack});
    flags_ = scratch.take<uint8_t>(outputs);
  }
}

bool Summer::try_in_one_go(const Block& output) const {
  bool done = false;
  reader_.for_each_chunk(output.box, [&](const Block& chunk, bool) {
    done = squares_ ? write_norms(chunk, output) : write_averages(chunk, output);
  });
  return done;
}

bool Summer::write_norms(const Block& chunk, const Block& output) const {
  if (may_underflow(chunk) || may_overflow(chunk)) return false;
  Grid{output.box, job_.plan.piece}.for_each([&](const Box& piece) {
    const Block sums = sums_.block(sum_item_, piece);
    runner_.run(chunk, sums);
    for_lines(sums, output.part(piece), call_.kernels(type_).root);
  });
  return true;
}

bool Summer::write_averages(const Block& chunk, const Block& output) const {
  if (job_.windows.ignored) {
    const Block zeroed = copy_.block(chunk.item, chunk.box);
    if (replace_block(call_, type_, chunk, zeroed, *job_.windows.ignored, 0).any)
      return write_sparse_averages(chunk, zeroed, output);
  }
  const bool finite = runner_.average(chunk, output, *divider_, sums_);
  apply_clamp(call_, job_.windows, output);
  return finite || !may_overflow(chunk);
}

bool Summer::write_sparse_averages(const Block& chunk, const Block& zeroed,
                                   const Block& output) const {
  const Block sums = sums_.block(sum_item_, output.box);
  const Block counts = other_sums_.block(sum_item_, output.box);
  runner_.run(zeroed, sums);
  count_present(chunk, counts);
  flag_block(call_, counts, flags_);
  call_.kernels(job_.plan.fold.type)
      .invert(counts.data, 1, counts.data, reciprocals_, static_cast<size_t>(output.box.volume()));

  const auto most = static_cast<int32_t>(job_.windows.geometry.most_taps());
  bool finite = true;
  for_lines(sums, output, [&](const Lines& lines) {
    const auto offset = static_cast<size_t>(static_cast<const std::byte*>(lines.input) - sums.data);
    finite &=
        call_.kernels(type_).divide({&lines.input, 1, 0, lines.input_step, lines.output,
                                     lines.output_step, lines.length, lines.count, false},
                                    {most, counts.data + offset, reciprocals_ + offset / sum_item_,
                                     lines.input_step / sum_item_});
  });
  apply_clamp(call_, job_.windows, output);
  blank_block(call_, output, flags_, *job_.windows.ignored);
  return finite || !may_overflow(chunk);
}

void Summer::count_present(const Block& chunk, const Block& counts) const {
  const Block ones = copy_.block(chunk.item, chunk.box);
  presence_block(call_, type_, chunk, ones, *job_.windows.ignored);
  runner_.run(ones, counts);
}

void Summer::add_tile(const Box& tile, const Tally& tally, Share share) const {
  const WindowJob& windows = job_.windows;
  const auto add = [&](const Block& chunk, bool) {
    Box outputs = tile;
    for (size_t axis = 0; axis < tile.rank && job_.tiling.chunked; ++axis)
      outputs[axis] = windows.geometry[axis].reaching(tile[axis], chunk.box[axis]);
    if (outputs.empty()) return;
    if (!windows.ignored) return add_chunk(chunk, outputs, tally.sums);

    const Block zeroed = copy_.block(chunk.item, chunk.box);
    replace_block(call_, type_, chunk, zeroed, *windows.ignored, 0);
    add_chunk(zeroed, outputs, tally.sums);
    const Block counts = sums_.block(sum_item_, outputs);
    count_present(chunk, counts);
    tally.counts->add(counts);
  };
  reader_.for_each_chunk(tile, add, share);

  if (windows.mask == nullptr || windows.ignored) return;
  double* count = tally.counts->values();
  const int64_t channels = tile[2].size();
  for (int64_t row = 0; row < tile[0].size(); ++row)
    count = std::fill_n(count, channels, reader_.tap_counts()[row]);
}

void Summer::add_chunk(const Block& chunk, const Box& outputs, const Totals& totals) const {
  const Block sums = sums_.block(sum_item_, outputs);
  const bool has_tiny = may_underflow(chunk);
  runner_.run(has_tiny ? scaled(chunk, 1) : chunk, sums);
  // Beside a larger sum, 2^31 dropped squares are far below its last bit.
  if (has_tiny) redo_scaled(chunk, 0x1p78, [](float sum) { return sum < 0x1p-60F; }, sums, totals);
  if (type_ == DataType::float32 && has_magnitude(sums, bits_of(INFINITY), INT32_MAX) &&
      may_overflow(chunk)) {
    redo_scaled(
        chunk, squares_ ? 0x1p-80 : 0x1p-32, [](float sum) { return !std::isfinite(sum); }, sums,
        totals);
  }
  totals.add(sums);
}

/// Elements that would be subnormal after it, or once squared, become 0. It may work in place.
Block Summer::scaled(const Block& chunk, double factor) const {
  const Block copy = copy_.block(sizeof(float), chunk.box);
  const double least = squares_ ? least_squarable : FLT_MIN;
  for_lines(chunk, copy, [&](const Lines& lines) {
    for (size_t line = 0; line < lines.count; ++line) {
      const auto* from =
          static_cast<const float*>(lines.input) + line * lines.input_step / sizeof(float);
      auto* to = static_cast<float*>(lines.output) + line * lines.output_step / sizeof(float);
      for (size_t i = 0; i < lines.length; ++i) {
        const double x = from[i] * factor;
        to[i] = static_cast<float>(std::abs(x) < least ? 0 : x);
      }
    }
  });
  return copy;
}

void Summer::redo_scaled(const Block& chunk, double factor, bool (*doubtful)(float),
                         const Block& sums, const Totals& totals) const {
  call_.note(Method::rescaled);
  const Block again = other_sums_.block(sizeof(float), sums.box);
  runner_.run(scaled(chunk, factor), again);
  const double undo = 1 / (squares_ ? factor * factor : factor);
  totals.for_each_line(sums, [&](std::byte* line, size_t at, size_t length) {
    auto* first = reinterpret_cast<float*>(line);
    const float* second = again.as<float>() + (first - sums.as<float>());
    for (size_t i = 0; i < length; ++i) {
      if (!doubtful(first[i])) continue;
      totals.values()[at + i] += second[i] * undo;
      first[i] = 0;
    }
  });
}

bool Summer::has_magnitude(const Block& floats, uint32_t low, uint32_t high) const {
  bool found = false;
  for_lines(floats, floats, [&](const Lines& lines) {
    found = found || call_.kernels().has_magnitude(lines, low, high);
  });
  return found;
}

/// Infinities and NaNs in the input are ordinary. What matters are finite elements so large that
/// 2^31 of them, or of their squares, could leave float32's range.
bool Summer::may_overflow(const Block& chunk) const {
  return type_ == DataType::float32 &&
         has_magnitude(chunk, bits_of(squares_ ? 0x1p48F : 0x1p96F), bits_of(FLT_MAX));
}

bool Summer::may_underflow(const Block& chunk) const {
  return type_ == DataType::float32 && squares_ &&
         has_magnitude(chunk, 1, bits_of(least_squarable));
}

}  // namespace poolpack::detail
