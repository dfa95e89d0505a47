"""Each pooling against SciPy, pandas, PyTorch or NumPy."""

import numpy as np
import pandas as pd
import pytest
import torch
from numpy.lib.stride_tricks import sliding_window_view
from scipy import ndimage, signal, stats
from support import FLOATS, INTEGERS, assert_close, assert_same, sample
from torch.nn import functional

import poolpack

BORDERS = {"edge": "nearest", "symmetric": "reflect", "mirror": "mirror", "wrap": "wrap"}
LAYER = {"window": (3, 2), "strides": 2, "padding": 1, "layout": "nchw", "ceil_mode": True}
TORCH_LAYER = {"kernel_size": (3, 2), "stride": 2, "padding": 1, "ceil_mode": True}


@pytest.mark.parametrize("dtype", FLOATS + INTEGERS)
def test_selections_of_every_type(dtype):
    x = sample((19, 45), dtype)
    windows = sliding_window_view(x, (3, 5)).reshape(17, 41, 15)
    options = {"window": (3, 5), "strides": 1}
    assert_same(poolpack.max_pool(x, **options), windows.max(-1))
    assert_same(poolpack.min_pool(x, **options), windows.min(-1))
    assert_same(poolpack.median_pool(x, method="lower", **options), np.sort(windows)[..., 7])


@pytest.mark.parametrize(("border", "mode"), BORDERS.items())
def test_filters_with_borders(border, mode):
    x = sample((33, 47))
    options = {"window": (5, 7), "padding": "same", "border": border}
    assert_same(poolpack.max_pool(x, **options), ndimage.maximum_filter(x, (5, 7), mode=mode))
    assert_same(poolpack.min_pool(x, **options), ndimage.minimum_filter(x, (5, 7), mode=mode))
    assert_same(poolpack.median_pool(x, **options), ndimage.median_filter(x, (5, 7), mode=mode))
    assert_close(poolpack.average_pool(x, **options), ndimage.uniform_filter(x, (5, 7), mode=mode))
    assert_close(poolpack.sum_pool(x, **options), ndimage.correlate(x, np.ones((5, 7)), mode=mode))
    assert_same(
        poolpack.quantile_pool(x, q=0.25, method="lower", **options),
        ndimage.rank_filter(x, 8, (5, 7), mode=mode),
    )


def test_footprints():
    x = sample((30, 41), "uint8")
    cross = ndimage.generate_binary_structure(2, 1)
    options = {"window": (3, 3), "footprint": cross}
    edge = {"footprint": cross, "mode": "nearest"}
    assert_same(poolpack.max_pool(x, padding="same", **options), ndimage.maximum_filter(x, **edge))
    assert_same(poolpack.opening(x, **options), ndimage.grey_opening(x, **edge))
    assert_same(poolpack.closing(x, **options), ndimage.grey_closing(x, **edge))
    assert_same(
        poolpack.opening(x, window=(3, 3), footprint="ellipse"), ndimage.grey_opening(x, **edge)
    )


@pytest.mark.parametrize("window", [4, 50])
def test_rolling_statistics(window):
    series = pd.Series(1000 + sample(600, "float64"))
    series[sample(600, seed=2) > 1] = np.nan
    rolling = series.rolling(window, min_periods=3)
    options = {"window": window, "padding": "causal", "min_count": 3, "ignore": np.nan}
    for ours, theirs in [
        (poolpack.max_pool(series, **options), rolling.max()),
        (poolpack.min_pool(series, **options), rolling.min()),
        (poolpack.sum_pool(series, **options), rolling.sum()),
        (poolpack.average_pool(series, **options), rolling.mean()),
        (poolpack.variance_pool(series, ddof=1, **options), rolling.var()),
        (poolpack.std_pool(series, ddof=0, **options), rolling.std(ddof=0)),
        (poolpack.median_pool(series, **options), rolling.median()),
        (poolpack.quantile_pool(series, q=0.9, **options), rolling.quantile(0.9)),
    ]:
        assert_close(ours, theirs, 1e-8)


def test_mode():
    labels = sample((12, 20), "uint32") % 3
    blocks = labels.reshape(6, 2, 10, 2).transpose(0, 2, 1, 3).reshape(6, 10, 4)
    assert_same(poolpack.mode_pool(labels, window=(2, 2), strides=2), stats.mode(blocks, -1).mode)


def test_layers():
    x = torch.from_numpy(sample((2, 3, 14, 17)))
    assert torch.equal(poolpack.max_pool(x, **LAYER), functional.max_pool2d(x, **TORCH_LAYER))
    assert_close(
        poolpack.average_pool(x, count_padding=True, **LAYER),
        functional.avg_pool2d(x, **TORCH_LAYER),
    )
    assert_close(
        poolpack.l2_pool(x, window=(2, 2), strides=2, layout="nchw"), functional.lp_pool2d(x, 2, 2)
    )
    clamped = poolpack.max_pool(x, clamp=(0, 1), **LAYER)
    assert torch.equal(clamped, functional.max_pool2d(x, **TORCH_LAYER).clamp(0, 1))


def test_adaptive_layers():
    x = torch.from_numpy(sample((2, 3, 14, 17)))
    options = {"output_size": (3, 5), "layout": "nchw"}
    highest = functional.adaptive_max_pool2d
    assert torch.equal(poolpack.adaptive_max_pool(x, **options), highest(x, (3, 5)))
    assert torch.equal(poolpack.adaptive_min_pool(x, **options), -highest(-x, (3, 5)))
    assert_close(
        poolpack.adaptive_average_pool(x, **options), functional.adaptive_avg_pool2d(x, (3, 5))
    )


def test_indices_and_unpooling():
    x = torch.from_numpy(sample((2, 3, 14, 17)))
    values, indices = functional.max_pool2d(x, return_indices=True, **TORCH_LAYER)
    pooled = poolpack.arg_max_pool(x, **LAYER)
    assert torch.equal(pooled.values, values)
    assert torch.equal(pooled.indices.long(), indices)
    assert torch.equal(poolpack.arg_min_pool(-x, **LAYER).indices, pooled.indices)
    expected = torch.zeros(2, 3, 14 * 17).scatter(2, indices.flatten(2), values.flatten(2))
    for given in pooled, (values, indices):
        unpooled = poolpack.max_unpool(given, output_size=(14, 17), layout="nchw")
        assert torch.equal(unpooled.flatten(2), expected)


def test_unpooling_remembers_the_indexing():
    pairs = {"window": 2, "strides": 2}
    pooled = poolpack.arg_max_pool([3, 8, 6, 1, 2, 9], indexing="window", **pairs)
    assert (pooled.indexing, len(pooled)) == ("window", 2)
    assert poolpack.max_unpool(pooled, output_size=6, **pairs).tolist() == [0, 8, 6, 0, 0, 9]
    with pytest.raises(ValueError, match="count as 'window'"):
        poolpack.max_unpool(pooled, output_size=6, indexing="plane", **pairs)


def test_alpha():
    pixels = np.array([[[200, 0, 0, 255], [0, 200, 0, 0]]], np.uint8)
    mixed = poolpack.average_pool(pixels, window=(1, 2), strides=1, layout="nhwc", alpha=True)
    assert mixed.tolist() == [[[200, 0, 0, 128]]]


def test_peaks():
    x = sample(300)
    x[[0, -1]] = -9
    (places,) = signal.argrelmax(x, order=2)
    places = places[x[places] > 0]
    places = places[np.argsort(-x[places])]
    peaks = poolpack.find_peaks(x, window=5, threshold=0)
    assert_same(peaks.values, x[places])
    assert_same(peaks.coordinates, places[:, None].astype(np.int32))


def test_label_map():
    scores = torch.from_numpy(sample((1, 5, 6, 7)))
    expected = functional.interpolate(scores, (24, 28), mode="bilinear").argmax(1)
    labels = poolpack.label_map(scores, size=(24, 28), layout="nchw", index_type=torch.uint8)
    assert torch.equal(labels, expected.byte())
