#include "harness/run.hpp"

#include <cstring>
#include <list>
#include <numeric>
#include <optional>
#include <utility>

#include "harness/argument.hpp"
#include "harness/float_mode.hpp"
#include "harness/invoke.hpp"
#include "operators/base/remote.hpp"

namespace poolpack::test {
namespace {

/// Runs body, and says whether it left the float mode as it was.
template <class Body>
bool keeps_float_mode(bool altered, const Body& body) {
  std::optional<AlteredFloatMode> mode;
  if (altered) mode.emplace();
  body();
  return !mode || mode->intact();
}

/// Stands in for a thread pool, on any platform and reproducibly. Like a pool's threads, its tasks
/// do not inherit the float mode of the operator's caller.
class ShuffledExecutor final : public Executor {
 public:
  explicit ShuffledExecutor(const Conditions& conditions)
      : conditions_(conditions), choices_(conditions.shuffled) {}

  [[nodiscard]] size_t concurrency() const override { return conditions_.shuffled; }
  [[nodiscard]] bool kept_float_mode() const { return kept_float_mode_; }

  void parallel_for(size_t count, Task task, void* argument) override {
    std::vector<size_t> order(count);
    std::iota(order.begin(), order.end(), size_t{0});
    for (size_t i = 1; i < count; ++i) std::swap(order[i], order[choices_.below(i + 1)]);
    for (const size_t index : order) {
      kept_float_mode_ &=
          keeps_float_mode(conditions_.altered_float_mode, [&] { task(argument, index); });
    }
  }

 private:
  const Conditions& conditions_;
  Choices choices_;
  bool kept_float_mode_ = true;
};

Array copy_of(const ConstTensor& tensor) {
  Array array(tensor.type, tensor.shape);
  if (array.size() > 0) std::memcpy(array.data(), tensor.data, array.bytes().size());
  return array;
}

}  // namespace

Outcome run(const Case& call, const Conditions& conditions) {
  Outcome outcome;
  Watcher watcher;
  watcher.cache_divisor = conditions.cache_divisor;
  watcher.memory_divisor = conditions.memory_divisor;
  detail::Remotes remotes;
  std::list<Argument> arguments;
  Argument& input = arguments.emplace_back(call.input, conditions.tensors[0]);
  Operands operands{input.tensor(&remotes)};
  Argument* second = nullptr;
  if (call.second) {
    second = &arguments.emplace_back(*call.second, conditions.tensors[1]);
    operands.second = second->tensor(&remotes);
  }

  Shape shape;
  const bool has_shape = output_shape(call, operands, shape).ok();
  if (!has_shape) shape = {1};
  const bool overwrites_input = writes_input(call, conditions);
  std::vector<Argument*> outputs;
  if (overwrites_input) {
    outputs.push_back(&input);
  } else {
    for (const DataType type : output_types(call)) {
      outputs.push_back(
          &arguments.emplace_back(type, shape, conditions.tensors[2 + outputs.size()]));
    }
  }
  for (size_t i = 0; i < outputs.size(); ++i) operands.outputs[i] = outputs[i]->tensor(&remotes);

  ShuffledExecutor shuffled(conditions);
  const Context context{conditions.backend,
                        conditions.shuffled > 0 ? &shuffled : conditions.executor};
  OwnedResults owned;
  const bool kept_mode = keeps_float_mode(conditions.altered_float_mode, [&] {
    outcome.status = invoke(call, operands, owned, context);
  });

  outcome.paths = std::move(watcher.paths);
  for (const Argument* output : outputs) outcome.outputs.push_back(output->contents());
  if (call.op == Operator::find_peaks) {
    outcome.outputs = {copy_of(owned.peaks.values()), copy_of(owned.peaks.coordinates())};
  } else if (call.op == Operator::top_p) {
    outcome.outputs = {copy_of(owned.nucleus.values()), copy_of(owned.nucleus.indices())};
  }

  if (!has_shape && outcome.status.ok()) outcome.fault = "only the shape function refused the call";
  if (!kept_mode || !shuffled.kept_float_mode()) outcome.fault = "the float mode was not restored";
  if (!overwrites_input && !input.holds(call.input)) outcome.fault = "the input was changed";
  if (second != nullptr && !second->holds(*call.second)) {
    outcome.fault = "the mask or the indices were changed";
  }
  for (const Argument& argument : arguments) {
    if (const char* fault = argument.fault()) outcome.fault = fault;
  }
  return outcome;
}

}  // namespace poolpack::test
