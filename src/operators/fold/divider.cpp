#include "operators/fold/divider.hpp"

#include "operators/base/element_bits.hpp"
#include "operators/memory/block_ops.hpp"

namespace poolpack::detail {
namespace {

template <class Count>
void write_counts(std::byte* table, const Bounds* bounds, size_t pixels, size_t channels) {
  auto* to = reinterpret_cast<Count*>(table);
  for (size_t pixel = 0; pixel < pixels; ++pixel) {
    const auto count =
        static_cast<Count>(static_cast<int32_t>(bounds[pixel].end - bounds[pixel].begin));
    *to++ = count;
    for (size_t channel = 1; channel < channels; ++channel) *to++ = count;
  }
}

}  // namespace

Divider::Divider(const Call& call, const Geometry& geometry, const Box& counted, DataType sum_type,
                 const Box& tile, Scratch& scratch)
    : call_(call), geometry_(geometry), counted_(counted), sum_type_(sum_type) {
  const size_t axis = geometry.row_axis();
  const Window& window = geometry[axis];
  const Range reach = window.reach({0, window.outputs});
  const bool even = !window.adaptive && reach.within(counted[axis]) == reach;
  if (even || tile[axis + 1].end >= tuning::wide_pixel_vectors * call.lanes(sizeof(float))) return;
  const int64_t row = tile[axis].end * tile[axis + 1].end + int64_t{slide_slack};
  columns_ = scratch.buffer(row, size_of(sum_type));
  counts_ = scratch.buffer(row, size_of(sum_type));
  reciprocals_ = scratch.take<float>(row);
}

void Divider::for_each_count(size_t axis, Range outputs,
                             FunctionRef<void(Range, int64_t)> visit) const {
  const Window& window = geometry_[axis];
  while (!outputs.empty()) {
    const Range run = window.alike(outputs, counted_[axis], Likeness::counts);
    visit(run, window.taps(run.begin, counted_[axis]).count);
    outputs.begin = run.end;
  }
}

void Divider::list_columns(Range pixels, int64_t channels) const {
  pixels_ = pixels;
  channels_ = channels;
  factor_ = 0;
  const size_t axis = geometry_.row_axis();
  const Window& window = geometry_[axis];
  const size_t item = size_of(sum_type_);
  const auto entry = [&](int64_t pixel) {
    return columns_.data + static_cast<size_t>((pixel - pixels.begin) * channels) * item;
  };
  // The kernels read whole vectors.
  std::memset(entry(pixels.end), 0, slide_slack * item);

  if (window.adaptive) {
    const auto write = sum_type_ == DataType::int32     ? write_counts<int32_t>
                       : sum_type_ == DataType::float32 ? write_counts<float>
                                                        : write_counts<double>;
    std::array<Bounds, 256> bounds;
    for (int64_t first = pixels.begin; first < pixels.end; first += std::ssize(bounds)) {
      const Range some{first, std::min(first + std::ssize(bounds), pixels.end)};
      window.list_bounds(some, counted_[axis], bounds.data());
      write(entry(first), bounds.data(), static_cast<size_t>(some.size()),
            static_cast<size_t>(channels));
    }
    least_ = 0;
    most_ = window.size;
    return;
  }
  least_ = window.size;
  most_ = 0;
  for_each_count(axis, pixels, [&](Range run, int64_t count) {
    least_ = std::min(least_, count);
    most_ = std::max(most_, count);
    fill_lines(call_,
               {nullptr, 0, entry(run.begin), 0, static_cast<size_t>(run.size() * channels), 1},
               item, encode(sum_type_, static_cast<double>(count)));
  });
}

void Divider::for_each_part(Range pixels, int64_t channels, int64_t factor, Visit visit) const {
  if (reciprocals_ == nullptr) {
    return for_each_count(geometry_.row_axis(), pixels, [&](Range run, int64_t count) {
      visit(run, {static_cast<int32_t>(factor * count)});
    });
  }
  if (pixels != pixels_ || channels != channels_) list_columns(pixels, channels);
  const auto most = static_cast<int32_t>(factor * most_);
  if (least_ == most_) return visit(pixels, {most});
  if (factor != factor_) {
    factor_ = factor;
    call_.kernels(sum_type_).invert(columns_.data, static_cast<double>(factor), counts_.data,
                                    reciprocals_, static_cast<size_t>(pixels.size() * channels));
  }
  visit(pixels, {most, counts_.data, reciprocals_});
}

bool Divider::divide(DivideKernel kernel, const Block& sums, const Block& output) const {
  const size_t axis = geometry_.row_axis();
  const int64_t channels = output.box[axis + 1].size();
  Box rows = output.box;
  rows.rank = axis;
  bool finite = true;

  const auto divide_rows = [&](const Region& region) {
    Box box = output.box;
    std::copy_n(region.outputs.ranges.begin(), axis, box.ranges.begin());
    for_each_part(box[axis], channels, region.tap_count(), [&](Range pixels, Divisors divisors) {
      box[axis] = pixels;
      const Block from = sums.part(box);
      const Block to = output.part(box);
      // In elements. A table repeats with each row, so no run may be longer than that.
      Steps table{};
      if (divisors.counts != nullptr)
        table[axis] = static_cast<size_t>(channels) * (table[axis + 1] = 1);
      StridedLoop(box, {&from.steps, &to.steps, &table}).for_each([&](const LineBatch& batch) {
        const void* row = from.data;
        divisors.step = batch.step[2];
        finite &= kernel({&row, 1, batch.offset[0], batch.step[0], to.data + batch.offset[1],
                          batch.step[1], batch.length, batch.lines, false},
                         divisors);
      });
    });
  };
  for_each_region(windows_of(geometry_), rows, counted_, divide_rows, Likeness::counts);
  return finite;
}

}  // namespace poolpack::detail
