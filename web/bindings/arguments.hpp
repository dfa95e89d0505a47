#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>
#include <span>

#include "frame.hpp"
#include "operators/base/remote.hpp"
#include "poolpack/status.hpp"
#include "poolpack/tensor.hpp"

namespace poolpack::web {

/// An option's name, hashed as web/js/frame.ts does it.
struct Key {
  consteval Key(const char* name) {
    uint32_t bits = 0;
    while (*name != '\0') bits = 31 * bits + static_cast<uint32_t>(*name++);
    hash = bits;
  }

  double hash = 0;
};

/// The call that is in the frame. web/js has checked its kinds, and that its integers fit.
class Arguments {
 public:
  [[nodiscard]] static std::optional<double> number(Key key);
  [[nodiscard]] static std::optional<int64_t> integer(Key key);
  /// Empty unless the option is a list.
  [[nodiscard]] static std::span<const double> numbers(Key key);
  [[nodiscard]] static List<int64_t> integers(Key key);
  /// From a flat list of before, after, before, after…
  [[nodiscard]] static List<Pad> pads(Key key);

  /// Every option, as the frame lists them.
  [[nodiscard]] static std::span<const double> all_options();

  /// A flag, or an enumerator by its position.
  template <class Choice>
  [[nodiscard]] static Choice choice(Key key, Choice otherwise = {}) {
    const std::optional<int64_t> position = integer(key);
    return position ? static_cast<Choice>(*position) : otherwise;
  }

  [[nodiscard]] static bool has_extra() {
    return frame.tensors[extra_slot].form != Description::Form::absent;
  }
  [[nodiscard]] static bool gives_number() {
    return frame.tensors[first_result_slot].form == Description::Form::number;
  }

  [[nodiscard]] ConstTensor operand(Slot slot);
  /// The input of an operator that works in place.
  [[nodiscard]] Tensor written_input();
  /// A new result, or the caller's `out`. If that cannot take the shape, the operator will say so.
  [[nodiscard]] Tensor result(size_t which, const Shape& shape);
  /// Gives a new result the shape and the elements of one that the core owns.
  void hand_over(size_t which, const ConstTensor& owned);

  /// Reads the extra, if there is one, as a list of `double` or `int64_t` that lives as long as
  /// this.
  template <class Number>
  Status long_list(std::span<const Number>& list);

 private:
  template <class AnyTensor>
  AnyTensor described(size_t slot);

  struct Free {
    void operator()(void* block) const { std::free(block); }
  };

  detail::Remotes remotes_;
  std::unique_ptr<void, Free> list_memory_;
};

/// Calls an operator on what is in the frame.
using Binding = Status (*)(Arguments&);

}  // namespace poolpack::web
