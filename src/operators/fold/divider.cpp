#include "operators/fold/divider.hpp"

#include "operators/memory/block_ops.hpp"

namespace poolpack::detail {
namespace {

/// Makes entry `first + i` of a table of lines the first line, times the length of `bounds[i]`. The
/// first line may be among them.
template <class Count>
void repeat_line(std::byte* table, size_t length, size_t first, std::span<const Bounds> bounds) {
  auto* const line = reinterpret_cast<Count*>(table);
  for (size_t j = 0; j < length; ++j) {
    const Count factor = line[j];
    Count* to = line + first * length + j;
    auto taps = bounds.begin();
    do {
      *to = factor * static_cast<Count>(static_cast<int32_t>(taps->end - taps->begin));
      to += length;
    } while (++taps != bounds.end());
  }
}

void for_each_count_of(const Window& window, Range outputs, const Range& counted,
                       FunctionRef<void(const Range&, int64_t)> visit) {
  while (!outputs.empty()) {
    const Range run = window.alike(outputs, counted, Likeness::counts);
    visit(run, window.taps(run.begin, counted).count);
    outputs.begin = run.end;
  }
}

/// Whether some outputs all have every tap.
bool is_even(const Window& window, Range outputs, const Range& counted) {
  const Range reach = window.reach(outputs);
  return !window.adaptive && reach.within(counted) == reach;
}

}  // namespace

Divider::Divider(const Call& call, const Geometry& geometry, const Fold& fold, const Box& counted,
                 const Box& tile, Use use, Scratch& scratch)
    : call_(call), geometry_(geometry), fold_(fold), counted_(counted) {
  const size_t axis = geometry.row_axis();
  const auto varies = [&](size_t i) {
    return !is_even(geometry[i], {0, geometry[i].outputs}, counted[i]);
  };
  const int64_t lanes = call.lanes(sizeof(float));
  const int64_t row = tile[axis].end * tile[axis + 1].end;
  if (varies(axis) && tile[axis + 1].end < tuning::wide_pixel_vectors * lanes)
    columns_ = scratch.buffer(row + int64_t{slide_slack}, fold.item());
  for (size_t i = 0; i <= axis && use != Use::rows; ++i) {
    const int64_t least =
        geometry[i].adaptive ? tuning::long_adaptive_row : tuning::long_divided_row;
    by_blocks_ |= varies(i) && row < call.scaled(least);
  }

  const bool whole = by_blocks_ || use == Use::given_counts;
  if (!whole && columns_.data == nullptr) return;
  const int64_t entries = (whole ? tile.volume() : row) + int64_t{slide_slack};
  counts_ = scratch.buffer(entries, fold.item());
  reciprocals_ = scratch.take<float>(entries);
}

void Divider::for_each_count(size_t axis, Range outputs,
                             FunctionRef<void(const Range&, int64_t)> visit) const {
  for_each_count_of(geometry_[axis], outputs, counted_[axis], visit);
}

void Divider::tabulate(const Box& outputs, size_t first, const Box& counted,
                       const Buffer& table) const {
  const size_t item = fold_.item();
  const auto repeat = fold_.type == DataType::int32     ? repeat_line<int32_t>
                      : fold_.type == DataType::float32 ? repeat_line<float>
                                                        : repeat_line<double>;
  auto length = static_cast<size_t>(outputs[outputs.rank - 1].size());
  fill_lines(call_, {nullptr, 0, table.data, 0, length, 1}, item, encode(fold_.type, 1));

  std::array<Bounds, tuning::bounds_at_once> bounds;
  for (size_t axis = outputs.rank - 1; axis-- > first;) {
    const Range all = outputs[axis];
    for (int64_t end = all.end; end > all.begin; end -= tuning::bounds_at_once) {
      const Range some{std::max(end - tuning::bounds_at_once, all.begin), end};
      if (geometry_[axis].dilation == 1) {
        geometry_[axis].list_bounds(call_.kernels(), some, counted[axis], bounds.data());
      } else {
        for_each_count_of(geometry_[axis], some, counted[axis],
                          [&](const Range& run, int64_t count) {
                            std::fill_n(bounds.begin() + (run.begin - some.begin), run.size(),
                                        Bounds{0, static_cast<uint32_t>(count)});
                          });
      }
      repeat(table.data, length, static_cast<size_t>(some.begin - all.begin),
             {bounds.data(), static_cast<size_t>(some.size())});
    }
    length *= static_cast<size_t>(all.size());
  }
  // The kernels read whole vectors.
  std::memset(table.data + length * item, 0, slide_slack * item);
}

void Divider::for_each_part(const Range& pixels, int64_t channels, int64_t factor,
                            Visit visit) const {
  const size_t axis = geometry_.row_axis();
  if (columns_.data == nullptr || is_even(geometry_[axis], pixels, counted_[axis])) {
    return for_each_count(axis, pixels, [&](const Range& run, int64_t count) {
      visit(run, {static_cast<int32_t>(factor * count)});
    });
  }
  if (pixels != listed_[axis] || channels != listed_[axis + 1].end) {
    listed_.rank = geometry_.rank;
    listed_[axis] = pixels;
    listed_[axis + 1].end = channels;
    tabulate(listed_, axis, counted_, columns_);
    factor_ = 0;
  }
  if (factor != factor_) {
    factor_ = factor;
    call_.kernels(fold_.type)
        .invert(columns_.data, static_cast<double>(factor), counts_.data, reciprocals_,
                static_cast<size_t>(pixels.size() * channels));
  }
  visit(pixels, {static_cast<int32_t>(factor * geometry_[axis].size), counts_.data, reciprocals_});
}

bool Divider::divide(const Block& sums, const Block& output) const {
  if (!by_blocks_) return divide_by_rows(sums, output);
  // Tiles of whole planes all have the same table.
  Box box = output.box;
  for (size_t axis = 0; axis < box.rank; ++axis) {
    if (is_even(geometry_[axis], {0, geometry_[axis].outputs}, counted_[axis]))
      box[axis] = {0, box[axis].size()};
  }
  if (factor_ != 0 && box.ranges == listed_.ranges) return divide_by_table(sums, output);
  tabulate(box, 0, counted_, counts_);
  const bool finite = divide_by_given_counts(sums, output);
  listed_ = box;
  factor_ = 1;
  return finite;
}

Block Divider::given_counts(const Box& outputs) const {
  return counts_.block(fold_.item(), outputs);
}

void Divider::count_padding(const Box& outputs, const Buffer& spare) const {
  const auto length = static_cast<size_t>(outputs.volume());
  const void* const row = spare.data;
  // The real taps go first, so that float32 counts them exactly.
  for (const double sign : {-1, 1}) {
    tabulate(outputs, 0, sign < 0 ? geometry_.inputs() : counted_, spare);
    call_.kernels(fold_.type).invert(row, sign, spare.data, reciprocals_, length);
    fold_.later->rows({&row, 1, 0, 0, counts_.data, 0, length, 1, true});
  }
}

bool Divider::divide_by_given_counts(const Block& sums, const Block& output) const {
  factor_ = 0;
  call_.kernels(fold_.type)
      .invert(counts_.data, 1, counts_.data, reciprocals_,
              static_cast<size_t>(output.box.volume()));
  return divide_by_table(sums, output);
}

bool Divider::divide_by_table(const Block& sums, const Block& output) const {
  const auto most = static_cast<int32_t>(geometry_.most_taps());
  bool finite = true;
  for_lines(sums, output, [&](const Lines& lines) {
    const auto offset = static_cast<size_t>(static_cast<const std::byte*>(lines.input) - sums.data);
    finite &= fold_.divide({&lines.input, 1, 0, lines.input_step, lines.output, lines.output_step,
                            lines.length, lines.count, false},
                           {most, counts_.data + offset, reciprocals_ + offset / sums.item,
                            lines.input_step / sums.item});
  });
  return finite;
}

bool Divider::divide_by_rows(const Block& sums, const Block& output) const {
  const size_t axis = geometry_.row_axis();
  const int64_t channels = output.box[axis + 1].size();
  Box rows = output.box;
  rows.rank = axis;
  bool finite = true;

  const auto divide_rows = [&](const Region& region) {
    Box box = output.box;
    std::copy_n(region.outputs.ranges.begin(), axis, box.ranges.begin());
    for_each_part(
        box[axis], channels, region.tap_count(), [&](const Range& pixels, Divisors divisors) {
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
            finite &=
                fold_.divide({&row, 1, batch.offset[0], batch.step[0], to.data + batch.offset[1],
                              batch.step[1], batch.length, batch.lines, false},
                             divisors);
          });
        });
  };
  for_each_region(windows_of(geometry_), rows, counted_, divide_rows, Likeness::counts);
  return finite;
}

}  // namespace poolpack::detail
