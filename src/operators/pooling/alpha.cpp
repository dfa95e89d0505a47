#ifdef POOLPACK_PENDING
#include "operators/pooling/alpha.hpp"

#include "operators/fold/runner.hpp"
#include "operators/memory/tasks.hpp"
#include "operators/windows/clamp.hpp"

namespace poolpack::detail {
namespace {

constexpr auto rgba = static_cast<int64_t>(rgba_channels);

/// As few axes as can be, with one pixel as the last.
Geometry pixel_geometry(const Call& call, const ConstTensor& input, const Spatial& spatial,
                        const Tensor& output) {
  const Geometry given = spatial.geometry();
  const Geometry simple = given.simplified(call, input, {&output});
  return simple[simple.channel_axis()].inputs == rgba ? simple : given;
}

/// Never cuts a pixel, since it is planned as one element.
Tiling pixel_tiling(const Call& call, Geometry geometry, int64_t most_bytes) {
  const size_t channels = geometry.channel_axis();
  geometry[channels] = Window::kept(1);
  Tiling tiling(call, geometry,
                {.item = rgba_channels * sizeof(int32_t),
                 .most_taps = most_premultiplied_taps,
                 .most_bytes = most_bytes});
  tiling.tiles.whole[channels] = tiling.tile[channels] = tiling.chunk[channels] = {0, rgba};
  tiling.tiles.cell[channels] = rgba;
  return tiling;
}

/// How to sum premultiplied pixels, and opaque ones as they are.
struct AlphaPlan {
  AlphaPlan(const Call& call, const WindowJob& job, const Tensor& output, int64_t most_bytes)
      : tiling(pixel_tiling(call, job.geometry, most_bytes)),
        in_one_go(!tiling.chunked && job.geometry.most_taps() <= most_premultiplied_taps),
        weighted(call, job.geometry, tiling, Fold::sum(call, DataType::uint16), Spacing::dense),
        opaque(call, job.geometry, tiling, opaque_fold(call),
               std::min(job.spacing(call, {&output}), Spacing::dense_rows)) {}

  [[nodiscard]] Fold opaque_fold(const Call& call) const {
    Fold fold = Fold::sum(call, DataType::uint8);
    fold.divides = in_one_go;
    return fold;
  }

  [[nodiscard]] bool only_slides() const {
    return in_one_go && weighted.method == Method::slide && opaque.method == Method::slide;
  }

  Tiling tiling;
  /// Whether a tile's results come from one chunk's sums, without totals.
  bool in_one_go;
  Plan weighted;
  Plan opaque;
};

class AlphaWorker {
 public:
  AlphaWorker(const Call& call, const WindowJob& job, const AlphaPlan& plan, bool count_padding,
              const Tensor& output, Scratch& scratch)
      : call_(call),
        job_(job),
        geometry_(job.geometry),
        tiling_(plan.tiling),
        counted_(count_padding ? geometry_.padded_inputs() : geometry_.inputs()),
        input_(call, job.input, geometry_.inputs(), tiling_.chunk, scratch, Spacing::dense_rows),
        output_(call, output, geometry_.outputs(), tiling_.tile, scratch, Spacing::dense_rows),
        weighted_(call, plan.weighted, scratch),
        opaque_(call, plan.opaque, scratch),
        premultiplied_(
            scratch.buffer(tiling_.chunk.volume() + int64_t{alpha_slack}, sizeof(uint16_t))),
        sums_(scratch.buffer(tiling_.tile.volume() + int64_t{alpha_slack}, sizeof(int32_t))),
        counts_(
            scratch.take<int32_t>(tiling_.tile[geometry_.row_axis()].end + int64_t{alpha_slack})),
        totals_(scratch.buffer(plan.in_one_go ? 0 : tiling_.tile.volume(), sizeof(int64_t))) {
    if (!plan.in_one_go) return;
    const auto use =
        plan.opaque.method == Method::slide ? Divider::Use::rows : Divider::Use::blocks;
    divider_.emplace(call, geometry_, plan.opaque.fold, geometry_.inputs(), tiling_.tile, use,
                     scratch);
  }

  void run(const Box& tile) {
    const Block output = output_.open(tile);
    if (divider_) {
      tiling_.for_each_chunk(geometry_, tile,
                             [&](const Box& chunk) { average(input_.read(chunk), output); });
    } else {
      average_by_totals(output);
    }
    apply_clamp(call_, job_, output);
    output_.close(output);
  }

 private:
  void average(const Block& chunk, const Block& output) {
    if (!counts_padding(output.box) && is_opaque(chunk)) {
      note_path("alpha opaque");
      opaque_.average(chunk, output, *divider_, sums_);
      return;
    }
    const Block sums = weighted_sums(chunk, output.box);
    for_each_row(output.box, [&](const Box& row, int64_t factor) {
      call_.kernels().alpha.unpremultiply({sums.part(row).as<int32_t>(), counts_,
                                           static_cast<int32_t>(factor), output.part(row).data,
                                           static_cast<size_t>(row[geometry_.row_axis()].size())});
    });
  }

  /// For windows of more taps than one chunk has.
  void average_by_totals(const Block& output) {
    note_path("alpha totals");
    const Block totals = totals_.block(sizeof(int64_t), output.box);
    fill_block(call_, totals, 0);
    tiling_.for_each_chunk(geometry_, output.box, [&](const Box& chunk) {
      Box reached = output.box;
      for (size_t axis = 0; axis < reached.rank && tiling_.chunked; ++axis)
        reached[axis] = geometry_[axis].reaching(reached[axis], chunk[axis]);
      if (!reached.empty()) add_to(totals.part(reached), input_.read(chunk));
    });

    const auto rounded = [](int64_t sum, int64_t divisor) {
      return static_cast<uint8_t>((sum + divisor / 2) / std::max<int64_t>(divisor, 1));
    };
    for_each_row(output.box, [&](const Box& row, int64_t factor) {
      const int64_t* total = totals.part(row).as<int64_t>();
      auto* pixel = output.part(row).as<uint8_t>();
      for (int64_t i = 0; i < row[geometry_.row_axis()].size(); ++i, total += rgba, pixel += rgba) {
        for (size_t colour = 0; colour < 3; ++colour)
          pixel[colour] = rounded(total[colour], total[3]);
        pixel[3] = rounded(total[3], factor * counts_[i]);
      }
    });
  }

  void add_to(const Block& totals, const Block& chunk) const {
    const bool opaque = is_opaque(chunk);
    const Block sums =
        opaque ? sums_.block(sizeof(int32_t), totals.box) : weighted_sums(chunk, totals.box);
    if (opaque) opaque_.run(chunk, sums);
    const int64_t gain = opaque ? UINT8_MAX : 1;
    for_lines(sums, totals, [&](const Lines& lines) {
      for (size_t line = 0; line < lines.count; ++line) {
        const auto* sum =
            static_cast<const int32_t*>(lines.input) + line * lines.input_step / sums.item;
        auto* total = static_cast<int64_t*>(lines.output) + line * lines.output_step / totals.item;
        for (size_t i = 0; i < lines.length; ++i)
          total[i] += sum[i] * (i % rgba_channels == 3 ? 1 : gain);
      }
    });
  }

  [[nodiscard]] bool is_opaque(const Block& chunk) const {
    bool opaque = true;
    for_lines(chunk, chunk, [&](const Lines& lines) {
      opaque = opaque && call_.kernels().alpha.is_opaque(lines);
    });
    return opaque;
  }

  [[nodiscard]] Block weighted_sums(const Block& chunk, const Box& outputs) const {
    note_path("alpha weighted");
    const Block terms = premultiplied_.block(sizeof(uint16_t), chunk.box);
    const Block sums = sums_.block(sizeof(int32_t), outputs);
    for_lines(chunk, terms, call_.kernels().alpha.premultiply);
    weighted_.run(terms, sums);
    return sums;
  }

  /// Whether some of these outputs divide their alpha by more taps than their colours have.
  [[nodiscard]] bool counts_padding(Box outputs) const {
    for (size_t axis = 0; axis < outputs.rank; ++axis)
      outputs[axis] = geometry_[axis].reach(outputs[axis]);
    return !geometry_.inputs().contains(outputs.within(counted_));
  }

  /// Visits each row of a tile. Its pixel i has `factor * counts_[i]` taps that count.
  void for_each_row(const Box& tile, FunctionRef<void(const Box&, int64_t factor)> visit) {
    const size_t across = geometry_.row_axis();
    const auto count_at = [&](size_t axis, int64_t output) {
      return geometry_[axis].taps(output, counted_[axis]).count;
    };
    for (Range rest = tile[across]; tile[across] != listed_ && !rest.empty();) {
      const Range run = geometry_[across].alike(rest, counted_[across], Likeness::counts);
      std::fill_n(counts_ + (run.begin - tile[across].begin), run.size(),
                  static_cast<int32_t>(count_at(across, run.begin)));
      rest.begin = run.end;
    }
    listed_ = tile[across];

    Grid rows{tile, {}};
    for (size_t axis = 0; axis < tile.rank; ++axis)
      rows.cell[axis] = axis < across ? 1 : tile[axis].size();
    rows.for_each([&](const Box& row) {
      int64_t factor = 1;
      for (size_t axis = 0; axis < across; ++axis) factor *= count_at(axis, row[axis].begin);
      visit(row, factor);
    });
  }

  const Call& call_;
  const WindowJob& job_;
  const Geometry& geometry_;
  const Tiling& tiling_;
  /// The positions whose taps count in the divisor of alpha.
  Box counted_;
  TensorAccess input_;
  TensorAccess output_;
  FoldRunner weighted_;
  FoldRunner opaque_;
  /// For opaque tiles, if the plan is `in_one_go`.
  std::optional<Divider> divider_;
  Buffer premultiplied_;
  Buffer sums_;
  /// The taps along the row axis, for the outputs `listed_`.
  int32_t* counts_;
  Range listed_{};
  Buffer totals_;
};

}  // namespace

Status check_alpha(const Call& call, const ConstTensor& input, const Spatial& spatial,
                   const PoolOptions& options) {
  if (options.ignore) return call.type_error("alpha does not go with ignore; give one of them");
  if (input.type == DataType::uint8 && spatial.channels_last &&
      input.shape[input.shape.size() - 1] == rgba)
    return {};
  return call.type_error(
      "alpha needs four channels of uint8, channels last, but the input is {} of the shape {}{}",
      {name_of(input.type), input.shape, spatial.channels_last ? "" : ", not channels last"});
}

Status average_with_alpha(const Call& call, const ConstTensor& input, const Spatial& spatial,
                          const PoolOptions& options, const Tensor& output) {
  const WindowJob job{input, pixel_geometry(call, input, spatial, output), nullptr, options.clamp};
  AlphaPlan plan(call, job, output, tuning::most_slid_alpha_chunk_bytes);
  if (!plan.only_slides()) plan = AlphaPlan(call, job, output, tuning::most_alpha_chunk_bytes);
  return run_tiles<AlphaWorker>(call, plan.tiling.tiles, job, plan, options.count_padding, output);
}

}  // namespace poolpack::detail
#endif
