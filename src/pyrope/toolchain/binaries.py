"""A cache of linked binaries, since linking is half the time of a build in which nothing has changed."""

import contextlib
from collections.abc import Callable

from pyrope.errors import PyropeError
from pyrope.toolchain.cache import cache_folder, digest, file_identity, read_entry, trim, write_entry
from pyrope.toolchain.toolchains import Toolchain

_SIZE_LIMIT = 64 << 20


def linked(toolchain: Toolchain, inputs: list[str | bytes], link: Callable[[], bytes]) -> bytes:
    """`inputs` must tell apart all that goes into the binary, but for GMP."""
    try:
        gmp = toolchain.archive("gmp")
    except PyropeError:
        return link()  # which says what is wrong with the C compiler
    name = digest(file_identity(gmp) if gmp else "", *inputs)
    with contextlib.suppress(OSError):
        if cached := read_entry(cache_folder("binaries") / name):
            return cached
    content = link()
    with contextlib.suppress(OSError):
        write_entry(cache_folder("binaries") / name, content)
        trim(cache_folder("binaries"), _SIZE_LIMIT)
    return content
