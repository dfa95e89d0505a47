// The kinds of pooling that networks and image pipelines hold. Each has methods of its own, which
// shapes and windows that are drawn apart from each other would seldom reach.
#include <algorithm>
#include <vector>

#include "harness/generate.hpp"

namespace poolpack::test {
namespace {

struct LayerAxis {
  int64_t window;
  int64_t stride;
  /// How much longer than the window the axis is.
  int64_t spare;
  int64_t padding = 0;

  [[nodiscard]] int64_t outputs() const { return (spare + 2 * padding) / stride + 1; }
};

struct Layer {
  std::vector<LayerAxis> axes;
  int64_t channels;
  Layout layout = Layout::nhwc;
};

int64_t pixel_length(Choices& choices) {
  return choices.one_in(2) ? choices.between(2, 7) : choices.between(16, 70);
}

int64_t any_channels(Choices& choices) { return choices.one_in(2) ? 1 : pixel_length(choices); }

/// Squares or cubes of a small window, on axes of up to `most_spare` more.
std::vector<LayerAxis> small_windows(Choices& choices, std::initializer_list<int64_t> most_spare) {
  const int64_t window = choices.pick({2, 2, 3, 3, 3, 4, 5, 5});
  const auto stride = choices.pick<int64_t>({1, 1, 1, 2, 2, 2, 3, 4, window});
  const int64_t padding = choices.one_in(3) ? 0 : (window - 1) / 2;
  std::vector<LayerAxis> axes;
  for (const int64_t most : most_spare) {
    axes.push_back({window, stride, choices.between(0, most), padding});
  }
  return axes;
}

LayerAxis sliding(Choices& choices, int64_t least_window, int64_t most_window, int64_t most_spare) {
  const int64_t window = choices.between(least_window, most_window);
  return {window, choices.pick({1, 1, 1, 2, 3, 4}), choices.between(0, most_spare),
          choices.one_in(2) ? 0 : window / 2};
}

LayerAxis tiling(Choices& choices, int64_t most_window, int64_t most_outputs) {
  const int64_t window = choices.between(6, most_window);
  return {window, window, choices.between(0, window * most_outputs)};
}

LayerAxis whole(Choices& choices, int64_t most) { return {random_size(choices, most), 1, 0}; }

Layer random_layer(Choices& choices) {
  const Layout layout = choices.pick({Layout::nhwc, Layout::nchw});
  switch (choices.below(16)) {
    case 0:
    case 1:
    case 2:
      return {small_windows(choices, {12, 24}), choices.between(4, 70), Layout::nchw};
    case 3:
    case 4:
    case 5:
      return {small_windows(choices, {8, 40}), pixel_length(choices)};
    case 6:
      return {small_windows(choices, {12, 300}), choices.between(1, 2), Layout::nchw};
    case 7:
      return {small_windows(choices, {5, 6, 40}), any_channels(choices), layout};
    case 8:
      return {{sliding(choices, 2, 70, 600)}, any_channels(choices), layout};
    case 9:
    case 10:
      return {{sliding(choices, 6, 24, 30), sliding(choices, 6, 70, 100)},
              any_channels(choices),
              layout};
    case 11:
      return {{sliding(choices, 70, 3000, 3000)}, choices.pick({1, 1, 2, 17}), layout};
    case 12:  // Tall windows on short rows.
      return {{sliding(choices, 20, 700, 700), sliding(choices, 1, 7, 4)}, 1};
    case 13:
      return {{tiling(choices, 600, 20)}, choices.pick({1, 1, 3, 17}), layout};
    case 14:
      return {{tiling(choices, 20, 3), tiling(choices, 40, 9)}, choices.pick({1, 3, 4}), layout};
    default:
      return {
          {whole(choices, 30), choices.one_in(2) ? whole(choices, 60) : sliding(choices, 1, 3, 40)},
          any_channels(choices),
          layout};
  }
}

/// What statistics are mostly asked for: a filter on an image, a window that rolls along a series,
/// or the next level of a pyramid.
Layer random_filter(Choices& choices, Operator op) {
  const Layout layout = choices.pick({Layout::nhwc, Layout::nchw});
  const int64_t channels = choices.pick({1, 1, 1, 3, 4});
  if (choices.one_in(op == Operator::mode_pool ? 2 : 12)) {
    std::vector<LayerAxis> blocks{{2, 2, choices.between(0, 7)}};
    if (choices.one_in(2)) blocks.push_back({2, 2, choices.between(0, 7)});
    blocks.push_back({2, 2, choices.between(0, 200)});
    return {blocks, channels, layout};
  }
  if (choices.one_in(3)) {
    const int64_t window = choices.pick<int64_t>({3, 5, 7, 9, 20, 1 + random_size(choices, 400)});
    return {{{window, 1, choices.between(0, 900), choices.one_in(2) ? 0 : window / 2}},
            channels,
            layout};
  }
  const int64_t side = choices.pick({3, 3, 3, 5, 5, 7, 7, 9, 11, 15, 17});
  const int64_t padding = choices.one_in(3) ? 0 : side / 2;
  return {{{side, 1, choices.between(0, 16), padding}, {side, 1, choices.between(0, 90), padding}},
          channels,
          layout};
}

/// Gives up outputs, and then channels, until the reference has few enough taps to visit.
void trim(Layer& layer, int64_t most_taps) {
  for (;;) {
    int64_t taps = layer.channels;
    for (const LayerAxis& axis : layer.axes) taps *= axis.outputs() * axis.window;
    if (taps <= most_taps) return;
    LayerAxis& longest = *std::ranges::max_element(layer.axes, {}, &LayerAxis::outputs);
    if (layer.channels > 1 && longest.outputs() < 8) {
      layer.channels /= 2;
    } else if (longest.outputs() == 1) {
      return;
    } else {
      longest.spare = longest.spare * 3 / 4;
      longest.padding = longest.padding * 3 / 4;
    }
  }
}

}  // namespace

Shape choose_layer(Choices& choices, Case& call) {
  const bool is_filter = is_pool(call.op) && call.op >= Operator::sum_pool && !choices.one_in(3);
  Layer layer = is_filter ? random_filter(choices, call.op) : random_layer(choices);
  PoolOptions& pool = call.pool;
  if (pool.alpha) layer = {layer.axes, 4};
  if (pool.alpha && choices.one_in(3)) {
    for (LayerAxis& axis : layer.axes) axis = {.window = 2, .stride = 2, .spare = axis.spare};
  }
  const int64_t batch = choices.pick({1, 1, 1, 2, 3});
  trim(layer, (choices.one_in(8) ? 1'000'000 : 150'000) / batch);
  if (pool.alpha) layer.channels = 4;

  pool.layout = layer.layout;
  Shape shape{batch};
  if (layer.layout == Layout::nchw) shape.push_back(layer.channels);
  for (const LayerAxis& axis : layer.axes) {
    shape.push_back(axis.window + axis.spare);
    if (is_adaptive(call.op)) {
      call.size.push_back(axis.outputs());
      continue;
    }
    pool.window.push_back(axis.window);
    pool.strides.each.push_back(axis.stride);
    pool.padding.each.push_back(axis.padding);
  }
  if (layer.layout == Layout::nhwc) shape.push_back(layer.channels);
  return shape;
}

}  // namespace poolpack::test
