// The calls of calls.c in C++, and the comparison of the two: status, message, shape and every
// byte.
#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <functional>
#include <poolpack/poolpack.hpp>
#include <vector>

#include "calls.h"

namespace poolpack {
namespace {

constexpr double no_data = 7;
constexpr std::array<int64_t, 4> sizes{2, 6, 7, 3};
constexpr size_t elements = 2 * 6 * 7 * 3;
/// The same memory as a transposed and mirrored view, which starts at `view_start`.
constexpr std::array<int64_t, 4> view_strides{126, -1, 6, 42};
constexpr size_t view_start = 5;

struct Type {
  DataType cpp;
  poolpack_dtype c;
  void (*store)(void* to, uint64_t value);
};

template <class T>
void store(void* to, uint64_t value) {
  *static_cast<T*>(to) = static_cast<T>(value);
}

/// From 2 on, with 7 among them.
void store_half(void* to, uint64_t value) { store<uint16_t>(to, 0x4000 + 0x100 * value); }

/// From 4 on, with 7 among them.
void store_bfloat(void* to, uint64_t value) { store<uint16_t>(to, 0x4080 + 0x20 * value); }

constexpr Type types[] = {
    {DataType::bfloat16, {POOLPACK_BFLOAT, 16, 1}, store_bfloat},
    {DataType::float16, {POOLPACK_FLOAT, 16, 1}, store_half},
    {DataType::float32, {POOLPACK_FLOAT, 32, 1}, store<float>},
    {DataType::float64, {POOLPACK_FLOAT, 64, 1}, store<double>},
    {DataType::int8, {POOLPACK_INT, 8, 1}, store<int8_t>},
    {DataType::int16, {POOLPACK_INT, 16, 1}, store<int16_t>},
    {DataType::int32, {POOLPACK_INT, 32, 1}, store<int32_t>},
    {DataType::int64, {POOLPACK_INT, 64, 1}, store<int64_t>},
    {DataType::uint8, {POOLPACK_UINT, 8, 1}, store<uint8_t>},
    {DataType::uint16, {POOLPACK_UINT, 16, 1}, store<uint16_t>},
    {DataType::uint32, {POOLPACK_UINT, 32, 1}, store<uint32_t>},
    {DataType::uint64, {POOLPACK_UINT, 64, 1}, store<uint64_t>},
    {DataType::uint8, {POOLPACK_BOOL, 8, 1}, store<bool>},
};

/// All that a call may read or write.
struct Memory {
  explicit Memory(const Type& type) {
    for (uint32_t i = 0, state = 1; i < elements; ++i) {
      state = state * 1664525 + 1013904223;
      // Some integers have their top bit set, so that a mistake about the sign shows.
      const bool high = state >> 29 == 0 && type.c.code <= POOLPACK_UINT;
      type.store(&input[i * size_of(type.cpp)], high ? UINT64_MAX : (state >> 16) % 10);
      indices[i] = static_cast<int32_t>((state >> 8) % 4);
    }
  }

  alignas(8) std::array<std::byte, 8 * elements> input{};
  std::array<int32_t, elements> indices{};
  alignas(8) std::array<std::array<std::byte, 8 * 4 * elements>, 7> buffers{};
};

bool same_bytes(const Memory& a, const Memory& b) { return std::memcmp(&a, &b, sizeof a) == 0; }

struct Twin {
  Memory memory;
  Tensor input{};
  Shape shape{};
  Peaks peaks{};
  Nucleus nucleus{};

  Tensor output(size_t buffer, DataType type) { return {&memory.buffers[buffer], type, shape}; }
  Tensor values(size_t buffer = 0) { return output(buffer, input.type); }
  Tensor indices(size_t buffer) { return output(buffer, DataType::int32); }
};

/// An operator, with each of its sets of options.
using Variants = std::vector<std::function<Status(Twin&)>>;

template <class Options>
Variants variants(const std::vector<Options>& sets, auto shape_of, auto compute) {
  Variants all;
  for (const Options& options : sets) {
    all.emplace_back([=](Twin& twin) {
      const Status status = shape_of(twin.input.shape, options, twin.shape);
      return status.ok() ? compute(twin, options) : status;
    });
  }
  return all;
}

auto to_values(auto* function) {
  return [=](Twin& t, const auto& options) { return function(t.input, options, t.values(), {}); };
}
auto to_float64(auto* function) {
  return [=](Twin& t, const auto& options) {
    return function(t.input, options, t.output(0, DataType::float64), {});
  };
}
auto to_indices(auto* function) {
  return [=](Twin& t, const auto& options) { return function(t.input, options, t.indices(0), {}); };
}
auto to_both(auto* function) {
  return [=](Twin& t, const auto& options) {
    return function(t.input, options, t.values(), t.indices(1), {});
  };
}

Status statistics_of(Twin& t, const EnvelopeOptions& options) {
  const DataType from = t.input.type;
  const bool is_signed = std::ranges::find(types, from, &Type::cpp)->c.code == POOLPACK_INT;
  const DataType type = is_signed ? DataType::float64 : DataType::float32;
  if (options.buckets) {
    return envelope_statistics(t.input, options,
                               {.min = t.values(0), .max = t.values(1), .rms = t.output(5, type)});
  }
  return envelope_statistics(t.input, options,
                             {t.values(0), t.values(1), t.indices(2), t.indices(3),
                              t.output(4, type), t.output(5, type), t.indices(6)});
}

Status nucleus_of(Twin& t, const TopPOptions& options) {
  ConstTensor row = t.input;
  row.shape = {1, 1, 7, 1};
  return top_p(row, options, t.nucleus);
}

/// In the order of `operator_id`.
std::array<Variants, OPERATOR_COUNT> twins() {
  using enum Layout;
  static constexpr uint8_t taps[] = {1, 0, 1, 0, 1, 1, 0, 0, 1};
  static constexpr uint64_t kept[] = {1, 0, 0, 1, 0, 1, 0, 0, UINT64_MAX, 0, 0, 0};
  static constexpr int64_t edges[] = {1, 3, 3, 7};
  static constexpr int64_t labels[] = {10, 20, 0xFF0000FF};
  static constexpr double colour[] = {1, 2, 3};

  const std::vector<PoolOptions> pools{
      {.window = {3, 3},
       .strides = 2,
       .padding = {{1, 0}, {1, 0}},
       .ceil_mode = true,
       .layout = nhwc},
      {.window = {3, 2},
       .strides = {1, 2},
       .dilations = {2, 1},
       .padding = {{1, 2}, {0, 1}},
       .layout = nchw,
       .count_padding = true,
       .indexing = Indexing::flat},
      {.window = {3, 3},
       .strides = 2,
       .padding = Padding::same_lower,
       .layout = nhwc,
       .clamp = Clamp{4, 9}},
      {.window = {3, 3},
       .strides = 2,
       .padding = Padding::same,
       .layout = nhwc,
       .indexing = Indexing::window,
       .ignore = no_data},
      {.window = {3, 3}, .strides = 2, .layout = nhwc, .footprint = tensor_of(taps, {3, 3})},
      {.window = {3, 3}, .strides = 2, .layout = nhwc, .footprint = Footprint::ellipse},
      {.window = {3, 3},
       .strides = 2,
       .padding = Padding::causal,
       .layout = nhwc,
       .ignore = no_data,
       .min_count = 4},
      {.window = {3, 3},
       .strides = 2,
       .padding = Padding::same,
       .layout = nhwc,
       .border = Border::mirror,
       .ddof = 1},
      {.window = {3, 3}, .strides = 2, .layout = nhwc, .q = 0.25, .method = QuantileMethod::lower},
      {.window = {3, 3},
       .strides = 2,
       .padding = Padding::causal,
       .layout = nhwc,
       .border = Border::wrap,
       .method = QuantileMethod::higher},
  };
  const std::vector<MorphologyOptions> morphologies{
      {{3, 3}, 2, Footprint::ellipse, nhwc}, {{3, 3}, {}, tensor_of(taps, {3, 3}), nchw, no_data}};
  const std::vector<UnpoolOptions> unpools{
      {{12, 14}, {.layout = nhwc}},
      {{12, 14}, {.window = {2, 2}, .strides = 2, .layout = nhwc, .indexing = Indexing::window}, 5},
  };
  const std::vector<AdaptivePoolOptions> adaptives{{{4, 3}, nhwc}, {{4, 3}, nchw, no_data}};
  const std::vector<ReduceOptions> reductions{
      {},
      {{1}, true, tensor_of(kept, {2, 6})},
      {.axes = {0, -1}, .ignore = no_data},
      {.ddof = 0},
      {.axes = {2}, .q = 0.25, .method = QuantileMethod::higher}};
  const std::vector<ArgOptions> args{{}, {-1, true}, {-2, false, no_data}};
  const std::vector<TopKOptions> tops{{}, {4, 1, false, no_data}};
  const std::vector<SoftmaxOptions> softmaxes{{}, {2, 0.5}};
  const std::vector<TopPOptions> nuclei{{}, {0.8, 5, 3, no_data}};
  const std::vector<EnvelopeOptions> envelopes{{.buckets = 2},
                                               {.bucket_size = 4, .axis = 1, .ignore = no_data},
                                               {.axis = 2, .edges = edges}};
  const std::vector<PeakOptions> peaks{
      {{3, 5}, nhwc},
      {.window = {3, 5}, .layout = nhwc, .limit = 5},
      {.window = {3, 5},
       .layout = nhwc,
       .threshold = 3,
       .plateaus = Plateaus::first,
       .largest = false},
      {.window = {3, 5}, .layout = nhwc, .ignore = no_data},
  };
  const std::vector<LabelMapOptions> maps{{{9, 11}, nhwc},
                                          {{9, 11}, nhwc, true, labels, no_data, 99}};
  const std::vector<FillOptions> fills{{9}, {FillValue(colour), {1, 2, 3, 1}, {1, 3, 2, 2}}};
  const List<Pad> sides{0, {1, 2}, {3, 0}, 0};
  const std::vector<PadOptions> pads{{sides, 9},
                                     {sides, FillValue(colour)},
                                     {sides, {}, Border::edge},
                                     {sides, {}, Border::symmetric}};
  const auto no_shape = [](const Shape&, const auto&, Shape&) { return Status{}; };

  return {
      variants(pools, pool_shape, to_values(max_pool)),
      variants(pools, pool_shape, to_values(min_pool)),
      variants(pools, pool_shape, to_values(average_pool)),
      variants(pools, pool_shape, to_values(l2_pool)),
      variants(pools, pool_shape, to_both(arg_max_pool)),
      variants(pools, pool_shape, to_both(arg_min_pool)),
      variants(pools, pool_shape, to_float64(sum_pool)),
      variants(pools, pool_shape, to_float64(variance_pool)),
      variants(pools, pool_shape, to_float64(std_pool)),
      variants(pools, pool_shape, to_values(quantile_pool)),
      variants(pools, pool_shape, to_values(median_pool)),
      variants(pools, pool_shape, to_values(mode_pool)),
      variants(morphologies, morphology_shape, to_values(opening)),
      variants(morphologies, morphology_shape, to_values(closing)),
      variants(unpools, max_unpool_shape,
               [](Twin& t, const auto& options) {
                 return max_unpool(t.input, tensor_of(t.memory.indices.data(), t.input.shape),
                                   options, t.values());
               }),
      variants(adaptives, adaptive_pool_shape, to_values(adaptive_max_pool)),
      variants(adaptives, adaptive_pool_shape, to_values(adaptive_min_pool)),
      variants(adaptives, adaptive_pool_shape, to_values(adaptive_average_pool)),
      variants(reductions, reduce_shape, to_values(reduce_max)),
      variants(reductions, reduce_shape, to_values(reduce_min)),
      variants(reductions, reduce_shape, to_float64(reduce_mean)),
      variants(reductions, reduce_shape, to_float64(reduce_sum)),
      variants(reductions, reduce_shape, to_float64(reduce_variance)),
      variants(reductions, reduce_shape, to_float64(reduce_std)),
      variants(reductions, reduce_shape, to_values(reduce_quantile)),
      variants(reductions, reduce_shape, to_values(reduce_median)),
      variants(args, arg_shape, to_indices(arg_max)),
      variants(args, arg_shape, to_indices(arg_min)),
      variants(tops, top_k_shape, to_both(top_k)),
      variants(softmaxes, softmax_shape, to_values(softmax)),
      variants(softmaxes, softmax_shape, to_values(log_softmax)),
      variants(nuclei, no_shape, nucleus_of),
      variants(envelopes, envelope_shape,
               [](Twin& t, const auto& options) {
                 return envelope(t.input, options, t.values(0), t.values(1));
               }),
      variants(envelopes, envelope_shape,
               [](Twin& t, const auto& options) {
                 return arg_envelope(t.input, options, t.values(0), t.values(1), t.indices(2),
                                     t.indices(3));
               }),
      variants(envelopes, envelope_shape, statistics_of),
      variants(peaks, no_shape,
               [](Twin& t, const auto& options) { return find_peaks(t.input, options, t.peaks); }),
      variants(maps, label_map_shape, to_indices(label_map)),
      variants(fills, no_shape,
               [](Twin& t, const auto& options) { return fill(t.input, options); }),
      variants(pads, pad_shape, to_values(pad)),
  };
}

bool same_tensor(const poolpack_tensor& c, const ConstTensor& cpp) {
  const Type& type = *std::ranges::find(types, cpp.type, &Type::cpp);
  return c.device.device_type == POOLPACK_CPU && c.strides == nullptr && c.byte_offset == 0 &&
         c.dtype.code == type.c.code && c.dtype.bits == type.c.bits && c.dtype.lanes == 1 &&
         std::ranges::equal(std::span(c.shape, c.ndim), cpp.shape) &&
         std::memcmp(c.data, cpp.data, element_count(cpp.shape) * size_of(cpp.type)) == 0;
}

/// Null if the two agree. `succeeded` is set if both did.
const char* difference(call call, const std::function<Status(Twin&)>& in_cpp, const Type& type,
                       bool view, bool& succeeded) {
  const size_t offset = view ? view_start * size_of(type.cpp) : 0;
  Twin twin{Memory(type)};
  twin.input = {&twin.memory.input[offset], type.cpp};
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    twin.input.shape.push_back(sizes[axis]);
    if (view) twin.input.strides.push_back(view_strides[axis]);
  }
  const Status expected = in_cpp(twin);

  Memory memory(type);
  const poolpack_device cpu{POOLPACK_CPU, 0};
  call.input = {&memory.input, cpu, 4, type.c, sizes.data(), view ? view_strides.data() : nullptr,
                offset};
  call.indices = {&memory.indices, cpu, 4, {POOLPACK_INT, 32, 1}, sizes.data(), nullptr, 0};
  for (size_t i = 0; i < memory.buffers.size(); ++i) call.buffers[i] = &memory.buffers[i];
  const poolpack_status status = call_in_c(&call);
  const bool same_peaks = call.peaks == nullptr
                              ? call.id != FIND_PEAKS || !expected.ok()
                              : same_tensor(call.peaks->values, twin.peaks.values()) &&
                                    same_tensor(call.peaks->coordinates, twin.peaks.coordinates());
  poolpack_peaks_free(call.peaks);
  const bool same_nucleus = call.nucleus == nullptr
                                ? call.id != TOP_P || !expected.ok()
                                : same_tensor(call.nucleus->values, twin.nucleus.values()) &&
                                      same_tensor(call.nucleus->indices, twin.nucleus.indices());
  poolpack_nucleus_free(call.nucleus);

  if (status != static_cast<int>(expected.code())) return "the status";
  if (!expected.ok() && std::strcmp(poolpack_error_message(), expected.message()) != 0)
    return "the message";
  if (!std::ranges::equal(std::span(call.shape.values, call.shape.count), twin.shape))
    return "the shape";
  if (!same_bytes(memory, twin.memory)) return "the elements";
  if (!same_peaks) return "the peaks";
  if (!same_nucleus) return "the nucleus";
  succeeded |= expected.ok();
  return nullptr;
}

}  // namespace
}  // namespace poolpack

void compare_with_cpp() {
  using namespace poolpack;
  const auto all = twins();
  for (int id = 0; id < OPERATOR_COUNT; ++id) {
    bool succeeded = false;
    for (int variant = 0; variant < std::ssize(all[id]); ++variant) {
      call which{};
      which.id = static_cast<operator_id>(id);
      which.variant = variant;
      for (const Type& type : types) {
        // Only C has bools, and it refuses to write to them.
        if (id == FILL && type.c.code == POOLPACK_BOOL) continue;
        for (const bool view : {false, true}) {
          const char* what = difference(which, all[id][variant], type, view, succeeded);
          if (what == nullptr) continue;
          std::printf("operator %d, variant %d, dtype %d/%d, view %d: ", id, variant, type.c.code,
                      type.c.bits, view);
          fail(__FILE__, __LINE__, what);
        }
      }
    }
    CHECK(succeeded);
  }
}
