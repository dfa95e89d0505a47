#include "operators/windows/counts.hpp"

#include <cstring>

#include "operators/memory/strided_loop.hpp"
#include "operators/windows/axis_windows.hpp"

namespace poolpack::detail {
namespace {

/// Calls `visit` with a zero of a type of sums. Integers are unsigned, and so wrap.
template <class Visit>
void with_sum_type(DataType type, Visit visit) {
  if (type == DataType::float32) return visit(float{});
  if (type == DataType::float64) return visit(double{});
  return size_of(type) == 2 ? visit(uint16_t{}) : visit(uint32_t{});
}

/// Long runs double, since `memcpy` has the widest stores that the processor does.
template <class Count>
Count* write_copies(Count* to, size_t copies, Count count) {
  size_t done = std::min<size_t>(copies, 64);
  std::fill_n(to, done, count);
  for (; done < copies; done *= 2)
    std::memcpy(to + done, to, std::min(done, copies - done) * sizeof(Count));
  return to + copies;
}

}  // namespace

Counts::Counts(const Geometry& geometry, bool counts_padding, const TapSet* taps)
    : geometry_(geometry), taps_(taps) {
  for (const size_t axis : axes::spatial) {
    const Window& window = geometry[axis];
    counted_[axis] = counts_padding ? Range{-window.before, window.inputs + window.after}
                                    : Range{0, window.inputs};
    most_ *= std::min(window.size, counted_[axis].size());
  }
}

Counts Counts::ones(const Geometry& geometry) {
  Geometry kept;
  for (size_t axis = 0; axis < axes::count; ++axis)
    kept[axis] = Window::kept(geometry[axis].outputs);
  return {kept, false};
}

bool Counts::has_padding(const Box& outputs) const {
  return std::ranges::any_of(axes::spatial, [&](size_t axis) {
    const Range reach = geometry_[axis].reach(outputs[axis]).within(counted_[axis]);
    return reach.begin < 0 || reach.end > geometry_[axis].inputs;
  });
}

template <class Visit>
void Counts::for_each_alike(size_t axis, const Range& outputs, Visit visit) const {
  const Window& window = geometry_[axis];
  if (window.adaptive) {
    return for_each_bucket(window, outputs,
                           [&](const Range& taps) { visit(size_t{1}, Range{0, taps.size()}); });
  }
  const Range counted = counted_[axis];
  window.for_each_alike(outputs, counted, [&](const Range& alike) {
    if (window.dilation != 1) {
      const Taps taps = window.taps(alike.begin, counted);
      return visit(length_of(alike), Range{taps.number, taps.number + taps.count});
    }
    const int64_t start = alike.begin * window.stride - window.before;
    const Range taps = Range{counted.begin - start, counted.end - start}.within({0, window.size});
    visit(length_of(alike), taps.empty() ? Range{0, 0} : taps);
  });
}

void Counts::list(size_t axis, const Range& outputs, size_t repeats, DataType type,
                  void* counts) const {
  with_sum_type(type, [&]<class Count>(Count) {
    auto* next = static_cast<Count*>(counts);
    for_each_alike(axis, outputs, [&](size_t alike, const Range& taps) {
      // A long edge has many counts that stand alone.
      *next = static_cast<Count>(taps.size());
      next = alike * repeats == 1 ? next + 1 : write_copies(next, alike * repeats, *next);
    });
  });
}

void Counts::count_row(Box taps, std::span<Alike> row) const {
  using namespace axes;
  if (taps_ == nullptr) {
    for (Alike& alike : row)
      alike.count = taps[depth].size() * taps[height].size() * alike.taps.size();
    return;
  }
  taps[width] = {0, geometry_[width].size};
  taps_->for_each_run(taps, [&](const Box& run) {
    const Range along = run[width];
    for (Alike& alike : row) alike.count += std::max<int64_t>(along.within(alike.taps).size(), 0);
    return true;
  });
}

void Counts::for_each_piece(const Box& outputs, VisitPiece visit) const {
  using namespace axes;
  Box piece = outputs;
  Box taps = Box::of(count, {1, 1, 1, 1, 1});
  const auto for_each_along = [&](size_t axis, auto body) {
    piece[axis].end = outputs[axis].begin;
    for_each_alike(axis, outputs[axis], [&](size_t alike, const Range& numbers) {
      piece[axis] = {piece[axis].end, piece[axis].end + static_cast<int64_t>(alike)};
      taps[axis] = numbers;
      body();
    });
  };
  const auto visit_rows = [&] {
    std::array<Alike, 128> row;
    size_t listed = 0;
    piece[width] = {outputs[width].begin, outputs[width].begin};
    for_each_alike(width, outputs[width], [&](size_t alike, const Range& numbers) {
      row[listed++] = {alike, numbers, 0};
      piece[width].end += static_cast<int64_t>(alike);
      if (listed != row.size() && piece[width].end != outputs[width].end) return;
      count_row(taps, {row.data(), listed});
      visit(piece, {row.data(), listed});
      piece[width].begin = piece[width].end;
      listed = 0;
    });
  };
  for_each_along(depth, [&] { for_each_along(height, visit_rows); });
}

void Counts::add_to(const Block& block, int sign) const {
  const size_t channels = length_of(block.box[axes::channels]);
  for_each_piece(block.box, [&](const Box& piece, std::span<const Alike> row) {
    const Block part = block.part(piece);
    const auto add_row = [&]<class Count>(Count* next) {
      for (const Alike& alike : row) {
        const auto amount = static_cast<Count>(sign * alike.count);
        for (const Count* end = next + alike.outputs * channels; next != end; ++next)
          *next += amount;
      }
    };
    Box rows = piece;
    rows.rank = axes::width;
    StridedLoop(rows, {&part.steps}, StridedLoop::Run::none).for_each([&](const LineBatch& batch) {
      for (size_t line = 0; line != batch.lines; ++line) {
        std::byte* const first = part.data + batch.offset[0] + line * batch.step[0];
        if (block.item == sizeof(uint16_t))
          add_row(reinterpret_cast<uint16_t*>(first));
        else
          add_row(reinterpret_cast<uint32_t*>(first));
      }
    });
  });
}

void Counts::for_each_short(const Box& outputs, int64_t least,
                            FunctionRef<void(const Box&)> visit) const {
  for_each_piece(outputs, [&](Box piece, std::span<const Alike> row) {
    Range& stretch = piece[axes::width];
    stretch.end = stretch.begin;
    for (const Alike& alike : row) {
      if (alike.count >= least && !stretch.empty()) visit(piece);
      stretch.end += static_cast<int64_t>(alike.outputs);
      if (alike.count >= least) stretch.begin = stretch.end;
    }
    if (!stretch.empty()) visit(piece);
  });
}

}  // namespace poolpack::detail
