#include "operators/ranks/keys.hpp"

#include <bit>

#include "operators/ranks/tuning.hpp"

namespace poolpack::detail {

Keys::Keys(const Call& call, DataType element_type, std::optional<uint64_t> ignored)
    : type(element_type), item(size_of(type)), coding{} {
  using enum DataType;
  kernels =
      &call.kernels<KeyKernels>(std::array{int8, int16, int32, int64}[std::countr_zero(item)]);
  const uint64_t top = uint64_t{1} << (8 * item - 1);
  if (traits_of(type).kind == NumberKind::unsigned_integer) coding.flip = top;
  if (is_float(type)) {
    coding.infinity = detail::encode(type, infinity);
    coding.quiet_nan = detail::encode(type, std::numeric_limits<double>::quiet_NaN());
  }
  coding.ignores = ignored.has_value();
  coding.blank = ignored.value_or(coding.quiet_nan);
  coding.missing = is_float(type) ? top - 1 : coding.blank ^ coding.flip;
}

bool Keys::encode(const Block& elements, const Block& keys) const {
  bool has_gaps = false;
  for_long_lines(elements, keys,
                 [&](const Lines& lines) { has_gaps |= kernels->encode(lines, coding); });
  return has_gaps;
}

bool Keys::are_ordinary(const Block& elements) const {
  bool all = true;
  if (coding.ignores || is_float(type))
    for_lines(elements, elements,
              [&](const Lines& lines) { all = all && kernels->are_ordinary(lines, coding); });
  return all;
}

void Keys::decode(const Block& keys, const Block& elements, bool has_gaps) const {
  for_long_lines(keys, elements,
                 [&](const Lines& lines) { kernels->decode(lines, coding, has_gaps); });
}

bool has_short_runs(const Block& block) {
  size_t run = block.item;
  for (size_t axis = block.box.rank; axis-- > 0;) {
    const auto count = static_cast<size_t>(block.box[axis].size());
    if (count != 1 && block.steps[axis] != run) return run < tuning::least_coded_run_bytes;
    run *= count;
  }
  return false;
}

}  // namespace poolpack::detail
