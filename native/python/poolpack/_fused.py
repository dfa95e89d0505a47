"""Operators that would otherwise take two steps and a large array in between."""

from collections.abc import Sequence
from typing import Literal, Never

from ._calls import result, results
from ._types import Array, ElementType, Input, Layout, Peaks, Sizes


def find_peaks(
    x: Input,
    /,
    *,
    window: Sizes,
    layout: Layout | None = None,
    threshold: float | None = None,
    limit: int | None = None,
    plateaus: Literal["all", "first"] = "all",
    largest: bool = True,
    ignore: float | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Peaks:
    """The elements above `threshold` that are the maximum of the window centred on them.

    The highest come first, and there are `limit` at most. `largest=False` finds valleys.
    """
    return Peaks(*results("find_peaks", locals()))


def label_map(
    x: Input,
    /,
    *,
    size: Sequence[int],
    layout: Layout | None = None,
    align_corners: bool = False,
    index_type: ElementType | None = None,
    labels: Sequence[int] | None = None,
    threshold: float | None = None,
    background: int | None = None,
    out: Array | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Array:
    """Resizes every channel bilinearly to `size`, and gives each pixel's best channel.

    That is written as its entry of `labels`, or as `background` unless it is above `threshold`.
    """
    return result("label_map", locals())
