#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace poolpack {

enum class StatusCode : uint8_t {
  ok,
  /// An argument is missing or of the wrong kind, such as an element type that an operator lacks.
  invalid_type,
  /// An argument has a wrong value, or is past a limit.
  invalid_value,
  out_of_memory,
};

/// The outcome of a call. A failed call has leaked nothing and written nothing outside its outputs.
class [[nodiscard]] Status {
 public:
  // User-provided, so that even `return {}` leaves the message buffer untouched.
  Status() { message_[0] = '\0'; }

  Status(StatusCode code, std::string_view message) : code_(code) {
    const size_t length = message.size() < message_.size() ? message.size() : message_.size() - 1;
    for (size_t i = 0; i < length; ++i) message_[i] = message[i];
    message_[length] = '\0';
  }

  [[nodiscard]] bool ok() const { return code_ == StatusCode::ok; }
  [[nodiscard]] StatusCode code() const { return code_; }
  /// "function: what was wrong, and what is needed". Empty on success.
  [[nodiscard]] const char* message() const { return message_.data(); }

 private:
  StatusCode code_ = StatusCode::ok;
  std::array<char, 255> message_;
};

}  // namespace poolpack
