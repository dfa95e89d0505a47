"""Max-pools NumPy arrays where they lie, through DLPack and ctypes.

Usage: python3 pool.py PREFIX/lib/libpoolpack.so    (NumPy 1.22 or later)
"""

import ctypes
import sys
from ctypes import byref, c_char_p, c_int32, c_int64, c_size_t, c_void_p

import numpy as np


class List(ctypes.Structure):
    _fields_ = [("count", c_int32), ("values", c_int64 * 8)]


class PoolOptions(ctypes.Structure):
    """The start of poolpack_pool_options. The members left out keep their defaults."""

    _fields_ = [("struct_size", c_size_t), ("window", List), ("strides", List)]


poolpack = ctypes.CDLL(sys.argv[1])
poolpack.poolpack_error_message.restype = c_char_p
capsule_pointer = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class Tensor:
    """An array as an argument. Its capsule starts with a DLTensor, which is a poolpack_tensor."""

    def __init__(self, array: np.ndarray) -> None:
        self.capsule = array.__dlpack__()
        self._as_parameter_ = c_void_p(capsule_pointer(self.capsule, b"dltensor"))


def check(status: int) -> None:
    if status != 0:
        raise ValueError(poolpack.poolpack_error_message().decode())


def max_pool(image: np.ndarray, size: int) -> np.ndarray:
    options = PoolOptions()
    poolpack.poolpack_pool_options_init(byref(options), c_size_t(ctypes.sizeof(options)))
    options.window = options.strides = List(2, (size, size))
    shape = List()
    check(poolpack.poolpack_pool_shape(Tensor(image), byref(options), byref(shape)))
    pooled = np.empty(shape.values[: shape.count], image.dtype)
    check(poolpack.poolpack_max_pool(Tensor(image), byref(options), Tensor(pooled), None))
    return pooled


whole = np.random.default_rng(1).random((48, 60), np.float32)
for image in whole, whole[::-2, 6::3]:
    height, width = image.shape
    expected = image.reshape(height // 2, 2, width // 2, 2).max(axis=(1, 3))
    np.testing.assert_array_equal(max_pool(image, 2), expected)
    print(f"{image.shape} with strides {image.strides}: the same as NumPy")
