#include "operators/fold/runner.hpp"

#include "operators/fold/buckets.hpp"
#include "operators/fold/margins.hpp"
#include "operators/memory/block_ops.hpp"

namespace poolpack::detail {

namespace {

constexpr Window kept;

/// The planes along a block's first axis, as the channels of one plane in `scratch`.
struct Turned {
  Turned(const Block& planes, std::byte* scratch)
      : block(planes), count(static_cast<size_t>(planes.box[0].size())) {
    const size_t channels = block.box.rank - 1;
    block.data = scratch;
    block.box[channels] = block.box[0];
    block.box[0] = {0, 1};
    for (size_t axis = 1; axis < channels; ++axis) {
      pixels += static_cast<size_t>(block.box[axis].size() - 1) * block.steps[axis] / 4;
      block.steps[axis] *= count;
    }
  }

  Block block;
  size_t count;
  /// From a plane's first element to its last, with any gaps between its rows.
  size_t pixels = 1;
};

}  // namespace

void add_to_totals(const Kernels& kernels, const Block& sums, double* totals) {
  for_lines(sums, sums, [&](const Lines& lines) {
    for (size_t line = 0; line < lines.count; ++line, totals += lines.length) {
      kernels.total(totals,
                    reinterpret_cast<const float*>(static_cast<const std::byte*>(lines.input) +
                                                   line * lines.input_step),
                    lines.length);
    }
  });
}

FoldRunner::FoldRunner(const Call& call, const Plan& plan, Scratch& scratch)
    : call_(call),
      plan_(plan),
      results_{scratch.buffer(plan.result_bytes),
               scratch.buffer(plan.count > 2 ? plan.result_bytes : 0)},
      turned_input_(scratch.buffer(plan.turned_bytes)),
      turned_output_(scratch.buffer(plan.turned_bytes)),
      gathered_(scratch.buffer(plan.gather_bytes)),
      totals_(scratch.take<double>(plan.totals)) {}

void FoldRunner::run(const Block& input, const Block& output, bool accumulate) const {
  Grid{output.box, plan_.piece}.for_each([&](const Box& piece) {
    if (plan_.turned_bytes != 0) return run_turned(input, output.part(piece));
    run_piece(input, output.part(piece), accumulate);
  });
}

void FoldRunner::run_turned(const Block& input, const Block& output) const {
  call_.note(Method::turned);
  Box box = input.box;
  box[0] = output.box[0];
  if (box.empty()) return fill_block(call_, output, plan_.fold.identity);
  const Block planes = input.part(box);
  const Turned from(planes, turned_input_.data);
  const Turned to(output, turned_output_.data);
  const auto transpose = call_.kernels().transpose;
  transpose(
      {planes.data, planes.steps[0], turned_input_.data, 4 * to.count, from.pixels, to.count});
  run_piece(from.block, to.block, false);
  transpose({turned_output_.data, 4 * to.count, output.data, output.steps[0], to.count, to.pixels});
}

void FoldRunner::run_piece(const Block& input, const Block& output, bool accumulate) const {
  const Fold& fold = plan_.fold;
  if (plan_.slide != nullptr) return run_slide(input, output);
  if (plan_.passes[0].kind == Pass::Kind::direct) {
    call_.note(Method::direct);
    return fold_rows(*fold.first, {input}, windows_of(plan_.geometry), output, accumulate);
  }

  // Backwards, to learn which outputs each pass owes the next.
  std::array<Range, std::tuple_size_v<decltype(plan_.passes)>> wanted{};
  Box needed = output.box;
  for (size_t i = plan_.count; i-- > 0;) {
    const Pass& pass = plan_.passes[i];
    wanted[i] = needed[pass.axis];
    needed[pass.axis] = pass.window.reach(wanted[i]);
  }
  needed = needed.within(input.box);
  if (needed.empty()) {
    if (!accumulate) fill_block(call_, output, fold.identity);
    return;
  }

  Block source = input.part(needed);
  for (size_t i = 0; i + 1 < plan_.count; ++i) {
    const Pass& pass = plan_.passes[i];
    const Pass& next = plan_.passes[i + 1];
    Box box = source.box;
    const Range touching{box[pass.axis].begin - pass.window.span() + 1, box[pass.axis].end};
    box[pass.axis] = pass.link ? wanted[i].within(touching) : wanted[i];
    Block result = results_[i % 2].block(fold.item, box);
    if (next.margins) {
      call_.note(Method::margins);
      result = with_margins(call_, result, next.window.reach(wanted[i + 1]), fold.identity);
    }
    call_.note(pass.link && pass.window.size > 1 ? Method::doubling : Method::separable);
    run_pass(pass, i == 0 ? *fold.first : *fold.later, source, result.part(box), false);
    source = result;
  }
  run_pass(plan_.passes[plan_.count - 1], plan_.count == 1 ? *fold.first : *fold.later, source,
           output, accumulate);
}

void FoldRunner::run_slide(const Block& input, const Block& output) const {
  call_.note(Method::slide);
  // The kernel takes care of the row axis, so here each row is one position.
  const size_t axis = plan_.geometry.row_axis();
  Windows windows = windows_of(plan_.geometry);
  windows[axis] = &kept;
  Box rows = output.box;
  rows[axis].end = 1;
  const TapSource source{input};
  WindowLoop(source, windows, rows, {&output.steps})
      .for_each_group(
          [&](const TapGroup& group, const LineBatch& batch) {
            plan_.slide({group.rows.data(), group.count, batch.offset[0], batch.step[0],
                         output.data + batch.offset[1], batch.step[1],
                         static_cast<size_t>(output.box[axis].end), batch.lines, false},
                        static_cast<size_t>(input.box[axis].end), plan_.geometry[axis].before != 0);
          },
          StridedLoop::Run::none);
}

void FoldRunner::run_pass(const Pass& pass, const FoldKernels& kernels, const Block& input,
                          const Block& output, bool accumulate) const {
  Windows windows;
  windows.fill(&kept);
  windows[pass.axis] = &pass.window;

  if (pass.kind == Pass::Kind::runs) {
    for_each_plane(call_.kernels(), input, gathered_, [&](const Block& plane) {
      call_.note(plane.data == gathered_.data ? Method::planes : Method::runs);
      Box channel = output.box;
      channel[channel.rank - 1] = plane.box[channel.rank - 1];
      fold_runs(kernels, plane, windows, output.part(channel));
    });
  } else if (pass.kind == Pass::Kind::buckets) {
    call_.note(Method::buckets);
    for_each_buckets(pass.window, pass.axis, input, output, plan_.fold.identity, kernels.buckets);
  } else if (pass.kind == Pass::Kind::phases) {
    call_.note(Method::phases);
    fold_rows(kernels, TapSource::deinterleaved(call_.kernels(), input, pass.window, gathered_),
              windows, output, accumulate);
  } else {
    fold_rows(kernels, {input}, windows, output, accumulate);
  }
}

void FoldRunner::fold_rows(const FoldKernels& kernels, const TapSource& source,
                           const Windows& windows, const Block& output, bool accumulate) const {
  const Block totals = Block::dense(totals_, sizeof(double), output.box);
  const WindowLoop loop(source, windows, output.box,
                        {&output.steps, totals_ != nullptr ? &totals.steps : &output.steps});
  loop.for_each_group([&](const TapGroup& group, const LineBatch& batch) {
    std::byte* results = output.data + batch.offset[1];
    if (group.count == 0) {
      if (!accumulate)
        fill_lines(call_, {results, 0, results, batch.step[1], batch.length, batch.lines},
                   output.item, plan_.fold.identity);
      return;
    }
    const bool needs_totals = totals_ != nullptr && group.total > taps_per_total;
    // Groups have 9 taps and then 8, so one starts at each multiple of `taps_per_total`, plus 1.
    const bool restarts =
        group.done == 0 || (needs_totals && group.done > 1 && group.done % taps_per_total == 1);
    kernels.rows({group.rows.data(), group.count, batch.offset[0], batch.step[0], results,
                  batch.step[1], batch.length, batch.lines, accumulate || !restarts});
    const int64_t done = group.done + static_cast<int64_t>(group.count);
    if (!needs_totals || (done % taps_per_total != 1 && !group.is_last())) return;
    for (size_t line = 0; line < batch.lines; ++line) {
      auto* sums = reinterpret_cast<float*>(results + line * batch.step[1]);
      auto* total = reinterpret_cast<double*>(totals.data + batch.offset[2] + line * batch.step[2]);
      if (group.done < taps_per_total) std::fill_n(total, batch.length, 0.0);
      call_.kernels().total(total, sums, batch.length);
      if (group.is_last())
        std::transform(total, total + batch.length, sums,
                       [](double x) { return static_cast<float>(x); });
    }
  });
}

void FoldRunner::fold_runs(const FoldKernels& kernels, const Block& plane, const Windows& windows,
                           const Block& output) const {
  const TapSource source{plane};
  const WindowLoop loop(source, windows, output.box, {&output.steps});
  loop.for_each_start([&](const TapGroup& group, const LineBatch& batch) {
    std::byte* results = output.data + batch.offset[1];
    if (group.count == 0)
      return fill_lines(call_, {results, 0, results, batch.step[1], 1, batch.lines}, output.item,
                        plan_.fold.identity);
    kernels.runs({static_cast<const std::byte*>(group.rows[0]) + batch.offset[0], batch.step[0],
                  results, batch.step[1], static_cast<size_t>(group.total), batch.lines});
  });
}

}  // namespace poolpack::detail
