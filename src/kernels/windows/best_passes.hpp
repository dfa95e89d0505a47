// The passes of one of best.hpp's ways.
#pragma once

#include "kernels/folds/best_rows.hpp"
#include "kernels/windows/doubling.hpp"
#include "kernels/windows/down.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::PassKernels;

template <class Best>
consteval auto bare_way() {
  if constexpr (needs_alarm<Best>)
    return typename Best::Bare{};
  else
    return Best{};
}

template <class Best, class Bare = decltype(bare_way<Best>()), class T = typename Best::Element>
static constexpr PassKernels best_passes{
    sizeof(T),       sizeof(T),       down_by_care<Best>,      down_by_care<Best>,
    best_rows<Best>, best_rows<Bare>, doubling_kernels<Bare>()};

}  // namespace poolpack::POOLPACK_ISA
