// From a `Case` to the library's functions.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "poolpack/poolpack.hpp"
#include "reference/case.hpp"

namespace poolpack::test {

struct Operands {
  Tensor input{};
  std::optional<ConstTensor> second{};
  std::array<Tensor, 7> outputs{};
};

/// The results whose size depends on the data.
struct OwnedResults {
  Peaks peaks;
  Nucleus nucleus;
};

/// The types of the outputs that the caller provides: none for `fill`, `find_peaks` and `top_p`.
std::vector<DataType> output_types(const Case& call);

/// Calls the operator's shape function.
Status output_shape(const Case& call, const Operands& operands, Shape& shape);

Status invoke(const Case& call, const Operands& operands, OwnedResults& owned,
              const Context& context);

}  // namespace poolpack::test
