#include "recent_plans.hpp"

#include <algorithm>
#include <bit>

#include "instance.hpp"
#include "operators/memory/plan.hpp"

namespace poolpack::web {
namespace {

constexpr size_t recent_count = 16;
/// The plans of the poolings are the largest, at about 9 KiB.
constexpr size_t most_plan_bytes = 16 << 10;

/// The descriptions of the call's results.
std::span<Description> results_in_frame() {
  const auto results = std::span(frame.tensors).subspan(first_result_slot);
  return {results.begin(),
          std::ranges::find(results, Description::Form::absent, &Description::form)};
}

/// All that planning reads, for a call with no extra.
class Fingerprint {
 public:
  /// Returns false for a call that has too much to note, or that passes through JavaScript.
  bool take(Binding binding) {
    const Description& input = frame.tensors[input_slot];
    if (input.address == nullptr || Arguments::has_extra()) return false;
    length_ = hash_ = 0;
    add(reinterpret_cast<uintptr_t>(binding));
    add(input);
    for (const Description& result : results_in_frame()) add(result);
    for (const double number : Arguments::all_options()) add(std::bit_cast<uint64_t>(number));
    return length_ <= words_.size();
  }

  [[nodiscard]] uint64_t hash() const { return hash_; }

  bool operator==(const Fingerprint& other) const {
    uint64_t differences = length_ ^ other.length_;
    for (size_t i = 0; i < length_; ++i) differences |= words_[i] ^ other.words_[i];
    return differences == 0;
  }

 private:
  void add(uint64_t word) {
    if (length_ < words_.size()) words_[length_] = word;
    ++length_;
    hash_ = std::rotl(hash_, 7) + word;
  }

  void add(const Description& tensor) {
    const uint64_t kinds =
        static_cast<uint64_t>(tensor.form) << 8 | static_cast<uint8_t>(tensor.type);
    add((kinds << 8 | tensor.rank) << 32 | reinterpret_cast<uintptr_t>(tensor.address));
    const bool is_strided = tensor.form == Description::Form::strided;
    for (size_t axis = 0; axis < tensor.rank; ++axis) {
      const uint64_t stride = is_strided ? static_cast<uint32_t>(tensor.strides[axis]) : 0;
      add(stride << 32 | static_cast<uint32_t>(tensor.shape[axis]));
    }
  }

  size_t length_;
  uint64_t hash_;
  std::array<uint64_t, 64> words_;
};

/// A plan that owns no memory, and so needs no destruction.
struct Recent {
  /// Is set last, since a call may be unwound at any point.
  const detail::Plan* plan;
  Fingerprint fingerprint;
  /// What the call made of its first result. The others have the same shape.
  Description result;
};

struct alignas(detail::cache_line) PlanRoom {
  std::array<std::byte, most_plan_bytes> bytes;
};

constinit std::array<Recent, recent_count> recents{};
constinit std::array<PlanRoom, recent_count> plan_rooms{};
constinit size_t oldest = 0;

/// Runs each plan at once, and keeps that of a call which has just one.
class Recorder final : public detail::PlanKeeper {
 public:
  /// Without a fingerprint it keeps nothing.
  explicit Recorder(const Fingerprint* fingerprint) : fingerprint_(fingerprint) {}

  void* room_for(size_t bytes) override {
    const auto is_here = [](const Description& result) { return result.address != nullptr; };
    if (++plans_ > 1 || fingerprint_ == nullptr || bytes > most_plan_bytes ||
        !std::ranges::all_of(results_in_frame(), is_here))
      return nullptr;
    recents[oldest].plan = nullptr;
    return plan_rooms[oldest].bytes.data();
  }

  Status take(const detail::Call& call, detail::Plan& plan, bool is_kept) override {
    const Status status = plan.run_once(call);
    if (is_kept && plan.is_whole() && !plan.owns_memory())
      kept_ = &plan;
    else if (is_kept)
      plan.~Plan();
    return status;
  }

  void record() const {
    if (kept_ == nullptr || plans_ != 1) return;
    Recent& recent = recents[oldest];
    recent.fingerprint = *fingerprint_;
    recent.result = frame.tensors[first_result_slot];
    recent.plan = kept_;
    oldest = (oldest + 1) % recent_count;
  }

 private:
  const Fingerprint* fingerprint_;
  const detail::Plan* kept_ = nullptr;
  size_t plans_ = 0;
};

Status repeat(const Recent& recent) {
  size_t slot = first_result_slot;
  for (Description& result : results_in_frame()) {
    if (result.form == Description::Form::unsized) {
      result.address = frame.rooms[slot].bytes.data();
      result.rank = recent.result.rank;
      result.shape = recent.result.shape;
    }
    ++slot;
  }
  return recent.plan->run_once(detail::Call("", context()));
}

}  // namespace

Status recall_or_plan(Binding binding) {
  Fingerprint fingerprint;
  const bool may_recur = fingerprint.take(binding);
  for (const Recent& recent : std::span(recents.data(), may_recur ? recent_count : 0)) {
    if (recent.fingerprint.hash() == fingerprint.hash() && recent.plan != nullptr &&
        recent.fingerprint == fingerprint)
      return repeat(recent);
  }
  Recorder recorder(may_recur ? &fingerprint : nullptr);
  Arguments given;
  const Status status = binding(given);
  if (status.ok()) recorder.record();
  return status;
}

}  // namespace poolpack::web
