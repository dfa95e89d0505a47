#include "harness/rehearsal.hpp"

#include <cstring>
#include <list>

#include "harness/invoke.hpp"
#include "harness/watcher.hpp"
#include "operators/base/remote.hpp"

namespace poolpack::test {
namespace {

/// Zeros that take no memory.
class Void final : public detail::Remote {
 public:
  explicit Void(DataType type) : item_(size_of(type)) {}

  void read(const detail::Transfer& transfer) override {
    for (int64_t row = 0; row < transfer.rows; ++row)
      std::memset(transfer.staging + row * transfer.staged_step, 0, transfer.length * item_);
  }
  void write(const detail::Transfer& /*transfer*/) override {}

 private:
  size_t item_;
};

}  // namespace

Rehearsal rehearse(const Case& call, const Shape& shape) {
  Watcher watcher;
  watcher.stops_plans = true;
  detail::Remotes known;
  std::list<Void> remotes;
  const auto remote = [&](DataType type, const Shape& sizes) {
    return Tensor{known.add(remotes.emplace_back(type)), type, sizes};
  };

  Operands operands{remote(call.input.type(), shape)};
  if (call.second) {
    Shape leading;
    for (const int64_t size : shape) {
      if (call.axes.empty() || std::ssize(leading) <= call.axes[0]) leading.push_back(size);
    }
    operands.second = remote(call.second->type(), leading);
  }
  Shape result;
  if (const Status status = output_shape(call, operands, result); !status.ok()) return {status, 0};
  size_t count = 0;
  for (const DataType type : output_types(call)) operands.outputs[count++] = remote(type, result);

  OwnedResults owned;
  const Status status = invoke(call, operands, owned, {});
  return {status, static_cast<size_t>(watcher.most_bytes)};
}

}  // namespace poolpack::test
