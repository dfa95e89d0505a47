// XNNPACK, through the operator API of early 2022 that Debian 12 ships.
#include <xnnpack.h>

#ifdef POOLPACK_BENCH_CPUINFO
#include <cpuinfo.h>
#endif

#include <cstdlib>
#include <limits>
#include <memory>
#include <stdexcept>
#include <string>

#include "entrants.hpp"
#include "planes.hpp"

namespace poolpack::bench {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

void require(xnn_status status) {
  if (status == xnn_status_success) return;
  throw std::runtime_error("XNNPACK failed with status " + std::to_string(status));
}

/// Takes over an operator that has been set up, and keeps its input alive.
std::function<void()> runner(xnn_operator_t op, const Array& input) {
  return [input, owned = std::shared_ptr<xnn_operator>(op, xnn_delete_operator)] {
    require(xnn_run_operator(owned.get(), nullptr));
  };
}

template <class T>
xnn_operator_t max_pooling(auto* create, auto* setup, const Geometry& g, const Array& input,
                           const Array& output, T low, T high) {
  xnn_operator_t op = nullptr;
  require(create(g.pad_y, g.pad_x, g.pad_y, g.pad_x, g.window_y, g.window_x, g.stride_y, g.stride_x,
                 g.dilation, g.dilation, g.channels, g.channels, g.channels, low, high, 0, &op));
  require(setup(op, g.batch, g.height, g.width, input.as<T>(), output.as<T>(), nullptr));
  return op;
}

xnn_operator_t max_pooling(const Geometry& g, const Array& input, const Array& output) {
  if (input.type == DataType::uint8) {
    return max_pooling<uint8_t>(xnn_create_max_pooling2d_nhwc_u8, xnn_setup_max_pooling2d_nhwc_u8,
                                g, input, output, 0, UINT8_MAX);
  }
  if (input.type == DataType::int8) {
    return max_pooling<int8_t>(xnn_create_max_pooling2d_nhwc_s8, xnn_setup_max_pooling2d_nhwc_s8, g,
                               input, output, INT8_MIN, INT8_MAX);
  }
  return max_pooling(xnn_create_max_pooling2d_nhwc_f32, xnn_setup_max_pooling2d_nhwc_f32, g, input,
                     output, -infinity, infinity);
}

xnn_operator_t average_pooling(const Geometry& g, const Array& input, const Array& output) {
  xnn_operator_t op = nullptr;
  require(xnn_create_average_pooling2d_nhwc_f32(
      g.pad_y, g.pad_x, g.pad_y, g.pad_x, g.window_y, g.window_x, g.stride_y, g.stride_x,
      g.channels, g.channels, g.channels, -infinity, infinity, 0, &op));
  require(xnn_setup_average_pooling2d_nhwc_f32(op, g.batch, g.height, g.width, input.as<float>(),
                                               output.as<float>(), nullptr));
  return op;
}

Attempt arg_max_pooling(const Job& job, const Geometry& g, const Array& input,
                        const Array& values) {
  const Array taps(DataType::int32, values.shape);
  xnn_operator_t op = nullptr;
  require(xnn_create_argmax_pooling2d_nhwc_f32(0, 0, 0, 0, g.window_y, g.window_x, g.channels,
                                               g.channels, g.channels, 0, &op));
  require(xnn_setup_argmax_pooling2d_nhwc_f32(op, g.batch, g.height, g.width, input.as<float>(),
                                              values.as<float>(), taps.as<uint32_t>(), nullptr));
  const auto outputs = [=] {
    return Outputs{values.in_layout(Layout::nhwc, job.layout),
                   positions_of(taps, g).in_layout(Layout::nhwc, job.layout)};
  };
  return {.run = runner(op, input), .outputs = outputs};
}

Attempts pooling(const Job& job, const Array& original) {
  if (job.window.size() > 2 || job.op == "minPool") return {};
  const bool keeps_type = job.op == "maxPool" && size_of(job.type) == 1;
  const Array input =
      (keeps_type ? original : original.as_float32()).in_layout(job.layout, Layout::nhwc);
  const Array output(input.type, pooled_shape(job, input.shape, Layout::nhwc));
  const Geometry g(job, input.shape);
  if (job.op == "argMaxPool") {
    const bool tiles = g.stride_y == g.window_y && g.stride_x == g.window_x && job.padding == 0;
    return tiles ? Attempts{arg_max_pooling(job, g, input, output)} : Attempts{};
  }
  xnn_operator_t op =
      job.op == "maxPool" ? max_pooling(g, input, output) : average_pooling(g, input, output);
  return {{.run = runner(op, input),
           .outputs = [=] { return Outputs{output.in_layout(Layout::nhwc, job.layout)}; }}};
}

Attempt softmax_of_rows(const Extents& rows, const Array& input) {
  const Array output(input.type, input.shape);
  xnn_operator_t op = nullptr;
  require(xnn_create_softmax_nc_f32(rows.length, rows.length, rows.length, 0, &op));
  require(xnn_setup_softmax_nc_f32(op, rows.outer, input.as<float>(), output.as<float>(), nullptr));
  return {.run = runner(op, input), .outputs = [=] { return Outputs{output}; }};
}

}  // namespace

std::string prepare_xnnpack() {
#if defined(POOLPACK_BENCH_CPUINFO) && defined(__x86_64__)
  // It has no switch, but picks its kernels once, by a table of the cpuinfo library that we share.
  const char* forced = std::getenv("POOLPACK_BACKEND");
  const std::string backend = forced != nullptr ? forced : "";
  cpuinfo_initialize();
  cpuinfo_x86_isa& isa = cpuinfo_isa;
  if (backend == "avx2" || backend == "sse2") {
    isa.avx512f = isa.avx512bw = isa.avx512dq = isa.avx512vl = false;
  }
  if (backend == "sse2") {
    isa.avx2 = isa.fma3 = isa.f16c = isa.avx = isa.xop = isa.sse4_1 = isa.ssse3 = false;
  }
  return "XNNPACK" + describe_vectors(cpuinfo_has_x86_avx2(), cpuinfo_has_x86_avx512f());
#else
  return "XNNPACK with whatever the processor has (holding it takes libcpuinfo-dev, on x86-64)";
#endif
}

Attempts xnnpack_attempts(const Job& job, const Array& input) {
  if (job.fields.has("footprint")) return {};
  require(xnn_initialize(nullptr));
  if (job.is_pooling()) return pooling(job, input);
  const Extents extents(job.shape, job.axis);
  if (job.op == "softmax" && extents.inner == 1) return {softmax_of_rows(extents, input)};
  if (job.op != "reduceMax" && job.op != "reduceMean") return {};

  // It has no reductions, but a pool as wide as the axis is one.
  const auto [pool, rows] = as_pooling(job, input);
  return pooling(pool, rows);
}

}  // namespace poolpack::bench
