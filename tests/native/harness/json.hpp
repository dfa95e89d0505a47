// Cases as JSON, in the words of the JavaScript API: for the corpus, and for reports of failures.
#pragma once

#include <functional>
#include <string>

#include "reference/case.hpp"

namespace poolpack::test {

/// Gives the JSON members that stand for an array's elements.
using ElementWriter = std::function<std::string(const Array&)>;

const char* name_of(Operator op);

std::string to_json(const Shape& shape);
std::string to_json(const Array& array, const ElementWriter& elements);
/// The members `op`, `input` and `options`, without braces.
std::string to_json_members(const Case& call, const ElementWriter& elements);

}  // namespace poolpack::test
