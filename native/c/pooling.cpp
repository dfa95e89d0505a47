// The functions of poolpack/c/pooling.h.
#include "run.hpp"

using poolpack::c::find_shape;
using poolpack::c::Input;
using poolpack::c::Output;
using poolpack::c::run;
using poolpack::c::transform;

poolpack_status poolpack_pool_shape(const poolpack_tensor* input,
                                    const poolpack_pool_options* options, poolpack_list* shape) {
  return find_shape("pool_shape", poolpack::pool_shape, input, options, shape);
}

poolpack_status poolpack_max_pool(const poolpack_tensor* input,
                                  const poolpack_pool_options* options,
                                  const poolpack_tensor* output, const poolpack_context* context) {
  return transform("max_pool", poolpack::max_pool, input, options, output, context);
}

poolpack_status poolpack_min_pool(const poolpack_tensor* input,
                                  const poolpack_pool_options* options,
                                  const poolpack_tensor* output, const poolpack_context* context) {
  return transform("min_pool", poolpack::min_pool, input, options, output, context);
}

poolpack_status poolpack_average_pool(const poolpack_tensor* input,
                                      const poolpack_pool_options* options,
                                      const poolpack_tensor* output,
                                      const poolpack_context* context) {
  return transform("average_pool", poolpack::average_pool, input, options, output, context);
}

poolpack_status poolpack_l2_pool(const poolpack_tensor* input, const poolpack_pool_options* options,
                                 const poolpack_tensor* output, const poolpack_context* context) {
  return transform("l2_pool", poolpack::l2_pool, input, options, output, context);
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

poolpack_status poolpack_sum_pool(const poolpack_tensor* input,
                                  const poolpack_pool_options* options,
                                  const poolpack_tensor* output, const poolpack_context* context) {
  return transform("sum_pool", poolpack::sum_pool, input, options, output, context);
}

poolpack_status poolpack_variance_pool(const poolpack_tensor* input,
                                       const poolpack_pool_options* options,
                                       const poolpack_tensor* output,
                                       const poolpack_context* context) {
  return transform("variance_pool", poolpack::variance_pool, input, options, output, context);
}

poolpack_status poolpack_std_pool(const poolpack_tensor* input,
                                  const poolpack_pool_options* options,
                                  const poolpack_tensor* output, const poolpack_context* context) {
  return transform("std_pool", poolpack::std_pool, input, options, output, context);
}

poolpack_status poolpack_quantile_pool(const poolpack_tensor* input,
                                       const poolpack_pool_options* options,
                                       const poolpack_tensor* output,
                                       const poolpack_context* context) {
  return transform("quantile_pool", poolpack::quantile_pool, input, options, output, context);
}

poolpack_status poolpack_median_pool(const poolpack_tensor* input,
                                     const poolpack_pool_options* options,
                                     const poolpack_tensor* output,
                                     const poolpack_context* context) {
  return transform("median_pool", poolpack::median_pool, input, options, output, context);
}

poolpack_status poolpack_mode_pool(const poolpack_tensor* input,
                                   const poolpack_pool_options* options,
                                   const poolpack_tensor* output, const poolpack_context* context) {
  return transform("mode_pool", poolpack::mode_pool, input, options, output, context);
}

poolpack_status poolpack_morphology_shape(const poolpack_tensor* input,
                                          const poolpack_morphology_options* options,
                                          poolpack_list* shape) {
  return find_shape("morphology_shape", poolpack::morphology_shape, input, options, shape);
}

poolpack_status poolpack_opening(const poolpack_tensor* input,
                                 const poolpack_morphology_options* options,
                                 const poolpack_tensor* output, const poolpack_context* context) {
  return transform("opening", poolpack::opening, input, options, output, context);
}

poolpack_status poolpack_closing(const poolpack_tensor* input,
                                 const poolpack_morphology_options* options,
                                 const poolpack_tensor* output, const poolpack_context* context) {
  return transform("closing", poolpack::closing, input, options, output, context);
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
  return transform("adaptive_max_pool", poolpack::adaptive_max_pool, input, options, output,
                   context);
}

poolpack_status poolpack_adaptive_min_pool(const poolpack_tensor* input,
                                           const poolpack_adaptive_pool_options* options,
                                           const poolpack_tensor* output,
                                           const poolpack_context* context) {
  return transform("adaptive_min_pool", poolpack::adaptive_min_pool, input, options, output,
                   context);
}

poolpack_status poolpack_adaptive_average_pool(const poolpack_tensor* input,
                                               const poolpack_adaptive_pool_options* options,
                                               const poolpack_tensor* output,
                                               const poolpack_context* context) {
  return transform("adaptive_average_pool", poolpack::adaptive_average_pool, input, options, output,
                   context);
}
