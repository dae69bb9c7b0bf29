"""Varints, text and lists: what the binary files are made of."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, TypeVar

T = TypeVar("T")

U64_MAX = 2**64 - 1


class BadData(Exception):
    """The input breaks a rule of the format. The message is the rule's name."""


def require(holds: object, rule: str) -> None:
    if not holds:
        raise BadData(rule)


def increasing(items: Sequence[Any]) -> bool:
    # Python compares strings by code point and tuples part by part, as the format does.
    return all(a < b for a, b in pairwise(items))


def decode_utf8(raw: bytes) -> str:
    try:
        return raw.decode("utf-8")
    except UnicodeDecodeError:
        raise BadData("utf8") from None


class Reader:
    """A cursor over one file or slice."""

    def __init__(self, raw: bytes) -> None:
        self.raw = raw
        self.at = 0

    def take(self, length: int) -> bytes:
        require(self.at + length <= len(self.raw), "truncated")
        self.at += length
        return self.raw[self.at - length : self.at]

    def uvarint(self) -> int:
        value = shift = 0
        while True:
            byte = self.take(1)[0]
            require(shift < 63 or byte <= 1, "varint-overflow")
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                require(byte != 0 or shift == 0, "varint-minimal")
                return value
            shift += 7

    def blob(self) -> bytes:
        return self.take(self.uvarint())

    def text(self) -> str:
        return decode_utf8(self.blob())

    def items(self, read: Callable[["Reader"], T]) -> list[T]:
        # The list grows as items arrive, so a false count costs no memory.
        return [read(self) for _ in range(self.uvarint())]


def read_all(raw: bytes, read: Callable[[Reader], T]) -> T:
    reader = Reader(raw)
    value = read(reader)
    require(reader.at == len(raw), "trailing-bytes")
    return value


def write_uvarint(value: int) -> bytes:
    out = bytearray()
    while value >= 0x80:
        out.append(value & 0x7F | 0x80)
        value >>= 7
    out.append(value)
    return bytes(out)


def write_blob(raw: bytes) -> bytes:
    return write_uvarint(len(raw)) + raw


def write_text(text: str) -> bytes:
    return write_blob(text.encode())


def write_items(items: Sequence[T], write: Callable[[T], bytes]) -> bytes:
    return write_uvarint(len(items)) + b"".join(map(write, items))
