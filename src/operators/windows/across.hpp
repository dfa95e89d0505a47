// The last pass of a fold: along each line of pixels, and from there to the results.
#pragma once

#include "operators/windows/chain.hpp"

namespace poolpack::detail {

class Across {
 public:
  enum class Route : uint8_t {
    /// Long or far apart windows of single elements, each folded across the lanes.
    runs,
    /// Wide, far apart or uneven: a window's pixels are rows to fold down.
    pixels,
    /// Strided, on pixels of 4 or 8 bytes: each tap is a row of one of the line's phases.
    phases,
    /// Integer sums at every position, as the difference of two prefix sums.
    prefix_sums,
    /// All others, at every position.
    chain,
  };

  /// Some outputs along the row, and the lines that they are folded from.
  struct Strip {
    Range outputs;
    /// The positions that a line has. With margins, they may reach outside the input.
    Range columns;
    size_t channels;
    /// From one line of scratch to the next.
    size_t pitch;
  };

  /// The channels are those of so many `planes`, which changes the order of no float sum.
  Across(const Fold& fold, const Geometry& geometry, int64_t planes = 1);

  [[nodiscard]] Route route() const { return route_; }
  [[nodiscard]] int64_t roundings() const;
  [[nodiscard]] const Window& window() const { return pixels_.window(); }
  /// Whether lines are padded with the identity, as far as their windows reach.
  [[nodiscard]] bool has_margins() const { return route_ >= Route::phases; }
  /// Whether the input's own rows are the lines, with no pass before.
  [[nodiscard]] bool reads_terms() const { return reads_terms_; }
  [[nodiscard]] bool has_links() const {
    return route_ == Route::prefix_sums || chain_.has_links();
  }
  /// The bytes from one line of scratch to the next.
  [[nodiscard]] int64_t pitch_for(const Call& call, int64_t outputs, int64_t channels) const;

  /// For up to so many lines at once.
  void lay_out(const Call& call, ScratchLayout& layout, int64_t lines, int64_t outputs,
               int64_t channels, bool divides);
  /// Lists what all lines of a strip have in common. The input has the `available` columns.
  Strip start(const TileRun& run, const Range& outputs, const Range& available,
              size_t channels) const;
  /// `factors` has the product of the other axes' counts for each line of an average.
  void run(TileRun& run, const Strip& strip, const Band& lines, const Band& results,
           const uint32_t* factors) const;

 private:
  /// Rows that are still to be folded, or subtracted, and perhaps divided.
  struct LastStep {
    Terms terms;
    size_t line_step;
    bool is_difference = false;
  };

  [[nodiscard]] bool spills(size_t channels) const;
  void fold_pixels(TileRun& run, const Strip& strip, const Band& lines, const Band& states) const;
  void fold_runs(const Strip& strip, const Band& lines, const Band& states) const;
  LastStep split_phases(const TileRun& run, const Strip& strip, const Band& lines) const;
  LastStep fold_everywhere(TileRun& run, const Strip& strip, const Band& lines) const;
  void keep_strided(const TileRun& run, const Strip& strip, size_t lines, LastStep& step) const;
  void fold_states(const TileRun& run, const LastStep& step, const Rows& job) const;
  void divide_joined(TileRun& run, Rows job, Divisors divisors) const;
  void finish(TileRun& run, const Strip& strip, const LastStep& step, const Band& results,
              const uint32_t* factors) const;

  Fold fold_;
  AxisWindows pixels_;
  Route route_;
  bool reads_terms_;
  Chain chain_;
  /// The lines that the list of counts is repeated for, so that short ones are divided as one.
  size_t counted_lines_ = 1;
  /// Offsets in the scratch.
  size_t spans_ = 0;
  size_t counts_ = 0;
  size_t prefixes_ = 0;
  size_t phases_ = 0;
  size_t phase_step_ = 0;
  size_t everywhere_ = 0;
  size_t states_ = 0;
};

}  // namespace poolpack::detail
