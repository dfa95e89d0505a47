"""Pooling, rolling statistics, median filters and reductions, with the same bits on every machine.

Inputs are read in place. Every call releases the GIL, and `threads` shares one among several cores.
"""

from ._axis import arg_max, arg_min, envelope, log_softmax, softmax, top_k, top_p
from ._core import backend
from ._core import version as __version__
from ._filling import fill, pad
from ._fused import find_peaks, label_map
from ._indices import arg_max_pool, arg_min_pool, max_unpool
from ._pooling import (
    adaptive_average_pool,
    adaptive_max_pool,
    adaptive_min_pool,
    average_pool,
    closing,
    l2_pool,
    max_pool,
    min_pool,
    opening,
)
from ._reduction import (
    reduce_max,
    reduce_mean,
    reduce_median,
    reduce_min,
    reduce_quantile,
    reduce_std,
    reduce_sum,
    reduce_variance,
)
from ._statistics import median_pool, mode_pool, quantile_pool, std_pool, sum_pool, variance_pool
from ._types import Envelope, Indexed, Peaks, Pooled

__all__ = [
    "Envelope",
    "Indexed",
    "Peaks",
    "Pooled",
    "__version__",
    "adaptive_average_pool",
    "adaptive_max_pool",
    "adaptive_min_pool",
    "arg_max",
    "arg_max_pool",
    "arg_min",
    "arg_min_pool",
    "average_pool",
    "backend",
    "closing",
    "envelope",
    "fill",
    "find_peaks",
    "l2_pool",
    "label_map",
    "log_softmax",
    "max_pool",
    "max_unpool",
    "median_pool",
    "min_pool",
    "mode_pool",
    "opening",
    "pad",
    "quantile_pool",
    "reduce_max",
    "reduce_mean",
    "reduce_median",
    "reduce_min",
    "reduce_quantile",
    "reduce_std",
    "reduce_sum",
    "reduce_variance",
    "softmax",
    "std_pool",
    "sum_pool",
    "top_k",
    "top_p",
    "variance_pool",
]
