"""A Dask array gives what one call on the whole array does, whatever its chunks."""

import random
from functools import partial

import dask
import dask.array as da
import numpy as np
import pytest
from distributed import Client, LocalCluster
from support import assert_close, assert_same, sample

import poolpack

EXACT = ["max_pool", "min_pool", "median_pool", "quantile_pool", "mode_pool", "opening", "closing"]
SUMS = ["average_pool", "l2_pool", "sum_pool", "variance_pool", "std_pool"]


def uneven(draw, length):
    cuts = sorted(draw.choices(range(length + 1), k=draw.choice([0, 1, 3, 6])))
    return tuple(np.diff([0, *cuts, length]).tolist())


def random_call(name, draw):
    axes = draw.choice([1, 1, 2, 2, 3])
    each = lambda *choices: [draw.choice(choices) for _ in range(axes)]  # noqa: E731
    shape = each(1, 4, 17, 30) if axes > 1 else each(2, 40, 91)
    options = {"window": each(1, 2, 3, 6), "dilations": each(1, 1, 2)}
    if draw.random() < 0.4:
        options["layout"] = draw.choice(["nhwc", "nchw"])
        shape = [*shape, 3] if options["layout"] == "nhwc" else [3, *shape]
        shape = [2, *shape][draw.randrange(2) :]
    if name not in ("l2_pool", "variance_pool", "std_pool") and draw.random() < 0.25:
        options["footprint"] = sample(options["window"], seed=draw.randrange(99)) > -0.5
    if name != "l2_pool":
        options["ignore"] = draw.choice([None, 3])
    if name not in ("opening", "closing"):
        given = list(zip(each(0, 1, 2, 9), each(0, 1, 2, 9), strict=True))
        options |= {
            "strides": each(1, 1, 2, 3, 7),
            "padding": draw.choice(["valid", "same", "same-lower", "causal", given, given]),
            "border": draw.choice(["none"] * 4 + ["edge", "symmetric", "mirror", "wrap"]),
            "ceil_mode": draw.random() < 0.4,
            "min_count": draw.choice([None, 1, 2]),
        }
    options |= {
        "average_pool": {"count_padding": draw.random() < 0.5},
        "quantile_pool": {"q": 0.3},
        "variance_pool": {"ddof": 1},
        "std_pool": {"ddof": 0},
    }.get(name, {})
    x = sample(shape, "uint8", draw.randrange(99)) % 7
    return x if name == "mode_pool" else x.astype(np.float32), options


@pytest.mark.parametrize("name", EXACT + SUMS)
def test_any_chunks_give_the_whole_result(name):
    operator, draw, compared = getattr(poolpack, name), random.Random(name), 0
    while compared < 40:
        x, options = random_call(name, draw)
        try:
            whole = operator(x, **options)
        except (TypeError, ValueError):
            continue
        lazy = operator(da.from_array(x, [uneven(draw, length) for length in x.shape]), **options)
        assert (lazy.shape, lazy.dtype) == (whole.shape, whole.dtype), options
        (assert_same if name in EXACT else assert_close)(lazy.compute(scheduler="sync"), whole)
        compared += 1


def test_nothing_is_computed_until_asked():
    def unreadable():
        raise OSError("read")

    x = da.from_delayed(dask.delayed(unreadable)(), (100_000, 100_000), np.uint8)
    assert poolpack.max_pool(x, window=(4, 4), strides=4).shape == (25_000, 25_000)


def test_bad_calls_fail_at_once():
    x = da.zeros((20, 20), chunks=5)
    with pytest.raises(TypeError, match="strides is required"):
        poolpack.max_pool(x, window=(3, 3))
    with pytest.raises(TypeError, match="layout is required"):
        poolpack.max_pool(x, window=(3,), strides=1)
    with pytest.raises(TypeError, match="one size for each spatial axis"):
        poolpack.max_pool(x, window=3, strides=1)
    with pytest.raises(ValueError, match="compute_chunk_sizes"):
        poolpack.max_pool(x[x[:, 0] > 0], window=(3, 3), strides=1)
    with pytest.raises(TypeError, match="out does not go"):
        poolpack.max_pool(x, window=(1, 1), strides=1, out=np.empty((20, 20)))


def test_alpha_sees_whole_pixels():
    x = sample((20, 20, 4), "uint8")
    options = {"window": (3, 3), "padding": "same", "layout": "nhwc", "alpha": True}
    lazy = poolpack.average_pool(da.from_array(x, (7, 7, 1)), **options)
    assert_same(lazy.compute(), poolpack.average_pool(x, **options))


def read_rows(path, width, first, count):
    return np.fromfile(path, np.uint8, count * width, offset=first * width).reshape(count, width)


def test_an_array_on_disk_larger_than_the_workers(tmp_path):
    height, width, rows, memory_limit = 40_000, 40_000, 250, 500_000_000
    assert height * width > 3 * memory_limit
    path = tmp_path / "raster.bin"
    noise = sample(rows * width + height, "uint8")
    with path.open("wb") as file:
        for first in range(0, height, rows):
            file.write(noise[first : first + rows * width])

    read = dask.delayed(partial(read_rows, path, width))
    bands = [read(first, rows) for first in range(0, height, rows)]
    raster = da.concatenate([da.from_delayed(band, (rows, width), np.uint8) for band in bands])
    options = {"window": (9, 9), "strides": 8, "padding": "same"}
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        memory_limit=memory_limit,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        local_directory=tmp_path,
    )
    try:
        with cluster, Client(cluster):
            pooled = poolpack.average_pool(raster, **options).compute()
        whole = np.memmap(path, np.uint8, "r", shape=(height, width))
        assert_same(pooled, poolpack.average_pool(whole, **options))
    finally:
        path.unlink()
