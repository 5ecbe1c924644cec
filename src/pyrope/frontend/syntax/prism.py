"""Calls the Prism library through ctypes.

This module is not translated to Ruby. In a binary, core/front_end/python.rb makes the same call through a primitive.
"""

import ctypes
import sys
from functools import cache

from pyrope.abi.artifacts import PRISM_LIBRARY

# Reading and walking a tree recurse as deeply as the source nests, which Prism limits.
_RECURSION_LIMIT = 100_000


@cache
def _library() -> ctypes.PyDLL:
    # PyDLL keeps the GIL, which guards the one parser instance.
    library = ctypes.PyDLL(str(PRISM_LIBRARY))
    text, size = ctypes.c_char_p, ctypes.c_size_t
    library.prism_parse.argtypes = [text, size, text, size, ctypes.POINTER(size)]
    library.prism_parse.restype = ctypes.c_void_p
    return library


def serialize_parse(text: bytes, options: bytes) -> bytes | None:
    """The serialized tree, or None if Prism ran out of stack or memory."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
    length = ctypes.c_size_t()
    address = _library().prism_parse(text, len(text), options, len(options), ctypes.byref(length))
    return None if address is None else ctypes.string_at(address, length.value)
