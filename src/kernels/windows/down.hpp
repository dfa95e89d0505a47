// The kernels of a `Down` job: a stretch of the rows stays in registers while they are folded.
#pragma once

#include "configs/window_kernels.hpp"
#include "kernels/folds/few_rows.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::Down;
using detail::Leg;
using detail::Span;

/// The fold of some rows, within one stretch of them.
template <class Way, class Part, bool Subtotals>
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

  POOLPACK_INLINE void add_four_after(const void* row, size_t step) {
    Vec<T> x[4];
    POOLPACK_UNROLL(t, 4) x[t] = enter<Way>(stretch_, advance<std::byte>(row, (t + 1) * step), 0);
    watch_.inputs.watch(x);
    ways_[0].add(opaque(best_of_all<Way>(x).result()));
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
      size_t left = span.end - span.begin - job.dilation;
      // One vector would wait for its own last result.
      if constexpr (Part::vectors == 1 && !rounds<Way> && Number<T>) {
        for (; left / 4 >= job.dilation;
             left -= 4 * job.dilation, row = advance<std::byte>(row, 4 * tap_step))
          folder.add_four_after(row, tap_step);
      }
      for (; left != 0; left -= job.dilation) folder.add(row = advance<std::byte>(row, tap_step));
    }
    POOLPACK_UNROLL(v, Part::vectors) folder.put(line, v, folder.result(v));
  });
}

/// Calls `body(input, output)` for each of a job's repeats.
POOLPACK_INLINE void for_each_repeat(const Down& job, auto body) {
  for (size_t i = 0; i != job.repeats; ++i) {
    POOLPACK_INLINED body(advance<std::byte>(job.input, i * job.input_repeat),
                          advance<std::byte>(job.output, i * job.output_repeat));
  }
}

template <class Way, bool Subtotals>
POOLPACK_KERNEL Care fold_spans(const Down& given) {
  const Down job = given;  // A copy, which stores cannot alias.
  Watch<Way> watch;
  for_each_repeat(job, [&](const void* input, void* output) {
    for (size_t i = 0; i != job.count; ++i) {
      auto* const line = advance<typename Way::Element>(output, i * job.output_step);
      fold_span<Way, Subtotals>(job, input, job.spans[i], line, watch);
    }
  });
  return watch.lacking();
}

/// Calls `emit(folder, line)` with the fold from the pivot to the `Edge` of each line's span.
template <uint32_t Span::* Edge>
POOLPACK_INLINE void walk_leg(const Leg& leg, size_t dilation, const void* input, void* output,
                              auto folder, auto emit) {
  const auto* row = advance<std::byte>(input, leg.row);
  auto* line = advance<std::byte>(output, leg.line);
  const auto add = [&] {
    folder.add(row);
    row = advance<std::byte>(row, leg.row_step);
  };
  const auto pass_line = [&] {
    POOLPACK_INLINED emit(folder, line);
    line = advance<std::byte>(line, leg.line_step);
  };
  uint32_t at = leg.span->pivot;
  for (size_t i = 0; i != leg.lines; ++i) {
    const uint32_t edge = leg.span[static_cast<ptrdiff_t>(i) * leg.span_step].*Edge;
    for (size_t left = Edge == &Span::end ? edge - at : at - edge; left != 0; left -= dilation)
      POOLPACK_INLINED add();
    if (i == 0) {
      for (size_t left = i = leg.steady; left != 0; --left) {
        POOLPACK_INLINED pass_line();
        POOLPACK_INLINED add();
      }
    }
    at = leg.span[static_cast<ptrdiff_t>(i) * leg.span_step].*Edge;
    POOLPACK_INLINED pass_line();
  }
}

/// The suffixes wait in the output for their prefixes.
template <class Way, bool Subtotals>
POOLPACK_KERNEL Care fold_block(const Down& job, const Leg& back, const Leg& forth) {
  using T = typename Way::Element;
  Watch<Way> watch;
  for_each_repeat(job, [&](const void* input, void* output) {
    for_each_stretch<T>(job.length, Tail::overlap, [&]<class Part>(Part whole) {
      const Part stretch{0, whole.count};
      const void* const rows = static_cast<const TermOf<Way>*>(input) + whole.start;
      void* const lines = static_cast<T*>(output) + whole.start;
      const RowFolder<Way, Part, Subtotals> none(stretch, watch);
      walk_leg<&Span::begin>(Leg(back), job.dilation, rows, lines, none,
                             [&](const auto& suffix, void* line) {
                               POOLPACK_UNROLL(v, Part::vectors)
                                 stretch.put(static_cast<T*>(line), v, suffix.result(v));
                             });
      walk_leg<&Span::end>(
          Leg(forth), job.dilation, rows, lines, none, [&](const auto& prefix, void* at) {
            T* const line = static_cast<T*>(at);
            POOLPACK_UNROLL(v, Part::vectors)
              prefix.put(line, v, combine<Way>(stretch.get(line, v), prefix.result(v)));
          });
    });
  });
  return watch.lacking();
}

template <class Way, class T>
POOLPACK_KERNEL void slide_by_one(const T* previous, const void* entering, const void* leaving,
                                  T* line, size_t length) {
  for_each_stretch<T>(length, Tail::overlap, [&]<class Part>(Part stretch) {
    POOLPACK_UNROLL(v, Part::vectors) {
      const auto change = sub(enter<Way>(stretch, entering, v), enter<Way>(stretch, leaving, v));
      stretch.put(line, v, add(stretch.get(previous, v), change));
    }
  });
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
      slide_by_one<Way>(previous, entering, leaving, line, job.length);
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
POOLPACK_KERNEL void fold_by_running(const Down& given) {
  const Down job = given;  // A copy, which stores cannot alias.
  Watch<Way> watch;
  for_each_repeat(
      job, [&](const void* input, void* output) { fold_running(job, input, output, watch); });
}

template <class Way>
consteval detail::DownKernels down_kernels() {
  detail::DownKernels kernels{lanes<typename Way::Element>,
                              needs_alarm<Way>,
                              fold_few_rows<Way>,
                              {fold_spans<Way, false>, fold_spans<Way, rounds<Way>>}};
  if constexpr (Sums<Way> && !rounds<Way>) {
    kernels.running = fold_by_running<Way>;
  } else {
    kernels.block[0] = fold_block<Way, false>;
    kernels.block[1] = fold_block<Way, rounds<Way>>;
  }
  return kernels;
}

/// One for each degree of care that the way has.
template <class Way>
static constexpr detail::DownKernels down_by_care[] = {down_kernels<Way>()};

template <class Way>
  requires needs_alarm<Way>
static constexpr detail::DownKernels down_by_care<Way>[] = {down_kernels<typename Way::Quick>(),
                                                            down_kernels<Way>(),
                                                            down_kernels<typename Way::Careful>()};

}  // namespace poolpack::POOLPACK_ISA
