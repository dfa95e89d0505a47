#include "operators/windows/winner_board.hpp"

#include "operators/memory/block_ops.hpp"

namespace poolpack::detail {

WinnerJob::WinnerJob(const Call& of, const WindowJob& job, Order how, const Winners& results)
    : call(of),
      input(job.input),
      geometry(job.geometry),
      winners(results),
      type(job.input.type),
      order(how),
      ignored(job.ignored),
      nobody(ignored && results.indices.type == DataType::uint8 ? UINT8_MAX : UINT32_MAX) {}

void Board::clear(const WinnerJob& job) const {
  fill_block(job.call, values, job.ignored.value_or(0));
  fill_block(job.call, indices, job.nobody);
}

void Board::merge(const WinnerJob& job, const Board& rivals) const {
  const auto rank = [type = job.type, order = job.order](uint64_t bits) {
    const int64_t key = key_of(type, bits);
    return order == Order::max || (is_float(type) && key == nan_key(type)) ? key : -key;
  };
  const StridedLoop loop(
      values.box, {&values.steps, &indices.steps, &rivals.values.steps, &rivals.indices.steps});
  loop.for_each([&](const LineBatch& batch) {
    const size_t item = values.item;
    for (size_t line = 0; line < batch.lines; ++line) {
      const auto start = [&](const Block& block, size_t operand) {
        return block.data + batch.offset[operand] + line * batch.step[operand];
      };
      std::byte* leaders = start(values, 0);
      auto* leader_indices = reinterpret_cast<uint32_t*>(start(indices, 1));
      const std::byte* others = start(rivals.values, 2);
      const auto* other_indices = reinterpret_cast<const uint32_t*>(start(rivals.indices, 3));
      for (size_t i = 0; i < batch.length; ++i) {
        if (other_indices[i] == job.nobody) continue;
        const uint64_t rival = load_bits(others + i * item, item);
        if (leader_indices[i] != job.nobody) {
          const int64_t ahead = other_indices[i] < leader_indices[i] ? 1 : 0;
          if (rank(rival) + ahead <= rank(load_bits(leaders + i * item, item))) continue;
        }
        store_bits(leaders + i * item, item, rival);
        leader_indices[i] = other_indices[i];
      }
    }
  });
}

WinnerOutput::WinnerOutput(const WinnerJob& job, const Box& largest, Scratch& scratch)
    : job_(job), indices_(job.call, job.winners.indices, job.geometry.outputs(), largest, scratch) {
  const Tensor* values = job.winners.values;
  if (values != nullptr)
    values_.emplace(job.call, *values, job.geometry.outputs(), largest, scratch);
  if (values == nullptr || values->type != job.type)
    own_values_ = scratch.buffer(largest.volume(), size_of(job.type));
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

/// Looks for NaNs, and widens halves where the caller wants floats.
void WinnerOutput::review_values(const Block& values, const Block& given) const {
  std::atomic<bool>* found_nan = job_.winners.found_nan;
  StridedLoop(values.box, {&values.steps, &given.steps}, StridedLoop::Run::none)
      .for_each([&](const LineBatch& batch) {
        for (size_t line = 0; line < batch.lines; ++line) {
          const uint64_t bits =
              load_bits(values.data + batch.offset[0] + line * batch.step[0], values.item);
          if (found_nan != nullptr && key_of(job_.type, bits) == nan_key(job_.type))
            *found_nan = true;
          if (given.item > values.item)
            store(given.data + batch.offset[1] + line * batch.step[1], widen_half(bits));
        }
      });
}

}  // namespace poolpack::detail
