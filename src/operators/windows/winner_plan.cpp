#include "operators/windows/winner_plan.hpp"

#include "operators/fold/cost.hpp"

namespace poolpack::detail {
namespace {

struct PricedMethod {
  Method method;
  double cycles;
};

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

  const CostModel wide(job.call, item, std::max(item, sizeof(uint32_t)), tuning::arg_tap_cycles);
  CostModel::Row band = row;
  band.rows /= bands;
  PricedMethod best{Method::arg_direct, bands * wide.rows(band, taps, window.stride == 1)};
  const auto consider = [&](Method method, double cycles) {
    if (cycles < best.cycles) best = {method, cycles};
  };
  if (window.stride > 1 && !window.adaptive)
    consider(Method::arg_phases, bands * wide.phases(band, taps, window));
  if (only_rows) {
    if (window.adaptive) row.borders = 0;
    consider(window.adaptive ? Method::arg_buckets : Method::arg_runs,
             CostModel(job.call, item, item, tuning::arg_tap_cycles)
                 .runs(row, row_taps, job.type == DataType::float32));
  }
  return best;
}

/// Cuts a contest into heats. Small ones stay in the cache, but more of each is halo.
class HeatPlanner {
 public:
  explicit HeatPlanner(const WinnerJob& job)
      : geometry_(job.geometry),
        lanes_(static_cast<double>(job.call.lanes(std::max(size_of(job.type), sizeof(uint32_t))))),
        heat_cycles_(static_cast<double>(job.call.scaled(tuning::heat_cycles))) {
    for (size_t axis = 0; axis < geometry_.rank; ++axis) {
      whole_.outputs[axis] = geometry_[axis].outputs;
      whole_.taps[axis] = useful_taps(geometry_[axis], {0, geometry_[axis].outputs}).size();
    }
  }

  /// Halves whatever is cheapest to halve: down to `most` entries at any price, and on to `wanted`
  /// while that is cheap.
  [[nodiscard]] Heats cut(double wanted, double most) const {
    Heats heats = whole_;
    while (entries(heats) > wanted) {
      Heats best = heats;
      double least = entries(heats) > most ? infinity : tuning::price_of_smaller_heats;
      const double before = cycles(heats);
      for (size_t i = 0; i < 2 * geometry_.rank; ++i) {
        Heats smaller = heats;
        const size_t axis = i / 2;
        const bool parts = i % 2 != 0;
        int64_t& count = (parts ? smaller.taps : smaller.outputs)[axis];
        if (count == 1) continue;
        count = divide_up(count, 2);
        smaller.parted = heats.parted || parts;
        const double price =
            (cycles(smaller) / before - 1) / (1 - entries(smaller) / entries(heats));
        if (price < least) {
          least = price;
          best = smaller;
        }
      }
      if (best.outputs == heats.outputs && best.taps == heats.taps) break;
      heats = best;
    }
    return heats;
  }

  [[nodiscard]] double cycles(const Heats& heats) const {
    const auto inside = [&](size_t axis) {
      return std::min(reach(heats, axis), static_cast<double>(geometry_[axis].inputs));
    };
    const size_t channels = geometry_.channel_axis();
    const double row = inside(channels - 1) * inside(channels);
    const double run = heats.outputs[channels] == whole_.outputs[channels] ? row : inside(channels);
    double count = 1;
    double volume = 1;
    for (size_t axis = 0; axis < geometry_.rank; ++axis) {
      count *= static_cast<double>(divide_up(whole_.outputs[axis], heats.outputs[axis]) *
                                   divide_up(whole_.taps[axis], heats.taps[axis]));
      volume *= inside(axis);
    }

    double each = heat_cycles_ + volume * (tuning::entry_cycles / lanes_ + 40 / run);
    for (size_t axis = 0; axis < geometry_.rank; ++axis) {
      volume /= inside(axis);
      double taps = 0;
      for (int64_t made = 1; made < heats.taps[axis];) {
        const size_t round = taps_of_round(made, heats.taps[axis]);
        made *= static_cast<int64_t>(round);
        taps += static_cast<double>(round + 1);
      }
      each += volume * reach(heats, axis) * taps * tuning::arg_tap_cycles * (1 / lanes_ + 2 / row);
      volume *= static_cast<double>(heats.outputs[axis]);
    }
    return count * (each + volume * (heats.parted ? tuning::merge_cycles : tuning::award_cycles));
  }

 private:
  [[nodiscard]] double reach(const Heats& heats, size_t axis) const {
    return static_cast<double>((heats.outputs[axis] - 1) * geometry_[axis].stride +
                               (heats.taps[axis] - 1) * geometry_[axis].dilation + 1);
  }

  [[nodiscard]] double entries(const Heats& heats) const {
    double product = 1;
    for (size_t axis = 0; axis < geometry_.rank; ++axis) product *= reach(heats, axis);
    return product;
  }

  const Geometry& geometry_;
  double lanes_;
  double heat_cycles_;
  Heats whole_;
};

}  // namespace

Range useful_taps(const Window& window, Range outputs) {
  const auto first_from = [&](int64_t position, int64_t output) {
    const int64_t distance = position + window.before - output * window.stride;
    return divide_up(std::max<int64_t>(distance, 0), window.dilation);
  };
  return {first_from(0, outputs.end - 1),
          std::min(first_from(window.inputs, outputs.begin), window.size)};
}

size_t taps_of_round(int64_t made, int64_t wanted) {
  // As few rounds as fours would take, and as many of them threes as will do.
  int64_t with_three = 3 * made;
  for (int64_t with_fours = 4 * made; with_fours < wanted; with_fours *= 4) with_three *= 4;
  return with_three >= wanted ? 3 : 4;
}

WinnerPlan::WinnerPlan(const WinnerJob& job, Spacing spacing)
    : tiling(job.call, job.geometry, {.item = size_of(job.type)}) {
  tiles = tiling.tiles;
  auto chunks = static_cast<double>(tiles.count());
  bool follows_window = false;
  bool overlaps = false;
  for (size_t axis = 0; axis < job.geometry.rank; ++axis) {
    const Window& window = job.geometry[axis];
    const int64_t reach = std::min(window.reach_of(tiling.tile[axis].end), window.inputs);
    if (tiling.chunked && tiling.chunk[axis].end < reach) {
      chunks *= static_cast<double>(divide_up(reach, tiling.chunk[axis].end));
      if (follows_window || tiling.tile[axis].end > 1) in_order = false;
    }
    follows_window = follows_window || window.size > 1;
    overlaps = overlaps || (!window.adaptive && window.outputs > 1 && window.size > window.stride);
  }

  const PricedMethod visit = cheapest_visit(job, tiling, spacing);
  method = visit.method;
  const double visits = chunks * visit.cycles;
  if (!overlaps || visits < static_cast<double>(job.call.scaled(2 * tuning::heat_cycles))) return;

  const auto entries_in = [&](int64_t bytes) {
    const auto item = static_cast<int64_t>(size_of(job.type));
    return static_cast<double>(job.call.scaled(bytes / std::max<int64_t>(item, 4)));
  };
  const HeatPlanner planner(job);
  heats = planner.cut(entries_in(tuning::heat_key_bytes), entries_in(tuning::most_heat_key_bytes));
  if (planner.cycles(heats) >= visits) return;
  method = Method::arg_contest;
  tiles.cell = heats.outputs;
}

}  // namespace poolpack::detail
