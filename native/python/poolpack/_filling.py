"""Filling and padding. A `value` is a number, or one for each element of the last axis."""

from collections.abc import Sequence
from typing import Never

from ._arrays import writable
from ._calls import result, results
from ._types import Array, Border, Input, Pads


def fill(
    x: Array,
    /,
    *,
    value: float | Sequence[float],
    start: Sequence[int] | None = None,
    size: Sequence[int] | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Array:
    """Fills `x` in place, or its box at `start` of `size`, and returns `x`."""
    if isinstance(x, list | tuple):
        raise TypeError("fill: x is written to, so it must be an array")
    writable("fill: x", x)
    results("fill", locals())
    return x


def pad(
    x: Input,
    /,
    *,
    padding: Pads,
    value: float | Sequence[float] | None = None,
    border: Border = "none",
    out: Array | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Array:
    """Pads each axis with `value`, which is 0 by default, or with a `border`."""
    return result("pad", locals())
