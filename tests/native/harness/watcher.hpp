#pragma once

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <set>
#include <string_view>

#include "operators/base/probe.hpp"

namespace poolpack::test {

/// The names given to `note_path`.
using Paths = std::set<std::string_view>;

/// The library's probe while it lives.
class Watcher final : public detail::Probe {
 public:
  Watcher() { active = this; }
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;
  ~Watcher() { active = nullptr; }

  void reached(const char* path) override {
    const std::scoped_lock lock(mutex_);
    paths.insert(path);
  }
  bool may_run(int64_t bytes) override {
    most_bytes = std::max(most_bytes, bytes);
    return !stops_plans;
  }

  bool stops_plans = false;
  Paths paths;
  /// Of any plan's working memory.
  int64_t most_bytes = 0;

 private:
  std::mutex mutex_;
};

}  // namespace poolpack::test
