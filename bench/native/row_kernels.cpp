// Micro-benchmarks of the row kernels, on each backend and with no operator around them.
#include <benchmark/benchmark.h>

#include <array>
#include <numeric>

#include "configs/element_kernels.hpp"
#include "configs/fold_kernels.hpp"
#include "configs/search_kernels.hpp"
#include "configs/tables.hpp"
#include "entrants.hpp"

namespace poolpack::bench {
namespace {

using detail::Lines;

constexpr size_t input_bytes = 16 << 10;
constexpr size_t most_taps = 8;

/// One random input, seen in the ways that the kernels take it.
struct Rig {
  Rig(const Backend& backend, const std::string& type)
      : job(R"("dtype": )" + type + R"( "shape": )" +
            std::to_string(input_bytes / size_of(type_named(type)))),
        target(*backend.target) {
    std::iota(labels.begin(), labels.end(), 0);
    for (size_t t = 0; t < most_taps; ++t)
      pointers[t] = input.as<std::byte>() + (t * input_bytes / most_taps);
  }

  [[nodiscard]] Lines lines(size_t length, size_t output_step = 8) const {
    return {input.data, length * item, output.data, output_step, length, count / length};
  }
  [[nodiscard]] Lines whole() const { return lines(count); }
  [[nodiscard]] detail::Rows rows(size_t taps) const {
    const size_t length = count / most_taps;
    return {pointers.data(),  taps, 0, taps * length * item, output.data, 8 * length, length,
            most_taps / taps, false};
  }
  [[nodiscard]] detail::Labels winners() const {
    return {labels.data(), indices.as<uint32_t>(), 4 * count / most_taps, 0, 0, nullptr, 0};
  }

  Job job;
  const detail::Target& target;
  const detail::FoldKernels& max = detail::table_of<detail::ExtremeKernels>(target, job.type).max;
  const detail::FoldKernels& sum = detail::table_of<detail::SumKernels>(target, job.type).sum;
  const detail::SearchKernels& search = detail::table_of<detail::SearchKernels>(target, job.type);
  const detail::ElementKernels& elements =
      detail::table_of<detail::ElementKernels>(target, job.type);
  const detail::MoveKernels& moves = detail::table_of<detail::MoveKernels>(target);
  Array input = random_input(job);
  size_t count = input.count();
  size_t item = size_of(job.type);
  Array output{DataType::float64, input.shape};
  Array indices{DataType::uint32, input.shape};
  std::array<const void*, most_taps> pointers{};
  std::array<uint32_t, most_taps> labels{};
};

struct RowKernel {
  const char* name;
  void (*run)(const Rig&);
  /// Null for every type.
  const char* only = nullptr;
};

const RowKernel row_kernels[] = {
    {"max-of-2-rows", [](const Rig& r) { r.max.rows(r.rows(2)); }},
    {"max-of-8-rows", [](const Rig& r) { r.max.rows(r.rows(8)); }},
    {"max-of-a-run", [](const Rig& r) { r.max.runs(r.whole()); }},
    {"max-of-runs-of-8", [](const Rig& r) { r.max.runs(r.lines(8, r.item)); }},
    {"argmax-of-8-rows", [](const Rig& r) { r.search.max.rows(r.rows(8), r.winners()); }},
    {"argmax-of-a-run", [](const Rig& r) { r.search.max.runs(r.whole()); }},
    {"argmax-of-runs-of-8", [](const Rig& r) { r.search.max.runs(r.lines(8, 4)); }},
    {"sum-of-8-rows", [](const Rig& r) { r.sum.rows(r.rows(8)); }},
    {"sum-of-a-run", [](const Rig& r) { r.sum.runs(r.whole()); }},
    {"filter",
     [](const Rig& r) {
       r.search.rank.filter(r.input.data, nullptr, r.count, 0, 0, r.indices.as<uint32_t>());
     }},
    {"top-4-of-32-lines",
     [](const Rig& r) { r.search.rank.top_lines(r.lines(r.count / 32, r.count / 8), 4, 0); }},
    {"clamp", [](const Rig& r) { r.elements.clamp(r.whole(), 0, 0); }},
    {"replace", [](const Rig& r) { r.elements.replace(r.whole(), 0, 0); }},
    {"presence", [](const Rig& r) { r.elements.presence(r.whole(), 0); }},
    {"transpose", [](const Rig& r) { r.moves.transpose[2](r.lines(64, 256)); }, "float32"},
    {"gather-1-of-4",
     [](const Rig& r) {
       r.moves.gather({r.input.data, 0, r.output.data, 0, r.count / 4, 1}, 1, 4);
     },
     "uint8"},
    {"fill", [](const Rig& r) { r.moves.fill(r.whole(), 0); }, "uint8"},
};

void register_kernel(const RowKernel& kernel, const std::string& type, int64_t round) {
  for (const Backend* backend : backends()) {
    const std::string name = "kernels/" + (kernel.name + ("-" + type)) + "/" + backend->name;
    const auto body = [&kernel, backend, type](benchmark::State& state) {
      const Rig rig(*backend, type);
      while (state.KeepRunning()) kernel.run(rig);
    };
    benchmark::RegisterBenchmark(name.c_str(), body)
        ->Arg(round)
        ->UseRealTime()
        ->Unit(benchmark::kMillisecond);
  }
}

}  // namespace

void register_row_kernels(int64_t rounds) {
  for (const RowKernel& kernel : row_kernels) {
    for (const std::string type : {"float32", "float16", "float64", "uint8", "int16", "int32"}) {
      if (kernel.only != nullptr && kernel.only != type) continue;
      for (int64_t round = 0; round < rounds; ++round) register_kernel(kernel, type, round);
    }
  }
}

}  // namespace poolpack::bench
