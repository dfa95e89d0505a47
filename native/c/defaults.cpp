#include "defaults.hpp"

#include <algorithm>
#include <cstring>

namespace {

/// Writes `size` bytes and no more, whichever release's header the caller has.
template <class Struct>
void init(Struct* target, size_t size) {
  if (target == nullptr) return;
  Struct value = poolpack::c::defaults<Struct>;
  value.struct_size = size;
  std::memset(target, 0, size);
  std::memcpy(target, &value, std::min(size, sizeof value));
}

}  // namespace

void poolpack_context_init(poolpack_context* context, size_t size) { init(context, size); }
void poolpack_pool_options_init(poolpack_pool_options* options, size_t size) {
  init(options, size);
}
void poolpack_morphology_options_init(poolpack_morphology_options* options, size_t size) {
  init(options, size);
}
void poolpack_unpool_options_init(poolpack_unpool_options* options, size_t size) {
  init(options, size);
}
void poolpack_adaptive_pool_options_init(poolpack_adaptive_pool_options* options, size_t size) {
  init(options, size);
}
void poolpack_reduce_options_init(poolpack_reduce_options* options, size_t size) {
  init(options, size);
}
void poolpack_arg_options_init(poolpack_arg_options* options, size_t size) { init(options, size); }
void poolpack_top_k_options_init(poolpack_top_k_options* options, size_t size) {
  init(options, size);
}
void poolpack_softmax_options_init(poolpack_softmax_options* options, size_t size) {
  init(options, size);
}
void poolpack_top_p_options_init(poolpack_top_p_options* options, size_t size) {
  init(options, size);
}
void poolpack_envelope_options_init(poolpack_envelope_options* options, size_t size) {
  init(options, size);
}
void poolpack_peak_options_init(poolpack_peak_options* options, size_t size) {
  init(options, size);
}
void poolpack_label_map_options_init(poolpack_label_map_options* options, size_t size) {
  init(options, size);
}
void poolpack_fill_options_init(poolpack_fill_options* options, size_t size) {
  init(options, size);
}
void poolpack_pad_options_init(poolpack_pad_options* options, size_t size) { init(options, size); }
