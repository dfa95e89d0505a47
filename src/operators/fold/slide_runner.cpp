#include "operators/fold/slide_runner.hpp"

#include <numeric>

#include "operators/memory/block_ops.hpp"

namespace poolpack::detail {

SlideRunner::SlideRunner(const Call& call, const SlidePlan& plan, const Fold& fold,
                         Scratch& scratch)
    : call_(call),
      plan_(plan),
      fold_(fold),
      across_(plan.differences        ? plan.kernels->subtract
              : plan.kernels->watches ? fold.later->bare
                                      : fold.later->rows),
      pixel_bytes_(static_cast<size_t>(plan.channels) * plan.kernels->item),
      line_bytes_(static_cast<size_t>(plan.pitch) * plan.kernels->item),
      rows_(scratch.take<const void*>(plan.down.reach_of(plan.band) + 1)),
      blank_row_(scratch.buffer(plan.down.is_kept() ? 0 : plan.pitch, size_of(fold.input_type))) {
  // Prefix sums and de-interleaving work on a batch as one long line, and overshoot its end.
  const int64_t overshoot =
      2 * plan.pitch + plan.across.dilation * plan.channels + 2 * int64_t{slide_slack};
  const int64_t spare = plan.differences || plan.stepping == SlidePlan::Stepping::phases ? overshoot
                        : plan.scans ? 2 * int64_t{slide_slack}
                                     : 0;
  const int64_t batch = plan.batch * plan.pitch + spare;
  band_ = scratch.buffer(plan.band * plan.pitch + spare, plan.kernels->item, tuning::cache_line);
  links_[0] = scratch.buffer(plan.has_links() ? batch : 0, plan.last_item());
  links_[1] = scratch.buffer(plan.scans || plan.chain.length > 2 ? batch : 0, plan.last_item());
  if (plan.stepping == SlidePlan::Stepping::phases)
    phases_ = scratch.buffer(batch, plan.last_item(), SlidePlan::most_taps * gather_slack);
  if (blank_row_.data != nullptr && !scratch.failed()) {
    fill_lines(call, {nullptr, 0, blank_row_.data, 0, static_cast<size_t>(plan.pitch), 1},
               size_of(fold.input_type), fold.identity);
  }
}

bool SlideRunner::run(const Block& input, const Block& output, const Divider* divider) {
  if (plan_.chain.length > 1) call_.note(Method::doubling);
  if (plan_.stepping == SlidePlan::Stepping::phases) call_.note(Method::phases);
  divider_ = divider;
  finite_ = true;

  const size_t axis = plan_.row_axis;
  const bool has_rows = plan_.has_down_axis();
  Box planes = output.box;
  planes.rank = has_rows ? axis - 1 : 0;
  size_t corner = 0;
  for (size_t outer = 0; outer < planes.rank; ++outer) {
    POOLPACK_ASSERT(planes[outer].within(input.box[outer]) == planes[outer]);
    corner +=
        static_cast<size_t>(planes[outer].begin - input.box[outer].begin) * input.steps[outer];
  }
  POOLPACK_ASSERT(input.box[axis + 1] == output.box[axis + 1] &&
                  output.box[axis + 1].size() == plan_.channels);
  const StridedLoop loop(planes, {&input.steps, &output.steps}, StridedLoop::Run::none);
  Plane plane{nullptr, 0, {0, 1}, nullptr, 0, output.item, {0, 1}};
  if (has_rows) {
    plane = {
        nullptr,     input.steps[axis - 1], input.box[axis - 1], nullptr, output.steps[axis - 1],
        output.item, output.box[axis - 1]};
  }

  bool exact = true;
  for (int64_t x = output.box[axis].begin; x < output.box[axis].end; x += plan_.strip) {
    const Range outputs{x, std::min(x + plan_.strip, output.box[axis].end)};
    Range columns = plan_.across.reach(outputs).within(input.box[axis]);
    if (columns.empty()) columns = {input.box[axis].begin, input.box[axis].begin};
    start_strip(outputs, columns);
    const size_t from =
        corner + static_cast<size_t>(columns.begin - input.box[axis].begin) * input.steps[axis];
    const size_t to = static_cast<size_t>(x - output.box[axis].begin) * output.steps[axis];

    loop.for_each([&](const LineBatch& batch) {
      for (size_t i = 0; i < batch.lines && exact; ++i) {
        plane.input = input.data + from + batch.offset[0] + i * batch.step[0];
        plane.output = output.data + to + batch.offset[1] + i * batch.step[1];
        exact = run_plane(plane);
      }
    });
  }
  return exact && finite_;
}

void SlideRunner::start_strip(Range outputs, const Range& columns) {
  const int64_t left = columns.empty() ? 0 : columns.begin - plan_.across.reach(outputs).begin;
  strip_ = {outputs, static_cast<size_t>(left),
            static_cast<size_t>(columns.size() * plan_.channels)};
  if (lines_ != nullptr && filled_.left == strip_.left && filled_.length == strip_.length) return;
  filled_ = strip_;
  // What comes from the input starts on a cache line.
  const size_t margin = strip_.left * pixel_bytes_;
  const size_t item = plan_.kernels->item;
  lines_ = band_.data + (0 - margin) % tuning::cache_line + (plan_.scans ? slide_slack * item : 0);

  const auto count = static_cast<size_t>(plan_.band);
  const auto fill = [&](size_t begin, size_t end) {
    if (begin != end)
      fill_lines(call_, {nullptr, 0, lines_ + begin, line_bytes_, (end - begin) / item, count},
                 item, fold_.identity);
  };
  fill(0, margin);
  fill(margin + strip_.length * item, line_bytes_);
}

bool SlideRunner::run_plane(const Plane& plane) {
  // The kernel watches each row as it enters, but these are there from the start.
  const int64_t top = plan_.down.reach(plane.lines).begin;
  const Range first = plane.rows.within({top, top + plan_.down.size - 1});
  if (plan_.kernels->watches && !first.empty() && strip_.length != 0) {
    const std::byte* row =
        plane.input + static_cast<size_t>(first.begin - plane.rows.begin) * plane.input_step;
    if (!call_.kernels(fold_.type)
             .is_plain({row, plane.input_step, nullptr, 0, strip_.length,
                        static_cast<size_t>(first.size())}))
      return false;
  }

  for (int64_t y = plane.lines.begin; y < plane.lines.end; y += plan_.band) {
    const Range band{y, std::min(y + plan_.band, plane.lines.end)};
    if (strip_.length != 0 && !fold_down(plane, band)) return false;
    for (int64_t line = y; line < band.end; line += plan_.batch) {
      fold_across(plane, lines_ + static_cast<size_t>(line - y) * line_bytes_,
                  {line, std::min(line + plan_.batch, band.end)});
    }
  }
  return true;
}

bool SlideRunner::fold_down(const Plane& plane, const Range& lines) {
  POOLPACK_ASSERT(lines.size() <= plan_.band);
  // With the row above, which a running sum takes away.
  Range reach = plan_.down.reach(lines);
  --reach.begin;
  const auto available = static_cast<size_t>(plane.rows.size());
  // Rows before the first wrap around to the top.
  auto row = static_cast<size_t>(
      std::clamp<int64_t>(reach.begin - plane.rows.begin, -max_elements, max_elements));
  for (const void **next = rows_, **end = rows_ + reach.size(); next != end; ++next, ++row)
    *next = row < available ? plane.input + row * plane.input_step : blank_row_.data;

  std::byte* const first = lines_ + strip_.left * pixel_bytes_;
  const std::byte* const last = first + static_cast<size_t>(plan_.band - 1) * line_bytes_;
  return plan_.kernels->down({.rows = rows_ + 1,
                              .size = static_cast<size_t>(plan_.down.size),
                              .stride = static_cast<size_t>(plan_.down.stride),
                              .output = first,
                              .output_step = line_bytes_,
                              .length = strip_.length,
                              .lines = static_cast<size_t>(lines.size()),
                              .together = static_cast<size_t>(plan_.together),
                              .previous = lines.begin != plane.lines.begin ? last : nullptr});
}

size_t SlideRunner::list_taps(const std::byte* lines, size_t count, Taps& taps) const {
  const auto dilation = static_cast<size_t>(plan_.across.dilation);
  const size_t period = dilation * static_cast<size_t>(plan_.channels);
  size_t length = count * static_cast<size_t>(plan_.pitch);
  const std::byte* source = lines;
  Link last = plan_.chain.last();

  const auto list = [&](const Link& link, size_t item) {
    const auto gap = static_cast<size_t>(link.gap);
    size_t listed = 0;
    for (; listed < static_cast<size_t>(link.taps); ++listed)
      taps[listed] = source + listed * gap * period * item;
    for (int64_t t = link.covered(); t < link.covered() + link.rest; ++t)
      taps[listed++] = lines + static_cast<size_t>(t) * period * item;
    return listed;
  };
  if (plan_.scans) {
    call_.note(Method::scans);
    const auto size = static_cast<size_t>(plan_.across.size);
    std::byte* const suffixes = links_[0].data + slide_slack * plan_.kernels->item;
    plan_.kernels->scan_blocks(lines, suffixes, links_[1].data, length, size);
    taps[0] = suffixes;
    taps[1] = links_[1].data + (size - 1) * plan_.kernels->item;
    return 2;
  }
  if (plan_.differences) {
    plan_.kernels->prefix_sums(lines, reinterpret_cast<int32_t*>(links_[0].data), length, period);
    source = links_[0].data;
    last = {2, plan_.across.size, 0};
  }
  // The lines are linked as one. What that makes of their seams is never read.
  for (size_t i = 0; i + 1 < plan_.chain.length; ++i) {
    const Link& link = plan_.chain.links[i];
    length -= static_cast<size_t>((link.taps - 1) * link.gap + link.rest) * period;
    across_({taps.data(), list(link, plan_.kernels->item), 0, 0, links_[i % 2].data, 0, length, 1,
             false});
    source = links_[i % 2].data;
  }

  const size_t listed = list(last, plan_.last_item());
  const size_t gap = static_cast<size_t>(last.gap) * dilation;
  if (plan_.stepping == SlidePlan::Stepping::phases) deinterleave(source, count, gap, listed, taps);
  return listed;
}

void SlideRunner::deinterleave(const std::byte* lines, size_t count, size_t gap, size_t tap_count,
                               Taps& taps) const {
  const auto stride = static_cast<size_t>(plan_.across.stride);
  const size_t pixel = static_cast<size_t>(plan_.channels) * plan_.last_item();
  // The prefix sum that ends the last window lies past the last line.
  const size_t beyond =
      plan_.differences ? static_cast<size_t>(plan_.across.dilation) / stride + 1 : 0;
  const size_t pixels = count * static_cast<size_t>(plan_.pitch / plan_.channels) / stride + beyond;
  // The taps' phases repeat.
  const size_t phases = stride / std::gcd(gap, stride);
  for (size_t t = 0; t < tap_count; ++t) {
    std::byte* phase = phases_.data + t % phases * (pixels * pixel + gather_slack);
    if (t < phases)
      call_.kernels().gather({lines + t * gap % stride * pixel, 0, phase, 0, pixels, 1}, pixel,
                             stride * pixel);
    taps[t] = phase + t * gap / stride * pixel;
  }
}

void SlideRunner::fold_across(const Plane& plane, const std::byte* from, const Range& lines) {
  Taps taps;
  const size_t tap_count = list_taps(from, static_cast<size_t>(lines.size()), taps);
  const auto channels = static_cast<size_t>(plan_.channels);
  const auto stride = static_cast<size_t>(plan_.across.stride);
  const bool by_pixels = plan_.stepping == SlidePlan::Stepping::pixels;
  const size_t pixel_step = channels * plan_.last_item() * (by_pixels ? stride : 1);
  const size_t line_step = static_cast<size_t>(plan_.pitch) * plan_.last_item() /
                           (plan_.stepping == SlidePlan::Stepping::phases ? stride : 1);
  const size_t output_pixel = channels * plane.output_item;

  // Calls `kernel` for a part of the outputs: once, or for each line if its pixels are the lines.
  const auto fold = [&](const Range& part, const Range& pixels,
                        FunctionRef<void(const Rows&)> kernel) {
    const auto x = static_cast<size_t>(pixels.begin - strip_.outputs.begin);
    const auto width = static_cast<size_t>(pixels.size());
    for (int64_t y = part.begin; y < (by_pixels ? part.end : part.begin + 1); ++y) {
      const size_t offset = static_cast<size_t>(y - lines.begin) * line_step + x * pixel_step;
      std::byte* to = plane.output +
                      static_cast<size_t>(y - plane.lines.begin) * plane.output_step +
                      x * output_pixel;
      kernel(by_pixels ? Rows{taps.data(), tap_count, offset, pixel_step, to, output_pixel,
                              channels, width, false}
                       : Rows{taps.data(), tap_count, offset, line_step, to, plane.output_step,
                              width * channels, static_cast<size_t>(part.size()), false});
    }
  };

  if (divider_ == nullptr)
    return fold(lines, strip_.outputs, [&](const Rows& rows) { across_(rows); });
  const auto divide_lines = [&](const Range& part, int64_t count) {
    divider_->for_each_part(
        strip_.outputs, plan_.channels, count, [&](const Range& pixels, Divisors divisors) {
          divisors.step = by_pixels ? channels : 0;
          fold(part, pixels, [&](const Rows& rows) { finite_ &= plan_.divide(rows, divisors); });
        });
  };
  if (plan_.has_down_axis())
    divider_->for_each_count(plan_.row_axis - 1, lines, divide_lines);
  else
    divide_lines(lines, 1);
}

}  // namespace poolpack::detail
