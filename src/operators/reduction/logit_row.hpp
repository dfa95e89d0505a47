// One row of logits, as top_p searches it: in float32, with -infinity for what is ignored, and cut
// into pieces whose maxima say which of them a search can skip.
#pragma once

#include "configs/fold_kernels.hpp"
#include "configs/search_kernels.hpp"
#include "operators/memory/conversion.hpp"
#include "operators/memory/tensor_access.hpp"
#include "operators/reduction/tokens.hpp"

namespace poolpack::detail {

class LogitRow {
 public:
  /// The plan's part.
  class Layout {
   public:
    Layout(const Call& call, Plan& plan, const ConstTensor& input, std::optional<uint64_t> ignored)
        : type_(input.type),
          length_(element_count(input.shape)),
          piece_(piece_for(length_)),
          chunks_{line(length_), {chunk_for(length_, piece_)}},
          input_(call, input, chunks_.whole, Spacing::dense),
          maxima_(plan.reserve(static_cast<int64_t>(pieces()), sizeof(float))),
          passed_(plan.reserve(static_cast<int64_t>(piece_), sizeof(uint32_t))) {
      const bool has_floats = type_ == DataType::float32;
      if (ignored) ignored_ = encode(DataType::float32, decode(type_, *ignored));
      if (ignored || !has_floats || input_.is_staged())
        floats_ = plan.reserve(chunks_.cell[0], sizeof(float));
      if (has_floats)
        input_.stage_in(floats_);
      else
        input_.stage(plan, chunks_.largest());
    }

    [[nodiscard]] size_t length() const { return length_; }
    [[nodiscard]] size_t piece() const { return piece_; }
    [[nodiscard]] size_t pieces() const { return (length_ + piece_ - 1) / piece_; }

   private:
    friend class LogitRow;

    // These set the order of a sum. A row of one chunk is read only once.
    static constexpr int64_t most_in_chunk = 1 << 20;
    static constexpr size_t usual_piece = 256;
    static constexpr size_t most_pieces = 1 << 14;

    static Box line(size_t length) { return Box::of(1, {static_cast<int64_t>(length)}); }
    static size_t piece_for(size_t length) {
      return std::max(std::clamp<size_t>(std::bit_floor(length / 512), 16, usual_piece),
                      std::bit_ceil(length / most_pieces));
    }
    static int64_t chunk_for(size_t length, size_t piece) {
      const auto unit = static_cast<int64_t>(std::max(piece, usual_piece));
      return std::min(round_up(memory_budget(most_in_chunk), unit), static_cast<int64_t>(length));
    }

    DataType type_;
    /// As a float32.
    std::optional<uint64_t> ignored_;
    size_t length_;
    size_t piece_;
    Grid chunks_;
    TensorAccess input_;
    Slot maxima_;
    Slot passed_;
    Slot floats_;
  };

  /// Finds the maxima.
  LogitRow(const Task& task, const Layout& layout)
      : task_(task), layout_(layout), maxima_(task.array<float>(layout.maxima_), layout.pieces()) {
    const auto fold = task.call().kernels<ExtremeKernels>(DataType::float32).max.runs;
    const size_t piece = layout.piece_;
    for_each_chunk([&](std::span<const float> logits, size_t origin) {
      const size_t whole = logits.size() / piece;
      float* const maxima = &maxima_[origin / piece];
      if (whole != 0)
        fold({logits.data(), piece * sizeof(float), maxima, sizeof(float), piece, whole});
      if (const size_t rest = logits.size() % piece; rest != 0)
        fold({&logits[whole * piece], 0, maxima + whole, 0, rest, 1});
    });
    fold({maxima_.data(), 0, &maximum_, 0, maxima_.size(), 1});
  }

  /// Unless this is finite, the rest is of no use.
  [[nodiscard]] float maximum() const { return maximum_; }

  /// Lists for each piece a token with its maximum that is no better than its best one.
  std::span<Token> list_leaders(Token* leaders) const {
    for (size_t i = 0; i < maxima_.size(); ++i)
      leaders[i] = token_of(maxima_[i], (i + 1) * layout_.piece_ - 1);
    return {leaders, maxima_.size()};
  }

  /// `origin` is the position of a chunk's first logit.
  void for_each_chunk(FunctionRef<void(std::span<const float>, size_t origin)> visit) {
    layout_.chunks_.for_each([&](const Box& chunk) {
      if (held_.size() != layout_.length_) held_ = read(chunk);
      visit(held_, static_cast<size_t>(chunk[0].begin));
    });
  }

  /// Calls `visit(tokens)` for those from `bar` up to `ceiling`, a piece at a time, in order of
  /// position. They are written at `next`. The visitor may move that, and raise the bar.
  void for_each_between(const Token& bar, Token ceiling, Token* const& next,
                        FunctionRef<void(std::span<Token>)> visit) {
    const auto filter = task_.call().kernels<SearchKernels>(DataType::float32).rank.filter;
    auto* const passed = task_.array<uint32_t>(layout_.passed_);
    const size_t piece = layout_.piece_;
    for_each_chunk([&](std::span<const float> logits, size_t origin) {
      const float* maximum = &maxima_[origin / piece];
      for (size_t at = 0; at < logits.size(); at += piece) {
        const Token least = bar;
        if (token_of(*maximum++, origin + at) < least) continue;
        const float* const run = &logits[at];
        const int64_t key = key_in(least) + (origin + at > position_in(least) ? 1 : 0);
        const size_t count =
            filter(run, nullptr, std::min(piece, logits.size() - at), key, 0, passed);
        Token* end = next;
        for (const uint32_t offset : std::span(passed, count)) {
          const Token token = token_of(run[offset], origin + at + offset);
          if (token - least < ceiling - least) *end++ = token;
        }
        visit({next, end});
      }
    });
  }

 private:
  [[nodiscard]] std::span<const float> read(const Box& chunk) const {
    const Call& call = task_.call();
    const Buffer room = task_[layout_.floats_];
    if (chunk[0].begin != 0) note_path("top_p in chunks");
    Block logits = layout_.input_.read(task_, chunk);
    if (layout_.type_ != DataType::float32)
      logits = converted(call, logits, layout_.type_, DataType::float32, room);
    if (layout_.ignored_) {
      const Block cleaned = room.block(sizeof(float), chunk);
      replace_block(call, DataType::float32, logits, cleaned, *layout_.ignored_,
                    identity_of(DataType::float32, Order::max));
      logits = cleaned;
    }
    return {logits.as<float>(), static_cast<size_t>(chunk[0].size())};
  }

  const Task& task_;
  const Layout& layout_;
  std::span<float> maxima_;
  float maximum_ = 0;
  std::span<const float> held_;
};

}  // namespace poolpack::detail
