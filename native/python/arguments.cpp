#include "arguments.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <algorithm>
#include <span>

namespace poolpack::python {
namespace {

using enum StatusCode;

/// NumPy's and PyTorch's numbers may have no axes, and then have no length.
bool has_length(nb::handle value) {
  if (PyLong_Check(value.ptr()) || nb::isinstance<nb::str>(value)) return false;
  if (PySequence_Size(value.ptr()) >= 0) return true;
  PyErr_Clear();
  return false;
}

/// Null unless Python would take the value as an index.
nb::object index_of(nb::handle value) {
  if (PyBool_Check(value.ptr()) || PyIndex_Check(value.ptr()) == 0) return {};
  nb::object index = nb::steal(PyNumber_Index(value.ptr()));
  if (!index) PyErr_Clear();
  return index;
}

bool is_same_word(std::string_view given, std::string_view word) {
  return std::ranges::equal(given, word, {},
                            [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; });
}

}  // namespace

Arguments::Arguments(std::string_view name, const nb::dict& given) : name_(name) {
  for (const auto [key, value] : given) {
    if (!value.is_none()) entries_.at(count_++) = {nb::cast<Key>(key), value};
  }
}

nb::handle Arguments::operator[](Key key) const {
  for (const Entry& entry : std::span(entries_.data(), count_)) {
    if (entry.key == key) return entry.value;
  }
  return {};
}

void Arguments::fail(StatusCode code, const std::string& message) const {
  PyObject* const type = code == invalid_type    ? PyExc_TypeError
                         : code == invalid_value ? PyExc_ValueError
                                                 : PyExc_MemoryError;
  PyErr_SetString(type, (std::string(name_) + ": " + message).c_str());
  throw nb::python_error();
}

void Arguments::refuse(StatusCode code, Key key, std::string_view needed, nb::handle value) const {
  const auto shown = nb::cast<std::string>(nb::module_::import_("reprlib").attr("repr")(value));
  fail(code, std::string(key) + " must be " + std::string(needed) + ", got " + shown);
}

void Arguments::check(const Status& status) const {
  if (status.ok()) return;
  std::string message = status.message();
  if (!message.starts_with("POOLPACK_BACKEND")) message.erase(0, message.find(": ") + 2);
  for (const auto& [words, keyword] :
       {std::pair<Key, Key>{"the output", "out"}, {"the input", "x"}}) {
    if (message.starts_with(words)) message.replace(0, words.size(), keyword);
  }
  fail(status.code(), message);
}

int64_t Arguments::integer_of(Key key, nb::handle value) const {
  const nb::object index = index_of(value);
  if (!index) refuse(invalid_type, key, "an integer", value);
  int64_t integer = 0;
  if (!nb::try_cast(index, integer)) refuse(invalid_value, key, "an integer of 64 bits", value);
  return integer;
}

double Arguments::number_of(Key key, nb::handle value) const {
  double number = 0;
  if (!nb::try_cast(value, number)) refuse(invalid_type, key, "a number", value);
  return number;
}

// The core takes a float64, which would silently stand for another 64-bit integer than was meant.
double Arguments::element_of(Key key, nb::handle value, DataType type) const {
  const double number = number_of(key, value);
  if (type != DataType::int64 && type != DataType::uint64) return number;
  const nb::object index = index_of(value);
  const nb::int_ highest(type == DataType::int64 ? uint64_t{INT64_MAX} : UINT64_MAX);
  if (index && !index.equal(nb::float_(number)) && !index.equal(highest))
    refuse(invalid_value, key, "the type's highest value, or one that float64 holds exactly",
           value);
  return number;
}

size_t Arguments::choice_of(Key key, nb::handle value,
                            std::initializer_list<std::string_view> words) const {
  std::string_view given;
  const bool is_text = nb::try_cast(value, given);
  const auto* found =
      std::ranges::find_if(words, [&](std::string_view word) { return is_same_word(given, word); });
  if (is_text && found != words.end()) return static_cast<size_t>(found - words.begin());
  if (key == "border" && is_same_word(given, "reflect")) {
    fail(invalid_value,
         "border 'reflect' can mean two things: 'symmetric' (c b a | a b c) as in scipy.ndimage, "
         "or 'mirror' (d c b | a b c) as in numpy.pad and PyTorch");
  }
  std::string choices;
  for (const std::string_view word : words)
    choices += (choices.empty() ? "one of '" : ", '") + std::string(word) + "'";
  refuse(is_text ? invalid_value : invalid_type, key, choices, value);
}

bool Arguments::flag(Key key) const {
  const nb::handle value = (*this)[key];
  if (!value || PyBool_Check(value.ptr())) return value.ptr() == Py_True;
  if (!nb::isinstance(value, nb::module_::import_("numpy").attr("bool_")))
    refuse(invalid_type, key, "True or False", value);
  return PyObject_IsTrue(value.ptr()) == 1;
}

std::optional<int64_t> Arguments::integer(Key key) const {
  const nb::handle value = (*this)[key];
  return value ? std::optional(integer_of(key, value)) : std::nullopt;
}

std::optional<double> Arguments::number(Key key) const {
  const nb::handle value = (*this)[key];
  return value ? std::optional(number_of(key, value)) : std::nullopt;
}

std::optional<double> Arguments::element(Key key, DataType type) const {
  const nb::handle value = (*this)[key];
  return value ? std::optional(element_of(key, value, type)) : std::nullopt;
}

bool Arguments::is_list(Key key) const {
  const nb::handle value = (*this)[key];
  return value && has_length(value);
}

std::vector<nb::object> Arguments::entries_of(Key key, nb::handle list) const {
  if (!has_length(list)) refuse(invalid_type, key, "a sequence", list);
  std::vector<nb::object> all;
  all.reserve(nb::len(list));
  for (const nb::handle entry : list) all.push_back(nb::borrow(entry));
  if (all.empty()) refuse(invalid_value, key, "a sequence with some entries", list);
  return all;
}

std::vector<nb::object> Arguments::entries(Key key) const {
  const nb::handle list = (*this)[key];
  return list ? entries_of(key, list) : std::vector<nb::object>{};
}

std::vector<int64_t> Arguments::long_list(Key key) const {
  std::vector<int64_t> all;
  for (const nb::object& entry : entries(key)) all.push_back(integer_of(key, entry));
  return all;
}

std::vector<double> Arguments::elements(Key key, DataType type) const {
  std::vector<double> all;
  for (const nb::object& entry : entries(key)) all.push_back(element_of(key, entry, type));
  return all;
}

List<int64_t> Arguments::integers(Key key) const {
  List<int64_t> all;
  for (const nb::object& entry : entries(key)) all.push_back(integer_of(key, entry));
  return all;
}

List<Pad> Arguments::pads(Key key) const {
  List<Pad> all;
  for (const nb::object& entry : entries(key)) {
    if (!has_length(entry)) {
      all.push_back(integer_of(key, entry));
      continue;
    }
    const std::vector<nb::object> pair = entries_of(key, entry);
    if (pair.size() != 2) refuse(invalid_value, key, "integers or (before, after) pairs", entry);
    all.push_back({integer_of(key, pair[0]), integer_of(key, pair[1])});
  }
  return all;
}

}  // namespace poolpack::python
