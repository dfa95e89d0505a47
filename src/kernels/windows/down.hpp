// Windows along one axis, whose taps are rows. A row is a row of an image, a whole plane, a pixel's
// channels, or a stretch of a long series. The edges cut the spans, so nothing is padded.
#pragma once

#include "kernels/windows/summing.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::Down;
using detail::Sharing;
using detail::Span;

/// The fold of some rows, within one stretch of them.
template <class Way, class Part, bool Subtotals = rounds<Way>>
class RowFolder {
 public:
  using T = typename Way::Element;
  static constexpr size_t vectors = Part::vectors;

  POOLPACK_INLINE RowFolder(Part stretch, Watch<Way>& watch) : stretch_(stretch), watch_(watch) {
    POOLPACK_UNROLL(v, vectors) ways_[v].start(identity<Way>());
    if constexpr (Subtotals)
      POOLPACK_UNROLL(v, vectors) earlier_[v] = identity<Way>();
  }

  /// For the first row, in place of `add`.
  POOLPACK_INLINE void start(const void* row) {
    Vec<T> x[vectors];
    POOLPACK_UNROLL(v, vectors) ways_[v].start(x[v] = enter<Way>(stretch_, row, v));
    watch_.inputs.watch(x);
    --room_;
  }

  POOLPACK_INLINE void add(const void* row) {
    if constexpr (Subtotals) {
      if (room_-- == 0) [[unlikely]] {
        POOLPACK_UNROLL(v, vectors) earlier_[v] = result(v);
        POOLPACK_UNROLL(v, vectors) ways_[v].start(identity<Way>());
        room_ = detail::rows_per_subtotal - 1;
      }
    }
    Vec<T> x[vectors];
    POOLPACK_UNROLL(v, vectors) ways_[v].add(x[v] = enter<Way>(stretch_, row, v));
    watch_.inputs.watch(x);
  }

  [[nodiscard]] POOLPACK_INLINE Vec<T> result(size_t v) const {
    if constexpr (Subtotals)
      return POOLPACK_ISA::add(earlier_[v], ways_[v].result());
    else
      return ways_[v].result();
  }

  POOLPACK_INLINE void put(T* line, size_t v, Vec<T> x) const {
    if constexpr (requires { Way::confuses_zeros; })
      watch_.results.watch(stretch_.padded(x, splat(T{1})));
    stretch_.put(line, v, x);
  }

 private:
  Part stretch_;
  Watch<Way>& watch_;
  Way ways_[vectors];
  Vec<T> earlier_[vectors];
  uint32_t room_ = detail::rows_per_subtotal;
};

template <class Way, bool Subtotals>
POOLPACK_INLINE void fold_span(const Down& job, const void* input, Span span,
                               typename Way::Element* line, Watch<Way>& watch) {
  using T = typename Way::Element;
  const size_t tap_step = job.dilation * job.input_step;
  const auto* const first = advance<std::byte>(input, span.begin * job.input_step);
  for_each_stretch<T>(job.length, Tail::overlap, [&]<class Part>(Part stretch) {
    RowFolder<Way, Part, Subtotals> folder(stretch, watch);
    if (span.begin != span.end) {
      const std::byte* row = first;
      folder.start(row);
      for (uint32_t at = span.begin; (at += job.dilation) != span.end;)
        folder.add(row = advance<std::byte>(row, tap_step));
    }
    POOLPACK_UNROLL(v, Part::vectors) folder.put(line, v, folder.result(v));
  });
}

template <class Way>
POOLPACK_INLINE void fold_apart(const Down& job, const void* input, void* output,
                                Watch<Way>& watch) {
  for (size_t i = 0; i != job.count; ++i) {
    const Span span = job.spans[i];
    auto* const line = advance<typename Way::Element>(output, i * job.output_step);
    if (rounds<Way> && span.end - span.begin > uint64_t{job.dilation} * detail::rows_per_subtotal)
      fold_span<Way, rounds<Way>>(job, input, span, line, watch);
    else
      fold_span<Way, false>(job, input, span, line, watch);
  }
}

/// The suffixes wait in the output for their prefixes. `last` is one of the spans from `first` on.
template <class Way>
POOLPACK_INLINE void fold_block(const Down& job, const void* input, void* output, const Span* first,
                                const Span* last, Watch<Way>& watch) {
  using T = typename Way::Element;
  const size_t tap_step = job.dilation * job.input_step;
  const size_t line_step = job.phases * job.output_step;
  const uint32_t pivot = first->pivot;
  const auto* const pivot_row = advance<std::byte>(input, pivot * job.input_step);
  T* const last_line = advance<T>(output, static_cast<size_t>(last - job.spans) * job.output_step);

  for_each_stretch<T>(job.length, Tail::overlap, [&]<class Part>(Part stretch) {
    const Span* span = last;
    T* line = last_line;
    RowFolder<Way, Part> suffix(stretch, watch);
    const std::byte* row = pivot_row;
    for (uint32_t at = pivot;; span -= job.phases, line = advance<T>(line, 0 - line_step)) {
      for (const uint32_t begin = span->begin; at != begin; at -= job.dilation)
        suffix.add(row = advance<std::byte>(row, 0 - tap_step));
      POOLPACK_UNROLL(v, Part::vectors) stretch.put(line, v, suffix.result(v));
      if (span == first) break;
    }

    RowFolder<Way, Part> prefix(stretch, watch);
    row = pivot_row;
    for (uint32_t at = pivot;; span += job.phases, line = advance<T>(line, line_step)) {
      for (const uint32_t end = span->end; at != end; at += job.dilation) {
        prefix.add(row);
        row = advance<std::byte>(row, tap_step);
      }
      POOLPACK_UNROLL(v, Part::vectors)
        prefix.put(line, v, combine<Way>(stretch.get(line, v), prefix.result(v)));
      if (span == last) break;
    }
  });
}

template <class Way>
POOLPACK_INLINE void fold_by_blocks(const Down& job, const void* input, void* output,
                                    Watch<Way>& watch) {
  for (size_t phase = 0; phase != lesser(job.phases, job.count); ++phase) {
    for (size_t first = phase, last = first; first < job.count; first = last += job.phases) {
      while (last + job.phases < job.count &&
             job.spans[last + job.phases].pivot == job.spans[first].pivot)
        last += job.phases;
      fold_block(job, input, output, job.spans + first, job.spans + last, watch);
    }
  }
}

template <class Way>
POOLPACK_INLINE void fold_running(const Down& job, const void* input, void* output,
                                  Watch<Way>& watch) {
  using T = typename Way::Element;
  const auto row = [&](uint32_t at) { return advance<std::byte>(input, at * job.input_step); };
  for (size_t i = 0; i != job.count; ++i) {
    const Span span = job.spans[i];
    T* const line = advance<T>(output, i * job.output_step);
    if (i < job.phases && job.previous == 0) {
      fold_span<Way, false>(job, input, span, line, watch);
      continue;
    }
    const Span before = *(job.spans + i - job.phases);
    const T* const previous =
        advance<T>(line, i < job.phases ? job.previous : 0 - job.phases * job.output_step);
    if (span.begin - before.begin == job.dilation && span.end - before.end == job.dilation) {
      const void* const entering = row(before.end);
      const void* const leaving = row(before.begin);
      for_each_stretch<T>(job.length, Tail::overlap, [&]<class Part>(Part stretch) {
        POOLPACK_UNROLL(v, Part::vectors) {
          const auto change =
              sub(enter<Way>(stretch, entering, v), enter<Way>(stretch, leaving, v));
          stretch.put(line, v, add(stretch.get(previous, v), change));
        }
      });
      continue;
    }
    for_each_stretch<T>(job.length, Tail::overlap, [&]<class Part>(Part stretch) {
      Vec<T> sums[Part::vectors];
      POOLPACK_UNROLL(v, Part::vectors) sums[v] = stretch.get(previous, v);
      for (uint32_t at = before.end; at != span.end; at += job.dilation)
        POOLPACK_UNROLL(v, Part::vectors) sums[v] = add(sums[v], enter<Way>(stretch, row(at), v));
      for (uint32_t at = before.begin; at != span.begin; at += job.dilation)
        POOLPACK_UNROLL(v, Part::vectors) sums[v] = sub(sums[v], enter<Way>(stretch, row(at), v));
      POOLPACK_UNROLL(v, Part::vectors) stretch.put(line, v, sums[v]);
    });
  }
}

template <class Way>
struct FoldDown {
  /// One function for each way to share, so that each has the registers to itself.
  template <Sharing sharing>
  POOLPACK_KERNEL Care repeat(const Down& given) {
    const Down job = given;  // A copy, which stores cannot alias.
    Watch<Way> watch;
    for (size_t i = 0; i != job.repeats; ++i) {
      const auto* const input = advance<std::byte>(job.input, i * job.input_repeat);
      auto* const output = advance<std::byte>(job.output, i * job.output_repeat);
      if constexpr (sharing == Sharing::none) fold_apart(job, input, output, watch);
      if constexpr (sharing == Sharing::blocks) fold_by_blocks(job, input, output, watch);
      if constexpr (sharing == Sharing::running) fold_running(job, input, output, watch);
    }
    return watch.lacking();
  }

  static Care run(const Down& job) {
    constexpr Sharing shared = Sums<Way> && !rounds<Way> ? Sharing::running : Sharing::blocks;
    POOLPACK_ASSERT(job.length >= 1 && (job.sharing == Sharing::none || job.sharing == shared));
    POOLPACK_ASSERT(job.previous == 0 || job.phases == 1);
    return job.sharing == Sharing::none ? repeat<Sharing::none>(job) : repeat<shared>(job);
  }
};

template <class Way>
static Care fold_down(const Down& job, Care care) {
  if constexpr (needs_alarm<Way>)
    return attempts<FoldDown, Way, Down>.run(job, care);
  else
    return FoldDown<Way>::run(job);
}

}  // namespace poolpack::POOLPACK_ISA
