// A leader holds each lane's first best element so far; `challenge` says in which lanes a newcomer
// took over.
#pragma once

#include "kernels/common/best.hpp"

namespace poolpack::POOLPACK_ISA {

/// Floats by integer keys: exact with NaNs, and on any hardware.
template <class T, Order order>
struct KeyedLeader {
  using Lane = Bits<T>;

  Vec<Lane> value;
  Vec<Lane> key;

  void start(Vec<Lane> x) {
    value = x;
    key = float_keys<T, order>(x);
  }
  Mask<Lane> challenge(Vec<Lane> x) {
    const auto rival = float_keys<T, order>(x);
    const auto wins = greater(rival, key);
    key = max(key, rival);
    value = select(wins, x, value);
    return wins;
  }
};

template <class T, Order order>
struct PlainLeader {
  using Lane = T;

  Vec<T> value;

  void start(Vec<T> x) { value = x; }
  Mask<T> challenge(Vec<T> x) {
    const auto wins = beats<order>(x, value);
    value = better<order>(value, x);
    return wins;
  }
};

/// A NaN that starts keeps the lead, as it should, but one that challenges is overlooked.
template <class T, Order order>
struct FloatLeader : PlainLeader<T, order> {
  using Careful = KeyedLeader<T, order>;
};

template <class T, Order order>
using LeaderFor =
    std::conditional_t<!is_float<T>, PlainLeader<T, order>,
                       std::conditional_t<Real<T> && exact_float_compares, FloatLeader<T, order>,
                                          KeyedLeader<T, order>>>;

}  // namespace poolpack::POOLPACK_ISA
