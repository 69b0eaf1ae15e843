"""Python values as TOML, with each key of a puzzle on a line of its own, so that an error can show it."""

from __future__ import annotations

import json
import numbers
import re
from collections.abc import Iterable, Mapping, Set
from typing import Any


def plain(value: object) -> Any:
    """With NumPy's arrays and numbers, and NetworkX's views, as Python's own."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping) and not isinstance(value, Set):
        return {key: plain(part) for key, part in value.items()}
    return (
        [plain(part) for part in value] if isinstance(value, Iterable) and not isinstance(value, str | bytes) else value
    )


def _key(key: object) -> str:
    return str(key) if re.fullmatch(r"[\w-]+", str(key), re.ASCII) else _value(str(key))


def _pairs(table: Mapping[str, object]) -> list[str]:
    return [f"{_key(key)} = {_value(value)}" for key, value in table.items() if value is not None]


def _value(value: object) -> str:
    if isinstance(value, str | bool):
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(value, numbers.Real):
        return str(int(value) if isinstance(value, numbers.Integral) else float(value))
    if isinstance(value, Mapping):
        return f"{{ {', '.join(_pairs(value))} }}"
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return f"[{', '.join(map(_value, value))}]"
    raise TypeError(f"a puzzle holds text, numbers, lists and dicts, not {type(value).__name__}")


def write_puzzle(puzzle: Mapping[str, object]) -> str:
    tables = {key: value for key, value in puzzle.items() if key in ("moves", "sets") and isinstance(value, Mapping)}
    lines = _pairs({key: value for key, value in puzzle.items() if key not in tables})
    for key, table in tables.items():
        lines += ["", f"[{key}]", *_pairs(table)]
    return "\n".join(lines) + "\n"
