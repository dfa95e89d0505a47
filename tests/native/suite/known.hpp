// For answers that are worked out from the rules. They hold the reference to the documented rules,
// and through it the library.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "suite/assertions.hpp"

namespace poolpack::test {

inline constexpr std::array every_float{DataType::float32, DataType::float16, DataType::bfloat16,
                                        DataType::float64};
inline constexpr std::array every_integer{DataType::uint8,  DataType::int8,   DataType::uint16,
                                          DataType::int16,  DataType::uint32, DataType::int32,
                                          DataType::uint64, DataType::int64};
inline constexpr std::array every_type{DataType::float32, DataType::float16, DataType::bfloat16,
                                       DataType::float64, DataType::uint8,   DataType::int8,
                                       DataType::uint16,  DataType::int16,   DataType::uint32,
                                       DataType::int32,   DataType::uint64,  DataType::int64};

inline Array int32s(std::initializer_list<double> values) {
  return row_of(DataType::int32, values);
}

inline Array row_from(DataType type, int64_t length,
                      const std::function<double(int64_t)>& element) {
  Array row(type, {length});
  for (int64_t i = 0; i < length; ++i) row.set(static_cast<size_t>(i), element(i));
  return row;
}

inline Array row_of_bits(DataType type, std::initializer_list<uint64_t> words) {
  Array row(type, {std::ssize(words)});
  for (size_t i = 0; i < words.size(); ++i) row.set_bits(i, words.begin()[i]);
  return row;
}

inline testing::AssertionResult gives(const Case& call, const std::vector<Array>& outputs) {
  const Answer answer = reference(call);
  if (answer.size() != outputs.size()) return passes("the reference gives other outputs");
  for (size_t i = 0; i < outputs.size(); ++i) {
    const std::string found = difference(outputs[i], answer[i]);
    if (!found.empty()) return passes(found + ", says the reference of " + describe(call));
  }
  return passes(check_every_backend(call, answer, {}));
}

inline testing::AssertionResult is_refused(const Case& call) { return gives(call, {}); }

/// A row in each of some channels.
inline Array in_channels(const Array& row, Layout layout) {
  constexpr size_t channels = 5;
  const bool last = layout == Layout::nhwc;
  Array all(row.type(), last ? Shape{std::ssize(row), channels} : Shape{channels, std::ssize(row)});
  for (size_t i = 0; i < all.size(); ++i)
    all.set_bits(i, row.bits(last ? i / channels : i % row.size()));
  return all;
}

/// For a pooling of one row: alone, and in the channels of either layout.
inline testing::AssertionResult pools_to(const Case& call, const std::vector<Array>& rows) {
  testing::AssertionResult result = gives(call, rows);
  for (const Layout layout : {Layout::nhwc, Layout::nchw}) {
    Case wide = call;
    wide.input = in_channels(call.input, layout);
    wide.pool.layout = layout;
    std::vector<Array> outputs = rows;
    for (Array& output : outputs) output = in_channels(output, layout);
    if (result) result = gives(wide, outputs);
  }
  return result;
}

/// The same, for one output in the type that the call asks for.
inline testing::AssertionResult pools_to_values(const Case& call,
                                                std::initializer_list<double> values) {
  return pools_to(call, {row_of(call.value_type(), values)});
}

/// For a statistic of a whole row: as a reduction, and as a pooling by one window.
inline testing::AssertionResult comes_to(Case call, Operator pooling, double value) {
  const testing::AssertionResult reduced = gives(call, {Array(call.value_type(), {}, value)});
  call.op = pooling;
  call.pool.window = call.input.shape();
  call.pool.strides = 1;
  return reduced ? pools_to_values(call, {value}) : reduced;
}

}  // namespace poolpack::test
