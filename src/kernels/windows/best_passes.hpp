// The passes of one of best.hpp's ways.
#pragma once

#include "kernels/folds/best_rows.hpp"
#include "kernels/windows/down.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::PassKernels;

template <class Best>
static constexpr PassKernels best_passes = [] {
  constexpr size_t item = sizeof(typename Best::Element);
  PassKernels kernels{item,           item, fold_down<Best>, fold_down<Best>, best_rows<Best>,
                      best_rows<Best>};
  if constexpr (needs_alarm<Best>) kernels.bare = best_rows<typename Best::Bare>;
  return kernels;
}();

}  // namespace poolpack::POOLPACK_ISA
