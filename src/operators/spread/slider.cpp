#include "operators/spread/slider.hpp"

#include <cmath>
#include <numeric>

#include "operators/spread/tuning.hpp"

namespace poolpack::detail {
namespace {

/// An outlier as the pivot makes the squares n times what is left of them, and each row rounds them
/// once. So the rows between two moves of the pivot, times their elements, are at most this. It
/// sets the order of sums.
constexpr int64_t most_moment_roundings = 1 << 21;

size_t centring_period(int64_t taps) {
  const int64_t squared = std::max<int64_t>(memory_budget(most_moment_roundings) / taps, 1);
  return static_cast<size_t>(std::sqrt(static_cast<double>(squared)));
}

/// The same job for some of its outputs.
SlideJob narrowed(SlideJob job, const Range& outputs) {
  job.output = moved(job.output, 0, outputs.begin - job.outputs.begin);
  job.outputs = outputs;
  return job;
}

}  // namespace

Planes moved(Planes planes, int64_t lines, int64_t rows) {
  planes.data = static_cast<std::byte*>(planes.data) +
                static_cast<size_t>(lines) * planes.line_step +
                static_cast<size_t>(rows) * planes.row_step;
  return planes;
}

double spread_of_line(const Call& call, const Spread& spread, Held held, void* elements,
                      int64_t count) {
  double result = 0;
  call.kernels<SpreadKernels>().windows[static_cast<size_t>(held)].apart[1](
      {.input = {elements, 0, 0, sizeof(double)},
       .output = {&result, 0, 0, 0},
       .lines = 1,
       .length = 1,
       .rows = count,
       .size = count,
       .period = centring_period(1),
       .spread = spread});
  return result;
}

WindowBlocks::WindowBlocks(const Window& window) {
  const int64_t common = std::gcd(window.stride, window.dilation);
  phases = window.dilation / common;
  stride = window.stride / common;
  block = divide_up(window.size, stride);
}

void Slider::reserve(Plan& plan, int64_t block, int64_t outputs, int64_t turning_room) {
  suffixes_ = plan.reserve(std::min(block * lanes_, outputs), moment_bytes, cache_line);
  if (lanes_ > 1) turned_ = plan.reserve(turning_room);
}

void Slider::run(const Task& task, const SlideJob& job) const {
  if (job.length >= lanes_ || job.lines * job.outputs.size() == 1) return slide_rows(task, job);
  const int64_t periods = job.outputs.size() / WindowBlocks(job.window).period();
  const bool are_long = job.outputs.size() >= cache_budget(4 * lanes_ * tuning::segment_outputs);
  if (periods <= job.lines || (job.lines >= lanes_ && !are_long)) return slide_turned(task, job);
  SlideJob line = job;
  line.lines = 1;
  for (int64_t i = 0; i < job.lines; ++i) {
    line.input = moved(job.input, i, 0);
    line.output = moved(job.output, i, 0);
    slide_segments(task, line);
  }
}

void Slider::slide_rows(const Task& task, const SlideJob& job) const {
  const Window& window = job.window;
  const WindowBlocks blocks(window);
  const int64_t dilation = window.dilation;
  const SlideKernels& kernels = kernels_.windows[static_cast<size_t>(job.held)];
  const auto kernel = (blocks.block == 1 ? kernels.apart : kernels.overlapping)[job.finishes];
  const Range firsts = job.outputs.within({0, job.outputs.begin + blocks.phases});
  for (int64_t first = firsts.begin; first < firsts.end; ++first) {
    const int64_t start = first * window.stride - window.before;
    const int64_t phase = (start % dilation + dilation) % dilation;
    Planes input = moved(job.input, 0, phase < job.rows ? phase : 0);
    Planes output = moved(job.output, 0, first - job.outputs.begin);
    input.row_step *= static_cast<size_t>(dilation);
    output.row_step *= static_cast<size_t>(blocks.phases);
    kernel({.input = input,
            .output = output,
            .lines = static_cast<size_t>(job.lines),
            .length = static_cast<size_t>(job.length),
            .rows = divide_up(job.rows - phase, dilation),
            .first = (start - phase) / dilation,
            .size = window.size,
            .stride = blocks.stride,
            .outputs = static_cast<size_t>(divide_up(job.outputs.end - first, blocks.phases)),
            .block = static_cast<size_t>(blocks.block),
            .place = static_cast<size_t>(first / blocks.phases % blocks.block),
            .period = centring_period(job.taps),
            .suffixes = task.array<double>(suffixes_),
            .spread = spread_,
            .cores = job.cores});
  }
}

void Slider::slide_turned(const Task& task, const SlideJob& job) const {
  // The planes of an operand, and the doubles in a line of each.
  struct Operand {
    size_t planes;
    size_t length;
  };
  const auto operand = [&](bool has_moments, int64_t rows) {
    return Operand{has_moments ? moment_count : 1, static_cast<size_t>(rows * job.length)};
  };
  const Operand input = operand(job.held == Held::moments, job.rows);
  const Operand output = operand(!job.finishes, job.outputs.size());
  const Operand cores = operand(true, job.cores.data != nullptr ? 1 : 0);
  int64_t line_bytes = 0;
  for (const auto& [planes, length] : {input, output, cores})
    line_bytes += static_cast<int64_t>(planes * length * sizeof(double));
  const int64_t cached = cache_budget(tuning::turned_moment_bytes) / line_bytes / lanes_ * lanes_;
  const int64_t band = std::min({std::max(cached, lanes_), job.lines, turned_.bytes / line_bytes});
  if (band < 2) return slide_rows(task, job);

  note_path("spread of turned lines");
  const auto transpose = task.call().moves().transpose[3];
  const auto plane_of = [](const Planes& planes, size_t plane) {
    return static_cast<std::byte*>(planes.data) + plane * planes.plane_step;
  };
  for (int64_t done = 0; done < job.lines; done += band) {
    // The last lines overlap those before them, rather than leave lanes idle.
    const int64_t count = std::min(band, round_up(job.lines - done, lanes_));
    const int64_t first = std::min(done, job.lines - count);
    const auto lines = static_cast<size_t>(count);
    const size_t pitch = lines * sizeof(double);
    std::byte* room = task[turned_].data;
    const auto place = [&](const Operand& some) {
      return Planes{std::exchange(room, room + some.planes * some.length * pitch),
                    some.length * pitch, 0, static_cast<size_t>(job.length) * pitch};
    };
    const auto turn = [&](const Operand& some, const Planes& from) {
      const Planes to = place(some);
      for (size_t plane = 0; plane < some.planes; ++plane) {
        transpose({plane_of(moved(from, first, 0), plane), from.line_step, plane_of(to, plane),
                   pitch, some.length, lines});
      }
      return to;
    };

    SlideJob turned = job;
    turned.input = turn(input, job.input);
    if (cores.length != 0) turned.cores = turn(cores, job.cores);
    turned.output = place(output);
    turned.lines = 1;
    turned.length = job.length * count;
    slide_rows(task, turned);
    for (size_t plane = 0; plane < output.planes; ++plane) {
      transpose({plane_of(turned.output, plane), pitch,
                 plane_of(moved(job.output, first, 0), plane), job.output.line_step, lines,
                 output.length});
    }
  }
}

// A segment is some whole periods that no end of the input cuts, so all have the same windows.
void Slider::slide_segments(const Task& task, const SlideJob& line) const {
  const Window& window = line.window;
  const int64_t period = WindowBlocks(window).period();
  const Range uncut = window.uncut(line.outputs, {0, line.rows});
  int64_t done = round_up(uncut.begin, period);
  if (uncut.end - done < 2 * period) return slide_rows(task, line);

  note_path("spread in segments");
  if (done != line.outputs.begin) slide_rows(task, narrowed(line, {line.outputs.begin, done}));
  const int64_t longest =
      std::min(cache_budget(tuning::segment_outputs), (uncut.end - done) / lanes_);
  for (const int64_t outputs : {std::max<int64_t>(longest / period, 1) * period, period}) {
    SlideJob segments = narrowed(line, {done, done + outputs});
    segments.lines = (uncut.end - done) / outputs;
    if (segments.lines == 0) continue;
    const Range reach = window.reach(segments.outputs);
    segments.input = moved(line.input, 0, reach.begin);
    segments.input.line_step = static_cast<size_t>(outputs * window.stride) * line.input.row_step;
    segments.output.line_step = static_cast<size_t>(outputs) * line.output.row_step;
    segments.rows = reach.size();
    segments.window.before += reach.begin;
    slide_turned(task, segments);
    done += segments.lines * outputs;
  }
  if (done != line.outputs.end) slide_rows(task, narrowed(line, {done, line.outputs.end}));
}

}  // namespace poolpack::detail
