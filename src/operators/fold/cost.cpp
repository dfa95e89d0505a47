#include "operators/fold/cost.hpp"

#include <bit>
#include <cmath>
#include <limits>

namespace poolpack::detail {

CostModel::CostModel(const Call& call, size_t item, size_t lane_bytes, double tap)
    : item_(static_cast<double>(item)),
      lanes_(static_cast<double>(call.lanes(lane_bytes))),
      tap_(tap),
      vector_bytes_(static_cast<double>(call.kernels().vector_bytes)),
      has_byte_shuffle_(call.kernels().has_byte_shuffle) {}

double CostModel::borders(const Window& window, int64_t count) {
  if (window.adaptive) return static_cast<double>(count);
  const int64_t overhang =
      std::max<int64_t>(window.reach({0, window.outputs}).end - window.inputs, 0);
  const int64_t cut = std::min(
      divide_up(window.before, window.stride) + divide_up(overhang, window.stride), window.outputs);
  // A dilated window is cut alike until its next tap enters or leaves.
  return static_cast<double>(std::min(cut, 2 * window.size)) * static_cast<double>(count) /
         static_cast<double>(window.outputs);
}

double CostModel::line(double length, double taps) const {
  const double vectors = std::ceil(length / lanes_);
  // Outside a block each vector pays for the loop, and a partial one for its branches too.
  double per_tap = tap_;
  if (vectors < 4) per_tap += length < lanes_ && vector_bytes_ < 64 ? 3 : 1;
  // Beyond a few rows, the kernels loop over them too.
  return vectors * per_tap * (taps + (taps > most_fixed_taps ? 3 : 2)) + 6;
}

double CostModel::gather(double pixels, double size, double stride) const {
  const double bytes = size * item_;
  if (stride == 2 * size && vector_bytes_ > 0 && (bytes <= 2 || bytes == 4 || bytes == 8))
    return 2 * pixels * bytes / vector_bytes_;
  const double at_once =
      has_byte_shuffle_ ? std::max(std::floor((16 - bytes) / (stride * item_)) + 1, 1.0) : 1;
  return 1.5 * pixels * std::ceil(bytes / 16) / at_once;
}

double CostModel::rows(const Row& row, double taps, bool unit_stride) const {
  const double interior = row.outputs - row.borders;
  const double pixel = line(row.channels, taps);
  const double inside = unit_stride && row.dense && interior >= 1
                            ? line(interior * row.channels, taps)
                            : interior * pixel;
  const double calls = (row.borders + 1) * std::max(taps / first_pass_taps, 1.0);
  return row.rows * (inside + row.borders * pixel) + calls * tuning::call_cycles;
}

double CostModel::phases(const Row& row, double taps, const Window& window) const {
  const auto stride = static_cast<double>(window.stride);
  const double count = std::min(
      {stride, row.inputs, static_cast<double>(window.dilation > 1 ? window.stride : window.size)});
  const double pixels = std::ceil(row.inputs / stride);
  // Where the windows tile the rows, the rows of a phase join up into one.
  Row joined = row;
  if (row.borders == 0 && pixels == row.outputs) {
    joined.outputs *= row.rows;
    joined.rows = 1;
  }
  const double gathering = gather(row.rows * pixels, row.channels, stride * row.channels) +
                           joined.rows * 10 + tuning::call_cycles;
  return count * gathering + rows(joined, taps, true);
}

double CostModel::buckets(const Row& row, const Window& window, bool rounds) const {
  if (rounds && window.size > int64_t{bucket_piece * bucket_piece})
    return std::numeric_limits<double>::infinity();
  const double taps = std::min(static_cast<double>(window.stride), row.inputs / row.outputs + 1);
  const double bucket = row.channels == 1 && row.dense
                            ? 10 + taps / lanes_ * tap_
                            : std::ceil(row.channels / lanes_) * (8 + taps * (tap_ + 1.5));
  return row.outputs * (row.rows * bucket + 4) + tuning::call_cycles;
}

double CostModel::transpose(int64_t elements) const {
  // A round of shuffles for each doubling of the columns in 16 bytes.
  const int rounds = std::countr_zero(static_cast<unsigned>(16 / item_));
  return static_cast<double>(elements) * (item_ / 32 + (0.5 + 0.5 * rounds) / lanes_);
}

double CostModel::runs(const Row& row, double taps, bool float32) const {
  const bool side_by_side = float32 && lanes_ > 1 && taps >= 4 && taps <= short_run_limit &&
                            row.channels == 1 && row.outputs * row.rows >= lanes_;
  const double run =
      side_by_side
          ? std::ceil(taps / 4) * 6 * tap_ / std::min(lanes_, 8.0)
          : (std::ceil(taps / lanes_) + 3.0 * std::countr_zero(static_cast<unsigned>(lanes_))) *
                    tap_ +
                (taps < lanes_ ? 14 : 8);
  double plane = row.rows * row.outputs * run + (row.borders + 1) * tuning::call_cycles;
  if (row.channels > 1 || !row.dense)
    plane += gather(row.rows * row.inputs, 1, row.channels) + tuning::call_cycles;
  return row.channels * plane;
}

}  // namespace poolpack::detail
