"""Compiles a source text to a unit image, for the Python commands. A syntax error becomes a SourceError."""

import os

from pyrope.errors import SourceError
from pyrope.frontend.bytecode.lower import lower_source
from pyrope.frontend.bytecode.unit import CompileError, Options


def lower(text: bytes, path: str, options: Options) -> bytes:
    try:
        return lower_source(text, os.fsencode(path), options)
    except CompileError as error:
        raise SourceError(error.message.decode(errors="replace").rstrip()) from None


def lower_core(text: bytes, source: str) -> bytes:
    return lower(text, f"<internal:{source}>", Options(core=True))
