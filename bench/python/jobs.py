"""The jobs, each with the calls that a Python user would otherwise make."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import bottleneck
import cv2
import numpy as np
import pandas as pd
import torch
from scipy import ndimage
from torch.nn import functional

import poolpack

type Call = Callable[[], Any]

random = np.random.default_rng(1)


@dataclass
class Job:
    name: str
    ours: Call
    peers: dict[str, Call]
    # The lead over the fastest peer that the project aims for.
    goal: float | None = None
    # How far a peer's result may lie from ours.
    tolerance: float = 0


def picture(height: int, width: int, dtype: str) -> Any:
    """Smooth shapes under noise, over most of an integer type's range."""
    shapes = cv2.resize(random.random((height // 32 + 2, width // 32 + 2)), (width, height))
    scale = 1 if dtype == "float32" else np.iinfo(dtype).max
    return (scale * (0.8 * shapes + 0.2 * random.random((height, width)))).astype(dtype)


def rolling() -> Iterator[Job]:
    series = 100 + random.standard_normal(1_000_000).cumsum() / 100
    series[random.random(series.size) < 0.02] = np.nan
    kinds: list[tuple[str, Any, list[int], float | None]] = [
        ("max", poolpack.max_pool, [20, 1000], None),
        ("mean", poolpack.average_pool, [20, 1000], 0.9),
        ("std", partial(poolpack.std_pool, ddof=0), [20, 1000], 0.9),
        ("median", poolpack.median_pool, [5, 100, 10_000], 1.5),
    ]
    for kind, pool, windows, goal in kinds:
        for window in windows:
            peers: dict[str, Call] = {
                "Bottleneck": partial(getattr(bottleneck, f"move_{kind}"), series, window, 3)
            }
            if kind in ("max", "mean"):
                peers["pandas"] = getattr(pd.Series(series).rolling(window, 3), kind)
            ours = partial(
                pool, series, window=window, padding="causal", min_count=3, ignore=np.nan
            )
            yield Job(f"rolling {kind}, {window}", ours, peers, goal, 1e-5)


def medians() -> Iterator[Job]:
    def median(x: Any, side: int) -> Call:
        return partial(poolpack.median_pool, x, window=(side, side), padding="same", border="edge")

    for dtype in "uint8", "uint16", "float32":
        large, small = picture(720, 1280, dtype), picture(256, 256, dtype)
        for side in (3, 5, 7, 11, 21, 51, 101) if dtype == "uint8" else (3, 5, 7, 15, 31):
            name = f"median {side}x{side}, {dtype}"
            if side <= 5 or dtype == "uint8":
                peer = partial(cv2.medianBlur, large, side)
                yield Job(name, median(large, side), {"OpenCV": peer}, 3 if 5 < side <= 11 else 1)
            else:
                peer = partial(ndimage.median_filter, small, side, mode="nearest")
                yield Job(name, median(small, side), {"SciPy": peer}, 15)


def images() -> Iterator[Job]:
    x, kernel = picture(720, 1280, "uint8"), np.ones((15, 15), np.uint8)
    same: dict[str, Any] = {"window": (15, 15), "padding": "same"}
    yield Job(
        "dilation 15x15",
        partial(poolpack.max_pool, x, **same),
        {"OpenCV": partial(cv2.dilate, x, kernel), "SciPy": partial(ndimage.maximum_filter, x, 15)},
    )
    yield Job(
        "opening 15x15",
        partial(poolpack.opening, x, window=(15, 15)),
        {
            "OpenCV": partial(cv2.morphologyEx, x, cv2.MORPH_OPEN, kernel),
            "SciPy": partial(ndimage.grey_opening, x, 15),
        },
    )
    depth = picture(720, 1280, "float32")
    yield Job(
        "blur 15x15, float32",
        partial(poolpack.average_pool, depth, border="mirror", **same),
        {
            "OpenCV": partial(cv2.blur, depth, (15, 15)),
            "SciPy": partial(ndimage.uniform_filter, depth, 15, mode="mirror"),
        },
        tolerance=1e-5,
    )


def models() -> Iterator[Job]:
    stem, logits, scores = (
        torch.rand(1, 64, 112, 112),
        torch.rand(1, 151_936),
        torch.rand(21, 65_536),
    )
    last = stem.to(memory_format=torch.channels_last)
    yield Job(
        "max pool 3x3, stride 2",
        partial(poolpack.max_pool, stem, window=(3, 3), strides=2, padding=1, layout="nchw"),
        {
            "PyTorch": partial(functional.max_pool2d, stem, 3, 2, 1),
            "PyTorch, channels last": partial(functional.max_pool2d, last, 3, 2, 1),
        },
    )
    yield Job(
        "softmax",
        partial(poolpack.softmax, logits),
        {"PyTorch": lambda: logits.softmax(-1)},
        None,
        1e-8,
    )
    yield Job(
        "top 50",
        lambda: poolpack.top_k(logits, k=50).values,
        {"PyTorch": lambda: logits.topk(50).values},
    )
    yield Job(
        "argmax of 21 planes",
        partial(poolpack.arg_max, scores, axis=0),
        {"PyTorch": partial(scores.argmax, 0), "NumPy": partial(scores.numpy().argmax, 0)},
    )


def reductions() -> Iterator[Job]:
    x, tiny = random.standard_normal(1_000_000, np.float32), random.random((8, 8), np.float32)
    yield Job("max of a million", partial(poolpack.reduce_max, x), {"NumPy": x.max})
    yield Job("argmax of a million", partial(poolpack.arg_max, x), {"NumPy": x.argmax})
    deviation = partial(poolpack.reduce_std, x, ddof=0)
    yield Job("std of a million", deviation, {"NumPy": x.std}, None, 1e-5)
    quantile = partial(poolpack.reduce_quantile, x, q=0.98)
    yield Job("quantile of a million", quantile, {"NumPy": partial(np.quantile, x, 0.98)}, 1, 1e-5)
    peer: dict[str, Call] = {"np.max": partial(np.max, tiny)}
    yield Job("tiny max", partial(poolpack.reduce_max, tiny), peer, 0.5)
    yield Job("tiny pool", partial(poolpack.max_pool, tiny, window=(8, 8), strides=1), peer, 0.5)


def threads() -> Iterator[Job]:
    x = picture(1080, 1920, "float32")
    same: dict[str, Any] = {"padding": "same", "out": np.empty_like(x)}
    calls: dict[str, Any] = {
        "median 5x5": partial(poolpack.median_pool, x, window=(5, 5), **same),
        "std 9x9": partial(poolpack.std_pool, x, window=(9, 9), ddof=0, **same),
        "ellipse 15x15": partial(
            poolpack.max_pool, x, window=(15, 15), footprint="ellipse", **same
        ),
    }
    for name, call in calls.items():
        yield Job(f"two threads, {name}", partial(call, threads=2), {"one thread": call}, 1.6)


def every_job() -> Iterator[Job]:
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    for some in rolling, medians, images, models, reductions, threads:
        yield from some()
