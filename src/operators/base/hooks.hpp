// What the library's own bindings and tests add to a call, beside its public arguments.
#pragma once

#include <array>
#include <atomic>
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

/// The elements of a tensor that the core cannot address, such as a JavaScript array. Operators
/// pass them through a small staging area, chunk by chunk. Such a tensor's `data` points to this.
class Remote {
 public:
  virtual void read(const Transfer& transfer) = 0;
  virtual void write(const Transfer& transfer) = 0;
  /// Whether other threads may be writing between the tensor's elements.
  [[nodiscard]] virtual bool is_shared() const { return true; }

 protected:
  ~Remote() = default;
};

/// Lets tests see which methods ran, and reach the seams between tiles with small tensors. While it
/// lives, it applies to every call. A module makes none, so its linker drops all that asks for one.
struct Probe {
  Probe();
  Probe(const Probe&) = delete;
  Probe& operator=(const Probe&) = delete;
  ~Probe();

  /// Null outside the tests.
  static Probe* current();

  /// Divides the tiles' byte budgets and minimum sizes.
  size_t shrink = 1;
  /// Bit m is set once Method m has run.
  std::atomic<uint64_t> methods{0};
  /// The most working memory that one task has taken.
  std::atomic<size_t> most_scratch{0};
  /// Tasks take their working memory, and then fail as if they had not got it.
  bool rehearses = false;
};

/// While it lives, it applies to the operators that its thread calls.
class Hooks {
 public:
  Hooks();
  Hooks(const Hooks&) = delete;
  Hooks& operator=(const Hooks&) = delete;
  ~Hooks();

  /// Null if the thread has none.
  static const Hooks* current();

  /// Returns the `data` for a tensor whose elements `remote` has.
  void* add(Remote& remote);
  /// Null for ordinary memory.
  [[nodiscard]] Remote* remote_at(const void* data) const;

 private:
  /// As many as an operator has tensors.
  std::array<Remote*, 5> remotes_{};
  size_t count_ = 0;
};

}  // namespace poolpack::detail
