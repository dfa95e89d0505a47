// Families of calls on a given input, for tests that are about the input.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "reference/reference.hpp"

namespace poolpack::test {

/// Every operator that can work along the whole of one axis of a matrix, and takes its type.
inline std::vector<Case> calls_along(const Array& matrix, int64_t axis) {
  using enum Operator;
  const int64_t length = matrix.shape()[static_cast<size_t>(axis)];
  const Layout layout = axis == 0 ? Layout::nhwc : Layout::nchw;
  const PoolOptions whole{.window = {length}, .strides = 1, .layout = layout};

  std::vector<Case> calls;
  for (const Operator op :
       {max_pool, min_pool, average_pool, l2_pool, arg_max_pool, arg_min_pool}) {
    calls.push_back({.op = op, .input = matrix, .pool = whole});
  }
  for (const Operator op : {reduce_max, reduce_min, reduce_mean}) {
    calls.push_back({.op = op, .input = matrix, .axes = {axis}});
  }
  for (const Operator op : {arg_max, arg_min, softmax, log_softmax}) {
    calls.push_back({.op = op, .input = matrix, .axis = axis});
  }
  for (const bool largest : {true, false}) {
    calls.push_back({.op = top_k,
                     .input = matrix,
                     .axis = axis,
                     .k = std::min<int64_t>(length, 2),
                     .largest = largest});
  }
  for (const bool indices : {false, true}) {
    calls.push_back(
        {.op = envelope, .input = matrix, .axis = axis, .buckets = 1, .with_indices = indices});
  }
  std::erase_if(calls, [](const Case& call) { return !takes(call.op, call.input.type()); });
  return calls;
}

}  // namespace poolpack::test
