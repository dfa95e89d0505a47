#include "operators/ranks/network_program.hpp"

namespace poolpack::detail {
namespace {

/// The place of what nothing reads, and of an input that is yet to be loaded.
constexpr uint16_t nowhere = 0;

}  // namespace

bool NetworkAssembler::is_used(size_t comparator) const {
  const uint16_t* uses = uses_ + network_.inputs + 2 * comparator;
  return (uses[0] | uses[1]) != 0;
}

size_t NetworkAssembler::count_uses(size_t windows) {
  std::fill_n(uses_, network_.inputs + 2 * network_.count, uint16_t{0});
  for (const Built::Result& result : std::span(network_.results, windows)) {
    for (const Wire wire : std::span(network_.lists + result.ranks.first, result.ranks.count))
      ++uses_[wire];
  }
  size_t used = 0;
  for (size_t i = network_.count; i-- > 0;) {
    if (!is_used(i)) continue;
    ++uses_[network_.comparators[i].a];
    ++uses_[network_.comparators[i].b];
    ++used;
  }
  return used;
}

// A comparator that followed the one that it reads would wait for that store.
std::span<const uint16_t> NetworkAssembler::in_layers(size_t first, size_t end) {
  const size_t first_wire = network_.inputs + 2 * first;
  const auto layers_before = [&](Wire wire) {
    return wire < first_wire ? 0 : layer_of_[(wire - network_.inputs) / 2] + 1;
  };
  uint16_t starts[UINT8_MAX + 1] = {};
  for (size_t i = first; i < end; ++i) {
    if (!is_used(i)) continue;
    const auto [a, b] = network_.comparators[i];
    layer_of_[i] = static_cast<uint8_t>(std::max(layers_before(a), layers_before(b)));
    ++starts[layer_of_[i]];
  }
  uint16_t count = 0;
  for (uint16_t& start : starts) count += std::exchange(start, count);
  for (size_t i = first; i < end; ++i) {
    if (is_used(i)) layered_[starts[layer_of_[i]]++] = static_cast<uint16_t>(i);
  }
  return {layered_, count};
}

// The place that was freed last is the likeliest to be in the cache.
uint16_t NetworkAssembler::place(Wire wire) {
  if (uses_[wire] == 0) return nowhere;
  return places_[wire] = free_count_ != 0 ? free_[--free_count_] : place_count_++;
}

uint16_t NetworkAssembler::read(Wire wire) {
  if (--uses_[wire] == 0) free_[free_count_++] = places_[wire];
  return places_[wire];
}

NetworkProgram NetworkAssembler::assemble(Plan& plan, NetworkShape shape,
                                          FunctionRef<uint32_t(size_t, size_t)> offset) {
  while (!network_.build(shape)) {
    POOLPACK_ASSERT(shape.windows > 1);
    shape.windows /= 2;
  }
  const size_t ranks = shape.last_rank - shape.first_rank + 1;
  auto* stage = plan.own<NetworkProgram::Stage>(shape.windows).data();
  auto* load = plan.own<NetworkProgram::Load>(network_.inputs).data();
  auto* step = plan.own<NetworkProgram::Comparator>(count_uses(shape.windows) + 1).data();
  auto* result = plan.own<uint16_t>(shape.windows * ranks).data();
  NetworkProgram program{stage, load, step, result, shape.windows, ranks, 0};
  if (!plan.is_whole()) return program;

  std::fill_n(places_, network_.inputs, nowhere);
  free_count_ = 0;
  place_count_ = nowhere + 1;
  size_t first = 0;
  for (const Built::Result& window : std::span(network_.results, shape.windows)) {
    const std::span sorted(network_.lists + window.ranks.first, ranks);
    *stage = {};
    const auto need = [&](Wire wire) {
      if (wire >= network_.inputs || places_[wire] != nowhere) return;
      *load++ = {offset(wire / shape.columns, wire % shape.columns), place(wire)};
      ++stage->loads;
    };
    const std::span<const uint16_t> layers =
        in_layers(std::exchange(first, window.end), window.end);
    for (const size_t i : layers) {
      need(network_.comparators[i].a);
      need(network_.comparators[i].b);
    }
    std::ranges::for_each(sorted, need);

    for (const size_t i : layers) {
      const auto [a, b] = network_.comparators[i];
      const size_t lesser = network_.inputs + 2 * i;
      *step++ = {read(a), read(b), place(static_cast<Wire>(lesser)),
                 place(static_cast<Wire>(lesser + 1))};
    }
    stage->comparators = static_cast<uint32_t>(layers.size());
    for (const Wire wire : sorted) *result++ = read(wire);
    ++stage;
  }
  *step = {};
  program.wires = place_count_;
  return program;
}

}  // namespace poolpack::detail
