#pragma once

#include <initializer_list>

#include "configs/element_kernels.hpp"
#include "configs/message.hpp"
#include "configs/tables.hpp"
#include "operators/base/function_ref.hpp"
#include "operators/base/probe.hpp"
#include "operators/base/remote.hpp"
#include "operators/base/tuning.hpp"
#include "poolpack/backend.hpp"
#include "poolpack/context.hpp"

/// Returns a failed Status to the caller.
#define POOLPACK_TRY(expression)                                      \
  do {                                                                \
    if (Status status_ = (expression); !status_.ok()) return status_; \
  } while (false)

namespace poolpack::detail {

/// Keeps the thread in IEEE's default float mode, whatever the caller has set.
class StandardFloatMode {
 public:
  StandardFloatMode();
  StandardFloatMode(const StandardFloatMode&) = delete;
  StandardFloatMode& operator=(const StandardFloatMode&) = delete;
  ~StandardFloatMode();

 private:
  uint64_t saved_;
};

/// One call of a public function: the name for its errors, its kernels and its threads.
class Call {
 public:
  explicit Call(const char* name, const Context& context = {}) : name_(name), context_(context) {}

  /// Settles the backend. Everything below the errors needs that.
  Status start();

  Status type_error(const char* format, const std::initializer_list<Shown>& values = {}) const;
  Status value_error(const char* format, const std::initializer_list<Shown>& values = {}) const;
  Status out_of_memory() const;
  /// The start of a message that is put together piece by piece.
  [[nodiscard]] Message message() const { return Message(name_); }

  [[nodiscard]] const Target& target() const { return *context_.backend->target; }
  template <class Table>
  [[nodiscard]] const Table& kernels() const {
    return table_of<Table>(target());
  }
  template <class Kernels>
  [[nodiscard]] const Kernels& kernels(DataType type) const {
    return table_of<Kernels>(target(), type);
  }
  [[nodiscard]] const MoveKernels& moves() const { return kernels<MoveKernels>(); }
  /// How many elements of `item` bytes a vector holds.
  [[nodiscard]] int64_t lanes(size_t item) const;

  /// Null unless the tensor's elements are in another memory.
  [[nodiscard]] Remote* remote_of(const ConstTensor& tensor) const {
    return remotes_ != nullptr ? remotes_->at(tensor.data) : nullptr;
  }
  /// How many tasks can run at once. Results must not depend on it.
  [[nodiscard]] size_t threads() const;
  /// Calls `task(i)` for each i below `count`, on the executor's threads if there is one.
  void parallel_for(size_t count, FunctionRef<void(size_t)> task) const;

 private:
  Status error(StatusCode code, const char* format,
               const std::initializer_list<Shown>& values) const;

  const char* name_;
  Context context_;
  const Remotes* remotes_ = Remotes::current();
  StandardFloatMode float_mode_;
};

}  // namespace poolpack::detail
