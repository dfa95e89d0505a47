"""Poolings that say where each extreme was, and their inverse."""

from typing import Any, Never

from ._arrays import readable
from ._calls import refuse_unknown, result, results
from ._types import Array, Indexing, Input, Layout, Padding, Pooled, Sizes


def _pooled(name: str, arguments: dict[str, Any]) -> Pooled:
    pooled = Pooled(*results(name, arguments))
    pooled.indexing = (arguments["indexing"] or "plane").lower()  # type: ignore[assignment]
    return pooled


def arg_max_pool(
    x: Input,
    /,
    *,
    window: Sizes,
    strides: Sizes | None = None,
    dilations: Sizes = 1,
    padding: Padding = 0,
    min_count: int | None = None,
    ceil_mode: bool = False,
    layout: Layout | None = None,
    indexing: Indexing = "plane",
    ignore: float | None = None,
    out: tuple[Array, Array] | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Pooled:
    """Each window's first greatest element, and its index.

    That counts within the "plane" as in PyTorch, the "flat" input as in ONNX, or the "window".
    """
    return _pooled("arg_max_pool", locals())


def arg_min_pool(
    x: Input,
    /,
    *,
    window: Sizes,
    strides: Sizes | None = None,
    dilations: Sizes = 1,
    padding: Padding = 0,
    min_count: int | None = None,
    ceil_mode: bool = False,
    layout: Layout | None = None,
    indexing: Indexing = "plane",
    ignore: float | None = None,
    out: tuple[Array, Array] | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Pooled:
    """Each window's first least element, and its index, as `arg_max_pool` counts it."""
    return _pooled("arg_min_pool", locals())


def max_unpool(
    pooled: tuple[Input, Input],
    /,
    *,
    output_size: Sizes,
    fill: float = 0,
    window: Sizes | None = None,
    strides: Sizes | None = None,
    dilations: Sizes = 1,
    padding: Padding = 0,
    min_count: int | None = None,
    ceil_mode: bool = False,
    layout: Layout | None = None,
    indexing: Indexing | None = None,
    ignore: float | None = None,
    out: Array | None = None,
    threads: int = 1,
    **unknown: Never,
) -> Array:
    """Scatters pooled values back to where their indices say, among copies of `fill`.

    `output_size` is the spatial size before pooling. The window matters only to "window" indices.
    """
    arguments = dict(locals())
    if unknown:
        refuse_unknown("max_unpool", arguments)
    if not isinstance(pooled, tuple | list) or len(pooled) != 2:
        raise TypeError(f"max_unpool: it takes (values, indices), got {type(pooled).__name__}")
    if isinstance(pooled, Pooled):
        if indexing is not None and str(indexing).lower() != pooled.indexing:
            raise ValueError(
                f"max_unpool: the indices count as {pooled.indexing!r}, not as {indexing!r}"
            )
        arguments["indexing"] = pooled.indexing
    arguments.update(x=pooled[0], indices=readable("max_unpool: indices", pooled[1]))
    return result("max_unpool", arguments)
