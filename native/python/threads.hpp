#pragma once

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

#include "poolpack/context.hpp"

namespace poolpack::python {

/// Starts threads for each loop. None outlives a call, so `fork` and exit need no care.
class Threads final : public Executor {
 public:
  explicit Threads(size_t count) : count_(count) {}

  [[nodiscard]] size_t concurrency() const override { return count_; }

  void parallel_for(size_t count, Task task, void* argument) override {
    std::atomic<size_t> next = 0;
    const auto work = [&] {
      for (size_t index = next++; index < count; index = next++) task(argument, index);
    };
    std::vector<std::thread> workers;
    try {
      while (workers.size() + 1 < std::min(count, count_)) workers.emplace_back(work);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): fewer threads do it all.
    }
    work();
    for (std::thread& worker : workers) worker.join();
  }

 private:
  size_t count_;
};

}  // namespace poolpack::python
