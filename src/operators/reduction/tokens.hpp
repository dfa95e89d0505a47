// A token is a logit and its position in one word. No two are equal, and the greater comes first in
// top_k's order.
#pragma once

#include <bit>
#include <cstdlib>
#include <limits>
#include <span>

#include "algorithms/sort.hpp"
#include "operators/base/tuning.hpp"

namespace poolpack::detail {

using Token = uint64_t;

/// The upper half is search_kernels.hpp's key, made unsigned. `logit` is no NaN.
constexpr Token token_of(float logit, size_t position) {
  const auto bits = std::bit_cast<uint32_t>(logit);
  const uint32_t negative = 0 - (bits >> 31);
  const uint32_t key = ((bits & INT32_MAX) ^ negative) - negative;
  return Token{key ^ 1U << 31} << 32 | ~static_cast<uint32_t>(position);
}

inline int32_t key_in(Token token) { return static_cast<int32_t>(token >> 32 ^ 1U << 31); }
inline uint32_t position_in(Token token) { return ~static_cast<uint32_t>(token); }
inline float logit_in(Token token) {
  const int32_t key = key_in(token);
  return std::bit_cast<float>(std::abs(key) | (key & INT32_MIN));
}

/// Below all tokens but those of -infinity, and above all.
inline constexpr Token least_token = token_of(std::numeric_limits<float>::lowest(), UINT32_MAX);
inline constexpr Token beyond_tokens = UINT64_MAX;

/// Puts the best first. There must be room for as many again.
inline void sort_tokens(std::span<Token> tokens) {
  Token* const end = tokens.data() + tokens.size();
  if (tokens.size() < tuning::least_sorted_by_digits * sizeof(float))
    settle(tokens.data(), end, tokens.data(), end);
  else
    sort_by_digits(tokens.data(), tokens.size(), sizeof(float), [](Token t) { return t >> 32; });
}

/// Moves the best `count` to the front, and returns the worst of them.
inline Token keep_best(std::span<Token> tokens, size_t count) {
  Token* const last = &tokens[count - 1];
  settle(tokens.data(), tokens.data() + tokens.size(), last, last);
  return *last;
}

}  // namespace poolpack::detail
