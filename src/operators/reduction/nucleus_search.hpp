// The nucleus is taken in bands: the tokens between a bar and the bar before it are collected,
// sorted and weighed. Each bar is a guess at where `p` will be reached. A poor one costs another
// band or a longer sort, and changes no result.
#pragma once

#include <cmath>

#include "configs/softmax_kernels.hpp"
#include "operators/reduction/logit_row.hpp"

namespace poolpack::detail {

class NucleusSearch {
 public:
  /// The plan's part.
  struct Layout {
    Layout(const Call& call, Plan& plan, const ConstTensor& input, std::optional<uint64_t> ignored)
        : row(call, plan, input, ignored),
          leaders(plan.reserve(static_cast<int64_t>(row.pieces()), sizeof(Token))),
          sample(plan.reserve(static_cast<int64_t>(2 * samples_in_piece * row.pieces()),
                              sizeof(Token))),
          powers(plan.reserve(static_cast<int64_t>(std::min(batch, row.length())), sizeof(float))) {
    }

    /// The tokens that it takes to find `limit` of them.
    [[nodiscard]] int64_t room_for(size_t limit) const {
      return 2 * static_cast<int64_t>(limit) + static_cast<int64_t>(row.piece());
    }

    LogitRow::Layout row;
    Slot leaders;
    Slot sample;
    Slot powers;
  };

  /// `factor` is one over the temperature. The row's maximum is finite.
  NucleusSearch(const Task& task, const Layout& layout, LogitRow& row, float factor)
      : task_(task),
        layout_(layout),
        row_(row),
        kernels_(task.call().kernels<SoftmaxKernels>()),
        factor_(factor),
        powers_(task.array<float>(layout.powers)),
        leaders_(row.list_leaders(task.array<Token>(layout.leaders))) {}

  /// Settles the softmax of the best `k`. `tokens` has room for `limit`.
  void normalise(size_t k, Token* tokens, size_t limit) {
    if (k < layout_.row.length()) {
      floor_ = k <= limit ? find_by_selection(k, tokens) : find_by_digits(k, tokens);
      row_.for_each_between(floor_, beyond_tokens, tokens, [&](std::span<Token> some) {
        for (size_t at = 0; at < some.size(); at += batch) exponentiate(some.subspan(at));
      });
    } else {
      row_.for_each_chunk([&](std::span<const float> logits, size_t) {
        for (size_t at = 0; at < logits.size(); at += batch)
          exponentiate(&logits[at], std::min(batch, logits.size() - at));
      });
    }
    const float maximum = row_.maximum();
    kernels_.normalisers(total_.data(), &maximum, 1, false, &normaliser_);
  }

  /// Lists the tokens of the nucleus, each with the bits of its probability in place of its key.
  /// Returns their number, or nothing if there may be more than `limit`.
  std::optional<size_t> find(double p, Token* tokens, size_t limit) {
    Progress done;
    // Rounding must not end a search for all.
    const double goal = p == 1 ? infinity : p;
    while (done.mass < goal && done.ceiling > floor_) {
      if (done.count == limit) return {};
      const Token bar = p == 1 ? floor_ : std::max(floor_, guess_bar(p - done.mass, done));
      const std::span<Token> band =
          collect(bar, done.ceiling, tokens + done.count, limit - done.count);
      sort_tokens(band);
      done.ceiling = done.count + band.size() == limit ? band.back() : bar;
      done.count += weigh(band, done.mass, goal, [](Token& token, float probability) {
        token = Token{std::bit_cast<uint32_t>(probability)} << 32 | static_cast<uint32_t>(token);
      });
      if (done.count != 0) done.last = probability_in(tokens[done.count - 1]);
    }
    return done.count;
  }

  static float probability_in(Token weighed) {
    return std::bit_cast<float>(static_cast<uint32_t>(weighed >> 32));
  }

 private:
  /// So many powers are made at once. As whole pieces of the kernel, they add up as in softmax.
  static constexpr size_t batch = 1024;
  static constexpr size_t samples_in_piece = 4;
  /// The leaders that the first band is guessed from, and how many times more each next one is.
  static constexpr size_t first_leaders = 16;
  static constexpr size_t leader_growth = 5;

  struct Progress {
    /// All tokens from this one up are taken.
    Token ceiling = beyond_tokens;
    size_t count = 0;
    double mass = 0;
    /// No later probability is greater.
    float last = 1;
    size_t leaders = 0;
  };

  void exponentiate(const float* logits, size_t count) {
    const float maximum = row_.maximum();
    kernels_.of_lines.exponentiate({logits, 0, powers_, 0, count, 1}, &maximum, factor_,
                                   total_.data());
  }

  /// Takes at most a batch, and returns how many.
  size_t exponentiate(std::span<const Token> tokens) {
    const size_t count = std::min(batch, tokens.size());
    std::ranges::transform(tokens.first(count), powers_, logit_in);
    exponentiate(powers_, count);
    return count;
  }

  /// Adds the tokens' probabilities to `mass` until that reaches `goal`. Returns how many it took.
  template <class Visit>
  size_t weigh(std::span<Token> tokens, double& mass, double goal, Visit visit) {
    double sum = mass;
    size_t taken = 0;
    while (taken < tokens.size() && sum < goal) {
      const size_t count = exponentiate(tokens.subspan(taken));
      kernels_.of_lines.scale({powers_, 0, powers_, 0, count, 1}, &normaliser_);
      for (const float probability : std::span(powers_, count)) {
        visit(tokens[taken++], probability);
        sum += static_cast<double>(probability);
        if (sum >= goal) break;
      }
    }
    mass = sum;
    return taken;
  }

  size_t weigh(std::span<Token> tokens, double& mass, double goal) {
    return weigh(tokens, mass, goal, [](Token, float) {});
  }

  /// The best `most` tokens from `bar` up to `ceiling`, in no order.
  std::span<Token> collect(Token bar, Token ceiling, Token* band, size_t most) {
    Token* end = band;
    const auto prune = [&] {
      bar = keep_best({band, end}, most);
      end = band + most;
    };
    row_.for_each_between(bar, ceiling, end, [&](std::span<Token> some) {
      end += some.size();
      if (end >= band + 2 * most) prune();
    });
    if (end > band + most) prune();
    return {band, end};
  }

  // Each of these two gives the k-th best token, or a bar below all if there are fewer.

  Token find_by_selection(size_t k, Token* tokens) {
    const Token bar = k <= leaders_.size() ? keep_best(leaders_, k) : least_token;
    const std::span<Token> best = collect(std::max(bar, least_token), beyond_tokens, tokens, k);
    return best.size() == k ? std::ranges::min(best) : least_token;
  }

  Token find_by_digits(size_t k, Token* tokens) {
    note_path("top_p by digits");
    constexpr int digit_bits = 11;
    Token prefix = 0;
    for (int shift = 63 / digit_bits * digit_bits; shift >= 0; shift -= digit_bits) {
      std::array<uint32_t, 1 << digit_bits> counts{};
      const Token bar = std::max(prefix, least_token);
      row_.for_each_between(bar, beyond_tokens, tokens, [&](std::span<Token> some) {
        for (const Token token : some) {
          if (const Token digit = (token - prefix) >> shift; digit < counts.size())
            ++counts[static_cast<size_t>(digit)];
        }
      });
      size_t digit = counts.size() - 1;
      for (; digit != 0 && counts[digit] < k; --digit) k -= counts[digit];
      prefix |= Token{digit} << shift;
    }
    return std::max(prefix, least_token);
  }

  /// A few tokens are mostly the best of their pieces, and many are best judged by a sample.
  Token guess_bar(double missing, Progress& done) {
    const size_t useful = leaders_.size() / 2;
    const size_t left = useful - std::min(done.count, useful);
    if (done.leaders == useful ||
        static_cast<double>(done.last) * static_cast<double>(left) < missing)
      return guess_by_sample(missing, done);

    const size_t end = std::min(std::max(first_leaders, leader_growth * done.leaders), useful);
    Token* const first = &leaders_[done.leaders];
    settle(first, leaders_.data() + leaders_.size(), first, &leaders_[end - 1]);
    double mass = 0;
    done.leaders += weigh({first, end - done.leaders}, mass, missing);
    return leaders_[done.leaders - 1];
  }

  Token guess_by_sample(double missing, Progress& done) {
    note_path("top_p by a sample");
    done.leaders = leaders_.size() / 2;
    if (sample_.empty()) draw_sample();
    const std::span<Token> rest(
        std::ranges::partition_point(sample_, [&](Token token) { return token >= done.ceiling; }),
        sample_.end());
    double all = 0;
    double some = 0;
    weigh(rest, all, infinity);
    if (all == 0 || done.mass >= 1) return floor_;
    const size_t taken = weigh(rest, some, all * missing / (1 - done.mass));
    // A standard error or so more.
    const size_t place = taken + static_cast<size_t>(std::sqrt(static_cast<double>(taken)));
    return place < rest.size() ? rest[place] : floor_;
  }

  void draw_sample() {
    auto* const sample = task_.array<Token>(layout_.sample);
    // An odd step does not fall in with periods that are powers of two.
    const size_t step = layout_.row.piece() / samples_in_piece + 1;
    size_t count = 0;
    size_t position = 0;
    row_.for_each_chunk([&](std::span<const float> logits, size_t origin) {
      for (; position - origin < logits.size(); position += step) {
        const Token token = token_of(logits[position - origin], position);
        if (token >= floor_) sample[count++] = token;
      }
    });
    sample_ = {sample, count};
    sort_tokens(sample_);
  }

  const Task& task_;
  const Layout& layout_;
  LogitRow& row_;
  const SoftmaxKernels& kernels_;
  float factor_;
  float* powers_;
  std::span<Token> leaders_;
  std::span<Token> sample_;
  /// The worst token that takes part.
  Token floor_ = least_token;
  /// The first entry adds up all the powers that are made.
  std::array<double, 1 + sum_lanes> total_{};
  float normaliser_ = 0;
};

}  // namespace poolpack::detail
