// A call that is planned once and run many times.
#pragma once

#include <cstddef>

#include "arguments.hpp"
#include "operators/memory/plan.hpp"
#include "short_way.hpp"

namespace poolpack::web {

/// It is never destroyed. All that it has comes from `malloc`, and web/js frees those blocks.
struct Prepared {
  /// Plans the call that is in the frame.
  Status prepare(Binding binding);
  [[nodiscard]] Status run() const;

  /// Is tried before the plan.
  ShortWay short_way;
  /// Null if the results are empty.
  const detail::Plan* plan = nullptr;
  void* arena = nullptr;
};

}  // namespace poolpack::web
