// Windows along one axis, whose taps are rows. A row is a row of an image, a whole plane, a pixel's
// channels, or a stretch of a long series. The edges cut the spans, so nothing is padded.
#include <algorithm>
#include <array>

#include "configs/fold_kernels.hpp"
#include "operators/windows/tile_run.hpp"

namespace poolpack::detail {
namespace {

/// One attempt at a job, which it hands to the kernels piece by piece.
class DownPass {
 public:
  DownPass(const DownKernels& kernels, const Down& job) : kernels_(kernels), job_(job) {}

  /// Returns the care that it turned out to lack.
  Care run() {
    if (job_.sharing == Sharing::none) fold_apart();
    if (job_.sharing == Sharing::blocks) fold_blocks();
    if (job_.sharing == Sharing::running) kernels_.running(job_);
    return lacking_;
  }

 private:
  void note(Care lacking) { lacking_ = std::max(lacking_, lacking); }

  [[nodiscard]] bool exceeds(size_t rows, uint64_t taps) const {
    return rows > taps * job_.dilation;
  }

  [[nodiscard]] std::byte* line(size_t span) const {
    return static_cast<std::byte*>(job_.output) + span * job_.output_step;
  }

  void fold_apart() {
    const Span* const spans = job_.spans;
    size_t done = 0;
    size_t longest = 0;
    const auto fold_up_to = [&](size_t end) {
      if (done == end) return;
      Down part = job_;
      part.spans += done;
      part.count = end - done;
      part.output = line(done);
      note(kernels_.spans[exceeds(longest, rows_per_subtotal) ? 1 : 0](part));
    };
    for (size_t first = 0, end = 0; first != job_.count; first = end) {
      const size_t rows = spans[first].end - spans[first].begin;
      const size_t stride =
          first + 1 < job_.count ? spans[first + 1].begin - spans[first].begin : 0;
      const auto is_alike = [&](size_t i) {
        return spans[i].end - spans[i].begin == rows &&
               spans[i].begin - spans[i - 1].begin == stride;
      };
      for (end = first + 1; end != job_.count && is_alike(end);) ++end;
      longest = std::max(longest, rows);
      const size_t elements = std::max(end - first, job_.repeats) * job_.length;
      if (rows == 0 || exceeds(rows, most_fixed_taps) || job_.length < kernels_.lanes ||
          elements < tuning::least_fixed_vectors * kernels_.lanes)
        continue;
      fold_up_to(first);
      fold_alike(first, end - first, rows / job_.dilation, stride);
      done = end;
    }
    fold_up_to(job_.count);
  }

  /// For `count` spans of a few rows, which are `stride` rows apart.
  void fold_alike(size_t first, size_t count, size_t taps, size_t stride) {
    std::array<const void*, most_fixed_taps> rows{};
    for (size_t t = 0; t != taps; ++t) {
      rows[t] = static_cast<const std::byte*>(job_.input) +
                (job_.spans[first].begin + t * job_.dilation) * job_.input_step;
    }
    // Only the first windows have more rows that are new than the stride.
    const bool overlaps =
        kernels_.watches && stride != 0 && stride < taps && (stride == 1 || job_.dilation == 1);
    const size_t leading = overlaps ? std::min(job_.dilation, count) : count;
    const size_t step = stride * job_.input_step;
    const auto fold = [&](size_t repeat, size_t span, size_t lines, size_t input_step,
                          size_t output_step) {
      note(kernels_.few_rows({rows.data(), taps, repeat * job_.input_repeat + span * step,
                              input_step, line(first + span) + repeat * job_.output_repeat,
                              output_step, job_.length, lines, false},
                             span < leading ? taps : stride));
    };
    // The longer of the two loops is the kernel's.
    if (job_.repeats >= count) {
      for (size_t span = 0; span != count; ++span)
        fold(0, span, job_.repeats, job_.input_repeat, job_.output_repeat);
      return;
    }
    for (size_t repeat = 0; repeat != job_.repeats; ++repeat) {
      fold(repeat, 0, leading, step, job_.output_step);
      if (leading != count) fold(repeat, leading, count - leading, step, job_.output_step);
    }
  }

  void fold_blocks() {
    const size_t phases = job_.phases;
    for (size_t phase = 0; phase != std::min(phases, job_.count); ++phase) {
      for (size_t first = phase, last = first; first < job_.count; first = last += phases) {
        size_t lines = 1;
        for (; last + phases < job_.count &&
               job_.spans[last + phases].pivot == job_.spans[first].pivot;
             ++lines)
          last += phases;
        fold_block(first, last, lines);
      }
    }
  }

  void fold_block(size_t first, size_t last, size_t lines) {
    const Span* const head = job_.spans + first;
    const Span* const tail = job_.spans + last;
    const size_t row = head->pivot * job_.input_step;
    const size_t row_step = job_.dilation * job_.input_step;
    const size_t line_step = job_.phases * job_.output_step;
    const auto phases = static_cast<ptrdiff_t>(job_.phases);
    Leg back{row - row_step, 0 - row_step, last * job_.output_step, 0 - line_step, tail,
             -phases,        lines};
    Leg forth{row, row_step, first * job_.output_step, line_step, head, phases, lines};
    for (const Span* at = tail; at != head && at->begin - at[-phases].begin == job_.dilation;
         at -= phases)
      ++back.steady;
    for (const Span* at = head; at != tail && at[phases].end - at->end == job_.dilation;
         at += phases)
      ++forth.steady;
    const size_t longest = std::max(head->pivot - head->begin, tail->end - head->pivot);
    note(kernels_.block[exceeds(longest, rows_per_subtotal) ? 1 : 0](job_, back, forth));
  }

  const DownKernels& kernels_;
  const Down& job_;
  Care lacking_ = Care::none;
};

}  // namespace

void TileRun::fold_down(const DownKernels* by_care, const Down& job) {
  POOLPACK_ASSERT(job.length >= 1 && (job.previous == 0 || job.phases == 1));
  for (Care more{}; (more = DownPass(by_care[static_cast<size_t>(care)], job).run()) != Care::none;)
    care = more;
}

}  // namespace poolpack::detail
