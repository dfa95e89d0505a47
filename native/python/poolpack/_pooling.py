"""Extremes and averages of windows."""

from typing import Never

from ._calls import result, sliding
from ._types import Array, Border, ElementType, Footprint, Input, Layout, Padding, Sizes


def max_pool(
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
    clamp: tuple[float, float] | None = None,
    ignore: float | None = None,
    out: Array | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Array:
    """The maximum of each window: a dilation. NaN wins, unless it is ignored.

    `window` has a size for each of one to three spatial axes. `strides` is required unless
    `padding` is "same", "same-lower" or "causal", and `layout` if there is a channel axis. `border`
    says what the padding holds. A window with fewer than `min_count` elements has no result.
    Elements equal to `ignore` take no part.
    """
    return sliding("max_pool", locals())


def min_pool(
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
    clamp: tuple[float, float] | None = None,
    ignore: float | None = None,
    out: Array | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Array:
    """The minimum of each window: an erosion. The keywords are those of `max_pool`."""
    return sliding("min_pool", locals())


def average_pool(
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
    clamp: tuple[float, float] | None = None,
    count_padding: bool = False,
    alpha: bool = False,
    result_type: ElementType | None = None,
    ignore: float | None = None,
    out: Array | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Array:
    """The mean of each window: a box blur, or a rolling mean.

    That of integers is rounded half away from zero, unless `result_type` names a float. With
    `alpha`, the colours of RGBA bytes are weighted by their alpha. The other keywords are those of
    `max_pool`.
    """
    return sliding("average_pool", locals())


def l2_pool(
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
    out: Array | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Array:
    """The root of each window's sum of squares, for floats of up to 32 bits."""
    return sliding("l2_pool", locals())


def opening(
    x: Input,
    /,
    *,
    window: Sizes,
    dilations: Sizes = 1,
    layout: Layout | None = None,
    footprint: Footprint | None = None,
    ignore: float | None = None,
    out: Array | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Array:
    """An erosion and then a dilation, which removes small bright specks and shifts nothing."""
    return sliding("opening", locals())


def closing(
    x: Input,
    /,
    *,
    window: Sizes,
    dilations: Sizes = 1,
    layout: Layout | None = None,
    footprint: Footprint | None = None,
    ignore: float | None = None,
    out: Array | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Array:
    """A dilation and then an erosion, which fills small dark holes and shifts nothing."""
    return sliding("closing", locals())


def adaptive_max_pool(
    x: Input,
    /,
    *,
    output_size: Sizes,
    layout: Layout | None = None,
    ignore: float | None = None,
    out: Array | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Array:
    """The maxima of as many windows as `output_size` says, which cover the input as in PyTorch."""
    return result("adaptive_max_pool", locals())


def adaptive_min_pool(
    x: Input,
    /,
    *,
    output_size: Sizes,
    layout: Layout | None = None,
    ignore: float | None = None,
    out: Array | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Array:
    """The minima of as many windows as `output_size` says."""
    return result("adaptive_min_pool", locals())


def adaptive_average_pool(
    x: Input,
    /,
    *,
    output_size: Sizes,
    layout: Layout | None = None,
    alpha: bool = False,
    result_type: ElementType | None = None,
    ignore: float | None = None,
    out: Array | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Array:
    """The means of as many windows as `output_size` says."""
    return result("adaptive_average_pool", locals())
