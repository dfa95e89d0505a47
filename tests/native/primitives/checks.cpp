// Each primitive of simd/simd.hpp beside the scalar code that it stands for.
#include "kernels/common/conversions.hpp"
#include "primitives/operands.hpp"

namespace poolpack::POOLPACK_ISA::checks {
namespace {

// What a set lacks must not compile, rather than do something else.
template <class T>
concept Orders = requires(Vec<T> v) { max(v, v); } || requires(Vec<T> v) { min(v, v); } ||
                 requires(Vec<T> v) { greater(v, v); } || requires(Vec<T> v) { equal(v, v); };
template <class T>
concept Adds = requires(Vec<T> v) { add(v, v); } || requires(Vec<T> v) { sub(v, v); };
template <class T>
concept Multiplies = requires(Vec<T> v) { mul(v, v); };
template <class T>
concept Divides = requires(Vec<T> v) { divide(v, v); };
template <class T>
concept Shifts = requires(Vec<T> v) { shift_right<1>(v); };
template <class A, class B>
concept Mixes = requires(Vec<A> a, Vec<B> b) { max(a, b); };
template <class Wide, class T>
concept CanWiden = requires(Vec<T> v) { widen_low<Wide>(v); };
template <class Narrow, class T>
concept CanNarrow = requires(Vec<T> v) { narrow_low<Narrow>(v); };
template <class M, class T>
concept Selects = requires(Mask<M> mask, Vec<T> v) { select(mask, v, v); };

static_assert(Orders<float> && Adds<float> && Multiplies<float> && Divides<float>);
static_assert(Orders<double> == has_double_lanes && Adds<double> == has_double_lanes);
static_assert(Orders<int64_t> == has_double_lanes && Adds<int64_t> == has_double_lanes);
static_assert(Orders<uint64_t> == has_double_lanes && Adds<uint64_t> == has_double_lanes);
static_assert(Multiplies<double> == has_double_lanes && Divides<double> == has_double_lanes);
static_assert(!Multiplies<uint8_t> && !Multiplies<int64_t> && !Divides<int32_t>);
static_assert(Shifts<int16_t> && !Shifts<int8_t> && !Shifts<float>);
static_assert(Mixes<uint8_t, uint8_t> && !Mixes<uint8_t, int8_t> && !Mixes<float, int32_t>);
static_assert(CanWiden<double, float> == has_double_lanes);
static_assert(CanNarrow<float, double> == has_double_lanes);
static_assert(!CanWiden<uint16_t, int8_t> && !CanWiden<uint16_t, uint16_t>);
static_assert(!CanWiden<int64_t, int32_t> && !CanWiden<float, int16_t>);
static_assert(!CanNarrow<int16_t, float> && !CanNarrow<int32_t, int16_t>);
static_assert(Selects<int32_t, float> && !Selects<int16_t, float>);

template <class T, size_t Lanes>
void check_low_moves(Probe& probe, const Operands<T>& in) {
  auto* memory = static_cast<T*>(probe.fence(in.y, Lanes * sizeof(T)));
  EXPECT_LANES(Lanes, load_low<Lanes>(memory), in.bits[in.n + i]);
  store_low<Lanes>(memory, in.a());
  compare<T>(probe, "store_low", memory, in.bits, Lanes);
}

template <class T>
void check_moves(Probe& probe) {
  constexpr size_t n = lanes<T>;
  const Operands<T> in(probe);
  const auto* bits = in.bits;
  const Vec<T> a = in.a();
  const Vec<T> b = in.b();

  auto* memory = static_cast<T*>(probe.fence(in.y, n * sizeof(T)));
  EXPECT_LANES(n, load(memory), bits[n + i]);
  store(memory, a);
  compare<T>(probe, "store", memory, bits, n);
  if constexpr (n > 1) {
    const size_t count = 1 + probe.below(n - 1);
    memory = static_cast<T*>(probe.fence(in.y, count * sizeof(T)));
    EXPECT_LANES(n, load_partial(memory, count), i < count ? bits[n + i] : 0);
    store_partial(memory, a, count);
    compare<T>(probe, "store_partial", memory, bits, count);
    check_low_moves<T, n / 2>(probe, in);
    if constexpr (n >= 4) check_low_moves<T, n / 4>(probe, in);
  }

  EXPECT_LANES(n, splat(in.x[0]), in.x[0]);
  EXPECT_LANES(n, splat(first(a)), in.x[0]);
  EXPECT_LANES(n, as<Signed<T>>(a), bits[i]);
  EXPECT_LANES(n, bit_and(a, b), bits[i] & bits[n + i]);
  EXPECT_LANES(n, bit_or(a, b), bits[i] | bits[n + i]);
  EXPECT_LANES(n, bit_xor(a, b), bits[i] ^ bits[n + i]);
  EXPECT_LANES(n, evens(a, b), bits[2 * i]);
  EXPECT_LANES(n, odds(a, b), bits[2 * i + 1]);

  constexpr size_t group = 16 / sizeof(T);
  constexpr size_t step = group + 3;
  Unsigned<T> matrix[n * step];
  for (auto& entry : matrix) entry = static_cast<Unsigned<T>>(probe.draw(kind_of<T>));
  memory = static_cast<T*>(probe.fence(matrix, sizeof matrix - 3 * sizeof(T)));
  Vec<T> columns[group];
  load_columns(memory, step * sizeof(T), columns);
  for (size_t c = 0; c < group; ++c) EXPECT_LANES(n, columns[c], matrix[i * step + c]);

#ifndef POOLPACK_SIMD_SCALAR
  EXPECT_LANES(n, load_groups(memory, step * sizeof(T)), matrix[i / group * step + i % group]);
  EXPECT_LANES(n, zip<0>(a, b), bits[i % 2 * n + i / group * group + i % group / 2]);
  EXPECT_LANES(n, zip<1>(a, b), bits[i % 2 * n + i / group * group + (i % group + group) / 2]);
#endif
}

/// Those that take a distance, for each power of two from `Lanes` on.
template <class T, size_t Lanes = 1>
void check_slides([[maybe_unused]] Probe& probe) {
#ifndef POOLPACK_SIMD_SCALAR
  constexpr size_t n = lanes<T>;
  if constexpr (Lanes < n) {
    const Operands<T> in(probe);
    EXPECT_LANES(Lanes, upper<Lanes * sizeof(T)>(in.a()), in.bits[Lanes + i]);
    EXPECT_LANES(n, shifted<Lanes>(in.a(), in.b()), in.bits[Lanes + i]);
    EXPECT_LANES(n, shifted<n - Lanes>(in.a(), in.b()), in.bits[n - Lanes + i]);
    check_slides<T, 2 * Lanes>(probe);
  }
#endif
}

template <class T>
void check_order(Probe& probe) {
  constexpr size_t n = lanes<T>;
  const Operands<T> in(probe);
  const T *x = in.x, *y = in.y, *z = in.z;
  const Vec<T> a = in.a(), b = in.b(), c = in.c();
  EXPECT_LANES(n, greater(a, b), x[i] > y[i]);
  EXPECT_LANES(n, equal(a, b), x[i] == y[i]);
  EXPECT_LANES(n, both(greater(a, b), greater(b, c)), x[i] > y[i] && y[i] > z[i]);
  EXPECT_LANES(n, either(greater(a, b), greater(b, c)), x[i] > y[i] || y[i] > z[i]);
  EXPECT_LANES(n, as<Signed<T>>(greater(a, b)), x[i] > y[i]);
  EXPECT_LANES(n, select(greater(a, b), b, c), in.bits[(x[i] > y[i] ? n : 2 * n) + i]);
  EXPECT_LANES(n, max(a, b), in.bits[y[i] > x[i] ? n + i : i]);
  EXPECT_LANES(n, min(a, b), in.bits[y[i] < x[i] ? n + i : i]);
}

template <class T>
void check_integers(Probe& probe) {
  constexpr size_t n = lanes<T>;
  const Operands<T> in(probe);
  const Unsigned<T>*x = in.bits, *y = in.bits + n;
  const Vec<T> a = in.a(), b = in.b();
  EXPECT_LANES(n, add(a, b), x[i] + y[i]);
  EXPECT_LANES(n, sub(a, b), x[i] - y[i]);
  if constexpr (sizeof(T) == 2 || sizeof(T) == 4) {
    EXPECT_LANES(n, mul(a, b), uint32_t{x[i]} * y[i]);
    EXPECT_LANES(n, shift_left<5>(a), x[i] << 5);
    EXPECT_LANES(n, shift_right<5>(a), in.x[i] >> 5);
    if constexpr (std::is_unsigned_v<T>) {
      const auto count = static_cast<int>(probe.below(8 * sizeof(T)));
      EXPECT_LANES(n, shift_right(a, count), x[i] >> count);
    }
  }
  if constexpr (is<T, uint64_t>) {
    EXPECT_LANES(n, shift_left<37>(a), x[i] << 37);
    EXPECT_LANES(n, shift_right<37>(a), x[i] >> 37);
  }
  if constexpr (sizeof(T) == 8) EXPECT_LANES(n, to_double(a), static_cast<double>(in.x[i]));
  if constexpr (std::is_signed_v<T> && sizeof(T) > 1)
    EXPECT_LANES(n, sign_fill(a), in.x[i] < 0 ? -1 : 0);
  if constexpr (is<T, int16_t>) {
    const I16 most = splat<int16_t>(INT16_MAX);
    EXPECT_LANES(n, multiply_q15(bit_and(a, most), bit_and(b, most)),
                 ((in.x[i] & INT16_MAX) * (in.y[i] & INT16_MAX) + (1 << 14)) >> 15);
#ifndef POOLPACK_SIMD_SCALAR
    EXPECT_LANES(
        n / 2, multiply_pairs(a, bit_and(b, most)),
        in.x[2 * i] * (in.y[2 * i] & INT16_MAX) + in.x[2 * i + 1] * (in.y[2 * i + 1] & INT16_MAX));
#endif
  }
  if constexpr (is<T, int32_t>) {
    T pairs[2 * lanes<T>];
    store_pairs(pairs, a, b);
    EXPECT_LANES(n, load(pairs), (i % 2 == 0 ? in.x : in.y)[i / 2]);
    EXPECT_LANES(n, load(pairs + n), ((n + i) % 2 == 0 ? in.x : in.y)[(n + i) / 2]);
  }
}

/// IEEE's maximum for a `sign` of 1, and its minimum for -1.
template <class T>
T extreme(T x, T y, int sign) {
  if (x == 0 && y == 0) return copysign(1.0, double{x}) == sign ? x : y;
  if (sign * x >= sign * y) return x;
  return sign * y > sign * x ? y : x + y;
}

template <class T>
void check_reals(Probe& probe) {
  constexpr size_t n = lanes<T>;
  Operands<T> in(probe);
  const T *x = in.x, *y = in.y;
  const Vec<T> a = in.a(), b = in.b();
  EXPECT_LANES(n, add(a, b), x[i] + y[i]);
  EXPECT_LANES(n, sub(a, b), x[i] - y[i]);
  EXPECT_LANES(n, mul(a, b), x[i] * y[i]);
  EXPECT_LANES(n, divide(a, b), x[i] / y[i]);
  if constexpr (is<T, double>) EXPECT_LANES(n, square_root(a), sqrt(x[i]));
#ifdef POOLPACK_HAS_IEEE_MAXIMUM
  EXPECT_LANES(n, maximum(a, b), extreme(x[i], y[i], 1));
  EXPECT_LANES(n, minimum(a, b), extreme(x[i], y[i], -1));
#endif
  T witness[n];
  store(witness, nan_witness(a, b));
  for (size_t i = 0; i < n; ++i) {
    const bool cancel = x[i] == -y[i] && (x[i] == INFINITY || y[i] == INFINITY);
    if (!cancel && is_nan(witness[i]) != (is_nan(x[i]) || is_nan(y[i])))
      probe.fail("nan_witness", kind_of<T>, i, is_nan(witness[i]), !is_nan(witness[i]));
  }

#ifdef POOLPACK_HAS_ORDERED_ZEROS
  in.keep_within(-HUGE_VAL, HUGE_VAL);
  EXPECT_LANES(n, maximum_number(in.a(), in.b()), extreme(x[i], y[i], 1));
  EXPECT_LANES(n, minimum_number(in.a(), in.b()), extreme(x[i], y[i], -1));
#endif
}

template <class Wide, class T>
void check_widening(Probe& probe) {
  constexpr size_t n = lanes<Wide>;
  const Operands<T> in(probe);
  const auto* memory = static_cast<const T*>(probe.fence(in.x, n * sizeof(T)));
  EXPECT_LANES(n, widen_low<Wide>(in.a()), static_cast<Wide>(in.x[i]));
  EXPECT_LANES(n, load_widened<Wide>(memory), static_cast<Wide>(in.x[i]));
  // Through widen_high, where there is one.
  Vec<Wide> wide[parts<T, Wide>];
  widen_all(in.a(), wide);
  for (size_t part = 0; part < parts<T, Wide>; ++part)
    EXPECT_LANES(n, wide[part], static_cast<Wide>(in.x[part * n + i]));
}

template <class Narrow>
constexpr double most =
    static_cast<double>(UINT32_MAX >> (32 - 8 * sizeof(Narrow) + std::is_signed_v<Narrow>));
template <class Narrow>
constexpr double least = std::is_signed_v<Narrow> ? -most<Narrow> - 1 : 0;

template <class Narrow>
Narrow narrowed(double x) {
  if constexpr (is<Narrow, float>)
    return static_cast<float>(x);
  else
    return static_cast<Narrow>(fmin(fmax(rint(x), least<Narrow>), most<Narrow>));
}

template <class Narrow, class T>
void check_narrowing(Probe& probe) {
  constexpr size_t n = lanes<T>;
  Operands<T> in(probe);
  if constexpr (Real<T> && Integer<Narrow>) in.keep_within(least<Narrow>, most<Narrow>);
  EXPECT_LANES(n, narrow_low<Narrow>(in.a()), narrowed<Narrow>(in.x[i]));
  // Through narrow of two vectors, where there is one.
  const Vec<T> wide[] = {in.a(), in.b(), in.c(), in.a()};
  EXPECT_LANES(lanes<Narrow>, narrow_all<Narrow>(wide), narrowed<Narrow>(in.numbers[i % (3 * n)]));
  auto* memory = static_cast<Narrow*>(probe.fence(in.y, n * sizeof(Narrow)));
  store_narrowed(memory, in.a());
  EXPECT_LANES(n, load_low<n>(memory), narrowed<Narrow>(in.x[i]));
}

void check_float32(Probe& probe) {
  constexpr size_t n = lanes<float>;
  const Operands<int32_t> integers(probe);
  const Operands<int16_t> halves(probe);
  Operands<float> in(probe);
  EXPECT_LANES(n, to_float(integers.a()), static_cast<float>(integers.x[i]));
  EXPECT_LANES(n, half_to_float(halves.a()),
               static_cast<float>(Probe::value_of_half(halves.bits[i])));

  int32_t indices[n];
  for (int32_t& index : indices) index = static_cast<int32_t>(probe.below(3 * n));
  EXPECT_LANES(n, gather(in.numbers, indices), in.bits[indices[i]]);
#ifdef POOLPACK_HAS_LANE_PERMUTE
  for (int32_t& index : indices) index %= n;
  EXPECT_LANES(n, permute(in.a(), load(indices)), in.bits[indices[i]]);
#endif

  // The payload of a NaN is the set's own affair.
  EXPECT_LANES(n, half_to_float(float_to_half(in.a())),
               static_cast<float>(Probe::value_of_half(Probe::nearest_half(in.x[i]))));
  in.keep_within(least<int32_t>, most<int32_t>);
  EXPECT_LANES(n, truncate(in.a()), static_cast<int32_t>(in.x[i]));
}

#ifdef POOLPACK_HAS_BYTE_SHUFFLE
void check_byte_shuffle(Probe& probe) {
  const Operands<uint8_t> in(probe);
  uint8_t order[16];
  uint8_t wanted[16];
  for (size_t i = 0; i < 16; ++i) {
    order[i] = static_cast<uint8_t>(probe.below(16));
    wanted[i] = in.x[order[i]];
  }
  void* memory = probe.fence(in.y, 16);
  shuffle_16_bytes(memory, in.x, order);
  compare<uint8_t>(probe, "shuffle_16_bytes", memory, wanted, 16);
}
#endif

template <class T>
void check_type(Probe& probe) {
  // Moves do not tell signed integers from unsigned ones.
  if constexpr (std::is_signed_v<T>) {
    check_moves<T>(probe);
    check_slides<T>(probe);
  }
  if constexpr (sizeof(T) < 8 || has_double_lanes) {
    check_order<T>(probe);
    if constexpr (Real<T>)
      check_reals<T>(probe);
    else
      check_integers<T>(probe);
  }
}

template <class A, class B>
void check_pair(Probe& probe) {
  if constexpr (CanWiden<A, B>) check_widening<A, B>(probe);
  if constexpr (CanNarrow<A, B>) check_narrowing<A, B>(probe);
}

template <class... Types>
struct Checks {
  template <class A>
  static void with(Probe& probe) {
    check_type<A>(probe);
    (check_pair<A, Types>(probe), ...);
  }

  static void all(Probe& probe) {
    (with<Types>(probe), ...);
    check_float32(probe);
#ifdef POOLPACK_HAS_BYTE_SHUFFLE
    check_byte_shuffle(probe);
#endif
  }
};

}  // namespace
}  // namespace poolpack::POOLPACK_ISA::checks

#define QUOTED(word) #word
#define NAME_OF(set) QUOTED(set)

constinit const poolpack::test::InstructionSet poolpack::test::sets::POOLPACK_ISA{
    NAME_OF(POOLPACK_ISA),
    ::poolpack::POOLPACK_ISA::checks::Checks<float, double, int8_t, uint8_t, int16_t, uint16_t,
                                             int32_t, uint32_t, int64_t, uint64_t>::all};
