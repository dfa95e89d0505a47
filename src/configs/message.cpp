#include "configs/message.hpp"

#include <charconv>
#include <cmath>

namespace poolpack::detail {

Message::Message(const char* who) { add("{}: ", {who}); }

void Message::add(const char* format, const std::initializer_list<Shown>& values) {
  const Shown* value = values.begin();
  for (const char* at = format; *at != '\0'; ++at) {
    if (*at == '{' && value != values.end()) {
      put_value(*value++);
      ++at;
    } else {
      put({at, 1});
    }
  }
}

void Message::put(std::string_view text) {
  for (const char letter : text) {
    if (length_ < text_.size()) text_[length_++] = letter;
  }
}

void Message::put_integer(int64_t integer) {
  char digits[20];
  const char* const end = std::to_chars(digits, digits + sizeof digits, integer).ptr;
  put({digits, static_cast<size_t>(end - digits)});
}

// Nine decimals at most, with an exponent where that would show too little or too much.
void Message::put_number(double number) {
  if (std::isnan(number)) return put("NaN");
  if (number < 0) put("-");
  number = std::abs(number);
  if (std::isinf(number)) return put("Infinity");

  int exponent = 0;
  if (number >= 1e15 || (number != 0 && number < 1e-4)) {
    for (; number >= 10; ++exponent) number /= 10;
    for (; number < 1; --exponent) number *= 10;
  }
  constexpr int64_t billion = 1'000'000'000;
  const auto whole = static_cast<int64_t>(number);
  auto fraction = static_cast<int64_t>(std::rint((number - static_cast<double>(whole)) * billion));
  put_integer(whole + fraction / billion);
  fraction %= billion;
  if (fraction != 0) put(".");
  for (int64_t unit = billion / 10; fraction != 0; unit /= 10) {
    put_integer(fraction / unit);
    fraction %= unit;
  }
  if (exponent != 0) {
    put("e");
    put_integer(exponent);
  }
}

void Message::put_value(const Shown& value) {
  switch (value.kind_) {
    case Shown::Kind::text:
      return put({value.text_.data, value.text_.size});
    case Shown::Kind::integer:
      return put_integer(value.integer_);
    case Shown::Kind::number:
      return put_number(value.number_);
    case Shown::Kind::list:
      put("[");
      for (size_t i = 0; i < value.list_->size(); ++i) {
        if (i != 0) put(", ");
        put_integer((*value.list_)[i]);
      }
      return put("]");
  }
}

}  // namespace poolpack::detail
