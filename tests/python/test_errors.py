import dask.array as da
import numpy as np
import pytest
import torch

import poolpack

X = np.zeros((8, 8), np.float32)
SAME = {"window": (3, 3), "padding": "same"}
WIDE = np.zeros((8, 8), np.int64)


class OnGpu:
    def __dlpack_device__(self):
        return 2, 0


@pytest.mark.parametrize(
    ("x", "message"),
    [
        (np.ma.masked_equal(X, 0), r"masked array.*ignore="),
        (torch.zeros(8, 8, requires_grad=True), r"\.detach\(\)"),
        (torch.zeros(8, 8, device="meta"), r"\.cpu\(\)"),
        (torch.zeros(8, 8).to_sparse(), r"\.to_dense\(\)"),
        (OnGpu(), "copy it to the CPU"),
        (X.astype(complex), "got complex128.*astype"),
        (X.astype("datetime64[s]"), r"got datetime64\[s\]"),
        (X.astype(np.longdouble), "floats of up to 64 bits"),
        ([[1, None]], "got object"),
        ("text", "must be an array"),
        (None, "must be an array"),
    ],
)
def test_inputs_that_cannot_be_read(x, message):
    with pytest.raises(TypeError, match=f"^max_pool: x .*{message}"):
        poolpack.max_pool(x, **SAME)


@pytest.mark.parametrize(
    ("name", "x", "options", "error", "message"),
    [
        ("max_pool", X, {"window": (3, 3)}, TypeError, "strides is required"),
        ("max_pool", X[None], SAME, TypeError, "layout is required"),
        ("max_pool", X, {**SAME, "window": 3}, TypeError, "window must be one size for each"),
        ("max_pool", X, {**SAME, "window": (3, 2.5)}, TypeError, "window must be an integer"),
        ("max_pool", X, {**SAME, "window": (3, 0)}, ValueError, "window must be from 1"),
        ("max_pool", X, {**SAME, "window": (3, 2**70)}, ValueError, "window must be an integer of"),
        ("max_pool", X, {**SAME, "stride": 1}, TypeError, "did you mean strides"),
        ("max_pool", X, {**SAME, "kernel_size": 1}, TypeError, "did you mean window"),
        ("max_pool", X, {**SAME, "colour": 1}, TypeError, "it has window, strides"),
        ("max_pool", X, {**SAME, "padding": "full"}, ValueError, "padding must be one of 'valid'"),
        ("max_pool", X, {**SAME, "border": "reflect"}, ValueError, "'symmetric'.*'mirror'"),
        ("max_pool", X, {**SAME, "min_count": 0}, ValueError, "min_count"),
        ("max_pool", X, {**SAME, "ceil_mode": "no"}, TypeError, "ceil_mode must be True or False"),
        ("max_pool", X, {**SAME, "ignore": "nan"}, TypeError, "ignore must be a number"),
        ("max_pool", X, {**SAME, "threads": 0}, ValueError, "threads must be from 1"),
        ("max_pool", WIDE, {**SAME, "ignore": 1 - 2**63}, ValueError, "ignore must be .* exactly"),
        ("max_pool", X, {**SAME, "out": X}, ValueError, "out overlaps"),
        ("max_pool", X, {**SAME, "out": np.empty((8, 7), "f4")}, ValueError, "out must have the"),
        ("max_pool", X, {**SAME, "out": np.empty((8, 8))}, TypeError, "out must be float32"),
        ("max_pool", X, {**SAME, "out": np.empty((8, 8), ">f4")}, TypeError, "byte order"),
        ("max_pool", X, {**SAME, "out": np.broadcast_to(X, (8, 8))}, TypeError, "read-only"),
        ("max_pool", X, {**SAME, "out": X.tolist()}, TypeError, "out must be a writable array"),
        ("sum_pool", X, {**SAME, "result_type": "int8"}, ValueError, "result_type must be one of"),
        ("sum_pool", X, {**SAME, "result_type": float, "out": +X}, TypeError, "but out is float32"),
        ("std_pool", X, {**SAME, "ddof": 2}, ValueError, "ddof"),
        ("reduce_max", X, {"keepdims": True}, TypeError, "did you mean keep_dims"),
        ("reduce_max", X, {"axis": 0}, TypeError, "did you mean axes"),
        ("reduce_max", X, {"axes": ()}, ValueError, "axes must be a sequence with some entries"),
        ("reduce_max", np.zeros((1,) * 9), {}, ValueError, "limit of 8 axes"),
        ("reduce_max", da.zeros(4), {}, TypeError, r"Dask array.*\.compute\(\)"),
        ("top_k", X, {"k": 9}, ValueError, "k "),
        ("top_k", X, {"k": 1, "out": +X}, TypeError, "each of the 2 results"),
        ("softmax", X.astype(float), {}, TypeError, "x must be float32.*got float64"),
        ("envelope", X, {"buckets": 2, "statistics": "rms"}, TypeError, "must be a sequence"),
        ("pad", X, {"padding": (1, 1), "border": "wrap", "value": 0}, TypeError, "value does not"),
        ("fill", np.broadcast_to(X, (8, 8)), {"value": 1}, TypeError, "x is read-only"),
        ("fill", X > 0, {"value": 2}, TypeError, "got bool"),
        ("fill", +X, {"value": None}, TypeError, "value is required"),
    ],
)
def test_messages_name_the_keyword(name, x, options, error, message):
    with pytest.raises(error, match=f"^{name}: .*{message}"):
        getattr(poolpack, name)(x, **options)


def test_the_ends_of_64_bit_types_can_be_ignored():
    for dtype in np.int64, np.uint64:
        limits = np.iinfo(dtype)
        x = np.array([limits.max, limits.max - 1, limits.min, limits.min + 1], dtype)
        assert poolpack.reduce_max(x, ignore=limits.max) == limits.max - 1
        assert poolpack.reduce_min(x, ignore=limits.min) == limits.min + 1
