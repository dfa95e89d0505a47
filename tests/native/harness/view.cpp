#include "harness/view.hpp"

#include <array>
#include <numeric>
#include <utility>

namespace poolpack::test {

View random_view(Choices& choices) {
  View view;
  const size_t kind = choices.below(7);
  const auto has = [&](size_t trait) { return kind == trait || (kind > 4 && choices.one_in(2)); };
  if (has(0) || has(1)) {
    view.margin = choices.pick({1, 3, 16});
    view.cropped = choices.pick<uint8_t>({1, 2, 3, 6, 255});
  }
  if (has(2)) view.step = choices.between(2, 4);
  if (has(3)) view.order = 1 + choices.below(255);
  if (has(4)) view.flipped = choices.pick<uint8_t>({1, 2, 4, 6, 255});
  return view;
}

List<int64_t> strides_of(const View& view, const Shape& shape) {
  const size_t rank = shape.size();
  std::array<size_t, max_rank> outwards{};
  std::iota(outwards.begin(), outwards.end(), size_t{0});
  Choices order(view.order);
  for (size_t i = 1; i < rank && view.order != 0; ++i) {
    std::swap(outwards[i], outwards[order.below(i + 1)]);
  }

  List<int64_t> strides = shape;
  int64_t stride = view.step;
  int64_t inner = view.step;
  for (size_t i = 0; i < rank; ++i) {
    const size_t bit = outwards[i];
    const size_t axis = rank - 1 - bit;
    if ((view.repeated >> bit & 1) != 0) {
      strides[axis] = 0;
      continue;
    }
    const int64_t own = (view.overlapped >> bit & 1) != 0 ? inner : stride;
    strides[axis] = (view.flipped >> bit & 1) != 0 ? -own : own;
    stride += own * (shape[axis] - 1) + ((view.cropped >> bit & 1) != 0 ? view.margin : 0);
    inner = own;
  }
  return strides;
}

std::string describe(const View& view) {
  return "View{" + std::to_string(view.order) + ", " + std::to_string(view.step) + ", " +
         std::to_string(view.margin) + ", " + std::to_string(view.cropped) + ", " +
         std::to_string(view.flipped) + ", " + std::to_string(view.repeated) + ", " +
         std::to_string(view.overlapped) + "}";
}

}  // namespace poolpack::test
