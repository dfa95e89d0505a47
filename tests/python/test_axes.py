"""The operators along an axis, and those that fill, against NumPy, SciPy or PyTorch."""

import pickle

import numpy as np
import pytest
import torch
from scipy import special
from support import FLOATS, INTEGERS, assert_close, assert_same, sample

import poolpack


@pytest.mark.parametrize("dtype", FLOATS + INTEGERS)
@pytest.mark.parametrize("axis", [None, 0, -1])
def test_searches(dtype, axis):
    x = sample((13, 70), dtype)
    assert_same(poolpack.reduce_max(x, axes=axis), x.max(axis))
    assert_same(poolpack.reduce_min(x, axes=axis), x.min(axis))
    assert_same(poolpack.arg_max(x, axis=axis), x.argmax(axis).astype(np.int32))
    assert_same(poolpack.arg_min(x, axis=axis), x.argmin(axis).astype(np.int32))


@pytest.mark.parametrize("axes", [None, 1, (0, 2)])
def test_statistics(axes):
    x = sample((6, 21, 10), "float64")
    options = {"axes": axes, "keep_dims": True}
    theirs = {"axis": axes, "keepdims": True}
    assert_close(poolpack.reduce_mean(x, **options), x.mean(**theirs), 1e-12)
    assert_close(poolpack.reduce_sum(x, **options), x.sum(**theirs), 1e-12)
    assert_close(poolpack.reduce_variance(x, ddof=1, **options), x.var(ddof=1, **theirs), 1e-9)
    assert_close(poolpack.reduce_std(x, ddof=0, **options), x.std(**theirs), 1e-9)
    assert_close(poolpack.reduce_median(x, **options), np.median(x, **theirs), 1e-15)
    assert_close(poolpack.reduce_quantile(x, q=0.3, **options), np.quantile(x, 0.3, **theirs))


def test_mask():
    x, mask = sample((4, 9, 5)), sample((4, 9), seed=2) > -0.5
    assert_close(poolpack.reduce_mean(x, axes=1, mask=mask), x.mean(1, where=mask[..., None]))


@pytest.mark.parametrize(
    ("dtype", "mean", "total", "average", "median"),
    [
        ("float16", "float16", "float32", "float16", "float16"),
        ("float32", "float32", "float32", "float32", "float32"),
        ("uint8", "float64", "float64", "uint8", "uint8"),
        ("int64", "float64", "float64", "float64", "float64"),
    ],
)
def test_one_number_is_a_scalar_of_the_documented_type(dtype, mean, total, average, median):
    x = np.array([2, 4, 9], dtype)
    for result, expected, name in [
        (poolpack.reduce_mean(x), 5, mean),
        (poolpack.reduce_sum(x), 15, total),
        (poolpack.reduce_median(x), 4, median),
        (poolpack.reduce_median(x, method="lower"), 4, dtype),
        (poolpack.reduce_sum(x, result_type=np.float32), 15, "float32"),
        (poolpack.average_pool(x, window=3, strides=1)[0], 5, average),
    ]:
        assert type(result) is np.dtype(name).type
        assert result == expected


def test_top_k_and_softmax():
    x = sample((7, 300))
    for largest in True, False:
        values, indices = poolpack.top_k(x, k=5, largest=largest)
        expected = torch.from_numpy(x).topk(5, largest=largest)
        assert_same(values, expected.values.numpy())
        assert_same(indices, expected.indices.int().numpy())
    assert_close(poolpack.softmax(x, temperature=2), special.softmax(x / 2, -1))
    assert_close(poolpack.log_softmax(x, axis=0), special.log_softmax(x, 0))


def test_top_p():
    logits = 3 * sample(2000)
    order = np.argsort(-logits, stable=True)
    likeliest = special.softmax(logits.astype(np.float64))[order]
    count = np.searchsorted(likeliest.cumsum(), 0.9) + 1
    nucleus = poolpack.top_p(logits, p=0.9)
    assert_same(nucleus.indices, order[:count].astype(np.int32))
    assert_close(nucleus.values, likeliest[:count])


def test_envelope():
    x = sample(1200, "int16")
    buckets = x.reshape(12, 100)
    low, high = poolpack.envelope(x, buckets=12)
    assert_same(low, buckets.min(1))
    assert_same(high, buckets.max(1))

    full = poolpack.envelope(x, bucket_size=100, indices=True, statistics=["count", "rms", "mean"])
    full = pickle.loads(pickle.dumps(full))
    assert isinstance(full, poolpack.Envelope)
    assert full._fields == ("min", "max", "min_indices", "max_indices", "count", "rms", "mean")
    assert full.max_indices.tolist() == (buckets.argmax(1) + np.arange(0, 1200, 100)).tolist()
    assert_same(full.count, np.full(12, 100, np.int32))
    assert_close(full.mean, buckets.mean(1), 1e-12)
    assert_close(full.rms, np.sqrt(np.mean(buckets.astype(float) ** 2, 1)), 1e-12)

    edges = np.array([0, 7, 500, 1200])
    assert_same(poolpack.envelope(x, edges=edges).max, np.maximum.reduceat(x, edges[:-1]))


@pytest.mark.parametrize(
    ("border", "mode"),
    [("edge", "edge"), ("symmetric", "symmetric"), ("mirror", "reflect"), ("wrap", "wrap")],
)
def test_pad_with_a_border(border, mode):
    x = sample((4, 6), "int16")
    padded = poolpack.pad(x, padding=[2, (0, 9)], border=border)
    assert_same(padded, np.pad(x, [(2, 2), (0, 9)], mode))


def test_pad_and_fill():
    x = sample((4, 6, 3), "uint8")
    expected = np.pad(x, [(1, 1), (0, 2), (0, 0)], constant_values=7)
    padded = poolpack.pad(x, padding=[1, (0, 2), 0], value=7)
    assert_same(padded, expected)
    assert poolpack.fill(padded, value=(1, 2, 3), start=(1, 2, 0), size=(2, 3, 3)) is padded
    expected[1:3, 2:5] = 1, 2, 3
    assert_same(padded, expected)
