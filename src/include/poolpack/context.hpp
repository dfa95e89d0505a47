#pragma once

#include <cstddef>

namespace poolpack {

struct Backend;

/// A parallel-for, to be implemented by the caller's thread pool.
class Executor {
 public:
  using Task = void (*)(void* argument, size_t index);

  virtual ~Executor() = default;

  /// How many tasks can run at once.
  [[nodiscard]] virtual size_t concurrency() const = 0;

  /// Calls `task(argument, i)` once for each i below `count`, in any order and on any threads, and
  /// returns when all have finished.
  virtual void parallel_for(size_t count, Task task, void* argument) = 0;
};

/// How an operator runs. Results depend on neither the backend nor the executor.
struct Context {
  /// Null for the default backend.
  const Backend* backend = nullptr;
  /// Null to run on the calling thread.
  Executor* executor = nullptr;
};

}  // namespace poolpack
