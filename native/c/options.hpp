// Each struct of options as its C++ namesake.
#pragma once

#include "poolpack/poolpack.hpp"
#include "reader.hpp"

namespace poolpack::c {

PoolOptions convert(Reader& read, const poolpack_pool_options& given);
MorphologyOptions convert(Reader& read, const poolpack_morphology_options& given);
UnpoolOptions convert(Reader& read, const poolpack_unpool_options& given);
AdaptivePoolOptions convert(Reader& read, const poolpack_adaptive_pool_options& given);
ReduceOptions convert(Reader& read, const poolpack_reduce_options& given);
ArgOptions convert(Reader& read, const poolpack_arg_options& given);
TopKOptions convert(Reader& read, const poolpack_top_k_options& given);
SoftmaxOptions convert(Reader& read, const poolpack_softmax_options& given);
TopPOptions convert(Reader& read, const poolpack_top_p_options& given);
EnvelopeOptions convert(Reader& read, const poolpack_envelope_options& given);
PeakOptions convert(Reader& read, const poolpack_peak_options& given);
LabelMapOptions convert(Reader& read, const poolpack_label_map_options& given);
FillOptions convert(Reader& read, const poolpack_fill_options& given);
PadOptions convert(Reader& read, const poolpack_pad_options& given);

}  // namespace poolpack::c
