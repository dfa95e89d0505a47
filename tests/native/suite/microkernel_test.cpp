// The public microkernels, on every backend, with each buffer against an unmapped page. The sweeps
// go through the C entries, which call the C++ ones. Only the pooling kernels' arguments differ
// between the two, so those are also called directly.
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <list>
#include <string>
#include <vector>

#include "harness/argument.hpp"
#include "harness/elements.hpp"
#include "poolpack/poolpack.h"
#include "reference/numbers.hpp"
#include "suite/assertions.hpp"

namespace poolpack::test {
namespace {

constexpr int64_t most_taps = 26;

/// Every count through two vectors and one more, then those around each multiple up to nine.
std::vector<int64_t> counts_around(size_t vector) {
  const auto width = static_cast<int64_t>(vector);
  std::vector<int64_t> counts;
  for (int64_t count = 1; count <= 9 * width + 1; ++count) {
    if (count <= 2 * width + 1 || (count + 1) % width <= 2) counts.push_back(count);
  }
  return counts;
}

Storage random_storage(Choices& choices, int64_t extra_channels = 0) {
  return {.placement = {choices.one_in(2), choices.one_in(3) ? choices.below(64) : 0},
          .extra_channels = extra_channels};
}

std::string difference(const Argument& actual, const Array& expected) {
  const char* fault = actual.fault();
  return fault != nullptr ? fault : test::difference(actual.contents(), {expected});
}

/// A call of a pooling kernel: 1-D pooling of rows of channels, whose pointer lists overlap. The
/// last list ends at an unmapped page, and the pointers between lists are null.
template <class T>
class KernelCall {
 public:
  KernelCall(Choices& choices, const Case& call, const Answer& answer)
      : answer_(answer),
        input_(call.input, random_storage(choices, choices.pick({0, 3}))),
        output_(call.input.type(), answer[0].values.shape(),
                random_storage(choices, choices.pick({0, 5}))),
        pointers_(static_cast<size_t>(call.input.shape()[0]), sizeof(void*), {}) {
    const Tensor rows = input_.tensor();
    const auto taps = static_cast<size_t>(call.pool.window[0]);
    const auto step = static_cast<size_t>(call.pool.strides.each[0]);
    const size_t offset = choices.pick<size_t>({0, 1, 37, 0 - size_t{37}}) * sizeof(T);
    for (size_t row = 0; row < static_cast<size_t>(rows.shape[0]); ++row) {
      const auto* start = static_cast<const uint8_t*>(rows.data) + row * pitch_of(rows);
      lists()[row] = row % step < taps
                         ? reinterpret_cast<const T*>(start - static_cast<ptrdiff_t>(offset))
                         : nullptr;
    }
    windows = {reinterpret_cast<const void**>(lists()),
               static_cast<size_t>(answer[0].values.shape()[0]),
               taps,
               static_cast<size_t>(rows.shape[1]),
               offset,
               step * sizeof(void*)};
  }

  const T** lists() { return reinterpret_cast<const T**>(pointers_.data()); }
  T* output() { return static_cast<T*>(output_.tensor().data); }
  size_t output_pitch() { return pitch_of(output_.tensor()); }
  size_t output_gap() { return output_pitch() - windows.channels * sizeof(T); }
  [[nodiscard]] std::string report() const { return difference(output_, answer_[0].values); }

  Indirection windows{};

 private:
  static size_t pitch_of(const Tensor& rows) {
    return static_cast<size_t>(std::max(rows.shape[1], rows.pixel_stride)) * sizeof(T);
  }

  const Answer& answer_;
  Argument input_;
  Argument output_;
  FencedBuffer pointers_;
};

Case row_pooling(Operator op, const Array& rows, int64_t taps, int64_t step) {
  return {.op = op,
          .input = rows,
          .pool = {.window = {taps},
                   .strides = List<int64_t>{step},
                   .layout = Layout::nhwc,
                   .indexing = Indexing::window}};
}

enum class Entry : uint8_t { c, cpp };

template <class Bounds, class T>
std::string check_maxpool(Choices& choices, Entry entry, const auto* c, const MaxPoolConfig<T>& cpp,
                          const Case& call, const Answer& answer) {
  const DataType type = call.input.type();
  const Clamp clamp = call.pool.clamp.value_or(Clamp{lowest_of(type), highest_of(type)});
  const Bounds bounds{static_cast<T>(clamp.low), static_cast<T>(clamp.high)};
  KernelCall<T> kernel(choices, call, answer);
  const Indirection& in = kernel.windows;
  if (entry == Entry::cpp) {
    cpp.kernel(&in, kernel.output(), kernel.output_pitch(), bounds.min, bounds.max);
  } else {
    size_t used_up = 9;
    while (used_up < in.taps) used_up += 8;
    // This wraps whenever the next list starts among the pointers used up.
    const size_t increment = in.increment - used_up * sizeof(void*);
    c->kernel(in.pixels, in.taps, in.channels, kernel.lists(), in.offset, kernel.output(),
              increment, kernel.output_gap(), &bounds);
  }
  return kernel.report();
}

std::string check_argmaxpool(Choices& choices, Entry entry, const Backend& backend,
                             const Case& call, const Answer& answer) {
  KernelCall<float> kernel(choices, call, answer);
  const Indirection& in = kernel.windows;
  const Array& expected = answer[1].values;
  Argument positions(DataType::int32, expected.shape(), random_storage(choices));
  auto* index = static_cast<uint32_t*>(positions.tensor().data);
  if (entry == Entry::cpp) {
    backend.argmaxpool_float32.kernel(&in, kernel.output(), kernel.output_pitch(), index);
  } else {
    poolpack_f32_argmaxpool_config(backend.name)
        ->kernel(in.pixels, in.taps, in.channels, kernel.lists(), in.offset, kernel.output(), index,
                 in.increment, kernel.output_gap());
  }
  return kernel.report() + difference(positions, expected);
}

template <class T>
using RMaxKernel = void (*)(size_t bytes, const T* input, T* output);

template <class T>
std::string check_rmax(RMaxKernel<T> kernel, const Array& run, const Storage& storage) {
  Argument input(run, storage);
  Argument output(run.type(), {}, {});
  kernel(run.size() * sizeof(T), static_cast<const T*>(input.tensor().data),
         static_cast<T*>(output.tensor().data));
  return difference(output, reference({.op = Operator::reduce_max, .input = run})[0].values);
}

class Microkernel : public testing::TestWithParam<const Backend*> {
 protected:
  /// Runs `maxpool` or `argmaxpool`, whichever the case's operator and type call for.
  std::string check_pooling(Entry entry, const Case& call, const Answer& answer) {
    const Backend& backend = *GetParam();
    if (call.op == Operator::arg_max_pool)
      return check_argmaxpool(choices, entry, backend, call, answer);
    if (call.input.type() == DataType::float32) {
      return check_maxpool<poolpack_f32_minmax>(choices, entry,
                                                poolpack_f32_maxpool_config(backend.name),
                                                backend.maxpool_float32, call, answer);
    }
    return check_maxpool<poolpack_u8_minmax>(choices, entry,
                                             poolpack_u8_maxpool_config(backend.name),
                                             backend.maxpool_uint8, call, answer);
  }

  testing::AssertionResult pools(const Case& call) {
    const Answer answer = reference(call);
    std::string report = check_pooling(Entry::c, call, answer);
    if (choices.one_in(4)) report += check_pooling(Entry::cpp, call, answer);
    return passes(report.empty() ? "" : report + "\n  case: " + describe(call));
  }

  void sweep_pooling(Operator op, DataType type, size_t channel_tile) {
    for (const int64_t channels : counts_around(channel_tile)) {
      for (int64_t taps = 1; taps <= most_taps; ++taps) {
        const int64_t pixels = choices.between(1, 3);
        const int64_t step = choices.pick<int64_t>({1, taps, taps + 2});
        const Array rows = random_array(choices, type, {(pixels - 1) * step + taps, channels});
        Case call = row_pooling(op, rows, taps, step);
        if (op == Operator::max_pool && choices.one_in(2)) {
          call.pool.clamp = random_clamp(choices, type);
        }
        ASSERT_TRUE(pools(call));
      }
    }
  }

  /// Over the pixels of a call, the special value visits every tap; over the calls, every channel.
  void sweep_special_values(Operator op, DataType type, size_t channel_tile) {
    const auto channels = static_cast<int64_t>(channel_tile) + 1;
    constexpr int64_t taps = 18;
    for (const uint64_t special : special_bits(type)) {
      const Array zeros(type, {2 * taps - 1, channels}, -0.0);
      for (int64_t channel = 0; channel < channels; ++channel) {
        Array rows = channel % 2 == 0 ? zeros : random_array(choices, type, zeros.shape());
        rows.set_bits(static_cast<size_t>((taps - 1) * channels + channel), special);
        ASSERT_TRUE(pools(row_pooling(op, rows, taps, 1)));
      }
    }
  }

  void sweep_rmax(auto* find_config, DataType type) {
    const auto& config = *find_config(GetParam()->name);
    const auto tile = static_cast<int64_t>(config.element_tile);
    for (int64_t count = 1; count <= 3 * tile + 65; ++count) {
      const Array run = random_array(choices, type, {count});
      for (const bool at_end : {false, true}) {
        ASSERT_TRUE(passes(check_rmax(config.kernel, run, {{at_end, 0}}))) << "count " << count;
      }
    }
    for (size_t gap = 0; gap < 64; ++gap) {
      const Array run = random_array(choices, type, {choices.between(1, 20000)});
      ASSERT_TRUE(passes(check_rmax(config.kernel, run, {{false, gap}}))) << "gap " << gap;
    }

    const std::vector<uint64_t> specials = special_bits(type);
    const Array zeros(type, {tile + tile / 2 + 1}, -0.0);
    for (size_t at = 0; at < zeros.size(); ++at) {
      for (const uint64_t special : specials) {
        Array run = zeros;
        run.set_bits(at, special);
        ASSERT_TRUE(passes(check_rmax(config.kernel, run, {}))) << run.show(at) << " at " << at;
      }
    }
  }

  Choices choices{1};
};

TEST_P(Microkernel, MaxPoolFloat32) {
  const size_t tile = poolpack_f32_maxpool_config(GetParam()->name)->channel_tile;
  sweep_pooling(Operator::max_pool, DataType::float32, tile);
  sweep_special_values(Operator::max_pool, DataType::float32, tile);
}

TEST_P(Microkernel, MaxPoolUint8) {
  const size_t tile = poolpack_u8_maxpool_config(GetParam()->name)->channel_tile;
  sweep_pooling(Operator::max_pool, DataType::uint8, tile);
  sweep_special_values(Operator::max_pool, DataType::uint8, tile);
}

TEST_P(Microkernel, ArgMaxPoolFloat32) {
  const size_t tile = poolpack_f32_argmaxpool_config(GetParam()->name)->channel_tile;
  sweep_pooling(Operator::arg_max_pool, DataType::float32, tile);
  sweep_special_values(Operator::arg_max_pool, DataType::float32, tile);
}

TEST_P(Microkernel, PoolsTakeAnyNumberOfTaps) {
  for (const int64_t taps : {255, 257, 66000}) {
    Array rows(DataType::float32, {taps, 5});
    for (size_t channel = 0; channel < 5; ++channel) rows.set(rows.size() - 6 * channel - 1, 1);
    ASSERT_TRUE(pools(row_pooling(Operator::max_pool, rows, taps, 1)));
    ASSERT_TRUE(pools(row_pooling(Operator::arg_max_pool, rows, taps, 1)));
  }
}

// These go in several groups of pixels, and the floats of each group in several slices. The
// lists overlap by enough for neighbours to share work.
TEST_P(Microkernel, PoolsTakeLongRows) {
  for (const int64_t channels : {3, 70}) {
    for (const DataType type : {DataType::float32, DataType::uint8}) {
      const int64_t pixels = 20000 / (channels * static_cast<int64_t>(size_of(type)));
      Case call =
          row_pooling(Operator::max_pool, random_array(choices, type, {pixels, channels}), 19, 2);
      call.pool.clamp = random_clamp(choices, type);
      ASSERT_TRUE(pools(call));
      if (type == DataType::float32) {
        ASSERT_TRUE(pools(row_pooling(Operator::arg_max_pool, call.input, 19, 2)));
      }
    }
  }
}

TEST_P(Microkernel, RMaxFloat32) { sweep_rmax(poolpack_f32_rmax_config, DataType::float32); }
TEST_P(Microkernel, RMaxFloat16) { sweep_rmax(poolpack_f16_rmax_config, DataType::float16); }
TEST_P(Microkernel, RMaxUint8) { sweep_rmax(poolpack_u8_rmax_config, DataType::uint8); }

TEST_P(Microkernel, Unpool) {
  const auto& config = *poolpack_x32_unpool_config(GetParam()->name);
  for (const int64_t channels : counts_around(config.channel_tile)) {
    for (size_t taps = 1; taps <= most_taps; ++taps) {
      const Array values = random_array(choices, DataType::float32, {channels});
      Array positions(DataType::uint32, {channels});
      for (size_t c = 0; c < positions.size(); ++c) positions.set_bits(c, choices.below(taps));
      const auto fill = static_cast<uint32_t>(choices.bits());

      Argument value_buffer(values, random_storage(choices));
      Argument position_buffer(positions, random_storage(choices));
      std::list<Argument> outputs;
      std::vector<uint32_t*> pointers(taps);
      for (size_t tap = 0; tap < taps; ++tap) {
        if (tap > 0 && choices.one_in(4)) {
          pointers[tap] = pointers[choices.below(tap)];
        } else {
          outputs.emplace_back(DataType::float32, values.shape(), random_storage(choices));
          pointers[tap] = static_cast<uint32_t*>(outputs.back().tensor().data);
        }
      }
      config.kernel(taps, values.size(), fill, static_cast<uint32_t*>(value_buffer.tensor().data),
                    static_cast<uint32_t*>(position_buffer.tensor().data), pointers.data());

      for (Argument& output : outputs) {
        const void* start = output.tensor().data;
        Array expected = values;
        for (size_t c = 0; c < values.size(); ++c) {
          if (pointers[positions.bits(c)] != start) expected.set_bits(c, fill);
        }
        ASSERT_TRUE(passes(difference(output, expected))) << taps << " taps";
      }
    }
  }
}

TEST_P(Microkernel, Fill) {
  const auto& config = *poolpack_fill_config(GetParam()->name);
  for (const int64_t bytes : counts_around(std::max<size_t>(config.byte_tile, 4))) {
    for (size_t gap = 0; gap < 64; ++gap) {
      const auto pattern = static_cast<uint32_t>(choices.bits());
      Array expected(DataType::uint8, {choices.between(1, 3), bytes});
      const auto length = static_cast<size_t>(bytes);
      for (size_t i = 0; i < expected.size(); ++i)
        expected.set_bits(i, pattern >> (i % length % 4 * 8));
      const int64_t between_rows = choices.pick({0, 1, 7});
      for (const bool at_end : {false, true}) {
        Argument output(DataType::uint8, expected.shape(), {{at_end, gap}, false, between_rows});
        config.kernel(expected.size() / length, length, output.tensor().data,
                      static_cast<size_t>(bytes + between_rows), pattern);
        ASSERT_TRUE(passes(difference(output, expected))) << "gap " << gap;
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, Microkernel, testing::ValuesIn(backends().begin(), backends().end()),
                         [](const auto& info) {
                           std::string name = info.param->name;
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

}  // namespace
}  // namespace poolpack::test
