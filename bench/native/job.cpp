#include "job.hpp"

#include <algorithm>
#include <sstream>
#include <stdexcept>

namespace poolpack::bench {
namespace {

bool is_one_of(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

Layout layout_named(std::string_view name) {
  if (name.empty()) return Layout::unspecified;
  return name == "nhwc" ? Layout::nhwc : Layout::nchw;
}

bool has_padding_rule(const Fields& fields) {
  const std::string padding = fields.word("padding");
  return padding.starts_with("same") || padding == "causal";
}

}  // namespace

Fields::Fields(std::string line) {
  std::ranges::replace_if(line, [](char c) { return is_one_of(c, "{}[]\","); }, ' ');
  std::istringstream stream(line);
  std::string key;
  for (std::string word; stream >> word;) {
    if (word.front() == ':') {
      // The word before was a key, not a value.
      const std::string name = words_[key].back();
      words_[key].pop_back();
      key = name;
      word.erase(0, 1);
    }
    if (!word.empty()) words_[key].push_back(word);
  }
}

std::string Fields::word(const std::string& key) const {
  return has(key) ? words_.at(key).at(0) : "";
}

bool Fields::lists(const std::string& key, const std::string& word) const {
  return has(key) && std::ranges::count(words_.at(key), word) != 0;
}

std::vector<double> Fields::numbers(const std::string& key) const {
  std::vector<double> values;
  if (!has(key)) return values;
  for (const std::string& word : words_.at(key)) values.push_back(std::stod(word));
  return values;
}

std::optional<double> Fields::number(const std::string& key) const {
  return has(key) ? std::optional(std::stod(word(key))) : std::nullopt;
}

std::optional<int64_t> Fields::integer(const std::string& key) const {
  return has(key) ? std::optional<int64_t>(std::stoll(word(key))) : std::nullopt;
}

List<int64_t> Fields::list(const std::string& key) const {
  List<int64_t> values;
  for (const double value : numbers(key)) values.push_back(static_cast<int64_t>(value));
  return values;
}

Job::Job(const std::string& line)
    : fields(line),
      op(fields.word("operator")),
      type(type_named(fields.word("dtype"))),
      shape(fields.list("shape")),
      window(fields.list("window")),
      strides(fields.integer("strides").value_or(1)),
      padding(has_padding_rule(fields) ? 0 : fields.integer("padding").value_or(0)),
      dilations(fields.integer("dilations").value_or(1)),
      layout(layout_named(fields.word("layout"))),
      axis(fields.integer(fields.has("axes") ? "axes" : "axis").value_or(0)) {}

DataType type_named(std::string_view name) {
  static const std::map<std::string_view, DataType> types{
      {"float32", DataType::float32}, {"float16", DataType::float16},
      {"uint8", DataType::uint8},     {"int8", DataType::int8},
      {"int16", DataType::int16},     {"int32", DataType::int32},
      {"uint32", DataType::uint32},   {"uint16", DataType::uint16},
      {"float64", DataType::float64}, {"int64", DataType::int64},
#ifndef POOLPACK_BENCH_BASELINE
      {"uint64", DataType::uint64},   {"bfloat16", DataType::bfloat16},
#endif
  };
  if (!types.contains(name)) throw std::runtime_error("there is no type " + std::string(name));
  return types.at(name);
}

}  // namespace poolpack::bench
