#include "operators/folder.hpp"

#include "operators/margins.hpp"
#include "operators/sweep.hpp"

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

Folder::Folder(const Call& call, const Plan& plan, Scratch& scratch)
    : call_(call),
      plan_(plan),
      results_{scratch.take(plan.result_bytes),
               scratch.take(plan.count > 2 ? plan.result_bytes : 0)},
      turned_input_(scratch.take(plan.turned_bytes)),
      turned_output_(scratch.take(plan.turned_bytes)),
      gathered_(scratch.take(plan.gather_bytes)),
      totals_(scratch.take<double>(plan.totals)) {}

void Folder::run(const Block& input, const Block& output, bool accumulate) const {
  Grid{output.box, plan_.piece}.for_each([&](const Box& piece) {
    if (plan_.turned_bytes != 0) return run_turned(input, output.part(piece));
    run_piece(input, output.part(piece), accumulate);
  });
}

void Folder::run_turned(const Block& input, const Block& output) const {
  call_.note(Method::turned);
  Box box = input.box;
  box[0] = output.box[0];
  if (box.empty()) return fill_block(call_.backend(), output, plan_.fold.identity);
  const Block planes = input.part(box);
  const Turned from(planes, turned_input_);
  const Turned to(output, turned_output_);
  const auto transpose = call_.kernels().transpose;
  transpose({planes.data, planes.steps[0], turned_input_, 4 * to.count, from.pixels, to.count});
  run_piece(from.block, to.block, false);
  transpose({turned_output_, 4 * to.count, output.data, output.steps[0], to.count, to.pixels});
}

void Folder::run_piece(const Block& input, const Block& output, bool accumulate) const {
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
    if (!accumulate) fill_block(call_.backend(), output, fold.identity);
    return;
  }

  Block source = input.part(needed);
  for (size_t i = 0; i + 1 < plan_.count; ++i) {
    const Pass& pass = plan_.passes[i];
    const Pass& next = plan_.passes[i + 1];
    Box box = source.box;
    const Range touching{box[pass.axis].begin - pass.window.span() + 1, box[pass.axis].end};
    box[pass.axis] = pass.link ? wanted[i].within(touching) : wanted[i];
    Block result = Block::dense(results_[i % 2], fold.item, box);
    if (next.margins) {
      call_.note(Method::margins);
      result =
          with_margins(call_.backend(), result, next.window.reach(wanted[i + 1]), fold.identity);
    }
    call_.note(pass.link && pass.window.size > 1 ? Method::doubling : Method::separable);
    run_pass(pass, i == 0 ? *fold.first : *fold.later, source, result.part(box), false);
    source = result;
  }
  run_pass(plan_.passes[plan_.count - 1], plan_.count == 1 ? *fold.first : *fold.later, source,
           output, accumulate);
}

void Folder::run_slide(const Block& input, const Block& output) const {
  call_.note(Method::slide);
  // The kernel takes care of the row axis, so here each row is one position.
  const size_t axis = plan_.geometry.row_axis();
  Windows windows = windows_of(plan_.geometry);
  windows[axis] = &kept;
  Box rows = output.box;
  rows[axis].end = 1;
  const Source source{input};
  const Steps steps = source.output_steps(windows);
  for_each_region(windows, rows, input.box, [&](const Region& region) {
    const Block part = output.part(region.outputs);
    for_each_tap_group(source, windows, region, [&](const TapGroup& group) {
      Sweep(part.box, {&steps, &part.steps}, Sweep::Run::none).for_each([&](const Slab& slab) {
        plan_.slide({group.rows.data(), group.count, slab.offset[0], slab.step[0],
                     part.data + slab.offset[1], slab.step[1],
                     static_cast<size_t>(output.box[axis].end), slab.lines, false},
                    static_cast<size_t>(input.box[axis].end), plan_.geometry[axis].before != 0);
      });
    });
  });
}

void Folder::run_pass(const Pass& pass, const FoldKernels& kernels, const Block& input,
                      const Block& output, bool accumulate) const {
  Windows windows;
  windows.fill(&kept);
  windows[pass.axis] = &pass.window;

  if (pass.kind == Pass::Kind::runs) {
    for_each_plane(call_.kernels(), input, gathered_, [&](const Block& plane) {
      call_.note(plane.data == gathered_ ? Method::planes : Method::runs);
      Box channel = output.box;
      channel[channel.rank - 1] = plane.box[channel.rank - 1];
      fold_runs(kernels, plane, windows, output.part(channel));
    });
  } else if (pass.kind == Pass::Kind::phases) {
    call_.note(Method::phases);
    fold_rows(kernels, Source::deinterleaved(call_.kernels(), input, pass.window, gathered_),
              windows, output, accumulate);
  } else {
    fold_rows(kernels, {input}, windows, output, accumulate);
  }
}

void Folder::fold_rows(const FoldKernels& kernels, const Source& source, const Windows& windows,
                       const Block& output, bool accumulate) const {
  const Steps steps = source.output_steps(windows);
  for_each_region(windows, output.box, source.block.box, [&](const Region& region) {
    const Block part = output.part(region.outputs);
    const int64_t taps = region.tap_count();
    if (taps == 0) {
      if (!accumulate) fill_block(call_.backend(), part, plan_.fold.identity);
      return;
    }

    const bool needs_totals = totals_ != nullptr && taps > taps_per_total;
    if (needs_totals) std::fill_n(totals_, part.box.volume(), 0.0);
    const Sweep sweep(part.box, {&steps, &part.steps});
    bool running = accumulate;
    int64_t pending = 0;
    for_each_tap_group(source, windows, region, [&](const TapGroup& group) {
      if (needs_totals && pending >= taps_per_total) {
        add_to_totals(call_.kernels(), part, totals_);
        running = false;
        pending = 0;
      }
      sweep.for_each([&](const Slab& slab) {
        kernels.rows({group.rows.data(), group.count, slab.offset[0], slab.step[0],
                      part.data + slab.offset[1], slab.step[1], slab.length, slab.lines, running});
      });
      running = true;
      pending += static_cast<int64_t>(group.count);
    });
    if (!needs_totals) return;

    const double* total = totals_;
    sweep.for_each([&](const Slab& slab) {
      for (size_t line = 0; line < slab.lines; ++line) {
        auto* sums = reinterpret_cast<float*>(part.data + slab.offset[1] + line * slab.step[1]);
        for (size_t i = 0; i < slab.length; ++i)
          sums[i] = static_cast<float>(*total++ + static_cast<double>(sums[i]));
      }
    });
  });
}

void Folder::fold_runs(const FoldKernels& kernels, const Block& plane, const Windows& windows,
                       const Block& output) const {
  const Source source{plane};
  const Steps steps = source.output_steps(windows);
  for_each_region(windows, output.box, plane.box, [&](const Region& region) {
    const Block part = output.part(region.outputs);
    const auto length = static_cast<size_t>(region.tap_count());
    if (length == 0) return fill_block(call_.backend(), part, plan_.fold.identity);
    const std::byte* first = source.first_tap(region);
    Sweep(part.box, {&steps, &part.steps}, Sweep::Run::none).for_each([&](const Slab& slab) {
      kernels.runs({first + slab.offset[0], slab.step[0], part.data + slab.offset[1], slab.step[1],
                    length, slab.lines});
    });
  });
}

}  // namespace poolpack::detail
