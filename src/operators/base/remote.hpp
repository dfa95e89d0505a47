// Tensors whose elements the core cannot address, such as JavaScript's arrays.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace poolpack::detail {

/// `rows` runs of `length` elements of a tensor. Offsets count elements from the tensor's first,
/// since bytes would overflow in wasm32.
struct Transfer {
  int32_t offset;
  uint32_t length;
  uint32_t rows;
  /// From one run's start to the next one's.
  int32_t stride;
  std::byte* staging;
  /// From one run's start to the next one's in the staging area, in bytes.
  int32_t staged_step = 0;
};

/// Operators pass such elements through a small staging area, chunk by chunk. The tensor's `data`
/// points to this.
class Remote {
 public:
  virtual void read(const Transfer& transfer) = 0;
  virtual void write(const Transfer& transfer) = 0;
  /// Whether other threads may be writing between the tensor's elements.
  [[nodiscard]] virtual bool is_shared() const { return true; }

 protected:
  ~Remote() = default;
};

/// The remote tensors among the arguments of the operators that its thread calls while it lives.
class Remotes {
 public:
  Remotes();
  Remotes(const Remotes&) = delete;
  Remotes& operator=(const Remotes&) = delete;
  ~Remotes();

  /// Null if the thread has none.
  static const Remotes* current();

  /// Returns the `data` for a tensor whose elements `remote` has.
  void* add(Remote& remote);
  /// Null for ordinary memory.
  [[nodiscard]] Remote* at(const void* data) const;

 private:
  /// As many as an operator has tensors.
  std::array<Remote*, 9> remotes_{};
  size_t count_ = 0;
};

}  // namespace poolpack::detail
