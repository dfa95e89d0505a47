// An executor on OpenMP. It is all in this header, so only programs that include it need OpenMP.
#pragma once

#include <omp.h>

#include <cstddef>

#include "poolpack/context.hpp"

namespace poolpack {

class OpenMpExecutor final : public Executor {
 public:
  explicit OpenMpExecutor(int threads = omp_get_max_threads())
      : threads_(threads < 1 ? 1 : threads) {}

  [[nodiscard]] size_t concurrency() const override { return static_cast<size_t>(threads_); }

  void parallel_for(size_t count, Task task, void* argument) override {
    const auto end = static_cast<ptrdiff_t>(count);  // MSVC's OpenMP needs a signed counter.
#pragma omp parallel for num_threads(threads_) schedule(dynamic)
    for (ptrdiff_t i = 0; i < end; ++i) task(argument, static_cast<size_t>(i));
  }

 private:
  int threads_;
};

}  // namespace poolpack
