// Cases for the operators that take tensors of any rank.
#include <algorithm>
#include <cmath>
#include <utility>

#include "harness/elements.hpp"
#include "harness/generate.hpp"
#include "reference/numbers.hpp"

namespace poolpack::test {
namespace {

Shape random_shape(Choices& choices, int64_t budget) {
  const size_t rank = choices.one_in(6) ? choices.below(max_rank + 1) : 1 + choices.below(3);
  Shape shape;
  for (size_t left = rank; left > 0; --left) {
    int64_t size = left > 3 ? choices.between(1, 3) : random_size(choices, budget);
    if (left > 1 && left <= 3) size = random_size(choices, std::min<int64_t>(size, 300));
    shape.push_back(size);
    budget = std::max<int64_t>(budget / size, 2);
  }
  for (size_t i = 1; i < rank; ++i) std::swap(shape[i], shape[choices.below(i + 1)]);
  if (rank > 0 && choices.one_in(30)) shape[choices.below(rank)] = 0;
  return shape;
}

int64_t spell(Choices& choices, size_t axis, const Shape& shape) {
  return static_cast<int64_t>(axis) - (choices.one_in(2) ? std::ssize(shape) : 0);
}

void choose_reduction(Choices& choices, size_t axis, Case& call) {
  const Shape& shape = call.input.shape();
  call.keep_dims = choices.one_in(2);
  if (shape.empty() || choices.one_in(8)) return;
  call.axes = {spell(choices, axis, shape)};
  if (choices.one_in(3)) {
    Shape leading;
    for (size_t i = 0; i <= axis; ++i) leading.push_back(shape[i]);
    call.second = random_mask(choices, leading);
    return;
  }
  const bool alternate = choices.one_in(2);
  for (size_t other = 0; other < shape.size(); ++other) {
    if (other != axis && (alternate ? other % 2 == axis % 2 : choices.one_in(3))) {
      call.axes.push_back(spell(choices, other, shape));
    }
  }
}

void choose_buckets(Choices& choices, int64_t length, Case& call) {
  call.with_indices = choices.one_in(3);
  if (choices.one_in(3)) {
    call.with_mean = !choices.one_in(3);
    call.with_rms = !choices.one_in(3);
    call.with_count = choices.one_in(2);
  }
  if (choices.one_in(3)) {
    // Near or past one edge an element, many buckets are empty.
    call.edges.resize(static_cast<size_t>(1 + random_size(choices, length + 3)));
    Choices random(choices.below(256));
    for (int64_t& edge : call.edges) edge = random.between(0, length);
    std::ranges::sort(call.edges);
    if (choices.one_in(2)) call.edges.front() = 0;
    if (choices.one_in(2)) call.edges.back() = length;
    return;
  }
  (choices.one_in(2) ? call.buckets : call.bucket_size) = random_size(choices, length + 3);
  if (call.bucket_size && choices.one_in(16)) call.bucket_size = max_elements;
}

void choose_paint(Choices& choices, int64_t last_size, Case& call) {
  const DataType type = call.input.type();
  if (last_size > 0 && choices.one_in(3)) {
    call.colour = random_array(choices, type, {last_size}).numbers();
  } else {
    call.value = random_number(choices, type);
  }
}

void choose_box(Choices& choices, Case& call) {
  const bool has_start = !choices.one_in(4);
  const bool has_size = !choices.one_in(4);
  int64_t last_size = 0;
  for (const int64_t size : call.input.shape()) {
    const bool whole = size == 0 || choices.one_in(3);
    const int64_t start = has_start && !whole ? random_size(choices, size + 1) - 1 : 0;
    if (has_start) call.start.push_back(start);
    if (has_size)
      call.size.push_back(whole ? size : size - start - choices.between(0, size - start) / 2);
    last_size = size;
  }
  choose_paint(choices, last_size, call);
}

void choose_padding(Choices& choices, Case& call) {
  const Shape& shape = call.input.shape();
  int64_t last_size = 0;
  for (const int64_t size : shape) {
    const int64_t most = shape.size() > 3 ? 1 : std::min<int64_t>(size + 2, 70);
    const Pad pad{choices.between(0, most), choices.between(0, most)};
    call.padding.push_back(choices.one_in(3) ? Pad() : pad);
    const Pad& chosen = call.padding[call.padding.size() - 1];
    last_size = chosen.before + size + chosen.after;
  }
  if (choices.one_in(3)) {
    call.pool.border = random_border(choices);
  } else {
    choose_paint(choices, last_size, call);
  }
}

double random_temperature(Choices& choices) {
  return choices.one_in(3) ? choices.pick({0.7, 0.01, 2.0, 300.0, 1e-30, 1e30}) : 1;
}

void choose_nucleus(Choices& choices, DataType type, int64_t budget, Case& call) {
  const int64_t length =
      choices.one_in(40) ? 0 : random_size(choices, std::max<int64_t>(budget, 700));
  const int64_t rows = length > 1 && budget <= 400 && choices.one_in(10) ? 2 : 1;
  choose_input(choices, type, choices.pick<Shape>({{length}, {rows, length}, {1, rows, length}}),
               call);
  // One NaN or infinity leaves nothing to give, and most arrays have some.
  Array& logits = call.input;
  for (size_t i = choices.one_in(6) ? logits.size() : 0; i < logits.size(); ++i) {
    const bool spoils = std::isnan(logits[i]) || logits[i] == highest_of(type);
    if (spoils && !is_ignored(logits, i, ignored_by(call))) logits.set(i, 1);
  }
  call.p = choices.pick({0.9, 0.9, 0.5, 0.25, 0.99, 0.999999, 1.0, 1e-9});
  if (choices.one_in(2))
    call.limit = choices.pick({random_size(choices, length + 3), length * 7 / 8});
  call.temperature = random_temperature(choices);
}

/// The best few of one long row, which threads share; or even buckets of a sound.
void choose_long_series(Choices& choices, DataType type, Case& call) {
  if (call.op == Operator::top_k) {
    choose_input(choices, type, {choices.between(3000, 9000)}, call);
    call.k = 1 + random_size(choices, 60);
    return;
  }
  const int64_t size = choices.pick({2, 5, 8, 40, 70});
  call.axis = 0;
  call.bucket_size = size;
  call.with_mean = call.with_rms = choices.one_in(4);
  choose_input(choices, type, {size * choices.between(64, 90), choices.pick({1, 1, 2, 4})}, call);
}

}  // namespace

void choose_axis_case(Choices& choices, DataType type, int64_t budget, Case& call) {
  using enum Operator;
  const Operator op = call.op;
  if (op == top_p) {
    choose_nucleus(choices, type, budget, call);
    return;
  }
  if ((op == top_k || op == envelope) && choices.one_in(8)) {
    choose_long_series(choices, type, call);
    return;
  }
  const Shape shape = random_shape(choices, op == pad ? budget / 4 : budget);
  choose_input(choices, type, shape, call);
  const size_t axis = shape.empty() ? 0 : choices.below(shape.size());
  const int64_t length = shape[axis];

  if (op == fill) {
    choose_box(choices, call);
  } else if (op == pad) {
    choose_padding(choices, call);
  } else if (is_reduction(op)) {
    choose_reduction(choices, axis, call);
    choose_statistic_options(choices, call);
  } else {
    call.axis = spell(choices, axis, shape);
  }

  if (op == arg_max || op == arg_min) {
    call.keep_dims = choices.one_in(2);
    if (choices.one_in(6)) call.axis.reset();
    call.byte_indices = call.axis && length <= 257 && choices.one_in(2);
  } else if (op == envelope) {
    choose_buckets(choices, length, call);
  } else if (is_softmax(op)) {
    call.temperature = random_temperature(choices);
  } else if (op == top_k) {
    call.k = choices.one_in(8) ? choices.pick<int64_t>({0, length}) : random_size(choices, length);
    call.largest = !choices.one_in(3);
  }
  if (op >= top_k && op <= log_softmax && is_half(type) && choices.one_in(2)) {
    call.result_type = DataType::float32;
  }
}

}  // namespace poolpack::test
