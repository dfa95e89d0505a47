#include <cmath>

#include "operators/base/built.hpp"
#include "operators/fused/label_tiles.hpp"
#include "operators/geometry/spatial.hpp"

namespace poolpack {
namespace {

using namespace detail;

int64_t class_count(const Spatial& spatial) {
  if (spatial.shape.size() == 2) return 1;
  return spatial.shape[spatial.channels_last ? spatial.first + 2 : spatial.first - 1];
}

Status find_shape(const Call& call, const Shape& input, const LabelMapOptions& options,
                  Spatial& spatial, Shape& output) {
  if (!options.size.empty())
    POOLPACK_TRY(check_count(call, "size", options.size.size(), 2, "of height and width"));
  POOLPACK_TRY(spatial.find(call, input, "size", options.size, options.layout));
  if (spatial.size(0) == 0 || spatial.size(1) == 0 || class_count(spatial) == 0) {
    return call.value_error("the input has the shape {}; only its batch axis may be empty",
                            {input});
  }
  Shape shape;
  if (input.size() == 4) shape.push_back(input[0]);
  for (const int64_t size : options.size) shape.push_back(size);
  POOLPACK_TRY(check_shape(call, "the result", shape));
  output = shape;
  return {};
}

/// An int32 label above its range is a bit pattern, such as a packed colour.
Status check_label(const Call& call, const char* what, int64_t label, DataType type) {
  const int64_t least = type == DataType::uint8 ? 0 : INT32_MIN;
  const int64_t most = type == DataType::uint8 ? UINT8_MAX : UINT32_MAX;
  if (label >= least && label <= most) return {};
  return call.value_error("{} must be from {} to {} for {}, got {}",
                          {what, least, most, name_of(type), label});
}

Status check_labels(const Call& call, const LabelMapOptions& options, int64_t classes,
                    DataType type) {
  if (!options.labels.empty())
    POOLPACK_TRY(check_count(call, "labels", options.labels.size(), static_cast<size_t>(classes),
                             "channel"));
  for (const int64_t label : options.labels) POOLPACK_TRY(check_label(call, "labels", label, type));
  if (options.threshold && !options.background)
    return call.type_error(
        "threshold needs background, the label of the pixels that are not above it");
  if (!options.background) return {};
  if (!options.threshold)
    return call.type_error("background needs threshold, which says what pixels get it");
  if (std::isnan(*options.threshold))
    return call.value_error("threshold must be a number, got NaN");
  return check_label(call, "background", *options.background, type);
}

}  // namespace

Status label_map_shape(const Shape& input, const LabelMapOptions& options, Shape& output) {
  Spatial spatial;
  return find_shape(Call("label_map_shape"), input, options, spatial, output);
}

Status label_map(const ConstTensor& input, const LabelMapOptions& options, const Tensor& labels,
                 const Context& context) {
  POOLPACK_REQUIRE_BUILT(label_map);
  Call call("label_map", context);
  Spatial spatial;
  Shape shape;
  POOLPACK_TRY(check_input(call, "the input", input, narrow_float_types));
  POOLPACK_TRY(find_shape(call, input.shape, options, spatial, shape));
  const int64_t classes = class_count(spatial);
  POOLPACK_TRY(check_index_output(call, labels, shape, classes, input));
  POOLPACK_TRY(check_labels(call, options, classes, labels.type));
  POOLPACK_TRY(call.start());
  if (element_count(shape) == 0) return {};

  return label_tiles(call, {input,
                            labels,
                            options,
                            spatial.channels_last,
                            input.shape.size() == 4 ? input.shape[0] : 1,
                            classes,
                            {spatial.size(0), options.size[0], options.align_corners},
                            {spatial.size(1), options.size[1], options.align_corners}});
}

}  // namespace poolpack
