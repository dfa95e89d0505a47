#include "operators/windows/across.hpp"

#include <bit>
#include <cstring>
#include <span>

#include "operators/memory/block_ops.hpp"

namespace poolpack::detail {
namespace {

using Route = Across::Route;

// These set the order of float sums, so they are the same everywhere.

/// A pixel that fills any vector, and the least that is worth one.
constexpr int64_t wide_bytes = 64;
constexpr int64_t least_pixel_bytes = 12;
/// Windows of up to so many strides are folded tap by tap.
constexpr int64_t most_strides = 6;
/// A window that repays the kernel for runs, and an uneven one that does.
constexpr int64_t least_run = 16;
constexpr int64_t least_uneven_run = 32;
/// The roundings of that kernel.
constexpr int64_t run_roundings = 80;

bool suits_runs(const Window& window) {
  if (window.dilation != 1) return false;
  if (window.outputs == 1) return true;
  if (window.adaptive) return window.size >= least_uneven_run;
  return window.size >= least_run && window.size <= 2 * window.stride;
}

Route choose_route(const Fold& fold, const Window& window, int64_t channels, bool has_runs) {
  if (fold.widens) return Route::prefix_sums;
  if (channels == 1 && has_runs && suits_runs(window)) return Route::runs;
  // Margins take room and time, so there must not be far more of them than of input.
  const bool mostly_padding = window.reach_of(window.outputs) > window.longest_line();
  if (window.adaptive || window.outputs == 1 || mostly_padding) return Route::pixels;

  const int64_t pixel = channels * static_cast<int64_t>(fold.item());
  if (window.stride > 1 && window.size <= most_strides * window.stride) {
    const bool is_sparse = std::min(window.stride, wide_bytes) * pixel >= wide_bytes / 2;
    if (pixel >= least_pixel_bytes || is_sparse) return Route::pixels;
    if ((pixel == 4 || pixel == 8) && window.size <= int64_t{Terms::most}) return Route::phases;
  }
  if (pixel >= wide_bytes && (window.stride > 1 || window.size > 5)) return Route::pixels;
  if (fold.algebra != Fold::Algebra::exact) return Route::chain;
  // Sums of 16 bits have so many lanes that odd pixels would waste most.
  const bool fills_lanes =
      fold.item() == 4 || std::has_single_bit(static_cast<uint64_t>(pixel * window.dilation));
  return fills_lanes && window.size > (fold.item() == 4 ? 4 : 5) ? Route::prefix_sums
                                                                 : Route::chain;
}

}  // namespace

Across::Across(const Fold& fold, const Geometry& geometry, int64_t planes)
    : fold_(fold), pixels_(geometry[axes::width], fold.algebra) {
  const int64_t all = geometry[axes::channels].inputs;
  const int64_t channels = fold.algebra == Fold::Algebra::rounding ? all / planes : all;
  const bool is_first = geometry[axes::depth].is_kept() && geometry[axes::height].is_kept();
  const bool runs_terms = is_first && fold.runs_of_terms != nullptr;
  route_ = choose_route(fold, window(), channels, runs_terms || fold.runs_of_states != nullptr);
  if (route_ == Route::phases && planes > 1) {
    // Both add the taps from the first to the last.
    route_ = Route::pixels;
    pixels_.share_nothing();
  }
  const bool is_wide = all * static_cast<int64_t>(fold.item()) >= wide_bytes;
  reads_terms_ =
      route_ == Route::runs ? runs_terms : route_ == Route::pixels && is_first && is_wide;
  if (route_ == Route::chain) chain_ = Chain(fold, window(), channels);
}

int64_t Across::roundings() const {
  if (route_ == Route::chain) return chain_.roundings();
  return route_ == Route::runs ? std::min(window().most_taps(), run_roundings)
                               : AxisWindows::roundings(window().most_taps());
}

int64_t Across::pitch_for(const Call& call, int64_t outputs, int64_t channels) const {
  const int64_t pixel = channels * static_cast<int64_t>(fold_.item());
  const int64_t reach = window().reach_of(outputs);
  // Whole strides let the wanted positions of all lines be picked at once.
  if (has_margins() && window().stride > 1) return round_up(reach, window().stride) * pixel;
  const int64_t bytes = (has_margins() ? reach : std::min(reach, window().inputs)) * pixel;
  const int64_t vector = call.lanes(fold_.item()) * static_cast<int64_t>(fold_.item());
  return bytes >= 8 * vector ? round_up(bytes, vector) : bytes;
}

/// A pixel shorter than a vector takes a whole one, since that costs less than partial loads and
/// stores. What it spills, the next overwrites. A type without vectors has nothing to spill.
bool Across::spills(size_t channels) const {
  return route_ == Route::pixels && !reads_terms_ && pixels_.sharing() == Sharing::none &&
         channels < fold_.kernels->later->lanes;
}

void Across::lay_out(const Call& call, ScratchLayout& layout, int64_t lines, int64_t outputs,
                     int64_t channels, bool divides) {
  const size_t item = fold_.result_item();
  const bool is_short = outputs * channels < tuning::joined_line_vectors * call.lanes(item);
  if (is_short && !has_margins()) counted_lines_ = static_cast<size_t>(lines);
  if (divides)
    counts_ = layout.take(static_cast<int64_t>(counted_lines_) * outputs * channels, item);
  if (route_ == Route::pixels) spans_ = layout.take(outputs, sizeof(Span));
  if (!has_margins()) {
    const int64_t line = outputs * channels + static_cast<int64_t>(fold_.kernels->later->lanes);
    states_ = layout.take(divides || !reads_terms_ ? lines * line : 0, item);
    return;
  }
  const int64_t line = pitch_for(call, outputs, channels) / static_cast<int64_t>(fold_.item());
  if (route_ == Route::phases) {
    // The kernel reads beyond the lines, into this room if no other.
    phase_step_ = static_cast<size_t>(
        round_up(lines * line / window().stride * static_cast<int64_t>(item), cache_line) +
        cache_line);
    phases_ = layout.take(
        (window().stride + 2) * std::max(static_cast<int64_t>(phase_step_), 2 * cache_line), 1);
    return;
  }
  if (route_ == Route::chain)
    chain_.lay_out(layout, fold_, lines * line, line / channels + call.lanes(fold_.item()),
                   channels);
  else
    prefixes_ = layout.take(lines * line + window().dilation * channels, item);
  if (window().stride == 1) return;
  everywhere_ = layout.take(lines * line, item);
  states_ = layout.take(lines * line / window().stride, item);
}

Across::Strip Across::start(const TileRun& run, const Range& outputs, const Range& available,
                            size_t channels) const {
  Strip strip{
      outputs, window().reach(outputs), channels,
      static_cast<size_t>(pitch_for(run.call, outputs.size(), static_cast<int64_t>(channels)))};
  if (!has_margins()) strip.columns = strip.columns.within(available);
  if (route_ == Route::pixels) pixels_.list(outputs, strip.columns, run.at<Span>(spans_));
  if (run.counts == nullptr) return strip;
  std::byte* const counts = run.at(counts_);
  run.counts->list(axes::width, outputs, channels, fold_.sum_type, counts);
  const size_t line = length_of(outputs) * channels * fold_.result_item();
  for (size_t done = line, all = counted_lines_ * line; done < all; done *= 2)
    std::memcpy(counts + done, counts, std::min(done, all - done));
  return strip;
}

void Across::run(TileRun& run, const Strip& strip, const Band& lines, const Band& results,
                 const uint32_t* factors) const {
  if (route_ == Route::phases)
    return finish(run, strip, split_phases(run, strip, lines), results, factors);
  if (has_margins())
    return finish(run, strip, fold_everywhere(run, strip, lines), results, factors);

  const bool is_last = run.counts == nullptr && !spills(strip.channels);
  const size_t pixel = strip.channels * fold_.item();
  const size_t spill = spills(strip.channels) ? fold_.kernels->later->lanes : 0;
  const size_t pitch = length_of(strip.outputs) * pixel + spill * fold_.item();
  const Band states = is_last ? results : Band{run.at(states_), pitch, pixel, lines.count};
  if (route_ == Route::runs)
    fold_runs(strip, lines, states);
  else
    fold_pixels(run, strip, lines, states);
  if (!is_last) finish(run, strip, {{{states.data}, 1}, states.line_step}, results, factors);
}

void Across::fold_pixels(TileRun& run, const Strip& strip, const Band& lines,
                         const Band& states) const {
  note_path("pixels");
  const size_t length = spills(strip.channels) ? fold_.kernels->later->lanes : strip.channels;
  Down job = pixels_.job(run.at<Span>(spans_), length_of(strip.outputs), lines.data,
                         lines.pixel_step, states.data, states.pixel_step, length);
  job.repeats = lines.count;
  job.input_repeat = lines.line_step;
  job.output_repeat = states.line_step;
  run.fold_down(reads_terms_ ? fold_.kernels->first : fold_.kernels->later, job);
}

void Across::fold_runs(const Strip& strip, const Band& lines, const Band& states) const {
  note_path("runs");
  const Fold::RunsKernel kernel = reads_terms_ ? fold_.runs_of_terms : fold_.runs_of_states;
  const size_t step = static_cast<size_t>(window().stride) * lines.pixel_step;
  window().for_each_alike(strip.outputs, strip.columns, [&](const Range& alike) {
    const Taps taps = window().taps(alike.begin, strip.columns);
    const auto length = static_cast<size_t>(taps.count);
    const size_t count = length_of(alike);
    const std::byte* from =
        lines.data + static_cast<size_t>(taps.position - strip.columns.begin) * lines.pixel_step;
    std::byte* to =
        states.data + static_cast<size_t>(alike.begin - strip.outputs.begin) * states.pixel_step;
    if (count == 1)
      return kernel({from, lines.line_step, to, states.line_step, length, lines.count});
    if (count * step == lines.line_step && count * states.pixel_step == states.line_step)
      return kernel({from, step, to, states.pixel_step, length, count * lines.count});
    for (size_t line = 0; line != lines.count; ++line) {
      kernel({from + line * lines.line_step, step, to + line * states.line_step, states.pixel_step,
              length, count});
    }
  });
}

Across::LastStep Across::split_phases(const TileRun& run, const Strip& strip,
                                      const Band& lines) const {
  note_path("phases");
  const auto stride = static_cast<size_t>(window().stride);
  const size_t pixel = lines.pixel_step;
  LastStep step;
  step.line_step = strip.pitch / stride;
  run.call.moves().deinterleave[pixel / 8](
      {lines.data, stride, run.at(phases_), phase_step_, lines.count * step.line_step / pixel,
       std::min(stride, static_cast<size_t>(window().span()))});
  for (int64_t tap = 0; tap < window().span(); tap += window().dilation) {
    const auto x = static_cast<size_t>(tap);
    step.terms.rows[step.terms.count++] =
        run.at(phases_) + x % stride * phase_step_ + x / stride * pixel;
  }
  return step;
}

Across::LastStep Across::fold_everywhere(TileRun& run, const Strip& strip,
                                         const Band& lines) const {
  LastStep step;
  step.line_step = strip.pitch / fold_.item() * fold_.result_item();
  if (route_ == Route::chain) {
    step.terms = chain_.link_up(run, fold_, lines, strip.outputs.begin * window().stride);
  } else {
    note_path("prefix sums");
    auto* const sums = run.at(prefixes_);
    const size_t period = static_cast<size_t>(window().dilation) * strip.channels;
    const size_t ahead = static_cast<size_t>(window().size) * period;
    fold_.kernels->prefix_sums(lines.data, sums, lines.count * strip.pitch / fold_.item(), period);
    step.terms = {{sums, sums + ahead * fold_.result_item()}, 2, ahead - period};
    step.is_difference = true;
  }
  if (window().stride > 1) keep_strided(run, strip, lines.count, step);
  return step;
}

/// Folds the windows at every position, and picks those that are wanted.
void Across::keep_strided(const TileRun& run, const Strip& strip, size_t lines,
                          LastStep& step) const {
  note_path("strided");
  const size_t item = fold_.result_item();
  const size_t pixel = strip.channels * item;
  const auto stride = static_cast<size_t>(window().stride);
  const size_t length = lines * step.line_step / item - step.terms.overhang;
  const void* everywhere = step.terms.rows[0];
  if (step.terms.count > 1) {
    everywhere = run.at(everywhere_);
    fold_states(
        run, step,
        {step.terms.rows.data(), step.terms.count, 0, 0, run.at(everywhere_), 0, length, 1, false});
  }
  const size_t wanted = (length / strip.channels - 1) / stride + 1;
  run.call.moves().gather({everywhere, 0, run.at(states_), 0, wanted, 1}, pixel, stride * pixel);
  step = {{{run.at(states_)}, 1}, step.line_step / stride};
}

void Across::fold_states(const TileRun& run, const LastStep& step, const Rows& job) const {
  if (step.is_difference) return fold_.kernels->subtract(job);
  if (job.taps > 1) return run.fold_rows(fold_, job);
  copy_lines({static_cast<const std::byte*>(job.rows[0]) + job.offset, job.step, job.output,
              job.output_step, job.length * fold_.result_item(), job.lines});
}

/// Lines that lie end to end and have the same factor are one.
void Across::divide_joined(TileRun& run, Rows job, Divisors divisors) const {
  const std::span factors(divisors.factors, job.lines);
  const size_t length = job.length;
  const bool is_even = divisors.even_end - divisors.even_begin == length;
  job.lines = 1;
  for (auto first = factors.begin(), end = first; first != factors.end(); first = end) {
    end = std::find_if(first, factors.end(), [&](uint32_t factor) { return factor != *first; });
    const auto lines = static_cast<size_t>(end - first);
    job.length = lines * length;
    divisors.factors = &*first;
    divisors.even_end = is_even ? job.length : 0;
    run.finite &= fold_.divide(job, false, divisors);
    job.offset += lines * job.step;
    job.output = static_cast<std::byte*>(job.output) + lines * job.output_step;
  }
}

void Across::finish(TileRun& run, const Strip& strip, const LastStep& step, const Band& results,
                    const uint32_t* factors) const {
  const size_t outputs = length_of(strip.outputs);
  const size_t pixel = strip.channels * fold_.result_item();
  Rows job{step.terms.rows.data(),   step.terms.count, 0,
           step.line_step,           results.data,     results.line_step,
           outputs * strip.channels, results.count,    false};
  Divisors divisors{run.at(counts_), 0, factors};
  if (run.counts != nullptr) {
    const Range uncut = run.counts->uncut(axes::width, strip.outputs);
    divisors.even_begin = static_cast<size_t>(uncut.begin - strip.outputs.begin) * strip.channels;
    divisors.even_end = divisors.even_begin + length_of(uncut) * strip.channels;
    divisors.even = uncut.empty() ? 1 : run.counts->full(axes::width);
    divisors.most = static_cast<uint32_t>(run.counts->most());
    divisors.divides = divisors.most != 1;
  }
  const auto deliver = [&] {
    if (run.counts == nullptr) return fold_states(run, step, job);
    run.finite &= fold_.divide(job, step.is_difference, divisors);
  };
  const size_t item = run.counts != nullptr ? fold_.average_item : fold_.result_item();
  if (results.pixel_step == strip.channels * item) {
    const bool is_joined =
        step.line_step == outputs * pixel && results.line_step == job.length * item;
    if (run.counts != nullptr && counted_lines_ > 1 && is_joined)
      return divide_joined(run, job, divisors);
    return deliver();
  }

  // Pixels that lie apart are lines of their own.
  job.step = divisors.counts_step = pixel;
  job.output_step = results.pixel_step;
  job.length = strip.channels;
  job.lines = outputs;
  divisors.factors_step = divisors.even_end = 0;
  for (size_t line = 0; line != results.count; ++line) {
    job.offset = line * step.line_step;
    job.output = results.data + line * results.line_step;
    if (factors != nullptr) divisors.factors = factors + line;
    deliver();
  }
}

}  // namespace poolpack::detail
