// oneDNN 3, for inference. It has no arg-max, and keeps a pool's indices to itself.
#include <omp.h>

#include <oneapi/dnnl/dnnl.hpp>
#include <unordered_map>

#include "entrants.hpp"

namespace poolpack::bench {
namespace {

using dnnl::algorithm;
using dnnl::memory;
using Tag = memory::format_tag;

constexpr auto inference = dnnl::prop_kind::forward_inference;

const dnnl::engine& engine() {
  static const dnnl::engine cpu(dnnl::engine::kind::cpu, 0);
  return cpu;
}

memory::dims dims_of(const List<int64_t>& list) { return {list.begin(), list.end()}; }

memory::data_type type_of(const Array& array) {
  if (array.type == DataType::uint8) return memory::data_type::u8;
  return array.type == DataType::int8 ? memory::data_type::s8 : memory::data_type::f32;
}

memory::desc row_major(const Array& array) {
  return {dims_of(array.shape), type_of(array), memory::dims{}};
}

void reorder(memory from, memory to) {
  dnnl::stream stream(engine());
  dnnl::reorder(from, to).execute(stream, from, to);
  stream.wait();
}

/// The primitive runs on memory of its own format. `output` is row-major, and only for checking.
Attempt attempt_of(const dnnl::primitive_desc& description, const Array& input, const Array& output,
                   Layout layout = Layout::nchw) {
  const memory source(description.src_desc(), engine());
  const memory target(description.dst_desc(), engine());
  reorder({row_major(input), engine(), input.data}, source);
  const std::unordered_map<int, memory> arguments{{DNNL_ARG_SRC, source}, {DNNL_ARG_DST, target}};
  return {.run =
              [arguments, primitive = dnnl::primitive(description),
               stream = dnnl::stream(engine())]() mutable {
                primitive.execute(stream, arguments);
                stream.wait();
              },
          .outputs =
              [=] {
                reorder(target, {row_major(output), engine(), output.data});
                return Outputs{output.in_layout(Layout::nchw, layout)};
              }};
}

Attempts pooling(const Job& job, const Array& original) {
  const Array input = original.in_layout(job.layout, Layout::nchw);
  const Array output(input.type, pooled_shape(job, input.shape, Layout::nchw));
  const size_t axes = job.window.size();
  const auto each = [&](int64_t value) { return memory::dims(axes, value); };
  const auto method =
      job.op == "maxPool" ? algorithm::pooling_max : algorithm::pooling_avg_exclude_padding;
  // Channels first, channels last, and channels in blocks of 16 and of 8.
  const std::vector<std::vector<Tag>> formats{
      {Tag::ncw, Tag::nwc, Tag::nCw16c, Tag::nCw8c},
      {Tag::nchw, Tag::nhwc, Tag::nChw16c, Tag::nChw8c},
      {Tag::ncdhw, Tag::ndhwc, Tag::nCdhw16c, Tag::nCdhw8c}};
  Attempts attempts;
  for (const Tag format : formats[axes - 1]) {
    const dnnl::pooling_forward::primitive_desc description(
        engine(), inference, method, {dims_of(input.shape), type_of(input), format},
        {dims_of(output.shape), type_of(output), format}, each(job.strides), dims_of(job.window),
        each(job.dilations - 1), each(job.padding), each(job.padding), {}, /*allow_empty=*/true);
    if (description) attempts.push_back(attempt_of(description, input, output, job.layout));
  }
  return attempts;
}

Attempt reduction(const Job& job, algorithm method, const Array& input) {
  Shape shape = input.shape;
  shape[static_cast<size_t>(job.axis)] = 1;
  const Array output(input.type, shape);
  const dnnl::reduction::primitive_desc description(engine(), method, row_major(input),
                                                    row_major(output), 0, 0);
  return attempt_of(description, input, output);
}

Attempt softmax_along(int64_t axis, const Array& input) {
  const dnnl::softmax_forward::primitive_desc description(
      engine(), inference, algorithm::softmax_accurate, row_major(input), row_major(input),
      static_cast<int>(axis));
  return attempt_of(description, input, Array(input.type, input.shape));
}

}  // namespace

Attempts onednn_attempts(const Job& job, const Array& input) {
  if (job.fields.has("footprint")) return {};
  omp_set_num_threads(1);
  const Array operand = size_of(job.type) == 1 ? input : input.as_float32();
  if (job.op == "maxPool" || job.op == "averagePool") return pooling(job, operand);
  if (job.op == "reduceMax") return {reduction(job, algorithm::reduction_max, operand)};
  if (job.op == "reduceMin") return {reduction(job, algorithm::reduction_min, operand)};
  if (job.op == "reduceMean") return {reduction(job, algorithm::reduction_mean, operand)};
  return job.op == "softmax" ? Attempts{softmax_along(job.axis, operand)} : Attempts{};
}

std::string describe_onednn() {
  const dnnl::version_t& version = *dnnl::version();
  const auto has = [](dnnl::cpu_isa isa) {
    const auto wanted = static_cast<unsigned>(isa);
    return (static_cast<unsigned>(dnnl::get_effective_cpu_isa()) & wanted) == wanted;
  };
  return "oneDNN " + std::to_string(version.major) + "." + std::to_string(version.minor) +
         describe_vectors(has(dnnl::cpu_isa::avx2), has(dnnl::cpu_isa::avx512_core));
}

}  // namespace poolpack::bench
