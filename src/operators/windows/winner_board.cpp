#include "operators/windows/winner_board.hpp"

#include "operators/memory/block_ops.hpp"

namespace poolpack::detail {
namespace {

struct BoardLine {
  std::byte* values;
  uint32_t* indices;
};

/// Walks two boards side by side, in lines of some length.
void for_each_line(const Board& a, const Board& b,
                   FunctionRef<void(BoardLine, BoardLine, size_t)> visit) {
  const StridedLoop loop(a.values.box,
                         {&a.values.steps, &a.indices.steps, &b.values.steps, &b.indices.steps});
  loop.for_each([&](const LineBatch& batch) {
    for (size_t line = 0; line < batch.lines; ++line) {
      const auto line_of = [&](const Board& board, size_t operand) {
        const auto offset = [&](size_t i) { return batch.offset[i] + line * batch.step[i]; };
        return BoardLine{board.values.data + offset(operand),
                         reinterpret_cast<uint32_t*>(board.indices.data + offset(operand + 1))};
      };
      visit(line_of(a, 0), line_of(b, 2), batch.length);
    }
  });
}

}  // namespace

WinnerJob::WinnerJob(const Call& of, const WindowJob& job, Order how, const Winners& results)
    : call(of),
      input(job.input),
      geometry(job.geometry),
      winners(results),
      type(job.input.type),
      order(how),
      identity(identity_of(type, how)),
      ignored(job.ignored),
      nobody(ignored && results.indices.type == DataType::uint8 ? UINT8_MAX : UINT32_MAX) {}

void Board::clear(const WinnerJob& job) const {
  fill_block(job.call, values, job.nothing());
  fill_block(job.call, indices, job.nobody);
}

void Board::merge(const WinnerJob& job, const Board& rivals) const {
  const size_t item = values.item;
  for_each_line(*this, rivals, [&](BoardLine leaders, BoardLine others, size_t length) {
    for (size_t i = 0; i < length; ++i) {
      if (others.indices[i] == job.nobody) continue;
      const uint64_t rival = load_bits(others.values + i * item, item);
      if (leaders.indices[i] != job.nobody) {
        const int64_t ahead = others.indices[i] < leaders.indices[i] ? 1 : 0;
        const uint64_t leader = load_bits(leaders.values + i * item, item);
        if (job.rank_of(rival) + ahead <= job.rank_of(leader)) continue;
      }
      store_bits(leaders.values + i * item, item, rival);
      leaders.indices[i] = others.indices[i];
    }
  });
}

void Board::settle(const WinnerJob& job, const Board& witnesses) const {
  for_each_line(*this, witnesses, [&](BoardLine won, BoardLine seen, size_t length) {
    with_word_of(values.item, [&]<class Word>(Word) {
      const auto identity = static_cast<Word>(job.identity);
      const auto ignored = static_cast<Word>(job.nothing());
      const uint32_t nobody = job.nobody;
      for (size_t i = 0; i < length; ++i) {
        if (load<Word>(won.values + i * sizeof(Word)) != identity) continue;
        const bool empty = load<Word>(seen.values + i * sizeof(Word)) == identity;
        store(won.values + i * sizeof(Word), empty ? ignored : identity);
        won.indices[i] = empty ? nobody : seen.indices[i];
      }
    });
  });
}

WinnerOutput::WinnerOutput(const WinnerJob& job, const Box& largest, Scratch& scratch)
    : job_(job), indices_(job.call, job.winners.indices, job.geometry.outputs(), largest, scratch) {
  const Tensor* values = job.winners.values;
  if (values != nullptr)
    values_.emplace(job.call, *values, job.geometry.outputs(), largest, scratch);
  if (values == nullptr || values->type != job.type)
    own_values_ = scratch.buffer(largest.volume(), size_of(job.type));
  if (job.winners.found_nan != nullptr)
    spare_ = scratch.buffer(largest.volume(), size_of(job.type));
  if (job.winners.indices.type != DataType::int32)
    own_indices_ = scratch.buffer(largest.volume(), sizeof(uint32_t));
}

void WinnerOutput::write(const Box& tile, FunctionRef<void(const Board&)> search) const {
  const Board given{values_ ? values_->open(tile) : Block{}, indices_.open(tile)};
  Board board = given;
  if (own_values_.data != nullptr) board.values = own_values_.block(size_of(job_.type), tile);
  if (own_indices_.data != nullptr) board.indices = own_indices_.block(sizeof(uint32_t), tile);
  search(board);

  if (job_.winners.found_nan != nullptr || given.values.item > board.values.item)
    review_values(board.values, given.values);
  if (own_indices_.data != nullptr)
    for_lines(board.indices, given.indices, job_.call.kernels().to_bytes);
  if (values_) values_->close(given.values);
  indices_.close(given.indices);
}

/// Looks for NaNs and zeros, and widens halves where the caller wants floats.
void WinnerOutput::review_values(const Block& values, const Block& given) const {
  std::atomic<bool>* found_nan = job_.winners.found_nan;
  const auto holds = [&](double value) {
    const Block spare = spare_.block(values.item, values.box);
    return replace_block(job_.call, job_.type, values, spare, encode(job_.type, value), 0).any;
  };
  if (found_nan != nullptr && is_float(job_.type) &&
      (holds(std::numeric_limits<double>::quiet_NaN()) || (job_.winners.or_zero && holds(0))))
    *found_nan = true;
  if (given.item <= values.item) return;
  for_lines(values, given, [](const Lines& lines) {
    for (size_t line = 0; line < lines.count; ++line) {
      const auto* halves = static_cast<const std::byte*>(lines.input) + line * lines.input_step;
      auto* floats = static_cast<std::byte*>(lines.output) + line * lines.output_step;
      for (size_t i = 0; i < lines.length; ++i)
        store(floats + 4 * i, widen_half(load<uint16_t>(halves + 2 * i)));
    }
  });
}

}  // namespace poolpack::detail
