// The arithmetic of moments, with a set of elements in each lane.
#pragma once

#include "configs/spread_kernels.hpp"
#include "kernels/common/stretch.hpp"

namespace poolpack::POOLPACK_ISA {

/// Only the sets that have lanes of doubles instantiate this, or anything else of the family.
template <class T>
struct Moments {
  using V = Vec<T>;

  V count = splat(T{0});
  V pivot = splat(T{0});
  V sum = splat(T{0});
  V squares = splat(T{0});

  template <class S>
  POOLPACK_INLINE static Moments get(const S& stretch, size_t v, const void* row,
                                     size_t plane_step) {
    const auto plane = [&](size_t i) { return stretch.get(advance<T>(row, i * plane_step), v); };
    return {plane(0), plane(1), plane(2), plane(3)};
  }

  template <class S>
  POOLPACK_INLINE void put(const S& stretch, size_t v, void* row, size_t plane_step) const {
    stretch.put(advance<T>(row, 0), v, count);
    stretch.put(advance<T>(row, plane_step), v, pivot);
    stretch.put(advance<T>(row, 2 * plane_step), v, sum);
    stretch.put(advance<T>(row, 3 * plane_step), v, squares);
  }

  /// For moments that have a pivot.
  POOLPACK_INLINE void take(V element, V one) { take_deviation(sub(element, pivot), one); }

  POOLPACK_INLINE void take_unless_nan(V element, V one) {
    const Mask<T> is_there = equal(element, element);
    adopt(only(is_there, element));
    take_deviation(only(is_there, sub(element, pivot)), only(is_there, one));
  }

  POOLPACK_INLINE void take(const Moments& other) {
    adopt(other.pivot);
    add_alike(other.about(pivot));
  }

  /// The same elements about another pivot.
  [[nodiscard]] POOLPACK_INLINE Moments about(V other) const {
    const V shift = sub(pivot, other);
    const V moved = add(sum, mul(count, shift));
    return {count, other, moved, add(squares, mul(shift, add(sum, moved)))};
  }

  /// Of no elements, 0.
  [[nodiscard]] POOLPACK_INLINE V mean() const {
    return add(pivot, divide(sum, max(count, splat(T{1}))));
  }

  /// For moments about the same pivot.
  POOLPACK_INLINE void add_alike(const Moments& other) {
    count = add(count, other.count);
    sum = add(sum, other.sum);
    squares = add(squares, other.squares);
  }

 private:
  POOLPACK_INLINE static V only(Mask<T> mask, V v) { return select(mask, v, splat(T{0})); }

  /// Gives a pivot to the lanes that have no element yet, and so have a pivot without a bit.
  POOLPACK_INLINE void adopt(V first) {
    pivot = bit_or(pivot, only(equal(count, splat(T{0})), first));
  }

  POOLPACK_INLINE void take_deviation(V deviation, V weight) {
    count = add(count, weight);
    sum = add(sum, deviation);
    squares = add(squares, mul(deviation, deviation));
  }
};

/// From moments to a variance or a standard deviation, with one division.
template <class T>
class Finisher {
 public:
  explicit Finisher(const detail::Spread& spread)
      : ddof_(splat(spread.ddof)),
        too_few_(splat(spread.least_count - 1)),
        takes_root_(spread.takes_root) {}

  POOLPACK_INLINE Vec<T> operator()(const Moments<T>& of) const {
    const Vec<T> scaled = sub(mul(of.count, of.squares), mul(of.sum, of.sum));
    const Mask<T> has_result = both(greater(of.count, too_few_), greater(infinity_, scaled));
    // Only squares that underflow can leave less than nothing.
    Vec<T> result = divide(max(scaled, splat(T{0})), mul(of.count, sub(of.count, ddof_)));
    if (takes_root_) result = square_root(result);
    return select(has_result, result, nan_);
  }

 private:
  Vec<T> ddof_;
  Vec<T> too_few_;
  Vec<T> infinity_ = held(splat_bits<T>(FloatBits<T>::infinity));
  Vec<T> nan_ = held(splat_bits<T>(FloatBits<T>::quiet_nan));
  bool takes_root_;
};

template <class T>
POOLPACK_KERNEL void merge_moments(const detail::Merge& given) {
  const detail::Merge job = given;  // A copy, which stores cannot alias.
  for (size_t line = 0; line < job.lines; ++line) {
    const T* const input = advance<T>(job.input.data, line * job.input.line_step);
    T* const totals = advance<T>(job.totals.data, line * job.totals.line_step);
    const auto repeated = [&](size_t plane) {
      return splat(*advance<T>(input, plane * job.input.plane_step));
    };
    for_each_stretch<T, false>(job.length, Tail::exact, [&](auto stretch) {
      const auto before = Moments<T>::get(stretch, 0, totals, job.totals.plane_step);
      const auto more = job.repeats ? Moments<T>{repeated(0), repeated(1), repeated(2), repeated(3)}
                                    : Moments<T>::get(stretch, 0, input, job.input.plane_step);
      Moments<T> rough = before;
      rough.take(more);
      Moments<T> all = before.about(rough.mean());
      all.add_alike(more.about(all.pivot));
      all.put(stretch, 0, totals, job.totals.plane_step);
    });
  }
}

}  // namespace poolpack::POOLPACK_ISA
