// Which lanes the slide kernel uses for each element type.
#pragma once

#include "kernels/best.hpp"
#include "kernels/block_scans.hpp"
#include "kernels/divide.hpp"
#include "kernels/halve.hpp"
#include "kernels/narrow_conveyor.hpp"
#include "kernels/prefix_sums.hpp"
#include "kernels/slide.hpp"
#include "kernels/wide_conveyor.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::SlideKernels;

/// The narrow kernels take a kilobyte of the download for each type, and the wide ones a tenth.
template <class Lanes>
static consteval detail::ConveyorKernels conveyors() {
  if constexpr (is<Lanes, SumLanes<float, float>>)
    return {.halves = halve<float>, .wide = convey_wide<AverageLanes>};
  else if constexpr (is<Lanes, SumLanes<uint8_t, int32_t>>)
    return {.halves = halve<uint8_t>};
#ifdef POOLPACK_HAS_IEEE_MAXIMUM
  else if constexpr (is<Lanes, IeeeLanes<typename Lanes::Element, Order::max>>)
    return conveyors<WatchedIeeeLanes<typename Lanes::Element, Order::max>>();
#endif
  else if constexpr (Lanes::conveyed && Lanes::unrolled)
    return {.narrow = convey_narrow<Lanes>, .wide = convey_wide<Lanes>, .watches = Lanes::watches};
  else if constexpr (Lanes::conveyed)
    return {.wide = convey_wide<Lanes>, .watches = Lanes::watches};
  return {};
}

template <class Lanes, class S = typename Lanes::State>
static consteval decltype(SlideKernels::scan_blocks) block_scanner() {
  if constexpr (!Real<S>)
    return nullptr;
  else if constexpr (is<Lanes, SumLanes<S, S, Term::square>>)
    return scan_blocks<SumLanes<S, S>>;
  else
    return scan_blocks<Lanes>;
}

template <class Lanes>
static constexpr SlideKernels slide_kernels{sizeof(typename Lanes::State),
                                            slide_down<Lanes>,
                                            Lanes::watches,
                                            Lanes::unrolled,
                                            Lanes::runs,
                                            conveyors<Lanes>(),
                                            block_scanner<Lanes>()};

template <class T, class S>
static constexpr SlideKernels integer_sum_slide = [] {
  SlideKernels kernels = slide_kernels<SumLanes<T, S>>;
  kernels.prefix_sums = prefix_sums<S>;
  kernels.subtract = subtract_rows;
  return kernels;
}();

/// `Best` is the way that the row kernels have. Floats that are compared by their bits have no
/// slide.
template <class T, Order order, class Best>
static consteval const SlideKernels* best_slide() {
  if constexpr (!is_float<T>) return &slide_kernels<PlainLanes<T, order>>;
  if constexpr (needs_alarm<Best>) return &slide_kernels<WatchedLanes<T, order>>;
#ifdef POOLPACK_HAS_IEEE_MAXIMUM
  if constexpr (is<Best, IeeeBest<T, order>>) return &slide_kernels<IeeeLanes<T, order>>;
#endif
  return nullptr;
}

template <class T, template <class, Order> class Best>
static consteval void add_slides(detail::TypeKernels& kernels) {
  kernels.max.slide = best_slide<T, Order::max, Best<T, Order::max>>();
  kernels.min.slide = best_slide<T, Order::min, Best<T, Order::min>>();
  // Few pictures are of int8 or of 32-bit integers, and their sums do with chains.
  if constexpr (is<Sum<T>, int32_t> && !is<T, int8_t>)
    kernels.sum.slide = &integer_sum_slide<T, int32_t>;
  else if constexpr (Real<T>)
    kernels.sum.slide = &slide_kernels<SumLanes<T, Sum<T>>>;
  if constexpr (is<T, float>)
    kernels.sum_squares.slide = &slide_kernels<SumLanes<T, T, Term::square>>;
  if constexpr (is<T, uint8_t>) {
    kernels.short_sums = &integer_sum_slide<T, int16_t>;
    kernels.divide_short_sums = divide_short_sums;
  }
}

}  // namespace poolpack::POOLPACK_ISA
