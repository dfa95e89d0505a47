"""From what users hand in to arrays that the core can read in place, and back."""

import sys
from collections.abc import Buffer
from typing import Any

import numpy as np

# DLPack's devices whose memory the processor can read: its own, pinned, and managed.
_HOST_DEVICES = {1, 3, 11, 13}


def is_from(module: str, kind: str, value: object) -> bool:
    """Imports nothing: a value cannot come from a module that nobody has imported."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], kind))


def is_torch(value: object) -> bool:
    return is_from("torch", "Tensor", value)


def is_dask(value: object) -> bool:
    return is_from("dask.array", "Array", value)


def _refuse_unreachable(what: str, value: Any) -> None:
    if is_from("numpy.ma", "MaskedArray", value):
        raise TypeError(
            f"{what} is a masked array, whose mask would be lost; "
            "pass .filled(np.nan) with ignore=np.nan, or another no-data value for both"
        )
    if is_dask(value):
        raise TypeError(
            f"{what} is a Dask array, which only the sliding pools without indices, opening and "
            "closing take, as their input; call .compute(), or use dask.array.map_blocks"
        )
    if is_torch(value):
        if value.requires_grad:
            raise TypeError(f"{what} needs gradients, which poolpack has none of; call .detach()")
        if not value.is_cpu:
            raise TypeError(f"{what} is on the device {value.device}; call .cpu()")
        if value.layout != sys.modules["torch"].strided:
            raise TypeError(f"{what} has the layout {value.layout}; call .to_dense()")
    elif hasattr(value, "__dlpack_device__") and not isinstance(value, np.ndarray):
        if value.__dlpack_device__()[0] not in _HOST_DEVICES:
            raise TypeError(f"{what} is on a GPU or another device; copy it to the CPU first")


def readable(what: str, value: Any) -> Any:
    """The value itself wherever it can be read in place, and else a copy."""
    if type(value) is not np.ndarray:
        _refuse_unreachable(what, value)
        if is_torch(value):
            # DLPack knows nothing of a pending negation.
            value = value.resolve_neg()
            return value.clone() if value.data_ptr() % value.element_size() else value
        if isinstance(value, np.ndarray | np.generic):
            value = np.asarray(value)
        elif isinstance(value, Buffer):
            value = np.asarray(memoryview(value))
        elif hasattr(value, "__dlpack__"):
            return value
        else:
            value = np.asarray(value)
    if value.dtype.isnative and value.flags.aligned:
        return value
    return value.astype(value.dtype.newbyteorder("="))


def writable(what: str, value: Any) -> Any:
    """A copy would lose what is written, so whatever needs one is refused."""
    _refuse_unreachable(what, value)
    if isinstance(value, np.ndarray):
        if not value.flags.writeable:
            raise TypeError(f"{what} is read-only; pass a .copy() of it")
        if not (value.dtype.isnative and value.flags.aligned):
            raise TypeError(f"{what} is written to, so it must be aligned and in native byte order")
    elif is_torch(value):
        if value.is_neg():
            raise TypeError(f"{what} is a negated view; pass its .resolve_neg()")
        # So that PyTorch notices if it had saved this tensor to compute a gradient from.
        sys.modules["torch"].autograd.graph.increment_version(value)
    return value


def type_name(what: str, value: Any) -> str:
    if isinstance(value, str):
        return value
    if is_from("torch", "dtype", value):
        return str(value).removeprefix("torch.")
    try:
        return str(np.dtype(value).name)
    except TypeError:
        raise TypeError(f"{what} must be an element type or its name, got {value!r}") from None


def empty_array(shape: list[int], name: str) -> Any:
    if name == "bfloat16":
        raise TypeError("NumPy has no bfloat16 for the result; pass a PyTorch tensor, or float32")
    return np.empty(shape, name)


def empty_tensor(shape: list[int], name: str) -> Any:
    torch = sys.modules["torch"]
    return torch.empty(shape, dtype=getattr(torch, name), device="cpu")


def scalar_of(array: Any) -> Any:
    """The NumPy scalar of a result with no axes. That of `bfloat16` is a `float32`."""
    if type(array) is not np.ndarray:
        array = (array.float() if array.dtype == sys.modules["torch"].bfloat16 else array).numpy()
    return array[()]
