"""The way from an operator's signature to the core.

Each operator hands over its `locals()`, so its keywords are spelled once, in that signature.
"""

from collections.abc import Callable
from difflib import get_close_matches
from typing import Any

import numpy as np

from . import _arrays, _core

type Arguments = dict[str, Any]

# What other libraries call our keywords, where the spelling alone does not give it away.
_OTHER_NAMES = {
    "kernel_size": ["window"],
    "kernel_shape": ["window"],
    "ksize": ["window"],
    "size": ["window", "output_size"],
    "pads": ["padding"],
    "pad_width": ["padding"],
    "dim": ["axis", "axes"],
    "mode": ["border"],
    "min_periods": ["min_count"],
    "count_include_pad": ["count_padding"],
    "dtype": ["result_type"],
    "output": ["out"],
}
_FLOAT32_ONLY = {"l2_pool", "softmax", "log_softmax", "top_p", "label_map"}


def _footprint(what: str, value: Any) -> Any:
    return value if isinstance(value, str) else _arrays.readable(what, value)


def _outputs(what: str, value: Any) -> list[Any]:
    return [_arrays.writable(what, one) for one in (value if isinstance(value, tuple) else [value])]


_ADAPTERS: dict[str, Callable[[str, Any], Any]] = {
    "footprint": _footprint,
    "mask": _arrays.readable,
    "out": _outputs,
    "result_type": _arrays.type_name,
    "index_type": _arrays.type_name,
}


def refuse_unknown(name: str, arguments: Arguments) -> None:
    key = next(iter(arguments["unknown"]))
    keywords = [known for known in arguments if known not in ("x", "pooled", "unknown")]
    meant = [known for known in _OTHER_NAMES.get(key, []) if known in keywords]
    meant += get_close_matches(key, keywords, n=1, cutoff=0.7)
    advice = f"did you mean {meant[0]}?" if meant else f"it has {', '.join(keywords)}"
    raise TypeError(f"{name}: there is no keyword {key}; {advice}")


def results(name: str, arguments: Arguments) -> list[Any]:
    """Runs an operator, and gives its arrays."""
    if arguments["unknown"]:
        refuse_unknown(name, arguments)
    x, empty = arguments["x"], _arrays.empty_array
    if type(x) is not np.ndarray or not (x.dtype.isnative and x.flags.aligned):
        if name in _FLOAT32_ONLY and isinstance(x, list | tuple):
            x = np.asarray(x, np.float32)
        arguments["x"] = _arrays.readable(f"{name}: x", x)
        if _arrays.is_torch(x):
            empty = _arrays.empty_tensor
    for key in _ADAPTERS:
        if key in arguments and arguments[key] is not None:
            arguments[key] = _ADAPTERS[key](f"{name}: {key}", arguments[key])
    arrays: list[Any] = getattr(_core, name)(arguments, empty)
    return arrays


def result(name: str, arguments: Arguments) -> Any:
    """Runs an operator of one result."""
    (array,) = results(name, arguments)
    return array if arguments["out"] is not None or array.ndim else _arrays.scalar_of(array)


def sliding(name: str, arguments: Arguments) -> Any:
    """The same, for an operator that can work on a Dask array."""
    if type(arguments["x"]) is np.ndarray or not _arrays.is_dask(arguments["x"]):
        return results(name, arguments)[0]
    from . import _dask

    return _dask.lazily(name, arguments)
