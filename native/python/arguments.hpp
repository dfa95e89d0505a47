// Reads a call's keywords. It checks their kinds, and leaves their values to the core.
#pragma once

#include <nanobind/nanobind.h>

#include <array>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "poolpack/poolpack.hpp"

namespace poolpack::python {

namespace nb = nanobind;

using Key = std::string_view;

/// A keyword that is None counts as absent.
class Arguments {
 public:
  Arguments(std::string_view name, const nb::dict& given);

  /// Null if it is absent.
  [[nodiscard]] nb::handle operator[](Key key) const;

  [[nodiscard]] bool flag(Key key) const;
  [[nodiscard]] std::optional<int64_t> integer(Key key) const;
  [[nodiscard]] std::optional<double> number(Key key) const;
  /// A number that stands for an element of this type.
  [[nodiscard]] std::optional<double> element(Key key, DataType type) const;
  /// The place of a word among its choices, in any letter case. 0 if it is absent.
  template <class Enum = size_t>
  [[nodiscard]] Enum choice(Key key, std::initializer_list<std::string_view> words) const {
    const nb::handle value = (*this)[key];
    return static_cast<Enum>(value ? choice_of(key, value, words) : 0);
  }

  template <class T>
  [[nodiscard]] T required(const std::optional<T>& value, Key key) const {
    if (!value) fail(StatusCode::invalid_type, std::string(key) + " is required");
    return *value;
  }

  // A list that is given must have entries, since the core reads an empty one as absent.

  [[nodiscard]] std::vector<nb::object> entries(Key key) const;
  [[nodiscard]] std::vector<int64_t> long_list(Key key) const;
  [[nodiscard]] std::vector<double> elements(Key key, DataType type) const;
  [[nodiscard]] List<int64_t> integers(Key key) const;
  /// Each entry is an integer, or a pair of them.
  [[nodiscard]] List<Pad> pads(Key key) const;
  /// Whether it is given, and is no single value.
  [[nodiscard]] bool is_list(Key key) const;

  [[nodiscard]] size_t choice_of(Key key, nb::handle value,
                                 std::initializer_list<std::string_view> words) const;

  [[noreturn]] void fail(StatusCode code, const std::string& message) const;
  /// Says that `key` must be what is `needed`, and what it is.
  [[noreturn]] void refuse(StatusCode code, Key key, std::string_view needed,
                           nb::handle value) const;
  /// Raises a failure of the core, in this call's name.
  void check(const Status& status) const;

 private:
  struct Entry {
    Key key;
    nb::handle value;
  };

  [[nodiscard]] std::vector<nb::object> entries_of(Key key, nb::handle list) const;
  [[nodiscard]] int64_t integer_of(Key key, nb::handle value) const;
  [[nodiscard]] double number_of(Key key, nb::handle value) const;
  [[nodiscard]] double element_of(Key key, nb::handle value, DataType type) const;

  std::string_view name_;
  /// As many as an operator has keywords.
  std::array<Entry, 24> entries_;
  size_t count_ = 0;
};

}  // namespace poolpack::python
