#include "operators/geometry/spatial.hpp"

#include "operators/memory/bordered_access.hpp"

namespace poolpack::detail {
namespace {

Status expand(const Call& call, const char* what, const PerAxis& given, size_t count,
              List<int64_t>& values) {
  values = given.each;
  if (values.empty()) {
    for (size_t i = 0; i < count; ++i) values.push_back(given.all.value_or(1));
  }
  POOLPACK_TRY(check_count(call, what, values.size(), count, "size in window"));
  return check_range(call, what, values, 1);
}

/// The first output whose window has no tap in the input, or -1.
int64_t first_without_taps(const Window& window) {
  const auto misses = [&](int64_t output) {
    return window.taps(output, {0, window.inputs}).count == 0;
  };
  if (window.outputs == 0) return -1;
  // Only a dilation can step over the whole input. The taps' offsets into it then repeat, or run
  // out, within as many outputs as it has elements.
  const int64_t suspects =
      window.dilation > window.inputs ? std::min(window.outputs, window.inputs + 1) : 1;
  for (int64_t output = 0; output < suspects; ++output) {
    if (misses(output)) return output;
  }
  return misses(window.outputs - 1) ? window.outputs - 1 : -1;
}

/// Settles the padding and the number of outputs.
Status place(const Call& call, const PoolOptions& options, size_t i, Window& window) {
  const Padding& padding = options.padding;
  const bool is_given = padding.rule == Padding::Rule::given;
  if (!is_given && window.inputs == 0) return {};
  if (is_given || padding.rule == Padding::causal) {
    Pad pad{window.span() - 1, 0};
    if (is_given) {
      pad = padding.each.empty() ? Pad(padding.all) : padding.each[i];
      POOLPACK_TRY(check_range(call, "padding", {pad.before, pad.after}, 0));
    }
    window.before = pad.before;
    window.after = pad.after;
    const int64_t room = window.inputs + pad.before + pad.after - window.span() +
                         (options.ceil_mode ? window.stride - 1 : 0);
    window.outputs = room < 0 ? 0 : room / window.stride + 1;
    if (options.ceil_mode && (window.outputs - 1) * window.stride >= window.inputs + pad.before)
      --window.outputs;
  } else {
    window.outputs = divide_up(window.inputs, window.stride);
    const int64_t total = std::max<int64_t>(window.reach_of(window.outputs) - window.inputs, 0);
    window.before = padding.rule == Padding::same ? total / 2 : total - total / 2;
    window.after = total - window.before;
  }

  if (window.outputs < 1) {
    return call.value_error(
        "window spans {} on spatial axis {}, but the input has only {} there and the padding {}; "
        "the output would be empty",
        {window.span(), i, window.inputs, window.before + window.after});
  }
  return {};
}

}  // namespace

Status Spatial::find(const Call& call, const Shape& tensor, const char* what,
                     const List<int64_t>& entries, Layout layout) {
  POOLPACK_TRY(check_shape(call, "the input", tensor));
  shape = tensor;
  count = entries.size();
  if (count == 0) return call.type_error("{} is required: one size for each spatial axis", {what});
  if (count > windows.size())
    return call.value_error("{} has {} sizes; it needs one for each of 1 to 3 spatial axes",
                            {what, count});
  POOLPACK_TRY(check_range(call, what, entries, 1));
  if (shape.size() < count || shape.size() > count + 2) {
    return call.value_error(
        "{} has {} sizes, so the input needs {} to {} axes, but its shape is {}",
        {what, count, count, count + 2, shape});
  }
  const bool has_channels = shape.size() > count;
  if (has_channels && layout != Layout::nhwc && layout != Layout::nchw) {
    return call.type_error(
        "layout is required for the shape {}, which has a channel axis: 'nhwc' (channels last) or "
        "'nchw' (channels first)",
        {shape});
  }
  channels_last = has_channels && layout == Layout::nhwc;
  first = shape.size() - count - (channels_last ? 1 : 0);
  return {};
}

Shape Spatial::output_shape() const {
  Shape output = shape;
  for (size_t i = 0; i < count; ++i) output[first + i] = windows[i].outputs;
  return output;
}

Geometry Spatial::geometry() const {
  int64_t outer = 1;
  for (size_t axis = 0; axis < first; ++axis) outer *= shape[axis];
  Geometry result;
  result[axes::outer] = Window::kept(outer);
  for (size_t i = 0; i < count; ++i) {
    Window& window = result[axes::channels - count + i];
    window = border != Border::none ? windows[i].bordered() : windows[i];
    if (window.has_border()) result.border = border;
  }
  result[axes::channels] = Window::kept(channels_last ? shape[shape.size() - 1] : 1);
  return result;
}

Status find_windows(const Call& call, const Shape& input, const PoolOptions& options,
                    Spatial& spatial) {
  POOLPACK_TRY(spatial.find(call, input, "window", options.window, options.layout));
  POOLPACK_TRY(check_shape(call, "window", options.window));
  if (options.padding.rule == Padding::Rule::given && !options.strides.all &&
      options.strides.each.empty()) {
    return call.type_error(
        "strides is required, since frameworks disagree: {} steps by the window, as in PyTorch, "
        "and 1 slides it, as in ONNX",
        {options.window});
  }
  POOLPACK_TRY(check_border(call, options.border));
  spatial.border = options.border;
  if (options.min_count && *options.min_count < 1)
    return call.value_error("min_count must be at least 1, got {}", {*options.min_count});
  List<int64_t> strides;
  List<int64_t> dilations;
  POOLPACK_TRY(expand(call, "strides", options.strides, spatial.count, strides));
  POOLPACK_TRY(expand(call, "dilations", options.dilations, spatial.count, dilations));
  if (!options.padding.each.empty())
    POOLPACK_TRY(
        check_count(call, "padding", options.padding.each.size(), spatial.count, "size in window"));

  for (size_t i = 0; i < spatial.count; ++i) {
    spatial.windows[i] = {spatial.size(i), 0, options.window[i], strides[i],
                          options.window[i] == 1 ? 1 : dilations[i]};
    POOLPACK_TRY(place(call, options, i, spatial.windows[i]));
  }
  POOLPACK_TRY(check_shape(call, "the result", spatial.output_shape()));
  for (size_t i = 0; i < spatial.count; ++i) {
    const Window& window = spatial.windows[i];
    if (options.border != Border::none && window.inputs == 0 && window.outputs != 0)
      return call.value_error("border cannot extend spatial axis {}, which is empty", {i});
    if (options.border != Border::none || options.min_count) continue;
    const int64_t output = first_without_taps(window);
    if (output >= 0) {
      return call.value_error(
          "window {} on spatial axis {} lies wholly in the padding; each needs a tap inside the "
          "input, unless there is a min_count or a border",
          {output, i});
    }
  }
  return {};
}

}  // namespace poolpack::detail
