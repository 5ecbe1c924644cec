"""Escapes Ruby's names and bytes for C identifiers, comments and string literals."""

import re
from functools import cache

_PLAIN = frozenset(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789 _.,:;<>=+-/!@#$%&()[]{}|^~'")
_ESCAPES = [chr(byte) if byte in _PLAIN else f"\\{byte:03o}" for byte in range(256)]

_OPERATOR_WORDS = {
    "+": "plus", "-": "minus", "*": "times", "/": "divide", "%": "modulo", "**": "power",
    "==": "equal", "<=>": "compare", "<": "less", ">": "greater", "<=": "at_most", ">=": "at_least",
    "<<": "append", ">>": "shift", "[]": "at", "[]=": "put",
}  # fmt: skip


def encoded(name: str) -> bytes:
    return name.encode("utf-8", "surrogateescape")


def string_literal(data: bytes) -> str:
    return f'"{data.decode("latin-1").translate(_ESCAPES)}"'


@cache
def identifier(name: str) -> str:
    """Never unique and perhaps a keyword, so callers add a number."""
    words = (_OPERATOR_WORDS.get(part, part) for part in re.split(r"[#. ]", name))
    return re.sub(r"[^A-Za-z0-9]+", "_", "_".join(words)).strip("_").lstrip("0123456789") or "v"


@cache
def comment(text: str) -> str:
    printable = re.sub(r"[^ -~]|\\", "?", text).replace("*/", "* /").replace("/*", "/ *")
    return f"/* {re.sub(r'[?]+', '?', printable)} */"


@cache
def zigzag(number: int) -> bytes:
    """As in a unit image, for a number of 64 bits with or without a sign."""
    signed = (number + 2**63) % 2**64 - 2**63
    bits = (signed << 1) ^ (signed >> 63)
    out = bytearray()
    while bits > 0x7F:
        out.append(bits & 0x7F | 0x80)
        bits >>= 7
    return bytes([*out, bits])
