#include "operators/windows/winner_plan.hpp"

#include <bit>

#include "operators/fold/cost.hpp"

namespace poolpack::detail {
namespace {

struct PricedMethod {
  Method method;
  double cycles;
};

/// For a vector of one tap. Bytes have two vectors of marks, and halves need keys.
double tap_cycles(DataType type) {
  const bool laborious = size_of(type) == 1 || type == DataType::float16;
  return tuning::arg_tap_cycles * (laborious ? 2 : 1);
}

/// The cheapest of the methods that visit every tap, and its cost for one chunk.
PricedMethod cheapest_visit(const WinnerJob& job, const Tiling& tiling, Spacing spacing) {
  const size_t axis = job.geometry.row_axis();
  const Window& window = job.geometry[axis];
  const size_t item = size_of(job.type);
  CostModel::Row row{1,
                     static_cast<double>(tiling.chunk[axis].end),
                     static_cast<double>(tiling.tile[axis].end),
                     CostModel::borders(window, tiling.tile[axis].end),
                     static_cast<double>(tiling.tile[axis + 1].end),
                     spacing != Spacing::sliced};
  const double row_taps =
      std::min(static_cast<double>(window.adaptive ? window.stride : window.size), row.inputs);
  double taps = row_taps;
  double bands = 1;
  bool only_rows = window.dilation == 1;
  for (size_t i = 0; i < axis; ++i) {
    row.rows *= static_cast<double>(tiling.tile[i].end);
    taps *= static_cast<double>(std::min(job.geometry[i].size, tiling.chunk[i].end));
    bands *= 1 + CostModel::borders(job.geometry[i], tiling.tile[i].end);
    only_rows = only_rows && job.geometry[i].size == 1 && !job.geometry[i].adaptive;
  }

  // Each further pass over a long window rewrites the indices, and each region has to be set up.
  if (taps > first_pass_taps) taps *= tuning::arg_later_passes;
  const double regions = bands * (row.borders + 1) * tuning::arg_region_cycles;
  const CostModel costs(job.call, item, item, tap_cycles(job.type));
  CostModel::Row band = row;
  band.rows /= bands;
  // Without masked loads, part of a vector of narrow elements comes in several pieces.
  const auto ragged = [&](double run) {
    const bool partial = run < static_cast<double>(job.call.lanes(item));
    return partial && item < 4 && job.call.kernels().vector_bytes < 64 ? 2 : 1;
  };
  const double whole_row = row.channels * (row.dense ? row.outputs - row.borders : 1);
  PricedMethod best{Method::arg_direct, bands * costs.rows(band, taps, window.stride == 1) *
                                            ragged(window.stride == 1 ? whole_row : row.channels)};
  const auto consider = [&](Method method, double cycles) {
    if (cycles < best.cycles) best = {method, cycles};
  };
  if (window.stride > 1 && !window.adaptive)
    consider(Method::arg_phases, bands * costs.phases(band, taps, window) * ragged(whole_row));
  if (only_rows) {
    if (window.adaptive) row.borders = 0;
    // A call of the kernel has one row's windows, unless there is one or they tile the rows.
    const bool joined = window.outputs == 1 || window.outputs * window.stride == window.inputs;
    const bool side_by_side =
        !window.adaptive &&
        (joined || row.outputs - row.borders >= static_cast<double>(job.call.lanes(item))) &&
        (job.type == DataType::float32 || row_taps * static_cast<double>(item) <= short_run_bytes);
    const double calls = row.channels * (joined && !window.adaptive ? 1 : row.rows) *
                         (window.adaptive ? row.outputs : 1);
    consider(window.adaptive ? Method::arg_buckets : Method::arg_runs,
             costs.runs(row, row_taps, side_by_side) + calls * tuning::arg_call_cycles);
  }
  if (best.method != Method::arg_buckets) best.cycles += regions;
  return best;
}

/// Chunks and tiles have a bounded number of elements, since each has several words of scratch.
Tiling tiling_for(const WinnerJob& job, size_t item, int64_t bytes = tuning::most_winner_bytes) {
  const int64_t most = bytes / static_cast<int64_t>(size_of(job.type) + 8);
  static_assert(tuning::most_winner_bytes / 9 < most_packed);
  return {job.call, job.geometry, {.item = item, .most_bytes = most * static_cast<int64_t>(item)}};
}

/// Into how many chunks a tile's input is cut along an axis.
int64_t cuts_along(const Geometry& geometry, const Tiling& tiling, size_t axis) {
  const Window& window = geometry[axis];
  const int64_t reach = std::min(window.reach_of(tiling.tile[axis].end), window.inputs);
  return tiling.chunked ? divide_up(reach, tiling.chunk[axis].end) : 1;
}

double count_chunks(const Geometry& geometry, const Tiling& tiling) {
  auto chunks = static_cast<double>(tiling.tiles.count());
  for (size_t axis = 0; axis < geometry.rank; ++axis) {
    if (geometry[axis].edges == nullptr)
      chunks *= static_cast<double>(cuts_along(geometry, tiling, axis));
  }
  return chunks;
}

DataType entry_type(const WinnerJob& job, const Tiling& tiling) {
  const size_t item = size_of(job.type);
  const bool fits = item < 4 && tiling.chunk.volume() >> (32 - 8 * item) == 0;
  return fits ? DataType::int32 : DataType::float64;
}

/// The cost of packed entries, for one chunk.
double price_packing(const WinnerJob& job, const Tiling& tiling) {
  auto volume = static_cast<double>(tiling.chunk.volume());
  double work = volume * tuning::pack_cycles;
  for (size_t axis = 0; axis < job.geometry.rank; ++axis) {
    const Window& window = job.geometry[axis];
    if (window.is_kept()) continue;
    // The taps for each input, of one pass or of a chain.
    const double overlap = static_cast<double>(window.size) / static_cast<double>(window.stride);
    const double chain = 2.0 * std::bit_width(static_cast<uint64_t>(window.size));
    work += volume * tuning::entry_tap_cycles * (1 + std::min(overlap, chain));
    volume *=
        static_cast<double>(tiling.tile[axis].end) / static_cast<double>(tiling.chunk[axis].end);
  }
  const auto lanes = static_cast<double>(job.call.lanes(size_of(entry_type(job, tiling))));
  return work * (job.type == DataType::float64 ? 2 : 1) / lanes + 4 * tuning::call_cycles +
         volume * (tiling.chunked ? tuning::merge_cycles : tuning::award_cycles);
}

}  // namespace

WinnerPlan::WinnerPlan(const WinnerJob& job, Spacing spacing)
    : tiling(tiling_for(job, size_of(job.type))) {
  bool follows_window = false;
  for (size_t axis = 0; axis < job.geometry.rank; ++axis) {
    if (cuts_along(job.geometry, tiling, axis) > 1 && (follows_window || tiling.tile[axis].end > 1))
      in_order = false;
    follows_window = follows_window || job.geometry[axis].size > 1;
  }

  PricedMethod visit = cheapest_visit(job, tiling, spacing);
  method = visit.method;
  if (!in_order) visit.cycles += static_cast<double>(tiling.tile.volume()) * tuning::merge_cycles;
  const double visits = count_chunks(job.geometry, tiling) * visit.cycles;
  const auto planning = static_cast<double>(job.call.scaled(tuning::packing_plan_cycles));
  if (visits < planning) return;
  const Tiling of_entries = tiling_for(job, sizeof(double));
  if (planning + count_chunks(job.geometry, of_entries) * price_packing(job, of_entries) >= visits)
    return;

  method = Method::arg_packed;
  in_order = false;
  tiling = of_entries;
  plan_fold(job);
  // Margins and chains can make the fold's own scratch several times a chunk.
  for (int64_t bytes = tuning::most_winner_bytes;
       static_cast<int64_t>(packed->results) * packed->result_bytes + packed->gather_bytes >
       tuning::most_entry_fold_bytes;) {
    tiling = tiling_for(job, sizeof(double), bytes /= 2);
    plan_fold(job);
  }
}

void WinnerPlan::plan_fold(const WinnerJob& job) {
  Fold fold = Fold::best(job.call, entry_type(job, tiling), Order::max);
  // No entry is NaN, and no two are zeros of different signs.
  entry_kernels_ = *fold.first;
  if (entry_kernels_.bare != nullptr) entry_kernels_.rows = entry_kernels_.bare;
  fold.first = fold.later = &entry_kernels_;
  packed.emplace(job.call, job.geometry, tiling, fold, Spacing::dense);
}

}  // namespace poolpack::detail
