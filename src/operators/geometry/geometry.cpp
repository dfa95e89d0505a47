#include "operators/geometry/geometry.hpp"

#include "operators/memory/tensor_access.hpp"

namespace poolpack::detail {
namespace {

/// Whether windows of whole rows are runs that do not overlap. Those that do are better off sharing
/// their rows.
bool takes_rows_in_turn(const Window& window, int64_t row) {
  return window.is_whole() ||
         (!window.adaptive && !window.is_kept() && window.dilation == 1 &&
          window.stride >= window.size && (window.stride + window.after) * row <= max_elements);
}

/// The same windows, counted in the elements of their rows.
Window along_rows(Window window, int64_t row) {
  if (window.is_whole()) return Window::whole(window.inputs * row);
  for (int64_t* length :
       {&window.inputs, &window.size, &window.stride, &window.before, &window.after})
    *length *= row;
  return window;
}

}  // namespace

Window Window::buckets(int64_t length, int64_t count) {
  if (length % count == 0) return {length, count, length / count, length / count};
  return {.inputs = length,
          .outputs = count,
          .size = std::min(length / count + 2, length),
          .stride = divide_up(length, count),
          .adaptive = true};
}

Window Window::partition(int64_t length, int64_t count) {
  Window window = buckets(length, count);
  window.disjoint = window.adaptive;
  return window;
}

Window Window::between(int64_t length, std::span<const int64_t> edges) {
  const auto count = static_cast<int64_t>(edges.size() - 1);
  int64_t longest = 1;
  for (size_t i = 1; i < edges.size(); ++i) longest = std::max(longest, edges[i] - edges[i - 1]);
  return {.inputs = length,
          .outputs = count,
          .size = longest,
          .stride = std::max<int64_t>(divide_up(edges.back() - edges.front(), count), 1),
          .adaptive = true,
          .edges = edges.data()};
}

Range Window::reach(const Range& of) const {
  if (edges != nullptr) return {edges[of.begin], edges[of.end]};
  if (disjoint) {
    return {of.begin * inputs / outputs,
            inputs < outputs ? (of.end - 1) * inputs / outputs + 1 : of.end * inputs / outputs};
  }
  if (adaptive) return {of.begin * inputs / outputs, divide_up(of.end * inputs, outputs)};
  return {of.begin * stride - before, (of.end - 1) * stride - before + span()};
}

int64_t Window::reach_of(int64_t count) const {
  if (edges != nullptr) return std::min(count * size, inputs);
  return adaptive ? count * inputs / outputs + 2 : (count - 1) * stride + span();
}

Taps Window::taps(int64_t output, const Range& available) const {
  const Range all = reach({output, output + 1});
  const Range inside = all.within(available);
  if (inside.empty()) return {0, 0, 0};
  if (dilation == 1) return {inside.begin, inside.begin - all.begin, inside.size()};
  const int64_t first = divide_up(inside.begin - all.begin, dilation);
  return {all.begin + first * dilation, first, divide_up(inside.end - all.begin, dilation) - first};
}

Range Window::touching(const Range& of, const Range& available) const {
  const auto taps_before = [&](int64_t position, int64_t output) {
    return divide_up(std::max<int64_t>(position - (output * stride - before), 0), dilation);
  };
  return {taps_before(available.begin, of.end - 1),
          std::min(taps_before(available.end, of.begin), size)};
}

Range Window::reaching(const Range& of, const Range& available) const {
  if (adaptive) return of;
  const auto starts_before = [&](int64_t position) {
    return divide_up(std::max<int64_t>(position + before, 0), stride);
  };
  return of.within({starts_before(available.begin - span() + 1), starts_before(available.end)});
}

Window Window::trimmed() const {
  if (adaptive) return *this;
  const Range useful = touching({0, outputs}, {0, inputs});
  Window window = *this;
  window.before -= useful.begin * dilation;
  window.size = useful.size();
  if (window.size == 1) window.dilation = 1;
  return window;
}

Range Window::alike(const Range& candidates, const Range& available, Likeness likeness) const {
  const Range first = reach({candidates.begin, candidates.begin + 1});
  if (adaptive) {
    int64_t end = candidates.begin + 1;
    if (likeness == Likeness::counts) {
      while (end < candidates.end && reach({end, end + 1}).size() == first.size()) ++end;
    }
    return {candidates.begin, end};
  }
  if (first.begin >= available.end) return candidates;
  // How far the window can move before a tap enters or leaves.
  const auto room_before = [&](int64_t edge) {
    if (first.begin >= edge) return int64_t{INT64_MAX};
    if (first.end <= edge) return edge - first.end;
    return dilation == 1 ? int64_t{0} : (edge - 1 - first.begin) % dilation;
  };
  const int64_t room = std::min(room_before(available.begin), room_before(available.end));
  return {candidates.begin,
          std::min(candidates.begin + 1 + (stride == 1 ? room : room / stride), candidates.end)};
}

Geometry Geometry::along(const Shape& shape, size_t axis, const Window& window) {
  int64_t outer = 1;
  int64_t inner = 1;
  for (size_t i = 0; i < shape.size(); ++i) {
    if (i != axis) (i < axis ? outer : inner) *= shape[i];
  }
  return {3, {Window::kept(outer), window, Window::kept(inner)}};
}

Box Geometry::inputs() const {
  Box box{rank, {}};
  for (size_t axis = 0; axis < rank; ++axis) box[axis].end = axes[axis].inputs;
  return box;
}

Box Geometry::padded_inputs() const {
  Box box{rank, {}};
  for (size_t axis = 0; axis < rank; ++axis)
    box[axis] = {-axes[axis].before, axes[axis].inputs + axes[axis].after};
  return box;
}

Box Geometry::outputs() const {
  Box box{rank, {}};
  for (size_t axis = 0; axis < rank; ++axis) box[axis].end = axes[axis].outputs;
  return box;
}

int64_t Geometry::most_taps() const {
  Box window{rank, {}};
  for (size_t axis = 0; axis < rank; ++axis) window[axis].end = axes[axis].size;
  return window.volume();
}

Box Geometry::reach(Box of) const {
  for (size_t axis = 0; axis < rank; ++axis)
    of[axis] = axes[axis].reach(of[axis]).within({0, axes[axis].inputs});
  return of;
}

Geometry Geometry::simplified(const Call& call, const ConstTensor& input,
                              const std::initializer_list<const Tensor*>& results) const {
  uint32_t seams = seams_of(call, input, inputs());
  for (const Tensor* output : results) {
    if (output != nullptr) seams |= seams_of(call, *output, outputs());
  }

  Geometry result;
  for (size_t axis = 0; axis < rank; ++axis) {
    Window window = axes[axis];
    const bool channels = axis == channel_axis();
    if (window.inputs == 1 && (window.is_kept() || window.is_whole()) && !channels) continue;

    if (result.rank != 0 && (seams >> axis & 1) == 0) {
      const Window& outer = result[result.rank - 1];
      const bool kept = outer.is_kept() && window.is_kept();
      const bool joined =
          window.is_whole() && !channels && takes_rows_in_turn(outer, window.inputs);
      const bool same_indices = outer.position_weight == window.position_weight * window.inputs &&
                                (kept || outer.tap_weight == window.tap_weight * window.inputs);
      if ((kept || joined) && same_indices) {
        Window merged =
            kept ? Window::kept(outer.inputs * window.inputs) : along_rows(outer, window.inputs);
        merged.position_weight = window.position_weight;
        merged.tap_weight = window.tap_weight;
        window = merged;
        --result.rank;
      }
    }
    if (channels && result.rank == 0) result.add(Window::kept(1));
    result.add(window);
  }
  return result;
}

}  // namespace poolpack::detail
