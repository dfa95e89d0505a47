// The functions of poolpack/c/filling.h.
#include "run.hpp"

using poolpack::c::find_shape;
using poolpack::c::Output;
using poolpack::c::run;
using poolpack::c::transform;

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
  return transform("pad", poolpack::pad, input, options, output, context);
}
