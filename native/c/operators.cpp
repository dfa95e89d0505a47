// Each function reads its arguments, and calls its namesake in the C++ API.
#include <algorithm>
#include <new>
#include <tuple>
#include <utility>

#include "options.hpp"
#include "status.hpp"

namespace poolpack::c {
namespace {

/// An input or an output, and its name in a message.
struct Input {
  const char* what;
  const poolpack_tensor* tensor;
};

struct Output {
  const char* what;
  const poolpack_tensor* tensor;
};

ConstTensor argument(Reader& read, Input given) { return read.tensor(given.what, given.tensor); }
Tensor argument(Reader& read, Output given) { return read.output(given.what, given.tensor); }

template <class Options>
auto argument(Reader& read, const Options* given) {
  return convert(read, read.complete("the options", given));
}

Peaks& argument(Reader& /*read*/, Peaks* result) { return *result; }

template <class... Given>
poolpack_status run(const char* name, auto* compute, const poolpack_context* context,
                    Given... given) {
  Reader read(name);
  // Braces keep the order, so the first bad argument is the one reported.
  const std::tuple<decltype(argument(read, given))...> arguments{argument(read, given)...};
  ContextReader surroundings(read, context);
  if (!read.ok()) return report(read.status());
  return report(std::apply([&](auto&... each) { return compute(each..., surroundings.context()); },
                           arguments));
}

poolpack_status find_shape(const char* name, auto* compute, const poolpack_tensor* input,
                           const auto* options, poolpack_list* result) {
  Reader read(name);
  const Shape given = read.shape("the input", input);
  const auto converted = argument(read, options);
  read.present("the shape", result);
  Shape shape;
  const Status status = read.ok() ? compute(given, converted, shape) : read.status();
  if (status.ok()) {
    result->count = static_cast<int32_t>(shape.size());
    std::ranges::copy(shape, result->values);
  }
  return report(status);
}

/// What a `poolpack_peaks` points into.
struct OwnedPeaks : poolpack_peaks {
  explicit OwnedPeaks(Peaks&& found)
      : poolpack_peaks{}, peaks(std::move(found)), shape(peaks.coordinates().shape) {
    values = describe(peaks.values());
    coordinates = describe(peaks.coordinates());
  }

  [[nodiscard]] poolpack_tensor describe(const ConstTensor& tensor) const {
    return {.data = const_cast<void*>(tensor.data),
            .device = {POOLPACK_CPU, 0},
            .ndim = static_cast<int32_t>(tensor.shape.size()),
            .dtype = dtype_of(tensor.type),
            .shape = shape.begin(),
            .strides = nullptr,
            .byte_offset = 0};
  }

  Peaks peaks;
  /// The coordinates' shape, which starts with that of the values.
  Shape shape;
};

}  // namespace
}  // namespace poolpack::c

using poolpack::c::find_shape;
using poolpack::c::Input;
using poolpack::c::Output;
using poolpack::c::run;

poolpack_status poolpack_pool_shape(const poolpack_tensor* input,
                                    const poolpack_pool_options* options, poolpack_list* shape) {
  return find_shape("pool_shape", poolpack::pool_shape, input, options, shape);
}

poolpack_status poolpack_max_pool(const poolpack_tensor* input,
                                  const poolpack_pool_options* options,
                                  const poolpack_tensor* output, const poolpack_context* context) {
  return run("max_pool", poolpack::max_pool, context, Input{"the input", input}, options,
             Output{"the output", output});
}

poolpack_status poolpack_min_pool(const poolpack_tensor* input,
                                  const poolpack_pool_options* options,
                                  const poolpack_tensor* output, const poolpack_context* context) {
  return run("min_pool", poolpack::min_pool, context, Input{"the input", input}, options,
             Output{"the output", output});
}

poolpack_status poolpack_average_pool(const poolpack_tensor* input,
                                      const poolpack_pool_options* options,
                                      const poolpack_tensor* output,
                                      const poolpack_context* context) {
  return run("average_pool", poolpack::average_pool, context, Input{"the input", input}, options,
             Output{"the output", output});
}

poolpack_status poolpack_l2_pool(const poolpack_tensor* input, const poolpack_pool_options* options,
                                 const poolpack_tensor* output, const poolpack_context* context) {
  return run("l2_pool", poolpack::l2_pool, context, Input{"the input", input}, options,
             Output{"the output", output});
}

poolpack_status poolpack_arg_max_pool(const poolpack_tensor* input,
                                      const poolpack_pool_options* options,
                                      const poolpack_tensor* values, const poolpack_tensor* indices,
                                      const poolpack_context* context) {
  return run("arg_max_pool", poolpack::arg_max_pool, context, Input{"the input", input}, options,
             Output{"the values", values}, Output{"the indices", indices});
}

poolpack_status poolpack_arg_min_pool(const poolpack_tensor* input,
                                      const poolpack_pool_options* options,
                                      const poolpack_tensor* values, const poolpack_tensor* indices,
                                      const poolpack_context* context) {
  return run("arg_min_pool", poolpack::arg_min_pool, context, Input{"the input", input}, options,
             Output{"the values", values}, Output{"the indices", indices});
}

poolpack_status poolpack_max_unpool_shape(const poolpack_tensor* values,
                                          const poolpack_unpool_options* options,
                                          poolpack_list* shape) {
  return find_shape("max_unpool_shape", poolpack::max_unpool_shape, values, options, shape);
}

poolpack_status poolpack_max_unpool(const poolpack_tensor* values, const poolpack_tensor* indices,
                                    const poolpack_unpool_options* options,
                                    const poolpack_tensor* output,
                                    const poolpack_context* context) {
  return run("max_unpool", poolpack::max_unpool, context, Input{"the values", values},
             Input{"the indices", indices}, options, Output{"the output", output});
}

poolpack_status poolpack_adaptive_pool_shape(const poolpack_tensor* input,
                                             const poolpack_adaptive_pool_options* options,
                                             poolpack_list* shape) {
  return find_shape("adaptive_pool_shape", poolpack::adaptive_pool_shape, input, options, shape);
}

poolpack_status poolpack_adaptive_max_pool(const poolpack_tensor* input,
                                           const poolpack_adaptive_pool_options* options,
                                           const poolpack_tensor* output,
                                           const poolpack_context* context) {
  return run("adaptive_max_pool", poolpack::adaptive_max_pool, context, Input{"the input", input},
             options, Output{"the output", output});
}

poolpack_status poolpack_adaptive_min_pool(const poolpack_tensor* input,
                                           const poolpack_adaptive_pool_options* options,
                                           const poolpack_tensor* output,
                                           const poolpack_context* context) {
  return run("adaptive_min_pool", poolpack::adaptive_min_pool, context, Input{"the input", input},
             options, Output{"the output", output});
}

poolpack_status poolpack_adaptive_average_pool(const poolpack_tensor* input,
                                               const poolpack_adaptive_pool_options* options,
                                               const poolpack_tensor* output,
                                               const poolpack_context* context) {
  return run("adaptive_average_pool", poolpack::adaptive_average_pool, context,
             Input{"the input", input}, options, Output{"the output", output});
}

poolpack_status poolpack_reduce_shape(const poolpack_tensor* input,
                                      const poolpack_reduce_options* options,
                                      poolpack_list* shape) {
  return find_shape("reduce_shape", poolpack::reduce_shape, input, options, shape);
}

poolpack_status poolpack_reduce_max(const poolpack_tensor* input,
                                    const poolpack_reduce_options* options,
                                    const poolpack_tensor* output,
                                    const poolpack_context* context) {
  return run("reduce_max", poolpack::reduce_max, context, Input{"the input", input}, options,
             Output{"the output", output});
}

poolpack_status poolpack_reduce_min(const poolpack_tensor* input,
                                    const poolpack_reduce_options* options,
                                    const poolpack_tensor* output,
                                    const poolpack_context* context) {
  return run("reduce_min", poolpack::reduce_min, context, Input{"the input", input}, options,
             Output{"the output", output});
}

poolpack_status poolpack_reduce_mean(const poolpack_tensor* input,
                                     const poolpack_reduce_options* options,
                                     const poolpack_tensor* output,
                                     const poolpack_context* context) {
  return run("reduce_mean", poolpack::reduce_mean, context, Input{"the input", input}, options,
             Output{"the output", output});
}

poolpack_status poolpack_arg_shape(const poolpack_tensor* input,
                                   const poolpack_arg_options* options, poolpack_list* shape) {
  return find_shape("arg_shape", poolpack::arg_shape, input, options, shape);
}

poolpack_status poolpack_arg_max(const poolpack_tensor* input, const poolpack_arg_options* options,
                                 const poolpack_tensor* indices, const poolpack_context* context) {
  return run("arg_max", poolpack::arg_max, context, Input{"the input", input}, options,
             Output{"the indices", indices});
}

poolpack_status poolpack_arg_min(const poolpack_tensor* input, const poolpack_arg_options* options,
                                 const poolpack_tensor* indices, const poolpack_context* context) {
  return run("arg_min", poolpack::arg_min, context, Input{"the input", input}, options,
             Output{"the indices", indices});
}

poolpack_status poolpack_top_k_shape(const poolpack_tensor* input,
                                     const poolpack_top_k_options* options, poolpack_list* shape) {
  return find_shape("top_k_shape", poolpack::top_k_shape, input, options, shape);
}

poolpack_status poolpack_top_k(const poolpack_tensor* input, const poolpack_top_k_options* options,
                               const poolpack_tensor* values, const poolpack_tensor* indices,
                               const poolpack_context* context) {
  return run("top_k", poolpack::top_k, context, Input{"the input", input}, options,
             Output{"the values", values}, Output{"the indices", indices});
}

poolpack_status poolpack_softmax_shape(const poolpack_tensor* input,
                                       const poolpack_softmax_options* options,
                                       poolpack_list* shape) {
  return find_shape("softmax_shape", poolpack::softmax_shape, input, options, shape);
}

poolpack_status poolpack_softmax(const poolpack_tensor* input,
                                 const poolpack_softmax_options* options,
                                 const poolpack_tensor* output, const poolpack_context* context) {
  return run("softmax", poolpack::softmax, context, Input{"the input", input}, options,
             Output{"the output", output});
}

poolpack_status poolpack_log_softmax(const poolpack_tensor* input,
                                     const poolpack_softmax_options* options,
                                     const poolpack_tensor* output,
                                     const poolpack_context* context) {
  return run("log_softmax", poolpack::log_softmax, context, Input{"the input", input}, options,
             Output{"the output", output});
}

poolpack_status poolpack_envelope_shape(const poolpack_tensor* input,
                                        const poolpack_envelope_options* options,
                                        poolpack_list* shape) {
  return find_shape("envelope_shape", poolpack::envelope_shape, input, options, shape);
}

poolpack_status poolpack_envelope(const poolpack_tensor* input,
                                  const poolpack_envelope_options* options,
                                  const poolpack_tensor* min, const poolpack_tensor* max,
                                  const poolpack_context* context) {
  return run("envelope", poolpack::envelope, context, Input{"the input", input}, options,
             Output{"min", min}, Output{"max", max});
}

poolpack_status poolpack_arg_envelope(const poolpack_tensor* input,
                                      const poolpack_envelope_options* options,
                                      const poolpack_tensor* min, const poolpack_tensor* max,
                                      const poolpack_tensor* min_indices,
                                      const poolpack_tensor* max_indices,
                                      const poolpack_context* context) {
  return run("arg_envelope", poolpack::arg_envelope, context, Input{"the input", input}, options,
             Output{"min", min}, Output{"max", max}, Output{"min_indices", min_indices},
             Output{"max_indices", max_indices});
}

poolpack_status poolpack_label_map_shape(const poolpack_tensor* input,
                                         const poolpack_label_map_options* options,
                                         poolpack_list* shape) {
  return find_shape("label_map_shape", poolpack::label_map_shape, input, options, shape);
}

poolpack_status poolpack_label_map(const poolpack_tensor* input,
                                   const poolpack_label_map_options* options,
                                   const poolpack_tensor* labels, const poolpack_context* context) {
  return run("label_map", poolpack::label_map, context, Input{"the input", input}, options,
             Output{"the labels", labels});
}

poolpack_status poolpack_fill(const poolpack_tensor* tensor, const poolpack_fill_options* options,
                              const poolpack_context* context) {
  return run("fill", poolpack::fill, context, Output{"the tensor", tensor}, options);
}

poolpack_status poolpack_pad_shape(const poolpack_tensor* input,
                                   const poolpack_pad_options* options, poolpack_list* shape) {
  return find_shape("pad_shape", poolpack::pad_shape, input, options, shape);
}

poolpack_status poolpack_pad(const poolpack_tensor* input, const poolpack_pad_options* options,
                             const poolpack_tensor* output, const poolpack_context* context) {
  return run("pad", poolpack::pad, context, Input{"the input", input}, options,
             Output{"the output", output});
}

poolpack_status poolpack_find_peaks(const poolpack_tensor* input,
                                    const poolpack_peak_options* options, poolpack_peaks** peaks,
                                    const poolpack_context* context) {
  using namespace poolpack;
  if (c::Reader read("find_peaks"); !read.present("the peaks", peaks))
    return c::report(read.status());
  *peaks = nullptr;
  Peaks found;
  const poolpack_status status =
      run("find_peaks", find_peaks, context, Input{"the input", input}, options, &found);
  if (status != POOLPACK_OK) return status;
  *peaks = new (std::nothrow) c::OwnedPeaks(std::move(found));
  if (*peaks != nullptr) return POOLPACK_OK;
  return c::report({StatusCode::out_of_memory, "find_peaks: out of memory for its result"});
}

void poolpack_peaks_free(poolpack_peaks* peaks) {
  delete static_cast<poolpack::c::OwnedPeaks*>(peaks);
}
