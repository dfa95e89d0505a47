// All that the library does for its tests: it tells them which way a call went, and lets them reach
// the seams between tiles with small tensors.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace poolpack::detail {

class Probe {
 public:
  /// Applies to every call. Only tests set it.
  static inline constinit Probe* active = nullptr;

  /// May be called from any thread.
  virtual void reached(const char* path) = 0;
  /// Learns of a plan's working memory, and says whether it is to run.
  virtual bool may_run(int64_t bytes) = 0;

  /// What `cache_budget` and `memory_budget` divide by.
  int64_t cache_divisor = 1;
  int64_t memory_divisor = 1;

 protected:
  ~Probe() = default;
};

/// Marks a way of working that the property test must reach. tests/native lists their names.
inline void note_path(const char* path) {
  if (Probe::active != nullptr) Probe::active->reached(path);
}

/// A size that is a matter of speed. No bit of a result may depend on it.
inline int64_t cache_budget(int64_t amount) {
  return Probe::active == nullptr ? amount
                                  : std::max<int64_t>(amount / Probe::active->cache_divisor, 1);
}

/// A size that the bound on working memory sets. The order of a float sum may depend on it.
inline int64_t memory_budget(int64_t amount) {
  return Probe::active == nullptr ? amount
                                  : std::max<int64_t>(amount / Probe::active->memory_divisor, 1);
}

}  // namespace poolpack::detail
