// Error messages, without the kilobytes that printf would add to a Wasm module.
#pragma once

#include <array>
#include <concepts>
#include <initializer_list>
#include <string_view>

#include "poolpack/status.hpp"
#include "poolpack/tensor.hpp"

namespace poolpack::detail {

/// A value to show in a message. It borrows text and lists.
class Shown {
 public:
  Shown(const char* text) : Shown(std::string_view(text)) {}
  Shown(std::string_view text) : kind_(Kind::text), text_{text.data(), text.size()} {}
  Shown(std::integral auto integer)
      : kind_(Kind::integer), integer_(static_cast<int64_t>(integer)) {}
  Shown(double number) : kind_(Kind::number), number_(number) {}
  Shown(const List<int64_t>& list) : kind_(Kind::list), list_(&list) {}

 private:
  friend class Message;
  enum class Kind : uint8_t { text, integer, number, list };
  struct Text {
    const char* data;
    size_t size;
  };

  Kind kind_;
  union {
    Text text_;
    int64_t integer_;
    double number_;
    const List<int64_t>* list_;
  };
};

class Message {
 public:
  /// Starts with "who: ".
  explicit Message(const char* who);

  /// Appends `format`, with the next value in place of each "{}".
  void add(const char* format, const std::initializer_list<Shown>& values = {});

  [[nodiscard]] Status status(StatusCode code) const { return {code, {text_.data(), length_}}; }

 private:
  void put(std::string_view text);
  void put_integer(int64_t integer);
  void put_number(double number);
  void put_value(const Shown& value);

  std::array<char, 255> text_{};
  size_t length_ = 0;
};

}  // namespace poolpack::detail
