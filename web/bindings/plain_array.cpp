#include "plain_array.hpp"

#include <algorithm>
#include <cstdlib>

#include "frame.hpp"
#include "instance.hpp"
#include "operators/memory/block_ops.hpp"

// In imports.js.
extern "C" void poolpack_transfer(size_t slot, const poolpack::detail::Transfer* transfer,
                                  bool inward);

namespace poolpack::web {
namespace {

// What JavaScript's two ways to copy cost, as the bytes that a long run moves in the same time.
// Node 20 on a Skylake Xeon; time both loops of web/js/transfer.ts on rows of each length.
constexpr size_t bytes_per_looped_word = 64;
constexpr size_t bytes_per_run = 2048;

/// Packs pieces that lie `lines.input_step` apart. Their `length` counts bytes.
void pick(detail::Lines lines) {
  const size_t width = lines.length;
  // The kernel may write junk after its pieces, so the last few are left to cover that.
  const size_t left = detail::gather_slack / width + 1;
  if (lines.output_step == width && width < lines.input_step &&
      lines.input_step < detail::tuning::least_run_in_place && lines.count > left) {
    const size_t done = lines.count - left;
    context().backend->kernels->gather({lines.input, 0, lines.output, 0, done, 1}, width,
                                       lines.input_step);
    lines.input = static_cast<const std::byte*>(lines.input) + done * lines.input_step;
    lines.output = static_cast<std::byte*>(lines.output) + done * width;
    lines.count = left;
  }
  detail::copy_lines(lines);
}

}  // namespace

size_t PlainArray::item() const { return size_of(frame.tensors[slot_].type); }

void PlainArray::move_run(int32_t offset, size_t count, const void* staging, bool inward) const {
  const detail::Transfer run{.offset = offset,
                             .length = count,
                             .rows = 1,
                             .stride = 0,
                             .staging = static_cast<std::byte*>(const_cast<void*>(staging))};
  poolpack_transfer(slot_, &run, inward);
}

void PlainArray::move(const detail::Transfer& transfer, bool inward) const {
  const auto [offset, length, rows, stride, staging, step] = transfer;
  const size_t row_bytes = length * item();
  const auto in_passes = [&](Pieces pieces, size_t passes, int32_t spacing, size_t staged_step) {
    if (!are_close(pieces)) return false;
    for (size_t pass = 0; pass < passes; ++pass) {
      pieces.offset = offset + static_cast<int32_t>(pass) * spacing;
      pieces.staging = staging + pass * staged_step;
      move_spans(pieces, inward);
    }
    return true;
  };

  // Writing a span back would undo what another thread wrote between its pieces.
  if (inward || !frame.tensors[slot_].is_shared) {
    if (step == 1) {
      const bool is_one_run = stride == static_cast<int32_t>(length);
      if (!is_one_run && in_passes({0, stride, length, rows, nullptr, row_bytes}, 1, 0, 0)) return;
    } else if (in_passes({0, step, 1, length, nullptr, item()}, rows, stride, row_bytes) ||
               in_passes({0, stride, 1, rows, nullptr, row_bytes}, length, step, item())) {
      return;
    }
  }
  poolpack_transfer(slot_, &transfer, inward);
}

bool PlainArray::are_close(const Pieces& pieces) const {
  const uint64_t bytes = uint64_t{pieces.width} * item();
  const uint64_t pitch = uint64_t{item()} * std::llabs(pieces.spacing);
  const uint64_t cost = std::min<uint64_t>((bytes + 3) / 4 * bytes_per_looped_word, bytes_per_run);
  // Out and back, a span is copied twice.
  return bytes < bytes_per_run && 2 * (bytes_per_run + pieces.count * pitch) <= pieces.count * cost;
}

void PlainArray::move_spans(const Pieces& pieces, bool inward) const {
  auto& room = frame.rooms[slot_].bytes;
  const size_t size = item();
  const auto pitch = static_cast<size_t>(std::abs(pieces.spacing));
  const size_t at_once = (room.size() / size - pieces.width) / std::max<size_t>(pitch, 1) + 1;
  // A step that is negative wraps.
  const size_t step = static_cast<size_t>(pieces.spacing) * size;

  for (size_t done = 0; done < pieces.count; done += at_once) {
    const size_t count = std::min(at_once, pieces.count - done);
    const size_t reach = (count - 1) * pitch;
    const size_t below = pieces.spacing < 0 ? reach : 0;
    const int32_t lowest =
        pieces.offset + static_cast<int32_t>(done) * pieces.spacing - static_cast<int32_t>(below);
    std::byte* first = room.data() + below * size;
    std::byte* staged = pieces.staging + done * pieces.staged_step;

    move_run(lowest, reach + pieces.width, room.data(), true);
    if (inward) {
      pick({first, step, staged, pieces.staged_step, pieces.width * size, count});
    } else {
      detail::copy_lines({staged, pieces.staged_step, first, step, pieces.width * size, count});
      move_run(lowest, reach + pieces.width, room.data(), false);
    }
  }
}

}  // namespace poolpack::web
