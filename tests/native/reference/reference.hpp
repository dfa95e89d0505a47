// What every operator must give, worked out in the slowest and most obvious way. It shares only
// the declarations of the options with the library.
#pragma once

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "reference/array.hpp"
#include "reference/case.hpp"

namespace poolpack::test {

/// One output of an operator.
struct Expected {
  /// The exact bits; or, with `highest`, the lower bounds.
  Array values;
  /// The upper bounds of a float sum.
  std::optional<Array> highest{};
  /// A NaN among the bounds stands for any NaN, and not only the canonical one.
  bool any_nan = false;
  /// Where the length of a row hangs on a float sum: the row may end after so many elements.
  std::optional<size_t> shortest{};
};

/// An operator's outputs in the order of its arguments, or none if it must refuse the call.
using Answer = std::vector<Expected>;

Answer reference(const Case& call);

bool takes(Operator op, DataType type);

// The operators, by family.

Answer reference_pool(const Case& call);
Answer reference_morphology(const Case& call);
Answer reference_adaptive_pool(const Case& call);
Answer reference_max_unpool(const Case& call);
Answer reference_find_peaks(const Case& call);
Answer reference_reduce(const Case& call);
Answer reference_arg(const Case& call);
Answer reference_top_k(const Case& call);
Answer reference_softmax(const Case& call);
Answer reference_top_p(const Case& call);
Answer reference_envelope(const Case& call);
Answer reference_label_map(const Case& call);
Answer reference_fill(const Case& call);
Answer reference_pad(const Case& call);

}  // namespace poolpack::test
