#include "harness/planting.hpp"

#include <vector>

#include "harness/check.hpp"
#include "harness/elements.hpp"
#include "reference/windows.hpp"

namespace poolpack::test {
namespace {

bool seeks_least(const Case& call) {
  using enum Operator;
  const Operator op = call.op;
  return op == min_pool || op == arg_min_pool || op == adaptive_min_pool || op == reduce_min ||
         op == arg_min || !call.largest;
}

}  // namespace

std::vector<size_t> folded_axes(const Case& call) {
  const Shape& shape = call.input.shape();
  const List<int64_t>& spatial = call.pool.window.empty() ? call.size : call.pool.window;
  const size_t first = first_spatial_axis(shape, spatial, call.pool.layout).value_or(0);
  const List<int64_t> listed = call.axis ? List<int64_t>{*call.axis} : call.axes;
  std::vector<size_t> axes;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    bool folded = spatial.empty() ? listed.empty() : axis >= first && axis < first + spatial.size();
    for (const int64_t given : listed) {
      folded |= (given + std::ssize(shape)) % std::ssize(shape) == static_cast<int64_t>(axis);
    }
    if (folded) axes.push_back(axis);
  }
  return axes;
}

std::string check_every_planting(Case call, const Conditions& conditions,
                                 std::span<const Backend* const> backends) {
  Array& input = call.input;
  Choices choices(1);
  // Both zeros beat the other elements. An envelope gets its turn at either end.
  const auto draw_background = [&](bool least) {
    for (size_t i = 0; i < input.size(); ++i) {
      input.set(i, static_cast<double>(least ? choices.between(1, 9) : choices.between(-9, -1)));
    }
    return input;
  };
  const Array background = draw_background(seeks_least(call));
  const Array other = call.op == Operator::envelope ? draw_background(true) : background;

  std::string report;
  const auto check_input = [&] {
    const Answer answer = reference(call);
    if (answer.empty()) report = "the reference refuses " + describe(call);
    if (report.empty()) report = check_backends(call, answer, conditions, backends);
  };

  std::vector<size_t> axes = folded_axes(call);
  std::erase_if(axes, [&](size_t axis) { return input.shape()[axis] <= 1; });
  // Quiet or signalling, and never the canonical one.
  const std::vector<uint64_t> specials = special_bits(input.type());
  for (size_t i = 0; i < input.size() && report.empty(); ++i) {
    input = background;
    input.set_bits(i, specials[1 + choices.below(4)]);
    check_input();
    if (axes.empty()) continue;

    const size_t axis = axes[choices.below(axes.size())];
    const size_t step = step_along(input.shape(), axis);
    const int64_t at = coordinates_of(i, input.shape())[axis];
    const bool after = at == 0 || (at + 1 < input.shape()[axis] && choices.one_in(2));
    input = choices.one_in(2) ? background : other;
    input.set(i, -0.0);
    input.set(after ? i + step : i - step, 0.0);
    check_input();
  }
  return report;
}

}  // namespace poolpack::test
