// A pooling as a runtime in XNNPACK's style sees it.
#pragma once

#include <utility>

#include "problem.hpp"

namespace poolpack::bench {

/// A channels-last job with one or two spatial axes. One axis is the width of a single row.
struct Geometry {
  size_t batch, height, width, channels;
  uint32_t window_y, window_x, stride_y, stride_x, pad_y, pad_x, dilation;

  Geometry(const Job& job, const Shape& shape)
      : batch(shape[0]),
        height(job.window.size() == 2 ? shape[1] : 1),
        width(shape[shape.size() - 2]),
        channels(shape[shape.size() - 1]),
        window_y(job.window.size() == 2 ? job.window[0] : 1),
        window_x(job.window[job.window.size() - 1]),
        stride_y(job.window.size() == 2 ? job.strides : 1),
        stride_x(job.strides),
        pad_y(job.window.size() == 2 ? job.padding : 0),
        pad_x(job.padding),
        dilation(job.dilations) {}
};

/// From winners that count the taps of a window column by column, to their pixels in the image.
/// The windows must tile it.
inline Array positions_of(const Array& taps, const Geometry& g) {
  Array positions(DataType::int32, taps.shape);
  const size_t columns = g.width / g.window_x;
  for (size_t i = 0; i < positions.count(); ++i) {
    const size_t pixel = i / g.channels;
    const uint32_t tap = taps.as<uint32_t>()[i];
    const size_t y = (pixel / columns * g.window_y) + (tap % g.window_y);
    const size_t x = (pixel % columns * g.window_x) + (tap / g.window_y);
    positions.as<uint32_t>()[i] = static_cast<uint32_t>((y * g.width) + x);
  }
  return positions;
}

/// A reduction as a channels-last pooling, whose window is the whole axis.
inline std::pair<Job, Array> as_pooling(Job job, Array input) {
  const Extents extents(job.shape, job.axis);
  const auto length = static_cast<int64_t>(extents.length);
  job.op = job.op == "reduceMax" ? "maxPool" : "averagePool";
  job.window = {length};
  job.strides = length;
  job.layout = Layout::nhwc;
  input.shape = {static_cast<int64_t>(extents.outer), length, static_cast<int64_t>(extents.inner)};
  return {job, input};
}

}  // namespace poolpack::bench
