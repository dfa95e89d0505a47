"""Searches, softmaxes and buckets along one axis."""

from collections.abc import Sequence
from typing import Never

from ._calls import result, results
from ._types import Array, ElementType, Envelope, Indexed, Input, Statistic, envelope_of


def arg_max(
    x: Input,
    /,
    *,
    axis: int | None = None,
    keep_dims: bool = False,
    index_type: ElementType | None = None,
    ignore: float | None = None,
    out: Array | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Array:
    """The index of the first greatest element, along `axis` or in the flattened input.

    Indices are `int32`, or `uint8` if `index_type` says so and the axis is at most 256 long.
    """
    return result("arg_max", locals())


def arg_min(
    x: Input,
    /,
    *,
    axis: int | None = None,
    keep_dims: bool = False,
    index_type: ElementType | None = None,
    ignore: float | None = None,
    out: Array | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Array:
    """The index of the first least element, along `axis` or in the flattened input."""
    return result("arg_min", locals())


def top_k(
    x: Input,
    /,
    *,
    k: int,
    axis: int = -1,
    largest: bool = True,
    result_type: ElementType | None = None,
    ignore: float | None = None,
    out: tuple[Array, Array] | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Indexed:
    """The best `k` along an axis, best first. NaN ranks above every number."""
    return Indexed(*results("top_k", locals()))


def top_p(
    x: Input,
    /,
    *,
    p: float,
    k: int | None = None,
    temperature: float = 1,
    ignore: float | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Indexed:
    """Of one row of logits, the fewest likeliest whose probabilities reach `p`.

    `values` are those probabilities, under the softmax of the best `k`.
    """
    return Indexed(*results("top_p", locals()))


def softmax(
    x: Input,
    /,
    *,
    axis: int = -1,
    temperature: float = 1,
    result_type: ElementType | None = None,
    out: Array | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Array:
    """The softmax of `x / temperature`, for floats of up to 32 bits. `out` may be `x`."""
    return result("softmax", locals())


def log_softmax(
    x: Input,
    /,
    *,
    axis: int = -1,
    temperature: float = 1,
    result_type: ElementType | None = None,
    out: Array | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Array:
    """The logarithm of `softmax`."""
    return result("log_softmax", locals())


def envelope(
    x: Input,
    /,
    *,
    buckets: int | None = None,
    bucket_size: int | None = None,
    edges: Sequence[int] | Input | None = None,
    axis: int = -1,
    indices: bool = False,
    statistics: Sequence[Statistic] | None = None,
    ignore: float | None = None,
    out: tuple[Array, ...] | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Envelope:
    """The minimum and the maximum of each bucket, in one pass.

    It takes one of `buckets`, `bucket_size` and `edges`. `indices` adds `min_indices` and
    `max_indices` to the result, and `statistics` the members that it lists.
    """
    if isinstance(statistics, list | tuple) and not statistics:
        statistics = None
    arrays = results("envelope", locals())
    fields = ["min", "max", *(["min_indices", "max_indices"] if indices else [])]
    return envelope_of((*fields, *(name.lower() for name in statistics or ())), arrays)
