"""JSON as the format reads and spells it."""

import json
import math
import re
from collections.abc import Callable, Collection
from typing import Any, NoReturn, TypeVar

from .primitives import U64_MAX, BadData, decode_utf8, require

T = TypeVar("T")


def minimal_json(value: object) -> bytes:
    # Python's escapes happen to be the format's. Those of most other libraries are not.
    return json.dumps(value, ensure_ascii=False, sort_keys=True, separators=(",", ":")).encode()


def ascii_json(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=True, sort_keys=True, separators=(",", ":")).encode()


def parse(raw: bytes) -> object:
    text = decode_utf8(raw)  # Given bytes, `loads` would take UTF-16 and a byte order mark.
    try:
        return json.loads(text, parse_int=_whole, parse_float=_finite, parse_constant=_refuse)
    except (ValueError, RecursionError) as error:
        raise BadData(f"not JSON: {error}") from None


def _whole(digits: str) -> int | float:
    # An integer has no sign, so `-0` must not turn into 0.
    return float(digits) if digits.startswith("-") else int(digits)


def _finite(digits: str) -> float:
    require(math.isfinite(float(digits)), "not a finite number")
    return float(digits)


def _refuse(constant: str) -> NoReturn:
    raise ValueError(constant)


def typed(value: object, kind: type[T]) -> T:
    # Not `isinstance`, for which `True` is an integer.
    if type(value) is not kind:
        raise BadData(f"not of type {kind.__name__}")
    return value


def integer(value: object) -> int:
    whole = typed(value, int)
    require(whole <= U64_MAX, "integer too large")
    return whole


def number(value: object) -> str:
    """The number as a writer spells it, which keeps `2` and `2.0` apart."""
    require(type(value) in (int, float), "not a number")
    return repr(value)


def string(value: object) -> str:
    text = typed(value, str)
    require(not re.search("[\ud800-\udfff]", text), "lone surrogate")
    return text


def nullable(value: object, read: Callable[[object], T]) -> T | None:
    return None if value is None else read(value)


def mapping(value: object, read: Callable[[object], T]) -> dict[str, T]:
    return {string(key): read(item) for key, item in typed(value, dict).items()}


def open_object(value: object, keys: Collection[str]) -> dict[str, Any]:
    """An object with these keys, and perhaps others."""
    found = typed(value, dict)
    require(all(key in found for key in keys), "missing key")
    return found


def closed_object(value: object, keys: Collection[str]) -> dict[str, Any]:
    """An object with these keys and no others."""
    found = open_object(value, keys)
    require(len(found) == len(keys), "unknown key")
    return found
