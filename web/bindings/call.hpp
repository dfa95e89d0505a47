#pragma once

#include <emscripten/val.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "operators/base/hooks.hpp"
#include "poolpack/status.hpp"
#include "poolpack/tensor.hpp"

namespace poolpack::web {

/// The arguments of one call: a JavaScript object of numbers, lists of numbers and tensors, whose
/// kinds and integer ranges web/js has checked. Keys must be string literals, since JavaScript
/// remembers their text by address. Nothing here throws.
class Call {
 public:
  /// What `read` gives for an argument that is not a list.
  static constexpr int absent = -1;
  static constexpr int scalar = -2;

  explicit Call(const emscripten::val& arguments) : handle_(arguments.as_handle()) {}

  /// Copies a number, or as much of a list as fits, and returns the list's whole length.
  int read(const char* key, std::span<double> numbers) const;

  [[nodiscard]] double number(const char* key, double otherwise) const;
  [[nodiscard]] std::optional<int64_t> integer(const char* key) const;
  [[nodiscard]] List<int64_t> integers(const char* key) const;
  /// From a flat list of before, after, before, after…
  [[nodiscard]] List<Pad> pads(const char* key) const;

  /// A flag, or an enumerator by its position. The default is the first.
  template <class Choice>
  [[nodiscard]] Choice choice(const char* key) const {
    return static_cast<Choice>(static_cast<int>(number(key, 0)));
  }

  /// Gives a result its array, unless the caller brought one. On failure, JavaScript has the error.
  [[nodiscard]] bool create(const char* key, const Shape& shape) const;

  void write_text(const char* key, const char* text) const;

  /// Leaves a failure for JavaScript to throw, and returns `status.ok()`.
  bool check(const Status& status) const;  // NOLINT(modernize-use-nodiscard): last steps ignore it.

 private:
  friend class Operand;
  emscripten::EM_VAL handle_;
  mutable detail::Hooks hooks_;
};

/// A tensor among the arguments. If its elements are outside the Wasm memory, it is their `Remote`.
class Operand final : detail::Remote {
 public:
  Operand(const Call& call, const char* key);
  Operand(const Operand&) = delete;
  Operand& operator=(const Operand&) = delete;
  ~Operand() = default;

  [[nodiscard]] bool present() const { return present_; }
  [[nodiscard]] const Tensor& tensor() const { return tensor_; }

  void read(const detail::Transfer& transfer) override;
  void write(const detail::Transfer& transfer) override;

 private:
  emscripten::EM_VAL call_;
  const char* key_;
  bool present_ = false;
  Tensor tensor_;
};

}  // namespace poolpack::web
