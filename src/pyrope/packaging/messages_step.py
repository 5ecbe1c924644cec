"""Asks this machine's glibc for its error messages, which musl words differently: `python -m ... HEADER`."""

import ctypes
import json
import os
import sys
from collections.abc import Iterable
from pathlib import Path

from pyrope.toolchain.files import write_if_changed

_ERROR_NUMBERS = range(160)
_LOOKUP_CODES = range(0, -16, -1)


def _table(name: str, messages: Iterable[str]) -> str:
    return f"static const char *const {name}[] = {{{', '.join(map(json.dumps, messages))}}};\n"


def main() -> None:
    gai_strerror = ctypes.CFUNCTYPE(ctypes.c_char_p, ctypes.c_int)(("gai_strerror", ctypes.CDLL(None)))
    errors = _table("error_messages", map(os.strerror, _ERROR_NUMBERS))
    lookups = _table("lookup_messages", (gai_strerror(code).decode() for code in _LOOKUP_CODES))
    write_if_changed(Path(sys.argv[1]), errors + lookups)


if __name__ == "__main__":
    main()
