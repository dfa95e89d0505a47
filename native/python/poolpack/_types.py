"""The types of arguments and results."""

from collections import namedtuple
from collections.abc import Sequence
from functools import cache
from typing import Any, Literal, NamedTuple

type Input = Any
"""Anything with DLPack or the buffer protocol, or that `numpy.asarray` takes."""
type Array = Any
"""A NumPy array, or a PyTorch tensor or a Dask array if the input was one."""

type Sizes = int | Sequence[int]
type Pads = Sequence[int | tuple[int, int]]
type Padding = int | Pads | Literal["valid", "same", "same-lower", "causal"]
type Border = Literal["none", "edge", "symmetric", "mirror", "wrap"]
type Layout = Literal["nhwc", "nchw"]
type Footprint = Input | Literal["ellipse"]
type Indexing = Literal["plane", "flat", "window"]
type Method = Literal["linear", "lower", "higher"]
type Statistic = Literal["mean", "rms", "count"]
type ElementType = Any
"""A type's name, or NumPy's or PyTorch's own object for it."""


class Indexed(NamedTuple):
    """Some elements, and where they were."""

    values: Array
    indices: Array


class Pooled(Indexed):
    """Each window's best element and its index. `indexing` says how those count."""

    indexing: Indexing = "plane"


class Peaks(NamedTuple):
    """Shaped (n,) and (n, the input's axes)."""

    values: Array
    coordinates: Array


class Envelope(tuple[Array, ...]):
    """A named tuple of `min` and `max`, and then of what else was asked for."""

    __slots__ = ()
    _fields: tuple[str, ...]

    min: Array
    max: Array
    min_indices: Array
    max_indices: Array
    mean: Array
    rms: Array
    count: Array

    def __reduce__(self) -> tuple[Any, ...]:
        return envelope_of, (self._fields, tuple(self))


@cache
def _envelope_class(fields: tuple[str, ...]) -> Any:
    named = namedtuple("Envelope", fields)  # type: ignore[misc]
    return type("Envelope", (named, Envelope), {"__slots__": (), "__module__": __name__})


def envelope_of(fields: tuple[str, ...], arrays: Sequence[Array]) -> Envelope:
    envelope: Envelope = _envelope_class(fields)(*arrays)
    return envelope
