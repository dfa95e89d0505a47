#pragma once

#include <bit>
#include <cstdint>

namespace poolpack::detail {

/// Splits many positions by the same size, exactly, with a multiplication. All are below 2^31.
class Radix {
 public:
  Radix() : Radix(1) {}
  explicit Radix(int64_t divisor)
      : divisor_(static_cast<uint32_t>(divisor)),
        shift_(31 + static_cast<int>(std::bit_width(divisor_ - 1))),
        factor_(((uint64_t{1} << shift_) - 1) / divisor_ + 1) {}

  [[nodiscard]] uint32_t size() const { return divisor_; }

  [[nodiscard]] uint32_t quotient(uint32_t number) const {
    return static_cast<uint32_t>(number * factor_ >> shift_);
  }

  /// Leaves the quotient in `number`, and returns the remainder.
  uint32_t take_digit(uint32_t& number) const {
    const uint32_t whole = number;
    number = quotient(whole);
    return whole - number * divisor_;
  }

 private:
  uint32_t divisor_;
  int shift_;
  uint64_t factor_;
};

}  // namespace poolpack::detail
