#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <poolpack/poolpack.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace poolpack::bench {

/// The members of one line of JSON, whatever their nesting. Only our own lines are read, in which a
/// value is a word, a number or lists of numbers, so the punctuation can be dropped.
class Fields {
 public:
  explicit Fields(std::string line);

  [[nodiscard]] bool has(const std::string& key) const { return words_.contains(key); }
  /// Empty if the key is absent.
  [[nodiscard]] std::string word(const std::string& key) const;
  [[nodiscard]] bool flag(const std::string& key) const { return word(key) == "true"; }
  [[nodiscard]] bool lists(const std::string& key, const std::string& word) const;
  [[nodiscard]] std::vector<double> numbers(const std::string& key) const;
  [[nodiscard]] std::optional<double> number(const std::string& key) const;
  [[nodiscard]] std::optional<int64_t> integer(const std::string& key) const;
  [[nodiscard]] List<int64_t> list(const std::string& key) const;

 private:
  std::map<std::string, std::vector<std::string>> words_;
};

/// An entry of bench/jobs/, or a call of the sweep, in the words of the JavaScript API.
struct Job {
  explicit Job(const std::string& line);

  [[nodiscard]] bool is_pooling() const { return op.ends_with("Pool"); }

  Fields fields;
  std::string op;
  DataType type;
  Shape shape;
  // What the peers need. Their jobs have one stride, padding and dilation for all axes.
  List<int64_t> window;
  int64_t strides;
  int64_t padding;
  int64_t dilations;
  Layout layout;
  int64_t axis;
};

DataType type_named(std::string_view name);

}  // namespace poolpack::bench
