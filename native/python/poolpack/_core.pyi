from collections.abc import Callable
from typing import Any

version: str

def backend() -> str: ...
def windows(name: str, arguments: dict[str, Any]) -> list[tuple[int, int, int, int, int, int]]: ...

# Each operator takes its keywords, and a function that makes an array from a shape and a type.
def __getattr__(
    name: str,
) -> Callable[[dict[str, Any], Callable[[list[int], str], Any]], list[Any]]: ...
