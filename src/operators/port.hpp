#pragma once

#include "operators/box.hpp"
#include "operators/scratch.hpp"

namespace poolpack::detail {

/// A task's way to a tensor: in place where the core can address it, else through a staging area.
class Port {
 public:
  /// `whole` is the tensor's shape as the operator sees it, and `largest` the largest box to come.
  Port(const ConstTensor& tensor, const Box& whole, const Box& largest, Scratch& scratch);
  /// With a staging area that the caller provides.
  Port(const ConstTensor& tensor, const Box& whole, std::byte* staging);

  /// Null unless the tensor is remote.
  [[nodiscard]] std::byte* staging() const { return remote_ != nullptr ? tensor_.data : nullptr; }

  /// A block stays valid until the next `read` or `open`.
  [[nodiscard]] Block read(const Box& box) const;
  /// Gives a block to write, which `close` then delivers.
  [[nodiscard]] Block open(const Box& box) const;
  void close(const Block& block) const;

 private:
  void transfer(const Block& block, bool inward) const;

  Remote* remote_;
  /// Of a remote tensor, `data` is the staging area and `steps` count elements.
  Block tensor_;
};

}  // namespace poolpack::detail
