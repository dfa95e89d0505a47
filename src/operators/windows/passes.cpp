#include "operators/windows/passes.hpp"

#include "operators/memory/block_ops.hpp"

namespace poolpack::detail {

using namespace axes;

/// What all bands of one strip share.
struct Passes::StripRun : Across::Strip {
  const Block& input;
  const Block& results;
  /// The lines of scratch, and the part of them that comes from the input.
  std::byte* lines;
  Range inside;
};

Passes::Passes(const Call& call, ScratchLayout& layout, const Fold& fold, const Geometry& geometry,
               const Box& tile, int64_t planes, bool divides)
    : fold_(fold),
      height_(geometry[height], fold.algebra),
      across_(fold, geometry, planes),
      takes_states_(!geometry[depth].is_kept()),
      planar_(geometry[depth].outputs > 1 ? depth : outer) {
  size_bands(call, tile);
  if (!across_.reads_terms()) {
    spans_ = layout.take(tile[height].end, sizeof(Span));
    // A chain may reach a sixteenth of a line beyond them.
    const int64_t pitch = across_.pitch_for(call, strip_, channels_);
    const int64_t lead = across_.has_links() ? round_up(pitch / 16, cache_line) : 0;
    lines_ = layout.take(planes_ * band_ * pitch + 2 * lead, 1) + static_cast<size_t>(lead);
  }
  if (divides) {
    row_counts_ = layout.take(tile[height].end, sizeof(uint32_t));
    factors_ = layout.take(planes_ * band_, sizeof(uint32_t));
  }
  across_.lay_out(call, layout, batch_, strip_, channels_, divides);
}

void Passes::size_bands(const Call& call, const Box& tile) {
  const Window& window = across_.window();
  const int64_t rows = tile[height].end;
  const int64_t period = std::min(height_.period(), rows);
  strip_ = tile[width].end;
  channels_ = tile[channels].end;
  const auto line_bytes = [&] { return across_.pitch_for(call, strip_, channels_); };

  // A strip is narrower than its tile only if its lines would outgrow the cache. Where its halo
  // keeps it wide, the channels give way.
  const int64_t longest = cache_budget(
      std::clamp(tuning::block_band_bytes / period, tuning::least_line_bytes, tuning::line_bytes));
  const auto item = static_cast<int64_t>(fold_.item());
  if (line_bytes() > longest && across_.route() != Across::Route::runs) {
    const int64_t pixels =
        std::max(longest / (channels_ * item), tuning::halos_in_tile * window.halo());
    strip_ = balanced(strip_, std::clamp<int64_t>(pixels / window.stride, 1, strip_));
    const int64_t block = cache_budget(tuning::least_run_bytes / item);
    if (line_bytes() > 2 * longest && channels_ >= 2 * block &&
        across_.route() != Across::Route::phases)
      channels_ = std::max<int64_t>(longest * channels_ / line_bytes() / block, 1) * block;
  }

  // Rows that are read in place need room only for their results.
  const int64_t line = across_.reads_terms() ? strip_ * channels_ * item : line_bytes();
  const int64_t fitting = std::max<int64_t>(cache_budget(tuning::band_bytes) / line, 1);
  band_ = std::max({fitting / period * period, period, int64_t{height_.continues() ? 2 : 1}});
  if (band_ >= rows || fitting >= rows) {
    band_ = rows;
    planes_ = std::clamp<int64_t>(fitting / rows, 1, tile[planar_].end);
  }
  batch_ = across_.has_links() ? std::max<int64_t>(fitting / 2, 1) : fitting;
  batch_ = balanced(planes_ * band_, batch_);
}

double Passes::most_scratch(const Geometry& geometry, const Sizes& tile, const Sizes& reach,
                            size_t item) {
  const auto size = [](int64_t count) { return static_cast<double>(count); };
  const double pixel = size(reach[channels]) * static_cast<double>(item);
  const double line = size(reach[width]) * pixel;
  const double slices = geometry[depth].is_kept()
                            ? 0
                            : size(tile[outer]) * size(tile[depth]) * size(reach[height]) * line;
  // Short lines may be padded by an eighth, and long ones have that much around them.
  const double band = 1.125 * size(tile[height]) * line;
  const double across = (geometry[width].stride == 1 ? 3 : 5) * line + size(tile[width]) * pixel;
  const double tables =
      20 * (size(tile[depth]) + size(tile[height])) + 12 * size(tile[width]) + line / 4;
  return slices + band + across + tables;
}

void Passes::run(TileRun& run, const Block& input, const Block& results) const {
  note_path("passes");
  const Box& tile = results.box;
  if (!across_.reads_terms()) height_.list(tile[height], input.box[height], run.at<Span>(spans_));
  if (run.counts != nullptr)
    run.counts->list(height, tile[height], 1, DataType::uint32, run.at(row_counts_));
  if (strip_ >= tile[width].size() && channels_ >= tile[channels].size())
    return fold_strip(run, input, results);
  const Grid strips{
      tile, {tile[outer].size(), tile[depth].size(), tile[height].size(), strip_, channels_}};
  strips.for_each([&](const Box& strip) { fold_strip(run, input, results.part(strip)); });
}

void Passes::fold_strip(TileRun& run, const Block& input, const Block& results) const {
  const Box& tile = results.box;
  StripRun strip{across_.start(run, tile[width], input.box[width], length_of(tile[channels])),
                 input,
                 results,
                 nullptr,
                 {}};
  strip.inside = strip.columns.within(input.box[width]);
  if (strip.inside.empty()) strip.inside = {strip.columns.begin, strip.columns.begin};

  // What comes from the input starts on a cache line.
  const size_t item = fold_.item();
  const size_t left =
      static_cast<size_t>(strip.inside.begin - strip.columns.begin) * strip.channels;
  strip.lines = run.at(lines_) + (0 - left * item) % cache_line;
  if (across_.has_margins()) {
    const auto fill = [&](size_t begin, size_t end) {
      const Lines margins{nullptr,     0,           strip.lines + begin * item,
                          strip.pitch, end - begin, static_cast<size_t>(planes_ * band_)};
      if (begin != end) fill_lines(run.call, margins, item, fold_.identity);
    };
    fill(0, left);
    fill(left + length_of(strip.inside) * strip.channels, strip.pitch / item);
  }

  // A band has several planes only if their lines are evenly spaced.
  const size_t rows = length_of(tile[height]);
  const auto joins = [&](const Block& block) {
    return rows == 1 || block.steps[planar_] == rows * block.steps[height];
  };
  const bool groups = joins(results) && (!across_.reads_terms() || joins(input));
  const int64_t group = groups && rows <= static_cast<size_t>(band_) ? planes_ : 1;

  const auto offset = [&](size_t axis, int64_t position) {
    return static_cast<size_t>(position - input.box[axis].begin) * input.steps[axis];
  };
  const std::byte* const corner = input.data + offset(channels, tile[channels].begin) +
                                  (strip.inside.empty() ? 0 : offset(width, strip.inside.begin));
  const size_t other = planar_ == outer ? depth : outer;
  for (int64_t i = tile[other].begin; i < tile[other].end; ++i) {
    for (int64_t plane = tile[planar_].begin; plane < tile[planar_].end; plane += group) {
      const Planes planes{
          corner + offset(other, i) + offset(planar_, plane),
          results.data + static_cast<size_t>(i - tile[other].begin) * results.steps[other] +
              static_cast<size_t>(plane - tile[planar_].begin) * results.steps[planar_],
          static_cast<size_t>(std::min(group, tile[planar_].end - plane)),
          planar_ == depth ? plane : i};
      // Bands end where blocks do.
      const bool aligns = height_.period() > 1 && tile[height].size() > band_;
      for (Range band{0, tile[height].begin}; band.end != tile[height].end;) {
        const int64_t end = band.end + band_ - (aligns ? band.end % band_ : 0);
        band = {band.end, std::min(end, tile[height].end)};
        fold_band(run, strip, planes, band);
      }
    }
  }
}

void Passes::fold_band(TileRun& run, const StripRun& strip, const Planes& planes,
                       const Range& rows) const {
  const Block& input = strip.input;
  const auto skipped = static_cast<size_t>(rows.begin - strip.results.box[height].begin);
  const size_t count = length_of(rows);
  const auto band_of = [&](const std::byte* data, const Steps& steps) {
    return Band{const_cast<std::byte*>(data), steps[count == 1 ? planar_ : height], steps[width],
                planes.count * count};
  };
  const Band results =
      band_of(planes.results + skipped * strip.results.steps[height], strip.results.steps);
  Band lines{strip.lines, strip.pitch, strip.channels * fold_.item(), results.count};

  if (across_.reads_terms()) {
    const auto row = static_cast<size_t>(rows.begin - input.box[height].begin);
    lines = band_of(planes.terms + row * input.steps[height], input.steps);
  } else if (!strip.inside.empty()) {
    std::byte* const first =
        lines.data +
        static_cast<size_t>(strip.inside.begin - strip.columns.begin) * lines.pixel_step;
    const size_t columns = length_of(strip.inside);
    Down job = height_.job(run.at<Span>(spans_) + skipped, count, planes.terms, input.steps[height],
                           first, strip.pitch, columns * strip.channels);
    if (height_.continues() && skipped != 0)
      job.previous = static_cast<size_t>(band_ - 1) * strip.pitch;
    const DownKernels* const down = takes_states_ ? fold_.kernels->later : fold_.kernels->first;
    if (columns == 1 || input.steps[width] == strip.channels * input.item) {
      job.repeats = planes.count;
      job.input_repeat = input.steps[planar_];
      job.output_repeat = count * strip.pitch;
      run.fold_down(down, job);
    } else {
      job.length = strip.channels;
      job.repeats = columns;
      job.input_repeat = input.steps[width];
      job.output_repeat = lines.pixel_step;
      for (size_t plane = 0; plane != planes.count; ++plane) {
        job.input = planes.terms + plane * input.steps[planar_];
        job.output = first + plane * count * strip.pitch;
        run.fold_down(down, job);
      }
    }
  }

  auto* const factors = run.counts != nullptr ? run.at<uint32_t>(factors_) : nullptr;
  const auto* const row_counts = run.at<uint32_t>(row_counts_) + skipped;
  for (size_t plane = 0, slices = 0; factors != nullptr && plane != planes.count; ++plane) {
    if (plane == 0 || planar_ == depth)
      slices = run.counts->at(depth, planes.depth + static_cast<int64_t>(plane));
    for (size_t row = 0; row != count; ++row)
      factors[plane * count + row] = static_cast<uint32_t>(slices) * row_counts[row];
  }
  for (size_t done = 0, some = 0; done != results.count; done += some) {
    some = std::min(static_cast<size_t>(batch_), results.count - done);
    across_.run(run, strip, lines.part(done, some), results.part(done, some),
                factors != nullptr ? factors + done : nullptr);
  }
}

}  // namespace poolpack::detail
