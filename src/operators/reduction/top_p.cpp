#include "operators/base/built.hpp"
#include "operators/base/checks.hpp"
#include "operators/memory/owned_memory.hpp"
#include "operators/reduction/nucleus_search.hpp"
#include "poolpack/reduction.hpp"

namespace poolpack {
namespace {

using namespace detail;

Status assign_nucleus(const Call& call, Nucleus& nucleus, std::span<const Token> weighed) {
  const auto fill = [&](std::byte* values, int32_t* indices) {
    for (size_t i = 0; i < weighed.size(); ++i) {
      store(values + i * sizeof(float), NucleusSearch::probability_in(weighed[i]));
      indices[i] = static_cast<int32_t>(position_in(weighed[i]));
    }
  };
  return OwnedResultAccess::assign(call, nucleus, DataType::float32,
                                   {static_cast<int64_t>(weighed.size())}, fill);
}

class TopPPlan final : public Plan {
 public:
  TopPPlan(const Call& call, const ConstTensor& input, const TopPOptions& options, size_t k,
           Nucleus& nucleus)
      : layout_(call, *this, input, ignored_bits(input.type, options.ignore)),
        p_(options.p),
        k_(k),
        factor_(static_cast<float>(1 / options.temperature)),
        nucleus_(nucleus) {}

 private:
  /// The longest nucleus that there is room for at first.
  static constexpr int64_t first_limit = 1 << 20;

  Status run(const Task& task) const override {
    const Call& call = task.call();
    LogitRow row(task, layout_.row);
    if (!std::isfinite(row.maximum())) return assign_nucleus(call, nucleus_, {});

    NucleusSearch search(task, layout_, row, factor_);
    const size_t least = std::min(k_, static_cast<size_t>(cache_budget(first_limit)));
    // Half as much again keeps the tokens and the result within four times that result.
    for (size_t limit = least;; limit += (limit + 1) / 2) {
      const OwnedBytes memory =
          allocate_bytes(layout_.room_for(limit + 1) * int64_t{sizeof(Token)});
      if (memory == nullptr) return call.out_of_memory();
      auto* const tokens = reinterpret_cast<Token*>(memory.get());
      if (limit == least) search.normalise(k_, tokens, limit);
      if (const std::optional<size_t> count = search.find(p_, tokens, limit + 1))
        return assign_nucleus(call, nucleus_, {tokens, *count});
      note_path("top_p with more room");
    }
  }

  NucleusSearch::Layout layout_;
  double p_;
  size_t k_;
  float factor_;
  Nucleus& nucleus_;
};

Status check_top_p(const Call& call, const ConstTensor& input, const TopPOptions& options) {
  POOLPACK_TRY(check_input(call, "the input", input, narrow_float_types));
  if (std::ranges::count_if(input.shape, [](int64_t size) { return size != 1; }) > 1) {
    return call.value_error(
        "the input has the shape {}; it needs one row of logits, so all other axes of size 1",
        {input.shape});
  }
  if (!(options.p > 0 && options.p <= 1))
    return call.value_error("p must be above 0 and at most 1, got {}", {options.p});
  if (options.k && *options.k < 0)
    return call.value_error("k must be at least 0, got {}", {*options.k});
  return check_temperature(call, options.temperature);
}

}  // namespace

Status top_p(const ConstTensor& input, const TopPOptions& options, Nucleus& nucleus,
             const Context& context) {
  POOLPACK_REQUIRE_BUILT(top_p);
  Call call("top_p", context);
  POOLPACK_TRY(check_top_p(call, input, options));
  POOLPACK_TRY(call.start());
  const auto length = static_cast<int64_t>(element_count(input.shape));
  const auto k = static_cast<size_t>(std::min(options.k.value_or(length), length));
  if (k == 0) return assign_nucleus(call, nucleus, {});
  return plan_and_run<TopPPlan>(call, input, options, k, nucleus);
}

}  // namespace poolpack
