// The C microkernels, driven as a runtime built on XNNPACK's would drive them.
#include <poolpack/poolpack.h>

#include <algorithm>
#include <limits>
#include <memory>

#include "entrants.hpp"
#include "planes.hpp"

namespace poolpack::bench {
namespace {

/// For each row of the output, the pixels under its windows, column by column. Neighbouring windows
/// share their common columns, and padding repeats the nearest pixel.
template <class T>
struct Windows {
  Windows(const Geometry& image, const Array& input, const Array& output)
      : g(image),
        taps(size_t{g.window_y} * g.window_x),
        width(output.shape[output.shape.size() - 2]),
        height(output.count() / (g.batch * width * g.channels)),
        pixel_step(size_t{std::min(g.stride_x, g.window_x)} * g.window_y),
        row_step(taps + ((width - 1) * pixel_step)),
        pointers(height * row_step) {
    const auto inside = [](size_t padded, size_t pad, size_t size) {
      return std::clamp(padded, pad, pad + size - 1) - pad;
    };
    for (size_t pixel = 0; pixel < height * width; ++pixel) {
      const size_t row = pixel / width;
      const size_t column = pixel % width;
      for (size_t tap = column == 0 ? 0 : taps - pixel_step; tap < taps; ++tap) {
        const size_t y = inside((row * g.stride_y) + (tap % g.window_y), g.pad_y, g.height);
        const size_t x = inside((column * g.stride_x) + (tap / g.window_y), g.pad_x, g.width);
        pointers[(row * row_step) + (column * pixel_step) + tap] =
            input.as<T>() + (((y * g.width) + x) * g.channels);
      }
    }
  }

  /// Calls `kernel(list, input_offset, first_output)` for each row of each image.
  void for_each_row(auto kernel) {
    const size_t image_bytes = g.height * g.width * g.channels * sizeof(T);
    for (size_t row = 0; row < g.batch * height; ++row) {
      kernel(&pointers[row % height * row_step], row / height * image_bytes,
             row * width * g.channels);
    }
  }

  Geometry g;
  size_t taps, width, height, pixel_step, row_step;
  std::vector<const T*> pointers;
};

template <class T, class Bounds>
Attempt max_pooling(const auto* config, Bounds bounds, const Job& job, const Array& input) {
  const Array output(input.type, pooled_shape(job, input.shape, Layout::nhwc));
  const auto w = std::make_shared<Windows<T>>(Geometry(job, input.shape), input, output);
  size_t used = config->first_pass_taps;
  while (used < w->taps) used += config->later_pass_taps;
  const auto run = [=] {
    w->for_each_row([&](const T** list, size_t offset, size_t first) {
      config->kernel(w->width, w->taps, w->g.channels, list, offset, output.as<T>() + first,
                     (w->pixel_step - used) * sizeof(void*), 0, &bounds);
    });
  };
  return {.run = run, .outputs = [=] { return Outputs{output}; }};
}

Attempt max_pooling(const Job& job, const Array& input) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  if (job.type == DataType::uint8) {
    return max_pooling<uint8_t>(poolpack_u8_maxpool_config(nullptr),
                                poolpack_u8_minmax{0, UINT8_MAX}, job, input);
  }
  return max_pooling<float>(poolpack_f32_maxpool_config(nullptr),
                            poolpack_f32_minmax{-infinity, infinity}, job, input);
}

Attempt arg_max_pooling(const Job& job, const Array& input) {
  const Array values(input.type, pooled_shape(job, input.shape, Layout::nhwc));
  const Array taps(DataType::int32, values.shape);
  const auto w = std::make_shared<Windows<float>>(Geometry(job, input.shape), input, values);
  const auto run = [=, kernel = poolpack_f32_argmaxpool_config(nullptr)->kernel] {
    w->for_each_row([&](const float** list, size_t offset, size_t first) {
      kernel(w->width, w->taps, w->g.channels, list, offset, values.as<float>() + first,
             taps.as<uint32_t>() + first, w->pixel_step * sizeof(void*), 0);
    });
  };
  return {.run = run, .outputs = [=] { return Outputs{values, positions_of(taps, w->g)}; }};
}

template <class T>
Attempt row_maxima(const auto* config, const Extents& rows, const Array& input) {
  const Array output(input.type, {static_cast<int64_t>(rows.outer)});
  const auto run = [=] {
    for (size_t row = 0; row < rows.outer; ++row) {
      config->kernel(rows.length * sizeof(T), input.as<T>() + (row * rows.length),
                     output.as<T>() + row);
    }
  };
  return {.run = run, .outputs = [=] { return Outputs{output}; }};
}

}  // namespace

bool suits_microkernels(const Job& job) {
  if (job.op == "reduceMax") return true;
  return job.layout == Layout::nhwc && (job.op == "maxPool" || job.op == "argMaxPool");
}

Attempts microkernel_attempts(const Job& job, const Array& input) {
  if (job.op == "maxPool") return {max_pooling(job, input)};
  if (job.op == "argMaxPool") return {arg_max_pooling(job, input)};
  const Extents rows(job.shape, job.axis);
  if (rows.inner > 1) {
    const auto [pool, pixels] = as_pooling(job, input);
    return {max_pooling(pool, pixels)};
  }
  return {job.type == DataType::uint8
              ? row_maxima<uint8_t>(poolpack_u8_rmax_config(nullptr), rows, input)
              : row_maxima<float>(poolpack_f32_rmax_config(nullptr), rows, input)};
}

}  // namespace poolpack::bench
