#pragma once

#include <initializer_list>

#include "configs/kernel_table.hpp"
#include "configs/message.hpp"
#include "operators/base/function_ref.hpp"
#include "operators/base/hooks.hpp"
#include "operators/base/method.hpp"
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

  [[nodiscard]] const Backend& backend() const { return *context_.backend; }
  [[nodiscard]] const Kernels& kernels() const { return *backend().kernels; }
  [[nodiscard]] const TypeKernels& kernels(DataType type) const { return kernels().types[type]; }
  /// How many elements of `item` bytes a vector holds.
  [[nodiscard]] int64_t lanes(size_t item) const;

  void note(Method method) const;
  /// A budget or minimum for tiles, as a test may have shrunk it.
  [[nodiscard]] int64_t scaled(int64_t amount) const;

  /// Null unless the tensor's elements are in another memory.
  [[nodiscard]] Remote* remote_of(const ConstTensor& tensor) const {
    return hooks_ != nullptr ? hooks_->remote_at(tensor.data) : nullptr;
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
  const Hooks* hooks_ = Hooks::current();
  StandardFloatMode float_mode_;
};

}  // namespace poolpack::detail
