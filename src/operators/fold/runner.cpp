#include "operators/fold/runner.hpp"

#include <bit>

#include "operators/fold/buckets.hpp"
#include "operators/fold/margins.hpp"
#include "operators/memory/block_ops.hpp"

namespace poolpack::detail {

namespace {

constexpr Window kept;

/// The planes along a block's first axis, as the channels of one plane in `scratch`.
struct Turned {
  Turned(const Call& call, const Block& planes, const Buffer& scratch)
      : block(planes),
        count(static_cast<size_t>(planes.box[0].size())),
        transpose(call.kernels().transpose[std::countr_zero(planes.item)]) {
    const size_t channels = block.box.rank - 1;
    block.data = scratch.data;
    for (size_t axis = 1; axis <= channels; ++axis) {
      elements += static_cast<size_t>(block.box[axis].size() - 1) * block.steps[axis] / block.item;
      if (axis != channels) block.steps[axis] *= count;
    }
    block.box[channels] = {0, block.box[channels].size() * block.box[0].size()};
    block.box[0] = {0, 1};
    POOLPACK_ASSERT(static_cast<int64_t>(elements * count * block.item) <= scratch.bytes);
  }

  Block block;
  size_t count;
  void (*transpose)(const Lines&);
  /// From a plane's first element to its last, with any gaps between its rows.
  size_t elements = 1;
};

}  // namespace

FoldRunner::FoldRunner(const Call& call, const Plan& plan, Scratch& scratch)
    : call_(call),
      plan_(plan),
      conveyor_(call, plan.conveyor, *plan.geometry, plan.fold, scratch),
      conveys_(plan.conveyor.cost != infinity),
      turned_input_(scratch.buffer(plan.turned_bytes)),
      turned_output_(scratch.buffer(plan.turned_bytes)),
      gathered_(scratch.buffer(plan.gather_bytes)),
      totals_(scratch.take<double>(plan.totals)) {
  for (size_t i = 0; i < plan.results; ++i) results_[i] = scratch.buffer(plan.result_bytes);
  if (plan.method == Method::slide) slide_.emplace(call, plan.slide, plan.fold, scratch);
}

bool FoldRunner::convey(const Block& input, const Block& output, const Box& counted) const {
  if (!conveys_) return false;
  call_.note(Method::conveyor);
  const bool done = conveyor_.run(input, output, counted);
  // What stops it in one tile is likely to be in the task's others too. But the bits of a sum must
  // not depend on which tiles share a task.
  conveys_ = done || !plan_.fold.idempotent;
  return done;
}

void FoldRunner::run(const Block& input, const Block& output, bool accumulate) const {
  if (plan_.fold.idempotent && convey(input, output, input.box)) return;
  call_.note(plan_.method);
  if (slide_ && slide_->run(input, output, nullptr)) return;
  if (slide_) {
    // The task's other tiles are likely to have such elements too.
    call_.note(Method::careful);
    slide_.reset();
  }
  Grid{output.box, plan_.piece}.for_each([&](const Box& piece) {
    if (plan_.method == Method::turned) return run_turned(input, output.part(piece));
    run_piece(input, output.part(piece), accumulate);
  });
}

bool FoldRunner::average(const Block& input, const Block& output, const Divider& divider,
                         const Buffer& sums) const {
  if (convey(input, output, divider.counted())) return true;
  if (slide_ && plan_.fold.divides) {
    call_.note(Method::slide);
    return slide_->run(input, output, &divider);
  }
  bool finite = true;
  Grid{output.box, plan_.piece}.for_each([&](const Box& piece) {
    const Block block = sums.block(plan_.fold.item(), piece);
    run(input, block);
    finite &= divider.divide(block, output.part(piece));
  });
  return finite;
}

void FoldRunner::run_turned(const Block& input, const Block& output) const {
  Box box = input.box;
  box[0] = output.box[0];
  if (box.empty()) return fill_block(call_, output, plan_.fold.identity);
  const Block planes = input.part(box);
  const Turned from(call_, planes, turned_input_);
  const Turned to(call_, output, turned_output_);
  from.transpose({planes.data, planes.steps[0], from.block.data, planes.item * to.count,
                  from.elements, to.count});
  run_piece(from.block, to.block, false);
  to.transpose(
      {to.block.data, output.item * to.count, output.data, output.steps[0], to.count, to.elements});
}

void FoldRunner::run_piece(const Block& input, const Block& output, bool accumulate) const {
  if (plan_.passes.count != 0) return run_passes(input, output, accumulate);
  fold_rows(*plan_.fold.first, {input}, windows_of(*plan_.geometry), output, accumulate);
}

Pass FoldRunner::aligned(Pass pass, const Box& input, const Box& output) const {
  const Window& whole = (*plan_.geometry)[pass.axis];
  if (pass.link || whole.adaptive) return pass;
  const int64_t skipped = std::min(whole.touching(output[pass.axis], input[pass.axis]).begin,
                                   whole.size - plan_.taps[pass.axis]);
  pass.window.before = whole.before - skipped * whole.dilation;
  return pass;
}

void FoldRunner::run_passes(const Block& input, const Block& output, bool accumulate) const {
  const Fold& fold = plan_.fold;
  const Passes& passes = plan_.passes;
  // Backwards, to learn what each pass reads, and so which outputs the one before owes it.
  std::array<Range, std::tuple_size_v<decltype(passes.list)>> wanted;
  std::array<Range, wanted.size()> read;
  Box needed = output.box;
  for (size_t i = passes.count; i-- > 0;) {
    Range& range = needed[passes[i].axis];
    wanted[i] = range;
    read[i] = range = aligned(passes[i], input.box, output.box).reach(range);
  }
  needed = needed.within(input.box);
  if (needed.empty()) {
    if (!accumulate) fill_block(call_, output, fold.identity);
    return;
  }

  /// What a pass reads, with the kernels for it and the buffer that it is in.
  struct Source {
    Block block;
    const FoldKernels* kernels;
    size_t buffer;
  };
  Source source{input.part(needed), fold.first, results_.size()};
  Source origin = source;
  // One look at the input spares each pass its alarms.
  FoldKernels bare = *fold.later;
  if (passes.count >= tuning::least_bare_passes && bare.bare != nullptr && !accumulate &&
      is_plain_block(call_, fold.type, source.block)) {
    bare.rows = bare.bare;
    source.kernels = &bare;
  }

  for (size_t i = 0; i < passes.count; ++i) {
    const Pass pass = aligned(passes[i], input.box, output.box);
    const bool is_last = i + 1 == passes.count;
    if (pass.linked) call_.note(Method::doubling);
    if (!pass.linked) origin = source;
    Source result{output, &bare, 0};
    Box box = output.box;
    if (!is_last) {
      box = source.block.box;
      const Range touching{box[pass.axis].begin - pass.reach_of(1) + 1, box[pass.axis].end};
      box[pass.axis] = pass.link ? wanted[i].within(touching) : wanted[i];
      while (result.buffer == source.buffer ||
             (plan_.results > 2 && result.buffer == origin.buffer))
        ++result.buffer;
      result.block = results_[result.buffer].block(fold.item(), box);
      if (passes[i + 1].margins) {
        call_.note(Method::margins);
        result.block = with_margins(call_, result.block, read[i + 1], fold.identity);
      }
    }
    const Block target = result.block.part(box);
    run_pass(pass, *source.kernels, source.block, target, accumulate && is_last);
    if (pass.rest_span != 0) add_rest(pass, *origin.kernels, origin.block, target);
    source = result;
  }
}

void FoldRunner::add_rest(Pass pass, const FoldKernels& kernels, const Block& origin,
                          const Block& output) const {
  Window& window = pass.window;
  window.before -= window.size * window.dilation;
  window.dilation = (*plan_.geometry)[pass.axis].dilation;
  window.size = pass.rest_span / window.dilation;
  pass.kind = Pass::Kind::rows;
  run_pass(pass, kernels, origin, output, true);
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
    for_each_buckets(call_, pass.window, pass.axis, input, output, plan_.fold.identity,
                     kernels.buckets);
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
