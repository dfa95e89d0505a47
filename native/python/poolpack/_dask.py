"""Sliding windows on Dask arrays. Each chunk is pooled with a halo from its neighbours."""

from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate, pairwise
from typing import Any

import dask.array as da
import numpy as np
from dask.array.overlap import ensure_minimum_chunksize, overlap

from . import _arrays, _core
from ._calls import Arguments, results
from ._filling import pad

# A chunk's part along one axis: what its outputs read of it and its halo, and their padding.
type Piece = tuple[slice, tuple[int, int]]


@dataclass(frozen=True)
class Windows:
    """Along one axis. Output i starts at `i * stride - before`."""

    axis: int
    outputs: int
    span: int
    stride: int
    before: int
    after: int

    @property
    def halo(self) -> tuple[int, int]:
        return self.before, max(self.span - 1 - self.before, 0)

    @property
    def least_chunk(self) -> int:
        """A chunk this long has an output, and all of its neighbours' halos."""
        return max(self.span, self.before) + self.stride

    def split(self, chunks: tuple[int, ...]) -> tuple[tuple[int, ...], list[Piece]]:
        """Gives each chunk the outputs for which it holds `i * stride`, and the last the rest."""
        starts = [0, *accumulate(chunks[:-1])]
        bounds = [*(-(-start // self.stride) for start in starts), self.outputs]
        pieces: list[Piece] = []
        for start, (first, end) in zip(starts, pairwise(bounds), strict=True):
            origin = max(start - self.before, 0)
            begin = first * self.stride - self.before
            is_last = start == starts[-1]
            stop = None if is_last else begin + (end - first - 1) * self.stride + self.span - origin
            padding = (max(-begin, 0), self.after if is_last else 0)
            pieces.append((slice(max(begin, 0) - origin, stop), padding))
        return tuple(end - first for first, end in pairwise(bounds)), pieces


def lazily(name: str, arguments: Arguments) -> Any:
    x = arguments["x"]
    if arguments["out"] is not None:
        raise TypeError(f"{name}: out does not go with a Dask array; use dask.array.store")
    if np.isnan(x.shape).any():
        raise ValueError(f"{name}: x has chunks of unknown size; call .compute_chunk_sizes()")
    footprint = arguments.get("footprint")
    if footprint is not None and not isinstance(footprint, str):
        arguments["footprint"] = np.asarray(_arrays.readable(f"{name}: footprint", footprint))
    # The chunks are pooled later, when the caller's lists may have changed.
    options = deepcopy({key: value for key, value in arguments.items() if key != "x"})
    keeps_shape = name in ("opening", "closing")
    dtype, windows = _rehearse(name, x, options, keeps_shape)
    if 0 in x.shape:
        shape = list(x.shape)
        for along in windows:
            shape[along.axis] = along.outputs
        if 0 in shape:
            return da.empty(shape, dtype=dtype)
    # Dask's indexing fails on empty chunks, which filtering leaves behind.
    x = _with_chunks_of(dict.fromkeys(range(x.ndim), 1), x)
    if options.get("alpha"):
        x = x.rechunk({x.ndim - 1: -1})
    return (_morphology if keeps_shape else _pool)(name, x, options, dtype, windows)


def _rehearse(
    name: str, x: Any, options: Arguments, keeps_shape: bool
) -> tuple[np.dtype[Any], list[Windows]]:
    """Makes the call on an empty batch: that checks it, and tells its type and its windows."""
    spatial = np.size(options["window"])
    if np.ndim(options["window"]) == 0 and x.ndim == 1:
        options["window"] = (options["window"],)
    shape, layout = (0, *x.shape[-spatial - 1 :]), options["layout"]
    if x.ndim == spatial:
        layout = "nchw"
    elif not spatial < x.ndim <= spatial + 2:
        shape = (0,) * x.ndim
    empty = {**options, "x": np.empty(shape, x.dtype), "layout": layout}
    dtype = results(name, empty)[0].dtype
    found = _core.windows(name, {**empty, "padding": "same"} if keeps_shape else empty)
    return dtype, [Windows(axis + x.ndim - len(shape), *rest) for axis, *rest in found]


def _with_chunks_of(least: dict[int, int], x: Any) -> Any:
    return x.rechunk(
        {
            axis: ensure_minimum_chunksize(size, x.chunks[axis]) if size <= x.shape[axis] else -1
            for axis, size in least.items()
        }
    )


def _with_border(x: Any, along: Windows, border: str) -> Any:
    """Only the ends of an axis are ever repeated, so the core pads just their positions."""
    length = x.shape[along.axis]
    reach = min(max(along.before, along.after) + 1, length)
    ends = np.union1d(np.arange(reach), np.arange(length - reach, length))
    padded = pad(ends, padding=[(along.before, along.after)], border=border)  # type: ignore[arg-type]
    before, after = padded[: along.before], padded[len(padded) - along.after :]
    margins = [[da.take(x, part, along.axis)] if len(part) else [] for part in (before, after)]
    return da.concatenate([*margins[0], x, *margins[1]], along.axis)


def _pool(
    name: str, x: Any, options: Arguments, dtype: np.dtype[Any], windows: list[Windows]
) -> Any:
    border = options["border"] or "none"
    if border.lower() != "none":
        for along in windows:
            x = _with_border(x, along, border)
        windows = [replace(along, before=0, after=0) for along in windows]
    x = _with_chunks_of({along.axis: along.least_chunk for along in windows}, x)

    chunks, pieces = list(x.chunks), {}
    for along in windows:
        chunks[along.axis], pieces[along.axis] = along.split(x.chunks[along.axis])
    halos = {along.axis: along.halo for along in windows if x.numblocks[along.axis] > 1}
    options = {**options, "strides": [along.stride for along in windows]}
    return da.map_blocks(
        partial(_pool_chunk, name, options, pieces, chunks),
        overlap(x, halos, "none", allow_rechunk=False),
        chunks=tuple(chunks),
        dtype=dtype,
        meta=np.empty((0,) * x.ndim, dtype),
    )


def _pool_chunk(
    name: str,
    options: Arguments,
    pieces: dict[int, list[Piece]],
    chunks: list[tuple[int, ...]],
    block: Any,
    block_id: tuple[int, ...] = (),
) -> Any:
    own = {axis: along[block_id[axis]] for axis, along in pieces.items()}
    box = tuple(own[axis][0] if axis in own else slice(None) for axis in range(block.ndim))
    padding = [amounts for _, amounts in own.values()]
    pooled = results(name, {**options, "x": block[box], "padding": padding})[0]
    # Ceil mode drops a window that starts past the input, but here a border is part of that.
    return pooled[tuple(slice(sizes[i]) for sizes, i in zip(chunks, block_id, strict=True))]


def _morphology(
    name: str, x: Any, options: Arguments, dtype: np.dtype[Any], windows: list[Windows]
) -> Any:
    # The two steps together reach a span less one to either side.
    x = _with_chunks_of({along.axis: along.span for along in windows}, x)
    return da.map_overlap(
        partial(_whole_chunk, name, options),
        x,
        depth={along.axis: along.span - 1 for along in windows if x.numblocks[along.axis] > 1},
        boundary="none",
        dtype=dtype,
        meta=np.empty((0,) * x.ndim, dtype),
    )


def _whole_chunk(name: str, options: Arguments, block: Any) -> Any:
    return results(name, {**options, "x": block})[0]
