"""Statistics of windows. Their other keywords are those of `max_pool`."""

from typing import Never

from ._calls import sliding
from ._types import Array, Border, ElementType, Footprint, Input, Layout, Method, Padding, Sizes


def sum_pool(
    x: Input,
    /,
    *,
    window: Sizes,
    strides: Sizes | None = None,
    dilations: Sizes = 1,
    padding: Padding = 0,
    border: Border = "none",
    min_count: int | None = None,
    ceil_mode: bool = False,
    layout: Layout | None = None,
    footprint: Footprint | None = None,
    result_type: ElementType | None = None,
    ignore: float | None = None,
    out: Array | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Array:
    """The sum of each window: `float32` for floats of up to 32 bits, and else `float64`."""
    return sliding("sum_pool", locals())


def variance_pool(
    x: Input,
    /,
    *,
    window: Sizes,
    ddof: int,
    strides: Sizes | None = None,
    dilations: Sizes = 1,
    padding: Padding = 0,
    border: Border = "none",
    min_count: int | None = None,
    ceil_mode: bool = False,
    layout: Layout | None = None,
    result_type: ElementType | None = None,
    ignore: float | None = None,
    out: Array | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Array:
    """The variance of each window. `ddof` is 0 as in NumPy, or 1 as in pandas."""
    return sliding("variance_pool", locals())


def std_pool(
    x: Input,
    /,
    *,
    window: Sizes,
    ddof: int,
    strides: Sizes | None = None,
    dilations: Sizes = 1,
    padding: Padding = 0,
    border: Border = "none",
    min_count: int | None = None,
    ceil_mode: bool = False,
    layout: Layout | None = None,
    result_type: ElementType | None = None,
    ignore: float | None = None,
    out: Array | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Array:
    """The standard deviation of each window. `ddof` is 0 as in NumPy, or 1 as in pandas."""
    return sliding("std_pool", locals())


def median_pool(
    x: Input,
    /,
    *,
    window: Sizes,
    strides: Sizes | None = None,
    dilations: Sizes = 1,
    padding: Padding = 0,
    border: Border = "none",
    min_count: int | None = None,
    ceil_mode: bool = False,
    layout: Layout | None = None,
    footprint: Footprint | None = None,
    method: Method = "linear",
    result_type: ElementType | None = None,
    ignore: float | None = None,
    out: Array | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Array:
    """The median of each window, in the input's type unless `result_type` names a float."""
    return sliding("median_pool", locals())


def quantile_pool(
    x: Input,
    /,
    *,
    window: Sizes,
    q: float,
    strides: Sizes | None = None,
    dilations: Sizes = 1,
    padding: Padding = 0,
    border: Border = "none",
    min_count: int | None = None,
    ceil_mode: bool = False,
    layout: Layout | None = None,
    footprint: Footprint | None = None,
    method: Method = "linear",
    result_type: ElementType | None = None,
    ignore: float | None = None,
    out: Array | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Array:
    """The quantile `q`, from 0 to 1, of each window. `method` is as in `numpy.quantile`."""
    return sliding("quantile_pool", locals())


def mode_pool(
    x: Input,
    /,
    *,
    window: Sizes,
    strides: Sizes | None = None,
    dilations: Sizes = 1,
    padding: Padding = 0,
    border: Border = "none",
    min_count: int | None = None,
    ceil_mode: bool = False,
    layout: Layout | None = None,
    footprint: Footprint | None = None,
    ignore: float | None = None,
    out: Array | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Array:
    """The most common integer of each window; among equally common ones, the least."""
    return sliding("mode_pool", locals())
