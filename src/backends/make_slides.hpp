// Which lanes the slide kernels use for each element type. Many types share one set of kernels.
#pragma once

#include "kernels/best.hpp"
#include "kernels/prefix_sums.hpp"
#include "kernels/slide.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::SlideKernels;

template <class Lanes, class Word>
static consteval SlideKernels make_slide(Word identity, Word flip = 0) {
  return {sizeof(typename Lanes::State),      static_cast<Unsigned<Word>>(identity),
          static_cast<Unsigned<Word>>(flip),  slide_down<Lanes>,
          slide_across<typename Lanes::Link>, slide_across<Lanes>};
}

template <class T, Order order>
static constexpr SlideKernels keyed_slide =
    make_slide<KeyedLanes<T>, Bits<T>>(top_bit<Bits<T>>, order == Order::max ? 0 : -1);

/// `Best` is the way that the row kernels have for T.
template <class T, Order order, class Best>
static constexpr SlideKernels best_slide = [] {
  if constexpr (is<T, uint8_t>) {
    return make_slide<PlainLanes<T, order>, T>(order == Order::max ? 0 : UINT8_MAX);
  } else if constexpr (!is_float<T>) {
    // These are the maxima that every set has as one instruction, or comes nearest to.
    using Lane = std::conditional_t<sizeof(T) == 1, uint8_t, Signed<T>>;
    return make_slide<FlippedLanes<Lane>, Lane>(sizeof(T) == 1 ? 0 : top_bit<Lane>,
                                                flip_for<T, order, Lane>);
  } else if constexpr (is<Best, BitwiseBest<T, order>>) {
    return keyed_slide<T, order>;
  } else {
    constexpr Bits<T> identity =
        FloatBits<T>::infinity | (order == Order::max ? FloatBits<T>::sign : 0);
#ifdef POOLPACK_HAS_IEEE_MAXIMUM
    // Doubles do with the watched lanes everywhere, which spares the download four kernels.
    if constexpr (is<Best, IeeeBest<float, order>>)
      return make_slide<IeeeLanes<T, order>>(identity);
#endif
    SlideKernels kernels = make_slide<WatchedLanes<T, order>>(identity);
    kernels.careful = &keyed_slide<T, order>;
    return kernels;
  }
}();

template <class T, class S = Sum<T>, Term term = Term::element>
static constexpr SlideKernels sum_slide = [] {
  SlideKernels kernels{sizeof(S), 0, 0, slide_down<SumLanes<T, S, term>>, nullptr, nullptr};
  if constexpr (!is<S, int32_t>) kernels.link = kernels.across = slide_across<SumLanes<S, S>>;
  if constexpr (Integer<S>) {
    kernels.across = subtract_rows;
    kernels.prefix_sums = prefix_sums<S>;
  }
  return kernels;
}();

template <class T, template <class, Order> class Best>
static consteval void add_slides(detail::TypeKernels& kernels) {
  kernels.max.slide = &best_slide<T, Order::max, Best<T, Order::max>>;
  kernels.min.slide = &best_slide<T, Order::min, Best<T, Order::min>>;
  if constexpr (has_double_lanes || !is<Sum<T>, double>) kernels.sum.slide = &sum_slide<T>;
  if constexpr (is<Sum<T>, float>) kernels.sum_squares.slide = &sum_slide<T, float, Term::square>;
  if constexpr (sizeof(Stored<T>) == 1) kernels.short_sums = &sum_slide<T, int16_t>;
}

}  // namespace poolpack::POOLPACK_ISA
