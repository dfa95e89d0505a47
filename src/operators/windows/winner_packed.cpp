#include "operators/windows/winner_packed.hpp"

#include <bit>
#include <numeric>

#include "operators/memory/block_ops.hpp"

namespace poolpack::detail {
namespace {

/// Position i of an axis lies `start + i * step` from a chunk's corner. That adds `weight` to an
/// index for each i, and the window's tap weight for each whole dilation.
struct Ruler {
  int64_t start;
  int64_t step;
  int64_t weight;
};

/// For each position of a box in row-major order, what all its axes add to an index.
void tabulate(const Geometry& geometry, const Box& box, uint32_t* sums,
              FunctionRef<Ruler(size_t)> ruler_of) {
  sums[0] = 0;
  size_t inner = 1;
  for (size_t axis = box.rank; axis-- > 0;) {
    const Ruler ruler = ruler_of(axis);
    const int64_t dilation = geometry[axis].dilation;
    const auto per_tap = static_cast<uint32_t>(geometry[axis].tap_weight);
    const int64_t more = ruler.step % dilation;
    const uint32_t gain = static_cast<uint32_t>(ruler.weight) +
                          static_cast<uint32_t>(ruler.step / dilation) * per_tap;
    int64_t rest = (ruler.start % dilation + dilation) % dilation;
    const uint32_t first = static_cast<uint32_t>((ruler.start - rest) / dilation) * per_tap;
    for (size_t j = 0; j < inner && first != 0; ++j) sums[j] += first;

    const size_t end = inner * static_cast<size_t>(box[axis].size());
    const bool is_linear = more == 0;
    uint32_t added = 0;
    for (size_t at = inner, length = inner; at < end; at += length) {
      if (is_linear) {
        // All that is known, once more.
        added = static_cast<uint32_t>(at / inner) * gain;
        length = std::min(at, end - at);
      } else {
        rest += more;
        added += gain + (rest >= dilation ? per_tap : 0);
        rest -= rest >= dilation ? dilation : 0;
      }
      size_t j = 0;
      do sums[at + j] = sums[j] + added;
      while (++j != length);
    }
    inner = end;
  }
}

/// A tile's results, and what they stand for.
struct Prizes {
  const std::byte* results;
  const std::byte* elements;
  const uint32_t* labels;
  const uint32_t* corners;
  /// For float64: the entries and the results without tickets.
  const std::byte* keys;
  const std::byte* maxima;
  uint32_t origin;
  uint32_t ticket;
  /// The value and the index of a window that has no element.
  uint64_t nothing;
  uint32_t nobody;
};

/// Writes `length` outputs, from result `first` on. False if some float64 has won only by its
/// ticket.
template <class Word, class Entry>
bool award_line(const Prizes& given, size_t first, size_t length, std::byte* values,
                uint32_t* indices) {
  // The identity of the fold.
  constexpr auto empty = static_cast<Entry>(
      sizeof(Entry) == 4 ? uint64_t{1} << 31 : std::bit_cast<uint64_t>(-infinity));
  const Prizes prizes = given;  // A copy, which stores cannot alias.
  const auto* results = reinterpret_cast<const Entry*>(prizes.results) + first;
  Entry differences = 0;
  size_t i = 0;
  do {
    const Entry entry = load<Entry>(results + i);
    if (entry == empty) [[unlikely]] {
      store(values + i * sizeof(Word), static_cast<Word>(given.nothing));
      indices[i] = given.nobody + (given.corners != nullptr ? given.corners[first + i] : 0);
      continue;
    }
    auto winner = ~static_cast<uint32_t>(entry);
    if constexpr (sizeof(Word) == 8) winner ^= 0U - static_cast<uint32_t>(entry >> 63);
    winner &= prizes.ticket;
    if constexpr (sizeof(Word) == 8) {
      differences |= load<Entry>(prizes.keys + winner * sizeof(Entry)) ^
                     load<Entry>(prizes.maxima + (first + i) * sizeof(Entry));
    }
    store(values + i * sizeof(Word), load<Word>(prizes.elements + winner * sizeof(Word)));
    indices[i] = prizes.origin + prizes.labels[winner];
  } while (++i != length);

  if (const uint32_t* corners = given.corners; corners != nullptr) {
    do indices[i - 1] -= corners[first + i - 1];
    while (--i != 0);
  }
  return differences == 0;
}

bool weighs_taps(const Geometry& geometry) {
  return std::any_of(geometry.axes.begin(), geometry.axes.begin() + geometry.rank,
                     [](const Window& window) { return window.tap_weight != 0; });
}

}  // namespace

PackedFinder::PackedFinder(const WinnerJob& job, const WinnerPlan& plan, Scratch& scratch)
    : job_(job),
      plan_(plan),
      runner_(job.call, *plan.packed, scratch),
      entry_bytes_(plan.packed->fold.item()) {
  const int64_t inputs = plan.tiling.chunk.volume();
  const int64_t outputs = plan.tiling.tile.volume();
  const bool in_place = !Placement(job.call, job.input, job.geometry.inputs()).staged;
  const bool checks = job.type == DataType::float64;
  elements_ = scratch.buffer(in_place ? inputs : 0, size_of(job.type));
  entries_ = scratch.buffer(inputs + int64_t{packing_slack}, entry_bytes_);
  results_ = scratch.buffer(outputs, entry_bytes_);
  maxima_ = scratch.buffer(checks ? outputs : 0, entry_bytes_);
  order_ = scratch.take<uint32_t>(checks ? 2 * inputs : 0);
  labels_ = scratch.take<uint32_t>(inputs);
  corners_ = scratch.take<uint32_t>(weighs_taps(job.geometry) ? outputs : 0);
}

void PackedFinder::find(const Block& chunk, const Board& board) const {
  Block elements = chunk;
  if (!chunk.is_dense()) copy_block(chunk, elements = elements_.block(chunk.item, chunk.box));
  const auto count = static_cast<size_t>(chunk.box.volume());
  const auto ticket = static_cast<uint32_t>(std::bit_ceil(count + 1) - 1);
  const Box& tile = board.values.box;
  const auto pack_and_fold = [&](uint32_t first_ticket, const Buffer& results) {
    job_.call.kernels(job_.type).pack(
        {elements.data, entries_.data, count, first_ticket, job_.order, entry_bytes_ == 8});
    fold(chunk.box, tile, results);
  };

  label(chunk.box, tile);
  pack_and_fold(ticket, results_);
  if (job_.type == DataType::float64) pack_and_fold(0, maxima_);
  if (award(elements, ticket, board)) return;
  job_.call.note(Method::arg_ranks);
  pack_ranks(elements, ticket);
  fold(chunk.box, tile, results_);
  award(elements, ticket, board);
}

void PackedFinder::fold(const Box& chunk, const Box& tile, const Buffer& results) const {
  runner_.run(entries_.block(entry_bytes_, chunk), results.block(entry_bytes_, tile));
}

void PackedFinder::label(Box chunk, const Box& tile) const {
  const Geometry& geometry = job_.geometry;
  if (corners_ != nullptr) {
    tabulate(geometry, tile, corners_, [&](size_t axis) {
      const Window& window = geometry[axis];
      return Ruler{window.reach(tile[axis]).begin - chunk[axis].begin, window.stride, 0};
    });
  }

  // Chunks that differ only in their first long axis share their labels.
  Sizes sizes{};
  bool leads = true;
  for (size_t axis = 0; axis < chunk.rank; ++axis) {
    sizes[axis] = (leads ? plan_.tiling.chunk : chunk)[axis].size();
    leads = leads && sizes[axis] == 1;
  }
  if (sizes == labelled_) return;
  labelled_ = sizes;
  tabulate(geometry, Box::of(chunk.rank, sizes), labels_,
           [&](size_t axis) { return Ruler{0, 1, geometry[axis].position_weight}; });
}

bool PackedFinder::award(const Block& chunk, uint32_t ticket, const Board& board) const {
  uint32_t base = 0;
  for (size_t axis = 0; axis < chunk.box.rank; ++axis)
    base += static_cast<uint32_t>(chunk.box[axis].begin * job_.geometry[axis].position_weight);

  const Prizes prizes{results_.data, chunk.data, labels_, corners_,       entries_.data,
                      maxima_.data,  base,       ticket,  job_.nothing(), job_.nobody};
  const auto award = chunk.item == 1     ? award_line<uint8_t, uint32_t>
                     : entry_bytes_ == 4 ? award_line<uint16_t, uint32_t>
                     : chunk.item == 2   ? award_line<uint16_t, uint64_t>
                     : chunk.item == 4   ? award_line<uint32_t, uint64_t>
                                         : award_line<uint64_t, uint64_t>;
  bool exact = true;
  size_t done = 0;
  StridedLoop(board.values.box, {&board.values.steps, &board.indices.steps})
      .for_each([&](const LineBatch& batch) {
        for (size_t line = 0; line < batch.lines; ++line, done += batch.length) {
          std::byte* indices = board.indices.data + batch.offset[1] + line * batch.step[1];
          exact &= award(prizes, done, batch.length,
                         board.values.data + batch.offset[0] + line * batch.step[0],
                         reinterpret_cast<uint32_t*>(indices));
        }
      });
  return exact;
}

void PackedFinder::pack_ranks(const Block& elements, uint32_t ticket) const {
  const auto count = static_cast<uint32_t>(elements.box.volume());
  std::byte* const entries = entries_.data;
  for (size_t i = 0; i < count; ++i) {
    const int64_t rank = job_.rank_of(load<uint64_t>(elements.data + 8 * i));
    store(entries + 8 * i, static_cast<uint64_t>(INT64_MAX) - static_cast<uint64_t>(rank));
  }

  // A radix sort, best first. It is stable, so ties stay in the order of their positions.
  uint32_t* from = order_;
  uint32_t* to = order_ + count;
  std::iota(from, to, 0U);
  for (int shift = 0; shift < 64; shift += 8, std::swap(from, to)) {
    const auto digit = [&](size_t i) { return load<uint64_t>(entries + 8 * i) >> shift & 0xFF; };
    std::array<uint32_t, 256> starts{};
    for (size_t i = 0; i < count; ++i) ++starts[digit(i)];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
    for (size_t i = 0; i < count; ++i) to[starts[digit(from[i])]++] = from[i];
  }
  for (uint32_t place = 0; place < count; ++place) {
    const uint64_t key = std::bit_cast<uint64_t>(1.0) + (uint64_t{count - place} << 32);
    store(entries + size_t{8} * from[place], key | (ticket - from[place]));
  }
}

}  // namespace poolpack::detail
