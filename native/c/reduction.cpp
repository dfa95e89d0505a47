// The functions of poolpack/c/reduction.h whose caller brings the outputs.
#include "run.hpp"

namespace poolpack::c {
namespace {

using Optional = std::optional<Tensor>;

Status envelope_into(const ConstTensor& input, const EnvelopeOptions& options, const Tensor& min,
                     const Tensor& max, const Optional& min_indices, const Optional& max_indices,
                     const Optional& mean, const Optional& rms, const Optional& count,
                     const Context& context) {
  return envelope_statistics(input, options, {min, max, min_indices, max_indices, mean, rms, count},
                             context);
}

}  // namespace
}  // namespace poolpack::c

using poolpack::c::find_shape;
using poolpack::c::Input;
using poolpack::c::OptionalOutput;
using poolpack::c::Output;
using poolpack::c::run;
using poolpack::c::transform;

poolpack_status poolpack_reduce_shape(const poolpack_tensor* input,
                                      const poolpack_reduce_options* options,
                                      poolpack_list* shape) {
  return find_shape("reduce_shape", poolpack::reduce_shape, input, options, shape);
}

poolpack_status poolpack_reduce_max(const poolpack_tensor* input,
                                    const poolpack_reduce_options* options,
                                    const poolpack_tensor* output,
                                    const poolpack_context* context) {
  return transform("reduce_max", poolpack::reduce_max, input, options, output, context);
}

poolpack_status poolpack_reduce_min(const poolpack_tensor* input,
                                    const poolpack_reduce_options* options,
                                    const poolpack_tensor* output,
                                    const poolpack_context* context) {
  return transform("reduce_min", poolpack::reduce_min, input, options, output, context);
}

poolpack_status poolpack_reduce_mean(const poolpack_tensor* input,
                                     const poolpack_reduce_options* options,
                                     const poolpack_tensor* output,
                                     const poolpack_context* context) {
  return transform("reduce_mean", poolpack::reduce_mean, input, options, output, context);
}

poolpack_status poolpack_reduce_sum(const poolpack_tensor* input,
                                    const poolpack_reduce_options* options,
                                    const poolpack_tensor* output,
                                    const poolpack_context* context) {
  return transform("reduce_sum", poolpack::reduce_sum, input, options, output, context);
}

poolpack_status poolpack_reduce_variance(const poolpack_tensor* input,
                                         const poolpack_reduce_options* options,
                                         const poolpack_tensor* output,
                                         const poolpack_context* context) {
  return transform("reduce_variance", poolpack::reduce_variance, input, options, output, context);
}

poolpack_status poolpack_reduce_std(const poolpack_tensor* input,
                                    const poolpack_reduce_options* options,
                                    const poolpack_tensor* output,
                                    const poolpack_context* context) {
  return transform("reduce_std", poolpack::reduce_std, input, options, output, context);
}

poolpack_status poolpack_reduce_quantile(const poolpack_tensor* input,
                                         const poolpack_reduce_options* options,
                                         const poolpack_tensor* output,
                                         const poolpack_context* context) {
  return transform("reduce_quantile", poolpack::reduce_quantile, input, options, output, context);
}

poolpack_status poolpack_reduce_median(const poolpack_tensor* input,
                                       const poolpack_reduce_options* options,
                                       const poolpack_tensor* output,
                                       const poolpack_context* context) {
  return transform("reduce_median", poolpack::reduce_median, input, options, output, context);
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
  return transform("softmax", poolpack::softmax, input, options, output, context);
}

poolpack_status poolpack_log_softmax(const poolpack_tensor* input,
                                     const poolpack_softmax_options* options,
                                     const poolpack_tensor* output,
                                     const poolpack_context* context) {
  return transform("log_softmax", poolpack::log_softmax, input, options, output, context);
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

poolpack_status poolpack_envelope_statistics(
    const poolpack_tensor* input, const poolpack_envelope_options* options,
    const poolpack_tensor* min, const poolpack_tensor* max, const poolpack_tensor* min_indices,
    const poolpack_tensor* max_indices, const poolpack_tensor* mean, const poolpack_tensor* rms,
    const poolpack_tensor* count, const poolpack_context* context) {
  return run("envelope_statistics", poolpack::c::envelope_into, context, Input{"the input", input},
             options, Output{"min", min}, Output{"max", max},
             OptionalOutput{"min_indices", min_indices}, OptionalOutput{"max_indices", max_indices},
             OptionalOutput{"mean", mean}, OptionalOutput{"rms", rms},
             OptionalOutput{"count", count});
}
