#include "harness/independence.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <vector>

#include "harness/check.hpp"
#include "harness/elements.hpp"
#include "harness/generate.hpp"
#include "harness/planting.hpp"
#include "harness/run.hpp"

namespace poolpack::test {
namespace {

/// The elements at one position of the first so many axes, which are kept with a size of 1.
Array item_of(const Array& array, size_t axes, size_t position) {
  Shape shape = array.shape();
  for (size_t axis = 0; axis < axes; ++axis) shape[axis] = 1;
  Array item(array.type(), shape);
  const size_t bytes = item.bytes().size();
  std::memcpy(item.data(), &array.bytes()[position * bytes], bytes);
  return item;
}

/// The same for one of `count` equal parts, as a single row.
Array part_of(const Array& array, size_t count, size_t position) {
  Array part(array.type(), {static_cast<int64_t>(array.size() / count)});
  const size_t bytes = part.bytes().size();
  if (bytes > 0) std::memcpy(part.data(), &array.bytes()[position * bytes], bytes);
  return part;
}

}  // namespace

Case random_float_case(Choices& choices, Operator op) {
  for (;;) {
    Case call = random_case(choices, op);
    if (!is_float(call.input.type()) || call.input.size() == 0) continue;
    if (op == Operator::envelope) call.with_mean = call.with_rms = true;
    // Most other textures have sums that no order changes.
    if (!choices.one_in(4)) draw_fractions(choices, call.input);
    if (run(call, {}).status.ok()) return call;
  }
}

std::string check_items_alone(Choices& choices, const Case& call, const Conditions& conditions) {
  const std::vector<size_t> folded = folded_axes(call);
  if (folded.empty()) return "";
  const size_t axes = choices.one_in(4) ? choices.below(folded[0] + 1) : folded[0];
  const size_t count = call.input.size() / item_of(call.input, axes, 0).size();
  if (count == 1) return "";

  const Outcome whole = run(call, conditions);
  for (const size_t position : {size_t{0}, choices.below(count), count - 1}) {
    Case alone = call;
    alone.input = item_of(call.input, axes, position);
    if (call.second && is_reduction(call.op)) alone.second = part_of(*call.second, count, position);
    const Outcome item = run(alone, conditions);
    for (size_t i = 0; i < whole.outputs.size(); ++i) {
      const std::string found =
          difference(part_of(item.outputs[i], 1, 0), {part_of(whole.outputs[i], count, position)});
      if (found.empty()) continue;
      return "item " + std::to_string(position) + " of " + std::to_string(axes) +
             " axes, alone: " + found + context_of(call, conditions);
    }
  }
  return "";
}

std::string check_other_windows(Choices& choices, const Case& call, const Conditions& conditions) {
  const DataType type = call.input.type();
  const std::vector<uint64_t> specials = special_bits(type);
  Case spoilt = call;
  // The reference carries a NaN to every output that an element reaches.
  Case marked = call;
  marked.input = Array(type, call.input.shape());
  marked.pool.ignore = {};
  const uint64_t bits = call.pool.ignore && choices.one_in(2)
                            ? encode(type, *call.pool.ignore)
                            : specials[choices.below(specials.size())];
  for (int places = choices.pick({1, 1, 2, 5}); places > 0; --places) {
    // Two huge neighbours overflow a sum.
    const size_t first = choices.below(call.input.size());
    const size_t end = std::min(first + choices.pick<size_t>({1, 2, 9}), call.input.size());
    for (size_t i = first; i < end; ++i) {
      spoilt.input.set_bits(i, bits);
      marked.input.set(i, std::numeric_limits<double>::quiet_NaN());
    }
  }

  const Array reach = reference(marked)[0].values;
  const Outcome before = run(call, conditions);
  const Outcome after = run(spoilt, conditions);
  for (size_t output = 0; output < before.outputs.size(); ++output) {
    Array expected = before.outputs[output];
    for (size_t i = 0; i < reach.size(); ++i) {
      if (std::isnan(reach[i])) expected.set_bits(i, after.outputs[output].bits(i));
    }
    const std::string found = difference(after.outputs[output], {expected});
    if (found.empty()) continue;
    return "with " + std::to_string(decode(type, bits)) + " outside its window, " + found +
           context_of(spoilt, conditions);
  }
  return "";
}

}  // namespace poolpack::test
