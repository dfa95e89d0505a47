#include "operators/windows/winner_contest.hpp"

#include "operators/memory/block_ops.hpp"

namespace poolpack::detail {
namespace {

/// The ticket at the field's first position. They fall from there, so that the first element wins a
/// tie, and 0 is left for padding and for what is ignored.
constexpr int32_t first_ticket = INT32_MAX;

Box field_of(const Geometry& geometry, const Heats& heats) {
  Box field{geometry.rank, {}};
  for (size_t axis = 0; axis < field.rank; ++axis) {
    Window part = geometry[axis];
    part.size = heats.taps[axis];
    field[axis].end = part.reach_of(heats.outputs[axis]);
  }
  return field;
}

}  // namespace

Contest::Contest(const WinnerJob& job, const WinnerPlan& plan, Scratch& scratch)
    : job_(job),
      heats_(plan.heats),
      kernels_(job.call.kernels(job.type).contest),
      field_(field_of(job.geometry, heats_)),
      lane_(std::max(size_of(job.type), sizeof(int32_t))),
      plane_(static_cast<size_t>(field_.volume()) * lane_),
      input_(job.call, job.input, job.geometry.inputs(), field_.within(job.geometry.inputs()),
             scratch),
      entries_(scratch.buffer(2 * field_.volume(), lane_)),
      elements_(scratch.buffer(field_.volume(), size_of(job.type))),
      labels_(scratch.take<uint32_t>(field_.volume())),
      rivals_(job, heats_.parted ? Box::of(field_.rank, heats_.outputs).volume() : 0, scratch) {
  if (!scratch.failed()) number_positions();
}

void Contest::number_positions() const {
  labels_[0] = 0;
  size_t inner = 1;
  for (size_t axis = field_.rank; axis-- > 0;) {
    const Window window = job_.geometry[axis];
    const auto count = static_cast<uint32_t>(field_[axis].end);
    const auto dilation = static_cast<uint32_t>(window.dilation);
    uint32_t* to = labels_ + inner;
    uint32_t label = 0;
    for (uint32_t i = 1, phase = 0; i < count; ++i, to += inner) {
      label += static_cast<uint32_t>(window.position_weight);
      if (++phase == dilation) {
        label += static_cast<uint32_t>(window.tap_weight);
        phase = 0;
      }
      for (size_t j = 0; j < inner; ++j) to[j] = labels_[j] + label;
    }
    inner *= count;
  }
}

void Contest::search(const Board& board) const {
  const Box& tile = board.values.box;
  Grid parts{tile, heats_.taps};
  for (size_t axis = 0; axis < tile.rank; ++axis)
    parts.whole[axis] = useful_taps(job_.geometry[axis], tile[axis]);

  bool first = true;
  parts.for_each([&](const Box& taps) {
    if (first)
      first = !run_heat(taps, board);
    else if (run_heat(taps, rivals_.of(tile)))
      board.merge(job_, rivals_.of(tile));
  });
}

bool Contest::run_heat(const Box& taps, const Board& board) const {
  const Box& tile = board.values.box;
  Box padded = tile;
  uint32_t base = 0;
  for (size_t axis = 0; axis < tile.rank; ++axis) {
    const Window& window = job_.geometry[axis];
    padded[axis] = window.reach(tile[axis]);
    padded[axis].begin += taps[axis].begin * window.dilation;
    padded[axis].end -= (window.size - taps[axis].end) * window.dilation;
    base += window.label({padded[axis].begin, taps[axis].begin, 1}, 0);
  }
  const Box inside = padded.within(job_.geometry.inputs());
  if (inside.empty()) return false;

  const auto in_field = [&](const Buffer& buffer, size_t item) {
    Block block = buffer.block(item, field_);
    block.box = padded;
    return block.part(inside);
  };
  const Block elements = input_.read(inside);
  Block keys = in_field(entries_, lane_);
  copy_block(elements, in_field(elements_, elements.item));
  enter(elements, keys);
  for (size_t axis = 0; axis < tile.rank; ++axis)
    play(keys, axis, padded[axis], taps[axis].size(), tile[axis]);
  award(keys, base, board);
  return true;
}

void Contest::enter(const Block& elements, const Block& keys) const {
  for_lines(elements, keys, [&](const Lines& lines) {
    const auto bytes = static_cast<size_t>(static_cast<std::byte*>(lines.output) - entries_.data);
    kernels_.enter(lines, {plane_, first_ticket - static_cast<int32_t>(bytes / lane_), job_.order,
                           job_.ignored.has_value(), job_.ignored.value_or(0)});
  });
}

void Contest::play(Block& keys, size_t axis, Range padded, int64_t taps, Range outputs) const {
  // Padding comes in only now, which spares the rounds along the axes before this one.
  const Box inside = keys.box;
  keys.data -= static_cast<size_t>(inside[axis].begin - padded.begin) * keys.steps[axis];
  keys.box[axis] = padded;
  for_each_margin(keys.box, inside, [&](const Box& box) {
    Block margin = keys.part(box);
    fill_block(job_.call, margin, uint64_t{1} << (8 * lane_ - 1));
    margin.data += plane_;
    fill_block(job_.call, margin, 0);
  });

  const Window& window = job_.geometry[axis];
  Block starts = keys;
  starts.box[axis] = outputs;
  starts.steps[axis] *= static_cast<size_t>(window.stride);
  // Narrow pixels fill the vectors only if those between the strides take part too.
  const bool skips = keys.steps[axis] >= job_.call.kernels().vector_bytes;
  for (int64_t made = 1; made < taps;) {
    Round round{plane_, taps_of_round(made, taps), {}};
    const int64_t gain = std::min(made * static_cast<int64_t>(round.taps), taps) - made;
    for (size_t t = 0; t < round.taps; ++t) {
      const int64_t tap = std::min(static_cast<int64_t>(t) * made, gain);
      round.offsets[t] = static_cast<size_t>(tap * window.dilation) * keys.steps[axis];
    }
    made += gain;
    keys.box[axis].end -= gain * window.dilation;
    const Block& played = made == taps && skips ? starts : keys;
    for_lines(played, played, [&](const Lines& lines) { kernels_.play(lines, round); });
  }
  keys = starts;
}

void Contest::award(const Block& keys, uint32_t base, const Board& board) const {
  // An index within the window counts from the position at which its winner now lies.
  bool from_start = false;
  for (size_t axis = 0; axis < field_.rank; ++axis)
    from_start = from_start || job_.geometry[axis].tap_weight != 0;

  const StridedLoop loop(keys.box, {&keys.steps, &board.values.steps, &board.indices.steps},
                         StridedLoop::Run::strided);
  with_word_of(board.values.item, [&]<class Word>(Word) {
    using Ticket = std::conditional_t<sizeof(Word) == 8, uint64_t, uint32_t>;
    loop.for_each([&](const LineBatch batch) {
      const auto* tickets = reinterpret_cast<const Ticket*>(entries_.data + plane_);
      const auto* elements = reinterpret_cast<const Word*>(elements_.data);
      const uint32_t* labels = labels_;
      const size_t stride = batch.unit[0] / sizeof(Ticket);
      const uint32_t start_mask = from_start ? UINT32_MAX : 0;
      const uint32_t origin = base;
      for (size_t line = 0; line < batch.lines; ++line) {
        const auto offset = [&](size_t i) { return batch.offset[i] + line * batch.step[i]; };
        size_t start = offset(0) / sizeof(Ticket);
        std::byte* value = board.values.data + offset(1);
        auto* index = reinterpret_cast<uint32_t*>(board.indices.data + offset(2));
        for (const uint32_t* end = index + batch.length; index != end;
             ++index, value += batch.unit[1], start += stride) {
          const auto winner = static_cast<uint32_t>(first_ticket - tickets[start]);
          if (winner == first_ticket) [[unlikely]] {
            store(value, static_cast<Word>(job_.ignored.value_or(0)));
            *index = job_.nobody;
          } else {
            store(value, elements[winner]);
            *index = origin + labels[winner] - (labels[start] & start_mask);
          }
        }
      }
    });
  });
}

}  // namespace poolpack::detail
