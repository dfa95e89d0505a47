// Cases for the operators that take a layout.
#include <algorithm>
#include <cmath>

#include "harness/elements.hpp"
#include "harness/generate.hpp"
#include "reference/reference.hpp"
#include "reference/windows.hpp"

namespace poolpack::test {
namespace {

struct Image {
  Shape shape;
  Shape spatial;
  int64_t channels = 1;
};

Image random_image(Choices& choices, size_t rank, int64_t budget, bool rgba, Layout& layout) {
  const int extra_axes = std::max(choices.pick({0, 1, 1, 2, 2, 2}), rgba ? 1 : 0);
  layout = rgba ? Layout::nhwc : choices.pick({Layout::nhwc, Layout::nchw});
  Image image;
  const int64_t batch = extra_axes == 2 ? choices.pick({1, 1, 2, 3}) : 1;
  if (rgba) {
    image.channels = 4;
  } else if (extra_axes > 0) {
    image.channels = choices.one_in(3) ? random_size(choices, std::min<int64_t>(budget / 8, 300))
                                       : choices.pick({1, 2, 3, 4, 17});
  }
  budget /= batch * image.channels;
  // Any axis may be the long one, but the last most often.
  const size_t longest = choices.one_in(3) ? choices.below(rank) : rank - 1;
  const auto side = static_cast<int64_t>(std::sqrt(static_cast<double>(budget)));
  for (size_t i = 0; i < rank; ++i) {
    image.spatial.push_back(i == longest ? 1
                                         : random_size(choices, rank == 2 ? side : side / 4 + 2));
  }
  image.spatial[longest] =
      random_size(choices, 3 + budget / static_cast<int64_t>(element_count(image.spatial)));

  if (extra_axes == 2) image.shape.push_back(batch);
  if (extra_axes > 0 && layout == Layout::nchw) image.shape.push_back(image.channels);
  for (const int64_t size : image.spatial) image.shape.push_back(size);
  if (extra_axes > 0 && layout == Layout::nhwc) image.shape.push_back(image.channels);
  if (choices.one_in(40)) image.shape[choices.below(image.shape.size())] = 0;
  if (extra_axes == 0 && choices.one_in(2)) layout = Layout::unspecified;
  return image;
}

struct AxisOptions {
  int64_t window;
  int64_t stride;
  int64_t dilation = 1;
  Pad pad{};
};

/// Numbers near the limits, of which a small input feels little.
AxisOptions huge_axis(Choices& choices, int64_t size, int64_t most_taps) {
  const int64_t huge = choices.pick<int64_t>({max_elements, max_elements / 2, 1 << 16});
  switch (choices.below(3)) {
    case 0:
      return {choices.between(1, std::min<int64_t>(size, 3)), huge};
    case 1:
      return {2, choices.between(1, 3), huge, choices.pick<Pad>({{huge, 0}, {0, huge}})};
    default: {
      const int64_t window = std::min(huge, most_taps);
      return {window, std::max<int64_t>(window / 3, 1), 1, choices.pick({window - 1, window / 2})};
    }
  }
}

/// `work` limits the taps for each element of the input, which is what the reference costs.
AxisOptions random_axis(Choices& choices, int64_t size, int64_t work, int64_t most_taps) {
  if (choices.one_in(16)) return huge_axis(choices, size, most_taps);
  AxisOptions axis{choices.one_in(3) ? random_size(choices, size + 2) : choices.between(1, 4), 1};
  axis.stride = choices.one_in(6) ? random_size(choices, size + 1)
                                  : choices.pick<int64_t>({1, 1, 2, 2, 3, 4, axis.window});
  axis.stride = std::max(axis.stride, axis.window / work);
  if (choices.one_in(4)) axis.dilation = random_size(choices, size / axis.window);
  const int64_t reach = (axis.window - 1) * axis.dilation + 1;
  if (reach > size || choices.one_in(2)) {
    axis.pad.before = choices.between(0, reach - 1);
    axis.pad.after = std::max(choices.between(0, reach - 1), reach - size - axis.pad.before);
  }
  return axis;
}

/// Sometimes the first entry alone, which then stands for every axis.
void set_per_axis(Choices& choices, PerAxis& option, const List<int64_t>& values) {
  const bool alike = std::ranges::count(values, values[0]) == std::ssize(values);
  option = alike && choices.one_in(2) ? PerAxis(values[0]) : PerAxis(values);
}

int64_t work_for(const Image& image) {
  return std::max<int64_t>(200000 / static_cast<int64_t>(element_count(image.shape) + 1), 9);
}

void choose_geometry(Choices& choices, const Image& image, PoolOptions& pool) {
  List<int64_t> strides;
  List<int64_t> dilations;
  int64_t work = work_for(image);
  int64_t most_taps = max_elements;
  const bool square = choices.one_in(3);
  AxisOptions axis{};
  for (const int64_t size : image.spatial) {
    if (!square || pool.window.empty() || axis.window > std::min<int64_t>(size, 7)) {
      axis = random_axis(choices, size, work, most_taps);
    }
    work = std::max<int64_t>(work * std::min(axis.stride, axis.window) / axis.window, 3);
    most_taps = std::max<int64_t>(most_taps / axis.window, 1);
    pool.window.push_back(axis.window);
    strides.push_back(axis.stride);
    dilations.push_back(axis.dilation);
    pool.padding.each.push_back(axis.pad);
  }
  set_per_axis(choices, pool.strides, strides);
  set_per_axis(choices, pool.dilations, dilations);
  if (pool.dilations.all == 1) pool.dilations = {};
  pool.ceil_mode = choices.one_in(3);
  if (choices.one_in(4)) {
    pool.padding = choices.pick({Padding::same, Padding::same_lower, Padding::causal});
    if (pool.strides.all == 1) pool.strides = {};
  } else if (choices.one_in(8)) {
    pool.padding = choices.between(0, 1);
  }
}

/// A footprint, and a geometry in which its centre mostly falls inside the input.
void choose_footprint(Choices& choices, const Image& image, Case& call) {
  PoolOptions& pool = call.pool;
  const bool round = image.spatial.size() == 2 && choices.one_in(2);
  int64_t work = std::min<int64_t>(work_for(image), 2000);
  Shape centre;
  for (const int64_t size : image.spatial) {
    const int64_t most = std::min<int64_t>(work, choices.pick<int64_t>({4, 9, 45, size + 2}));
    const int64_t window =
        round ? 2 * random_size(choices, most / 2) + 1 : random_size(choices, most);
    const int64_t dilation = choices.one_in(5) ? random_size(choices, size / window + 2) : 1;
    work = std::max<int64_t>(work / window, 3);
    centre.push_back(window / 2);
    Pad pad{window / 2 * dilation, (window - 1) / 2 * dilation};
    if ((window - 1) * dilation < size && choices.one_in(2)) {
      pad = {choices.between(0, pad.before), choices.between(0, pad.after)};
    }
    // Past the centre, only some footprints still reach the input.
    if (choices.one_in(8)) (choices.one_in(2) ? pad.before : pad.after) += choices.between(1, 3);
    pool.window.push_back(window);
    pool.dilations.each.push_back(dilation);
    pool.strides.each.push_back(choices.pick<int64_t>({1, 1, 1, 2, 3, window + 1}));
    pool.padding.each.push_back(pad);
  }
  pool.ceil_mode = choices.one_in(6);
  if (round) {
    pool.footprint = Footprint::ellipse;
    return;
  }
  Array mask = random_mask(choices, pool.window);
  if (!choices.one_in(6)) mask.set(offset_of(centre, pool.window), 1);
  call.second = mask;
}

/// An opening or a closing has windows at every position, twice.
void choose_structure(Choices& choices, const Image& image, Case& call) {
  PoolOptions& pool = call.pool;
  if (choices.one_in(2)) {
    choose_footprint(choices, image, call);
    pool = {.window = pool.window,
            .dilations = pool.dilations,
            .layout = pool.layout,
            .ignore = pool.ignore,
            .footprint = pool.footprint};
    return;
  }
  int64_t work = work_for(image) / 2;
  for (const int64_t size : image.spatial) {
    const int64_t most = std::min(work, choices.pick<int64_t>({3, 5, 9, 2 * size + 2}));
    const int64_t window = random_size(choices, most);
    work = std::max<int64_t>(work / window, 2);
    pool.window.push_back(window);
    pool.dilations.each.push_back(choices.one_in(5) ? random_size(choices, size / window + 1) : 1);
  }
}

/// Replaces the case's input with the result of `arg_max_pool` on it.
void choose_unpool(Choices& choices, const Image& image, Case& call) {
  call.op = Operator::arg_max_pool;
  choose_rolling_options(choices, call);
  const Answer pooled = reference_pool(call);
  const Array& found = pooled.empty() ? call.input : pooled[1].values;
  const DataType third =
      call.pool.ignore || call.pool.min_count ? DataType::int32 : DataType::uint32;
  Array indices(choices.pick({DataType::int32, DataType::int64, third}), found.shape());
  const Indexing indexing = call.pool.indexing;
  const size_t range = element_count(indexing == Indexing::flat ? image.shape : image.spatial);
  const bool anywhere = indexing != Indexing::window && choices.one_in(2);
  Choices random(choices.below(256));
  for (size_t i = 0; i < indices.size() && !pooled.empty(); ++i) {
    indices.set(i,
                anywhere && found[i] != -1 ? static_cast<double>(random.below(range)) : found[i]);
  }
  const DataType type = call.input.type();
  call.op = Operator::max_unpool;
  call.input = random_array(choices, type, indices.shape());
  call.second = indices;
  call.size = image.spatial;
  if (choices.one_in(2)) call.value = random_number(choices, type);
  if (anywhere)
    call.pool = {.layout = call.pool.layout,
                 .indexing = indexing,
                 .ignore = call.pool.ignore,
                 .min_count = call.pool.min_count};
}

/// At or next to an element. One that the element type cannot hold must not be rounded to it.
double random_threshold(Choices& choices, const Array& input) {
  const double level = input.size() > 0 ? input[choices.below(input.size())] : 0;
  const double threshold = level * choices.pick({1.0, 1 - 0x1p-40, 1 + 0x1p-40, 0.5, 1e30});
  return std::isnan(threshold) ? lowest_of(DataType::float64) : threshold;
}

void choose_labels(Choices& choices, const Image& image, Case& call) {
  call.align_corners = choices.one_in(2);
  call.byte_indices = choices.one_in(2);
  Choices random(choices.below(256));
  const auto label = [&] {
    return call.byte_indices ? random.between(0, UINT8_MAX) : random.between(INT32_MIN, UINT32_MAX);
  };
  if (image.channels <= 256 && choices.one_in(3)) {
    call.labels.resize(static_cast<size_t>(image.channels));
    std::ranges::generate(call.labels, label);
  }
  if (choices.one_in(3)) {
    call.threshold = random_threshold(choices, call.input);
    call.background = label();
  }
}

void choose_peaks(Choices& choices, const Image& image, Case& call) {
  int64_t work = work_for(image);
  for (const int64_t size : image.spatial) {
    int64_t window = choices.pick<int64_t>({3, 3, 1, 5, 2 * random_size(choices, work / 2) - 1});
    if (size <= work && choices.one_in(16)) window = choices.pick({1001, 2147483647});
    work = std::max<int64_t>(work / std::min(window, size), 1);
    call.pool.window.push_back(window);
  }
  if (!choices.one_in(3)) call.threshold = random_threshold(choices, call.input);
  call.largest = !choices.one_in(3);
  if (choices.one_in(3)) call.plateaus = Plateaus::first;
  if (choices.one_in(2)) call.limit = choices.pick({0, 1, 2, 10, 100, 2147483647});
}

}  // namespace

void choose_spatial_case(Choices& choices, DataType type, int64_t budget, Case& call) {
  using enum Operator;
  const Operator op = call.op;
  const size_t rank = op == label_map ? 2 : choices.pick<size_t>({1, 2, 2, 3});
  const bool alpha = call.pool.alpha = is_average(op) && choices.one_in(4);
  const bool is_layer = op < max_unpool && !is_morphology(op) && choices.one_in(2);
  const Image image = is_layer ? Image{.shape = choose_layer(choices, call), .spatial = {}}
                               : random_image(choices, rank, op == label_map ? budget / 4 : budget,
                                              alpha, call.pool.layout);
  if (alpha) {
    type = DataType::uint8;
    call.input = random_array(choices, type, image.shape);
    plant_alphas(choices, call.input);
  } else {
    choose_input(choices, type, image.shape, call);
    choose_statistic_options(choices, call);
  }

  if (op == find_peaks) {
    choose_peaks(choices, image, call);
  } else if (is_morphology(op)) {
    choose_structure(choices, image, call);
  } else if (op == label_map || is_adaptive(op)) {
    // A layer lists no spatial sizes, and has chosen these.
    for (const int64_t size : image.spatial) {
      const int64_t most = op == label_map ? 3 * size + 4 : size + 3;
      call.size.push_back(
          choices.pick<int64_t>({1, size, random_size(choices, most), random_size(choices, most)}));
    }
    if (op == label_map) choose_labels(choices, image, call);
  } else {
    if (is_layer) {
      call.pool.ceil_mode = choices.one_in(6);
    } else if (takes_footprint(op) && choices.one_in(3)) {
      choose_footprint(choices, image, call);
    } else {
      choose_geometry(choices, image, call.pool);
    }
    if (is_pool(op)) choose_rolling_options(choices, call);
    if (op <= average_pool && choices.one_in(4)) {
      call.pool.clamp = random_clamp(choices, call.value_type());
    }
    call.pool.count_padding = op == average_pool && choices.one_in(2);
    if (is_arg_pool(op) || op == max_unpool) {
      call.pool.indexing = choices.pick({Indexing::plane, Indexing::flat, Indexing::window});
    }
    if (op == max_unpool) choose_unpool(choices, image, call);
  }
}

}  // namespace poolpack::test
