#include "harness/generate.hpp"

#include <algorithm>
#include <limits>
#include <vector>

#include "harness/elements.hpp"

namespace poolpack::test {
namespace {

DataType random_type(Choices& choices, Operator op) {
  using enum DataType;
  if (needs_floats(op)) return choices.pick({float32, float32, float32, float16, bfloat16});
  if (op == Operator::mode_pool) {
    return choices.pick({uint8, uint8, int8, uint16, int16, uint32, int32, uint64, int64});
  }
  return choices.pick({float32, float32, float32, float32, float16, bfloat16, float64, uint8, uint8,
                       uint8, int8, uint16, int16, uint32, int32, uint64, int64});
}

/// Every whole number in the options.
std::vector<int64_t*> integers_of(Case& call) {
  std::vector<int64_t*> all;
  PoolOptions& pool = call.pool;
  // NOLINTBEGIN(modernize-loop-convert): a List's iterators are const.
  for (List<int64_t>* list : {&pool.window, &pool.strides.each, &pool.dilations.each, &call.size,
                              &call.start, &call.axes}) {
    for (size_t i = 0; i < list->size(); ++i) all.push_back(&(*list)[i]);
  }
  for (List<Pad>* list : {&pool.padding.each, &call.padding}) {
    for (size_t i = 0; i < list->size(); ++i) {
      all.insert(all.end(), {&(*list)[i].before, &(*list)[i].after});
    }
  }
  // NOLINTEND(modernize-loop-convert)
  for (std::optional<int64_t>* number : {&pool.strides.all, &pool.dilations.all, &call.axis,
                                         &call.buckets, &call.bucket_size, &call.background}) {
    if (*number) all.push_back(&**number);
  }
  for (std::vector<int64_t>* list : {&call.edges, &call.labels}) {
    if (!list->empty()) all.insert(all.end(), {&list->front(), &list->back()});
  }
  if (call.op == Operator::top_k) all.push_back(&call.k);
  return all;
}

void spoil_integer(Choices& choices, Case& call) {
  // JavaScript checks the range even of a geometry that does not matter.
  if (call.op == Operator::max_unpool && call.pool.indexing != Indexing::window) {
    call.pool.window = {};
    call.pool.strides = call.pool.dilations = {};
    call.pool.padding = {};
  }
  const std::vector<int64_t*> all = integers_of(call);
  if (all.empty()) return;
  int64_t& victim = *all[choices.below(all.size())];
  victim = choices.pick<int64_t>(
      {-1, 0, -9, max_elements + 1, (int64_t{1} << 32) + victim, INT64_MAX, INT64_MIN});
}

void lengthen_list(Choices& choices, Case& call) {
  for (List<int64_t>* list : {&call.pool.strides.each, &call.pool.dilations.each, &call.pool.window,
                              &call.start, &call.size, &call.axes}) {
    if (list->empty() || choices.one_in(2)) continue;
    for (int extra = choices.pick({1, 8}); extra > 0; --extra) list->push_back(1);
  }
  if (call.op == Operator::pad && choices.one_in(2)) call.padding.push_back(1);
  if (!call.colour.empty()) call.colour.push_back(1);
  if (!call.labels.empty()) call.labels.push_back(1);
  if (!call.edges.empty()) call.edges.push_back(1);
}

void spoil_second(Choices& choices, Array& second) {
  if (second.size() > 0 && choices.one_in(2)) {
    const size_t at = choices.below(second.size());
    const uint64_t old = second.bits(at);
    second.set_bits(at, choices.pick<uint64_t>({~uint64_t{0}, old + 1, old + 1000, old + (1U << 31),
                                                old + (uint64_t{1} << 32)}));
  } else if (choices.one_in(2)) {
    second = Array(DataType::float32, second.shape());
  } else {
    second = Array(second.type(), {static_cast<int64_t>(second.size()) + 1});
  }
}

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// An option that the operator refuses, or that does not go with the others.
void spoil_option(Choices& choices, Case& call) {
  if (call.op == Operator::top_p && !choices.one_in(3)) {
    call.p = choices.pick({0.0, -0.5, 1.5, not_a_number, call.p});
    if (choices.one_in(3)) call.limit = -1;
  } else if (call.op == Operator::pad) {
    call.pool.border = random_border(choices);
    call.value = 1;
  } else if (call.op == Operator::l2_pool && choices.one_in(2)) {
    call.pool.ignore = 0;
  } else if (is_average(call.op) && choices.one_in(2)) {
    if (call.pool.alpha) call.pool.ignore = 0;
    call.pool.alpha = true;
  } else if (call.op <= Operator::closing) {
    // The reference draws the whole ellipse.
    if (element_count(call.pool.window) > 1000 || call.second) return;
    call.pool.footprint = Footprint::ellipse;
  } else if (is_softmax(call.op) || call.op == Operator::top_p) {
    call.temperature = choices.pick({0.0, -1.0, 9e-31, 2e30, not_a_number});
  } else if (call.op == Operator::envelope) {
    call.edges.resize(choices.pick<size_t>({0, 1, 2}));
  } else if (call.op == Operator::label_map && choices.one_in(2)) {
    call.background = choices.pick<std::optional<int64_t>>({{}, 256, int64_t{INT32_MIN} - 1});
  } else if (call.op == Operator::label_map || call.op == Operator::find_peaks) {
    call.threshold = choices.pick<std::optional<double>>({{}, 0.0, not_a_number});
  }
}

/// For a pooling or a reduction: an option of statistics that is wrong, missing or out of place.
void spoil_statistic(Choices& choices, Case& call) {
  PoolOptions& pool = call.pool;
  switch (choices.below(is_pool(call.op) ? 7 : 4)) {
    case 0:
    case 1:
      if (is_spread(call.op) || (!needs_q(call.op) && choices.one_in(2))) {
        pool.ddof = choices.pick<std::optional<int64_t>>({{}, -1, 1, 2});
      } else {
        pool.q = choices.pick<std::optional<double>>({{}, -0.1, 0.5, 50.0, not_a_number});
      }
      break;
    case 2:
      pool.method = QuantileMethod::lower;
      break;
    case 3:
      // C++ cannot tell a result type that is the input's from none.
      call.result_type = call.input.type() == DataType::int16 ? DataType::int8 : DataType::int16;
      break;
    case 4:
      pool.min_count = choices.pick({-1, 0, 1});
      break;
    default:
      if (is_arg_pool(call.op)) pool.border = Border::edge;
      if (call.op < Operator::sum_pool) break;
      pool.count_padding = choices.one_in(2);
      if (!pool.count_padding) pool.clamp = Clamp{0, 1};
  }
}

}  // namespace

void choose_input(Choices& choices, DataType type, const Shape& shape, Case& call) {
  call.input = random_array(choices, type, shape);
  if (takes_ignore(call.op) && choices.one_in(3))
    call.pool.ignore = plant_gaps(choices, call.input);
}

int64_t random_size(Choices& choices, int64_t most) {
  if (most <= 1) return 1;
  switch (choices.below(4)) {
    case 0:
      return choices.between(1, std::min<int64_t>(most, 5));
    case 1: {
      const int64_t width = int64_t{4} << choices.between(0, 6);
      const int64_t size = width + choices.between(-1, 1);
      return size <= most ? size : choices.between(1, most);
    }
    default:
      return choices.between(1, most);
  }
}

Case random_case(Choices& choices, Operator op) {
  Case call{.op = op};
  const DataType type = random_type(choices, op);
  const int64_t budget = choices.one_in(32) ? 100000 : choices.pick({40, 400, 4000, 4000});
  if (op <= Operator::max_unpool || op == Operator::find_peaks || op == Operator::label_map) {
    choose_spatial_case(choices, type, budget, call);
  } else {
    choose_axis_case(choices, type, budget, call);
  }
  return call;
}

void spoil(Choices& choices, Case& call) {
  if ((is_pool(call.op) || is_reduction(call.op)) && choices.one_in(4)) {
    spoil_statistic(choices, call);
    return;
  }
  switch (choices.below(9)) {
    case 0:
      lengthen_list(choices, call);
      break;
    case 1:
      call.input = Array(static_cast<DataType>(choices.below(type_count)), call.input.shape());
      call.result_type = {};
      break;
    case 2:
      call.pool.layout = Layout::unspecified;
      break;
    case 3: {
      const double bad = choices.pick({0.5, -129.0, 65536.0, 0x1p31, -1e300, not_a_number});
      (call.colour.empty() ? call.value : call.colour.back()) = bad;
      if (call.pool.clamp) call.pool.clamp->high = bad;
      break;
    }
    case 4:
      spoil_option(choices, call);
      break;
    default:
      if (call.second && choices.one_in(2)) {
        spoil_second(choices, *call.second);
      } else {
        spoil_integer(choices, call);
      }
  }
}

}  // namespace poolpack::test
