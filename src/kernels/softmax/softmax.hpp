// The steps of softmax after its maxima, which come from the folding kernels.
//
// Powers are summed as floats in pieces, and the pieces as doubles. Along a line, element i goes to
// lane i mod `sum_lanes`. Down a column, a piece is summed from first to last.
#pragma once

#include "configs/softmax_kernels.hpp"
#include "kernels/folds/sum_runs.hpp"
#include "kernels/softmax/exponential.hpp"

namespace poolpack::POOLPACK_ISA {

/// Short enough to leave the bound on the error to the exponential.
inline constexpr size_t line_piece = 16 * sum_lanes;
inline constexpr size_t column_piece = 8;

/// Writes the powers of at most a piece, and returns their sum.
POOLPACK_INLINE float exponentiate_piece(const Exponential& exponential, const float* input,
                                         F32 maximum, float* output, size_t length) {
  constexpr size_t width = lanes<float>;
  constexpr size_t row = SumLanes<float>::vectors;
  Exponential::Reduced reduced[line_piece / width];
  Exponential::Reduced* const end = reduced + length / sum_lanes * row;
  for (auto* to = reduced; to != end; to += row, input += sum_lanes)
    POOLPACK_UNROLL(v, row) to[v] = exponential.reduce(sub(load(input + v * width), maximum));

  SumLanes<float> sums;
  for (const auto* from = reduced; from != end; from += row, output += sum_lanes) {
    sums.add_each([&](size_t v) {
      const F32 power = exponential.finish(from[v]);
      store(output + v * width, power);
      return power;
    });
  }
  const size_t rest = length % sum_lanes;
  POOLPACK_UNROLL(v, row) {
    if (v * width >= rest) break;
    const Stretch<float, 1> stretch{v * width, lesser(rest - v * width, width)};
    const F32 power = exponential.finish(exponential.reduce(sub(stretch.get(input, 0), maximum)));
    stretch.put(output, 0, power);
    sums.part[v] = add(sums.part[v], stretch.padded(power, splat(0.0F)));
  }
  return sums.total();
}

[[maybe_unused]] POOLPACK_KERNEL void exponentiate_lines(const Lines& job, const float* maxima,
                                                         float factor, double* totals) {
  const Exponential exponential(factor);
  const size_t length = job.length;
  for_each_line<float, float>(job, [&](size_t line, const float* input, float* output) {
    const F32 maximum = splat(maxima[line]);
    for (size_t at = 0; at < length; at += line_piece) {
      totals[line] += static_cast<double>(exponentiate_piece(
          exponential, input + at, maximum, output + at, lesser(length - at, line_piece)));
    }
  });
}

template <class Total>
POOLPACK_KERNEL void exponentiate_columns(const Lines& given, const float* maxima, float factor,
                                          Total* totals) {
  constexpr size_t halves = parts<float, Total>;
  const Lines job = given;  // A copy, which stores cannot alias.
  const Exponential exponential(factor);
  for (size_t begin = 0; begin < job.count; begin += column_piece) {
    const size_t lines = lesser(job.count - begin, column_piece);
    for_each_stretch<float>(job.length, Tail::exact, [&]<class S>(S stretch) {
      Exponential::Reduced reduced[column_piece][S::vectors];
      for (size_t i = 0; i < lines; ++i) {
        const float* input = advance<float>(job.input, (begin + i) * job.input_step);
        POOLPACK_UNROLL(v, S::vectors)
          reduced[i][v] = exponential.reduce(sub(stretch.get(input, v), stretch.get(maxima, v)));
      }
      F32 sums[S::vectors];
      POOLPACK_UNROLL(v, S::vectors) sums[v] = splat(0.0F);
      for (size_t i = 0; i < lines; ++i) {
        POOLPACK_UNROLL(v, S::vectors) {
          const F32 power = exponential.finish(reduced[i][v]);
          stretch.put(advance<float>(job.output, (begin + i) * job.output_step), v, power);
          sums[v] = add(sums[v], power);
        }
      }
      POOLPACK_UNROLL(v, S::vectors) {
        Vec<Total> wide[halves];
        widen_all(stretch.padded(sums[v], splat(0.0F)), wide);
        POOLPACK_UNROLL(h, halves) {
          Total* total = totals + stretch.start + (v * halves + h) * lanes<Total>;
          store(total, add(load(total), wide[h]));
        }
      }
    });
  }
}

/// Writes `map(x, a, b)` for each x, where a and b belong to its line or its column.
template <bool PerColumn, class Map>
POOLPACK_INLINE void map_lines(const Lines& job, const float* a, const float* b, Map map) {
  constexpr size_t width = lanes<float>;
  const size_t length = job.length;
  for_each_line<float, float>(job, [&](size_t line, const float* input, float* output) {
    const F32 line_a = splat(PerColumn ? 0 : a[line]);
    const F32 line_b = splat(PerColumn ? 0 : b[line]);
    const auto mapped = [&](auto stretch, size_t v) {
      return map(stretch.get(input, v), PerColumn ? stretch.get(a, v) : line_a,
                 PerColumn ? stretch.get(b, v) : line_b);
    };
    // The last vector overlaps the others, so it is read before any of them is written.
    const Stretch<float, 1> last{length - lesser(length, width), lesser(length, width)};
    const F32 tail = mapped(last, 0);
    size_t at = 0;
    for (; at + block_vectors * width < length; at += block_vectors * width) {
      const Stretch<float, block_vectors> block{at};
      POOLPACK_UNROLL(v, block_vectors) block.put(output, v, mapped(block, v));
    }
    for (; at + width < length; at += width) store(output + at, mapped(Stretch<float, 1>{at}, 0));
    last.put(output, 0, tail);
  });
}

/// A product that would be subnormal becomes 0, since some processors take 100 cycles over it.
template <bool PerColumn>
POOLPACK_KERNEL void scale(const Lines& job, const float* normalisers) {
  const I32 bias = as<int32_t>(held(splat(2.0F)));
  map_lines<PerColumn>(job, normalisers, normalisers, [&](F32 power, F32 normaliser, F32) {
    // The least normal float over the normaliser, or up to an eighth more.
    const I32 least = sub(bias, as<int32_t>(normaliser));
    return mul(select(greater(as<int32_t>(power), least), power, splat(0.0F)), normaliser);
  });
}

/// Halves first, so that the difference cannot overflow where the result would not.
template <bool PerColumn>
POOLPACK_KERNEL void shift(const Lines& job, const float* maxima, float factor,
                           const float* normalisers) {
  const F32 half = held(splat(0.5F));
  const F32 doubled = splat(2 * factor);
  map_lines<PerColumn>(job, maxima, normalisers, [&](F32 x, F32 maximum, F32 normaliser) {
    const F32 result = sub(mul(sub(mul(x, half), mul(maximum, half)), doubled), normaliser);
    return select(equal(normaliser, normaliser), result, normaliser);
  });
}

template <class Total>
POOLPACK_KERNEL void normalisers(const Total* totals, const float* maxima, size_t count,
                                 bool logarithm, float* results) {
  const F32 one = held(splat(1.0F));
  for_each_stretch<float, false>(count, Tail::exact, [&](auto stretch) {
    Vec<Total> wide[parts<float, Total>];
    POOLPACK_UNROLL(h, (parts<float, Total>))
      wide[h] = load(totals + stretch.start + h * lanes<Total>);
    const F32 sum = narrow_all<float>(wide);
    const F32 maximum = stretch.get(maxima, 0);
    const F32 zero_if_finite = sub(maximum, maximum);
    stretch.put(results, 0,
                select(equal(zero_if_finite, zero_if_finite),
                       logarithm ? log_of_at_least_one(sum) : divide(one, sum),
                       splat_bits<float>(FloatBits<float>::quiet_nan)));
  });
}

}  // namespace poolpack::POOLPACK_ISA
