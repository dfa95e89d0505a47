// The functions of poolpack/c/fused.h whose caller brings the output.
#include "run.hpp"

using poolpack::c::find_shape;
using poolpack::c::Input;
using poolpack::c::Output;
using poolpack::c::run;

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
