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
      type_(job.term_type()),
      ignored_(job.windows.ignored),
      sum_item_(job.plan.fold.item()),
      squares_(job.summary == Summary::l2),
      may_rescale_(job.type() == DataType::float32),
      reader_(call, job.windows, job.tiling, job.windows.ignored.value_or(0), scratch),
      runner_(call, job.plan, scratch) {
  const int64_t outputs = job.tiling.tile.volume();
  const int64_t inputs = job.tiling.chunk.volume();
  if (job.type() != type_) {
    widened_ = scratch.buffer(inputs, sizeof(float));
    if (ignored_) ignored_ = widen_half(*ignored_);
  }
  if (!job.only_slides()) sums_ = scratch.buffer(outputs, sum_item_);
  if (ignored_ || may_rescale_) copy_ = scratch.buffer(inputs, size_of(type_));
  if (may_rescale_ || (ignored_ && job.counts_padding()))
    other_sums_ = scratch.buffer(outputs + int64_t{slide_slack}, sum_item_);
  if (!job.in_one_go || squares_) return;

  using Use = Divider::Use;
  const Use use = ignored_                           ? Use::given_counts
                  : job.plan.method == Method::slide ? Use::rows
                                                     : Use::blocks;
  divider_.emplace(call, job.windows.geometry, job.plan.fold, job.counted, job.tiling.tile, use,
                   scratch);
  if (ignored_) flags_ = scratch.take<uint8_t>(outputs);
}

void Summer::for_each_chunk(const Box& tile, FunctionRef<void(const Block&)> visit,
                            const Share& share) const {
  const auto widen = [&](const Block& chunk, bool) {
    visit(job_.type() != type_ ? widen_block(call_.kernels(), chunk, widened_) : chunk);
  };
  reader_.for_each_chunk(tile, widen, share);
}

bool Summer::try_in_one_go(const Block& output) const {
  bool done = false;
  for_each_chunk(output.box, [&](const Block& chunk) {
    done = squares_ ? write_norms(chunk, output) : write_averages(chunk, output);
  });
  return done;
}

bool Summer::write_norms(const Block& chunk, const Block& output) const {
  if (may_underflow(chunk) || may_overflow(chunk)) return false;
  Grid{output.box, job_.plan.piece}.for_each([&](const Box& piece) {
    const Block sums = sums_.block(sum_item_, piece);
    runner_.run(chunk, sums);
    for_lines(sums, output.part(piece), call_.kernels(job_.type()).root);
  });
  return true;
}

bool Summer::write_averages(const Block& chunk, const Block& output) const {
  if (ignored_) {
    const Block zeroed = copy_.block(chunk.item, chunk.box);
    if (replace_block(call_, type_, chunk, zeroed, *ignored_, 0).any)
      return write_sparse_averages(chunk, zeroed, output);
  }
  const bool finite = runner_.average(chunk, output, *divider_, sums_);
  // Only the sums tell which way to step, and those have not been kept.
  if (has_ignored_average(output)) return write_sparse_averages(chunk, chunk, output);
  apply_clamp(call_, job_.windows, output);
  return finite || !may_overflow(chunk);
}

bool Summer::write_sparse_averages(const Block& chunk, const Block& zeroed,
                                   const Block& output) const {
  const Block sums = sums_.block(sum_item_, output.box);
  const Block counts = divider_->given_counts(output.box);
  runner_.run(zeroed, sums);
  count_present(chunk, counts);
  flag_block(call_, counts, flags_);
  if (job_.counts_padding()) divider_->count_padding(output.box, other_sums_);
  const bool finite = divider_->divide_by_given_counts(sums, output);
  if (has_ignored_average(output)) step_off_ignored(sums, counts, output);
  apply_clamp(call_, job_.windows, output);
  blank_block(call_, output, flags_, *job_.windows.ignored);
  return finite || !may_overflow(chunk);
}

bool Summer::has_ignored_average(const Block& output) const {
  return job_.may_average_to_ignored() &&
         replace_block(call_, type_, output, output, *ignored_, *ignored_).any;
}

void Summer::step_off_ignored(const Block& sums, const Block& counts, const Block& output) const {
  const uint64_t bits = *ignored_;
  const double ignored = decode(type_, bits);
  const auto number_at = [&](const Block& block, size_t offset) -> double {
    const std::byte* at = block.data + offset;
    return sum_item_ == sizeof(double) ? load<double>(at) : load<int32_t>(at);
  };
  for_lines(sums, output, [&](const Lines& lines) {
    const auto first = static_cast<size_t>(static_cast<const std::byte*>(lines.input) - sums.data);
    for (size_t line = 0; line < lines.count; ++line) {
      std::byte* average = static_cast<std::byte*>(lines.output) + line * lines.output_step;
      for (size_t i = 0; i < lines.length; ++i, average += output.item) {
        if (load_bits(average, output.item) != bits) continue;
        const size_t offset = first + line * lines.input_step + i * sum_item_;
        const bool below = number_at(sums, offset) < ignored * number_at(counts, offset);
        store_bits(average, output.item, below ? bits - 1 : bits + 1);
      }
    }
  });
}

void Summer::count_present(const Block& chunk, const Block& counts) const {
  const Block ones = copy_.block(chunk.item, chunk.box);
  presence_block(call_, type_, chunk, ones, *ignored_);
  runner_.run(ones, counts);
}

void Summer::add_tile(const Box& tile, const Tally& tally, const Share& share) const {
  const WindowJob& windows = job_.windows;
  const auto add = [&](const Block& chunk) {
    Box outputs = tile;
    for (size_t axis = 0; axis < tile.rank && job_.tiling.chunked; ++axis)
      outputs[axis] = windows.geometry[axis].reaching(tile[axis], chunk.box[axis]);
    if (outputs.empty()) return;
    if (!ignored_) return add_chunk(chunk, outputs, tally.sums);

    const Block zeroed = copy_.block(chunk.item, chunk.box);
    replace_block(call_, type_, chunk, zeroed, *ignored_, 0);
    add_chunk(zeroed, outputs, tally.sums);
    const Block counts = sums_.block(sum_item_, outputs);
    count_present(chunk, counts);
    tally.counts->add(counts);
  };
  for_each_chunk(tile, add, share);

  if (windows.mask == nullptr || ignored_) return;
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
  if (has_tiny) redo_scaled(chunk, 0x1p78, 0, bits_of(0x1p-60F), sums, totals);
  if (may_rescale_ && has_magnitude(sums, bits_of(INFINITY), INT32_MAX) && may_overflow(chunk))
    redo_scaled(chunk, squares_ ? 0x1p-80 : 0x1p-32, bits_of(INFINITY), INT32_MAX, sums, totals);
  totals.add(sums);
}

/// Elements that would be subnormal after it, or once squared, become 0. It may work in place.
Block Summer::scaled(const Block& chunk, double factor) const {
  const Block copy = copy_.block(sizeof(float), chunk.box);
  const double least = squares_ ? least_squarable : FLT_MIN;
  const float threshold = static_cast<float>(least / factor);
  for_lines(chunk, copy, [&](const Lines& lines) {
    call_.kernels().rescale(lines, static_cast<float>(factor), threshold);
  });
  return copy;
}

void Summer::redo_scaled(const Block& chunk, double factor, uint32_t low, uint32_t high,
                         const Block& sums, const Totals& totals) const {
  call_.note(Method::rescaled);
  const Block again = other_sums_.block(sizeof(float), sums.box);
  runner_.run(scaled(chunk, factor), again);
  const double undo = 1 / (squares_ ? factor * factor : factor);
  totals.for_each_line(sums, [&](std::byte* line, size_t at, size_t length) {
    auto* first = reinterpret_cast<float*>(line);
    const float* second = again.as<float>() + (first - sums.as<float>());
    double* const total = totals.values() + at;
    for (size_t i = 0; i < length; ++i) {
      if ((load<uint32_t>(first + i) & INT32_MAX) - low > high - low) continue;
      total[i] += second[i] * undo;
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
  return may_rescale_ &&
         has_magnitude(chunk, bits_of(squares_ ? 0x1p48F : 0x1p96F), bits_of(FLT_MAX));
}

bool Summer::may_underflow(const Block& chunk) const {
  return may_rescale_ && squares_ && has_magnitude(chunk, 1, bits_of(least_squarable));
}

}  // namespace poolpack::detail
