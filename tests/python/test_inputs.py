"""Arrays as users bring them."""

import array
import inspect
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from threading import Event

import numpy as np
import pandas as pd
import pytest
import torch
from support import assert_same, sample

import poolpack

BLUR = {"window": (3, 3), "padding": "same"}


class OnlyDLPack:
    def __init__(self, source):
        self.__dlpack__ = source.__dlpack__
        self.__dlpack_device__ = source.__dlpack_device__


def read_only(x, _folder):
    x = x.copy()
    x.flags.writeable = False
    return x


def mapped(x, folder):
    x.tofile(folder / "x.bin")
    return np.memmap(folder / "x.bin", x.dtype, "r", shape=x.shape)


def spaced(x, _folder):
    wide = np.zeros((2 * x.shape[0], 3 * x.shape[1]), x.dtype)
    wide[::-2, 1::3] = x
    return wide[::-2, 1::3]


def field(x, _folder):
    records = np.zeros(x.shape, [("flag", "u1"), ("value", x.dtype)])
    records["value"] = x
    return records["value"]


IN_PLACE = {
    "read-only": read_only,
    "memory-mapped": mapped,
    "strided": spaced,
    "Fortran-ordered": lambda x, _: np.asfortranarray(x),
    "a DataFrame": lambda x, _: pd.DataFrame(x),
    "a memoryview": lambda x, _: memoryview(x),
    "only DLPack": lambda x, _: OnlyDLPack(x),
}
COPIED = {
    "byte-swapped": lambda x, _: x.astype(x.dtype.newbyteorder()),
    "unaligned": lambda x, _: np.frombuffer(b"0" + x.tobytes(), x.dtype, offset=1).reshape(x.shape),
    "a field of records": field,
    "lists": lambda x, _: x.tolist(),
}


@pytest.mark.parametrize("form", IN_PLACE | COPIED)
@pytest.mark.parametrize("dtype", ["float64", "int64"])
def test_forms_give_the_same(form, dtype, tmp_path):
    x = sample((20, 30), dtype)
    given = (IN_PLACE | COPIED)[form](x, tmp_path)
    assert_same(poolpack.average_pool(given, **BLUR), poolpack.average_pool(x, **BLUR))
    assert_same(poolpack.reduce_max(given, axes=0), x.max(0))


@pytest.mark.parametrize("form", [*IN_PLACE, "a Series"])
def test_inputs_are_not_copied(form, tmp_path):
    x = sample((500, 1000))
    given = pd.Series(x.ravel()) if form == "a Series" else IN_PLACE[form](x, tmp_path)
    tracemalloc.start()
    highest = poolpack.reduce_max(given)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert highest == x.max()
    assert peak < x.nbytes / 10


def test_small_forms():
    mask = sample((9, 9)) > 1
    assert_same(poolpack.max_pool(mask, **BLUR), poolpack.max_pool(mask.astype(np.uint8), **BLUR))
    assert_same(poolpack.softmax([1, 2.5]), poolpack.softmax(np.float32([1, 2.5])))
    assert_same(poolpack.reduce_max(b"abc"), np.uint8(99))
    assert_same(poolpack.reduce_max(array.array("h", [-4, 3])), np.int16(3))
    assert_same(poolpack.reduce_max(np.float32(2)), np.float32(2))
    assert_same(poolpack.reduce_max(np.empty((0, 3)), axes=1), np.empty(0))
    assert_same(poolpack.reduce_min(np.broadcast_to([5, 2], (3, 2)), axes=1), np.full(3, 2))
    gaps = pd.Series([1, None, 4], dtype="Int64")
    assert poolpack.reduce_mean(gaps, ignore=np.nan) == 2.5


def test_numpy_numbers_as_options():
    x = sample((9, 9))
    options = {"window": np.array([3, 3]), "strides": np.int8(2), "ceil_mode": np.True_}
    expected = poolpack.max_pool(x, window=[3, 3], strides=2, ceil_mode=True, padding="same")
    assert_same(poolpack.max_pool(x, padding="SAME", **options), expected)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16, torch.int64])
def test_tensors_give_tensors(dtype):
    x = (100 * torch.from_numpy(sample((30, 20)))).to(dtype).T
    assert poolpack.reduce_max(x, axes=0).dtype == dtype
    assert torch.equal(poolpack.reduce_max(x, axes=0), x.amax(0))
    assert isinstance(poolpack.reduce_max(x), np.generic)
    assert poolpack.reduce_max(x) == x.max().item()


def test_a_pending_negation_counts():
    assert poolpack.reduce_max(torch.tensor([1 + 2j, 3 + 5j]).conj().imag) == -2


def test_out():
    x = sample((6, 40))
    wide = np.zeros((6, 80), np.float32)
    out = wide[:, ::2]
    assert poolpack.max_pool(x, out=out, **BLUR) is out
    assert_same(out, poolpack.max_pool(x, **BLUR))
    assert not wide[:, 1::2].any()

    best = poolpack.top_k(x, k=2, out=(np.empty((6, 2), "f4"), np.empty((6, 2), "i4")))
    assert_same(poolpack.top_k(-x, k=2, out=best).values, -np.sort(x)[:, :2])
    assert_same(poolpack.arg_max(x, axis=1, out=np.empty(6, "u1")), x.argmax(1).astype("u1"))
    expected = poolpack.softmax(x)
    assert_same(poolpack.softmax(x, out=x), expected)


def test_threads_give_the_same_bits():
    x = sample((700, 900))
    for operator in poolpack.average_pool, poolpack.median_pool:
        assert_same(operator(x, threads=3, **BLUR), operator(x, **BLUR))
    assert_same(poolpack.reduce_mean(x, threads=3), poolpack.reduce_mean(x))


def test_calls_release_the_gil():
    x, seen, interval = sample((300, 300)), Event(), sys.getswitchinterval()

    def pool_until_seen():
        for _ in range(5000):
            poolpack.max_pool(x, **BLUR)
            if seen.is_set():
                return True
        return False

    # No thread is then made to give way, so this one goes on only while the other is in a call.
    sys.setswitchinterval(1000)
    try:
        with ThreadPoolExecutor(1) as pool:
            outcome = pool.submit(pool_until_seen)
            seen.set()
    finally:
        sys.setswitchinterval(interval)
    assert outcome.result()


def test_numpy_is_all_that_it_needs():
    code = "import poolpack, sys; poolpack.reduce_max([1]); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"torch", "dask", "pandas"} & set(modules)
    assert [name.partition(">")[0] for name in metadata.requires("poolpack")] == ["numpy"]
    assert metadata.version("poolpack") == poolpack.__version__


def test_operators_have_hints_and_docstrings():
    operators = list(filter(inspect.isfunction, vars(poolpack).values()))
    assert len(operators) == 37
    for operator in operators:
        assert operator.__doc__
        assert set(operator.__annotations__) == {*inspect.signature(operator).parameters, "return"}
