#include "operators/ranks/quantile_writer.hpp"

#include <bit>

#include "operators/ranks/tuning.hpp"

namespace poolpack::detail {
namespace {

Picks part_of(const Picks& picks, const Box& box) {
  Picks part{picks.lower.part(box), nullptr, {}, picks.count};
  part.upper = picks.upper + (part.lower.data - picks.lower.data);
  if (picks.counts) part.counts = picks.counts->part(box);
  return part;
}

/// The next double towards 0, of one that is not 0.
double short_of(double value) { return std::bit_cast<double>(std::bit_cast<uint64_t>(value) - 1); }

}  // namespace

QuantileWriter::QuantileWriter(Plan& plan, const Keys& keys, const Quantile& quantile,
                               DataType result, int64_t most)
    : keys_(keys),
      quantile_(quantile),
      result_(result),
      piece_(std::min(most, cache_budget(tuning::blended_results))),
      results_(plan.reserve(piece_, size_of(result))) {
  if (result == keys.type && quantile.q == 0.5)
    midpoints_ = is_float(result) ? keys.kernels->float_midpoints : keys.kernels->integer_midpoints;
  if (result == keys.type && (midpoints_ != nullptr || quantile.method != QuantileMethod::linear))
    return;

  elements_ = plan.reserve(piece_, keys.item);
  for (Slot* slot : {&lower_, &upper_, &fractions_})
    *slot = plan.reserve(piece_, sizeof(double), cache_line);
  if (keys.coding.ignores && !is_float(result)) {
    // A tie rounds away from 0.
    const double ignored = blend_.avoided = decode(result, keys.coding.blank);
    blend_.below = ignored > 0 ? short_of(ignored - 0.5) : ignored - 0.5;
    blend_.above = ignored < 0 ? short_of(ignored + 0.5) : ignored + 0.5;
  }
}

bool QuantileWriter::interpolates(bool has_counts, uint32_t count) const {
  if (has_counts) return quantile_.method == QuantileMethod::linear;
  const RankPair places = ranks_of(quantile_, count);
  return places.lower != places.upper;
}

void QuantileWriter::write(const Task& task, const Picks& picks, const Block& output) const {
  const bool is_scattered = has_short_runs(output) && !has_short_runs(picks.lower);
  const bool is_direct =
      result_ == keys_.type &&
      (midpoints_ != nullptr || !interpolates(picks.counts.has_value(), picks.count));
  if (is_direct && !is_scattered) return write_runs(task, picks, output);
  Grid::of_at_most(piece_, output.box).for_each([&](const Box& box) {
    if (!has_short_runs(output)) return write_runs(task, part_of(picks, box), output.part(box));
    const Block dense = task[results_].block(output.item, box);
    write_runs(task, part_of(picks, box), dense);
    copy_long_lines(dense, output.part(box));
  });
}

void QuantileWriter::write_runs(const Task& task, const Picks& picks, const Block& output) const {
  const bool has_two = interpolates(picks.counts.has_value(), picks.count);
  if (result_ == keys_.type && !has_two)
    return keys_.decode(picks.lower, output, picks.counts.has_value());
  if (midpoints_ != nullptr) {
    const auto distance = static_cast<size_t>(picks.upper - picks.lower.data);
    return for_long_lines(picks.lower, output,
                          [&](const Lines& lines) { midpoints_(lines, distance, keys_.coding); });
  }

  const Block values = doubles_of(task, picks.lower, lower_);
  if (has_two || picks.counts) {
    Block upper = picks.lower;
    upper.data = picks.upper;
    BlendJob job = blend_;
    job.lower = values.as<double>();
    job.upper = has_two ? doubles_of(task, upper, upper_).as<double>() : job.lower;
    job.fractions = task.array<double>(fractions_);
    job.length = static_cast<size_t>(output.box.volume());
    write_fractions(picks, task.array<double>(fractions_));
    task.call().kernels<BlendKernels>().blend(job);
  }
  for_long_lines(values, output, converter(task.call(), DataType::float64, result_));
}

Block QuantileWriter::doubles_of(const Task& task, const Block& picked, const Slot& room) const {
  const bool are_doubles = keys_.type == DataType::float64;
  const Block elements = task[are_doubles ? room : elements_].block(keys_.item, picked.box);
  keys_.decode(picked, elements, true);
  if (are_doubles) return elements;
  return converted(task.call(), elements, keys_.type, DataType::float64, task[room]);
}

void QuantileWriter::write_fractions(const Picks& picks, double* fractions) const {
  // Without an `ignore`, integers have no key for a NaN.
  const uint32_t least = keys_.coding.ignores ? 0 : quantile_.least_count;
  const auto fraction = [least, q = quantile_.q](uint32_t count) {
    const double place = q * (static_cast<int32_t>(count) - 1);
    return count < least ? std::numeric_limits<double>::quiet_NaN()
                         : place - static_cast<int32_t>(place);
  };
  const Block all = Block::dense(fractions, sizeof(double), picks.lower.box);
  if (!picks.counts) {
    std::fill_n(fractions, all.box.volume(), fraction(picks.count));
    return;
  }
  with_word_of(picks.counts->item, [&]<class Count>(Count) {
    for_each_pair<Count, double>(*picks.counts, all, [fraction](Count count, double& to) {
      to = fraction(static_cast<uint32_t>(count));
    });
  });
}

}  // namespace poolpack::detail
