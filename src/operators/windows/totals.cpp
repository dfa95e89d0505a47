#include "operators/windows/totals.hpp"

#include <cmath>

#include "operators/geometry/regions.hpp"
#include "operators/windows/clamp.hpp"
#include "operators/windows/mask.hpp"

namespace poolpack::detail {

Totals::Totals(const Call& call, DataType sum_type, int64_t count, Scratch& scratch)
    : call_(call),
      sum_type_(sum_type),
      values_(scratch.take<double>(count)),
      losses_(scratch.take<double>(sum_type == DataType::float64 ? count : 0)) {}

void Totals::clear(const Box& tile) {
  block_ = Block::dense(values_, sizeof(double), tile);
  const size_t bytes = static_cast<size_t>(tile.volume()) * sizeof(double);
  std::memset(values_, 0, bytes);
  if (losses_ != nullptr) std::memset(losses_, 0, bytes);
}

void Totals::for_each_line(const Block& block, Visit visit) const {
  for_lines(block_.part(block.box), block, [&](const Lines& lines) {
    const auto first = static_cast<size_t>(static_cast<const double*>(lines.input) - values_);
    for (size_t line = 0; line < lines.count; ++line) {
      visit(static_cast<std::byte*>(lines.output) + line * lines.output_step,
            first + line * lines.input_step / sizeof(double), lines.length);
    }
  });
}

void Totals::add_doubles(const double* sums, size_t at, size_t length) const {
  for (size_t i = 0; i < length; ++i) {
    const double before = values_[at + i];
    const double after = values_[at + i] = before + sums[i];
    // Knuth's two-sum.
    const double added = after - before;
    if (losses_ != nullptr) losses_[at + i] += (before - (after - added)) + (sums[i] - added);
  }
}

void Totals::add(const Block& sums) const {
  for_each_line(sums, [&](const std::byte* line, size_t at, size_t length) {
    if (sum_type_ == DataType::float32)
      return call_.kernels().total(values_ + at, reinterpret_cast<const float*>(line), length);
    if (sum_type_ == DataType::float64)
      return add_doubles(reinterpret_cast<const double*>(line), at, length);
    double* const values = values_ + at;
    for (size_t i = 0; i < length; ++i) values[i] += reinterpret_cast<const int32_t*>(line)[i];
  });
}

void Totals::add(const Box& outputs, double amount) const {
  for_each_line(block_.part(outputs), [&](const std::byte*, size_t at, size_t length) {
    for (size_t i = at; i < at + length; ++i) values_[i] += amount;
  });
}

void Totals::add(const Totals& other) const {
  const auto count = static_cast<size_t>(block_.box.volume());
  add_doubles(other.values_, 0, count);
  if (losses_ == nullptr) return;
  for (size_t i = 0; i < count; ++i) losses_[i] += other.losses_[i];
}

namespace {

/// The counts of a line of outputs. With a step of 0, they share one.
struct Counts {
  const double* first;
  size_t step;

  double operator[](size_t i) const { return first[i * step]; }
};

void write_integers(const SumJob& job, const double* totals, const double* losses, Counts counts,
                    std::byte* output, size_t length) {
  const size_t item = size_of(job.type());
  const int64_t ignored = job.windows.ignored
                              ? static_cast<int64_t>(decode(job.type(), *job.windows.ignored))
                              : INT64_MIN;
  for (size_t i = 0; i < length; ++i) {
    const int64_t total =
        static_cast<int64_t>(totals[i]) + (losses != nullptr ? static_cast<int64_t>(losses[i]) : 0);
    const auto count = static_cast<uint64_t>(std::max(counts[i], 1.0));
    const uint64_t size = (2 * static_cast<uint64_t>(std::abs(total)) + count) / (2 * count);
    auto average = static_cast<int64_t>(total < 0 ? 0 - size : size);
    if (average == ignored) average += total < ignored * static_cast<int64_t>(count) ? -1 : 1;
    store_bits(output + i * item, item, static_cast<uint64_t>(average));
  }
}

/// Works in place on the totals first.
void write_floats(const Call& call, const SumJob& job, double* totals, const double* losses,
                  Counts counts, std::byte* output, size_t length) {
  // The losses of a total that is not finite are NaN.
  for (size_t i = 0; losses != nullptr && i < length; ++i)
    totals[i] += std::isfinite(totals[i]) ? losses[i] : 0;
  if (job.summary == Summary::l2) {
    for (size_t i = 0; i < length; ++i) totals[i] = std::sqrt(totals[i]);
  } else {
    for (size_t i = 0; i < length; ++i) totals[i] /= counts[i];
  }

  if (job.output.type == DataType::float64) {
    std::memcpy(output, totals, length * sizeof(double));
    return;
  }
  const bool halves = job.output.type == DataType::float16;
  std::byte* floats = halves ? reinterpret_cast<std::byte*>(totals) : output;
  for (size_t i = 0; i < length; ++i)
    store(floats + i * sizeof(float), static_cast<float>(load<double>(totals + i)));
  if (halves) call.kernels().to_halves({floats, 0, output, 0, length, 1});
}

}  // namespace

Tally::Tally(const Call& call, const SumJob& job, Scratch& scratch)
    : sums(call, job.plan.fold.type, job.tiling.tile.volume(), scratch),
      flags(scratch.take<uint8_t>(job.windows.ignored ? job.tiling.tile.volume() : 0)) {
  if (job.windows.ignored || job.windows.mask != nullptr)
    counts.emplace(call, job.plan.fold.type, job.tiling.tile.volume(), scratch);
}

void Tally::clear(const Box& tile) {
  sums.clear(tile);
  if (counts) counts->clear(tile);
}

void Tally::add(const Tally& other) const {
  sums.add(other.sums);
  if (counts && other.counts) counts->add(*other.counts);
}

void Tally::finish(const Call& call, const SumJob& job, const Block& output) const {
  const Geometry& geometry = job.windows.geometry;
  const auto for_each_count = [&](const Box& positions,
                                  FunctionRef<void(const Box&, double)> visit) {
    const auto visit_region = [&](const Region& region) {
      visit(region.outputs, static_cast<double>(region.tap_count()));
    };
    for_each_region(windows_of(geometry), output.box, positions, visit_region, Likeness::counts);
  };
  const auto write = [&](const Box& part, double shared) {
    sums.for_each_line(output.part(part), [&](std::byte* line, size_t at, size_t length) {
      const Counts divisors = counts ? Counts{counts->values() + at, 1} : Counts{&shared, 0};
      const double* losses = sums.losses() != nullptr ? sums.losses() + at : nullptr;
      if (is_float(job.output.type))
        write_floats(call, job, sums.values() + at, losses, divisors, line, length);
      else
        write_integers(job, sums.values() + at, losses, divisors, line, length);
    });
  };

  if (counts && flags != nullptr) flag_block(call, counts->block(), flags);
  if (counts && job.counts_padding()) {
    for_each_count(job.counted, [&](const Box& part, double taps) { counts->add(part, taps); });
    for_each_count(geometry.inputs(),
                   [&](const Box& part, double taps) { counts->add(part, -taps); });
  }
  if (counts || job.summary == Summary::l2)
    write(output.box, 1);
  else
    for_each_count(job.counted, write);
  apply_clamp(call, job.windows, output);
  if (!job.windows.ignored) return;
  const uint64_t ignored = *job.windows.ignored;
  blank_block(call, output, flags,
              job.output.type == job.type() ? ignored
                                            : encode(job.output.type, decode(job.type(), ignored)));
}

}  // namespace poolpack::detail
