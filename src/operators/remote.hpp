#pragma once

#include <cstddef>
#include <cstdint>

namespace poolpack::detail {

/// `rows` runs of `length` elements of a tensor. In the staging area they lie end to end.
/// Offsets count elements, since bytes would overflow in wasm32.
struct Transfer {
  uint32_t offset;
  uint32_t length;
  uint32_t rows;
  uint32_t stride;
  std::byte* staging;
};

/// The elements of a dense tensor that the core cannot address, such as a JavaScript array.
/// Operators pass them through a small staging area, chunk by chunk.
class Remote {
 public:
  virtual void read(const Transfer& transfer) = 0;
  virtual void write(const Transfer& transfer) = 0;

 protected:
  ~Remote() = default;
};

}  // namespace poolpack::detail
