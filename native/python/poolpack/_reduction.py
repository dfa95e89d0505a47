"""Reductions over some axes, or over all."""

from typing import Never

from ._calls import result
from ._types import Array, ElementType, Input, Method, Sizes


def reduce_max(
    x: Input,
    /,
    *,
    axes: Sizes | None = None,
    keep_dims: bool = False,
    mask: Input | None = None,
    ignore: float | None = None,
    out: Array | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Array:
    """The maximum over `axes`, or over all. NaN wins, unless it is ignored.

    `mask` goes with a single axis, and has the shape of `x` up to and including that. Elements
    whose entry is 0 take no part, nor do those equal to `ignore`.
    """
    return result("reduce_max", locals())


def reduce_min(
    x: Input,
    /,
    *,
    axes: Sizes | None = None,
    keep_dims: bool = False,
    mask: Input | None = None,
    ignore: float | None = None,
    out: Array | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Array:
    """The minimum. The keywords are those of `reduce_max`."""
    return result("reduce_min", locals())


def reduce_mean(
    x: Input,
    /,
    *,
    axes: Sizes | None = None,
    keep_dims: bool = False,
    mask: Input | None = None,
    result_type: ElementType | None = None,
    ignore: float | None = None,
    out: Array | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Array:
    """The mean: `float64` for integers, and else in the input's type."""
    return result("reduce_mean", locals())


def reduce_sum(
    x: Input,
    /,
    *,
    axes: Sizes | None = None,
    keep_dims: bool = False,
    mask: Input | None = None,
    result_type: ElementType | None = None,
    ignore: float | None = None,
    out: Array | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Array:
    """The sum: `float32` for floats of up to 32 bits, and else `float64`."""
    return result("reduce_sum", locals())


def reduce_variance(
    x: Input,
    /,
    *,
    ddof: int,
    axes: Sizes | None = None,
    keep_dims: bool = False,
    mask: Input | None = None,
    result_type: ElementType | None = None,
    ignore: float | None = None,
    out: Array | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Array:
    """The variance. `ddof` is 0 as in NumPy, or 1 as in pandas."""
    return result("reduce_variance", locals())


def reduce_std(
    x: Input,
    /,
    *,
    ddof: int,
    axes: Sizes | None = None,
    keep_dims: bool = False,
    mask: Input | None = None,
    result_type: ElementType | None = None,
    ignore: float | None = None,
    out: Array | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Array:
    """The standard deviation. `ddof` is 0 as in NumPy, or 1 as in pandas."""
    return result("reduce_std", locals())


def reduce_median(
    x: Input,
    /,
    *,
    axes: Sizes | None = None,
    keep_dims: bool = False,
    mask: Input | None = None,
    method: Method = "linear",
    result_type: ElementType | None = None,
    ignore: float | None = None,
    out: Array | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Array:
    """The median, in the input's type unless `result_type` names a float."""
    return result("reduce_median", locals())


def reduce_quantile(
    x: Input,
    /,
    *,
    q: float,
    axes: Sizes | None = None,
    keep_dims: bool = False,
    mask: Input | None = None,
    method: Method = "linear",
    result_type: ElementType | None = None,
    ignore: float | None = None,
    out: Array | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Array:
    """The quantile `q`, from 0 to 1. `method` is as in `numpy.quantile`."""
    return result("reduce_quantile", locals())
