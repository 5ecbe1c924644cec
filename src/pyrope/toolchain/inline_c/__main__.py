"""`python -m pyrope.toolchain.inline_c SOURCE < IMAGE`: prints the path of a shared library with the image's snippets.

The interpreter runs this when it loads a file that has inline C.
"""

import os
import sys
from pathlib import Path

from pyrope.errors import PyropeError
from pyrope.toolchain.c_builder import open_c_builder
from pyrope.toolchain.inline_c.objects import compile_inline_c, environment_flags
from pyrope.toolchain.inline_c.snippets import InlineFile, read_snippets


def build_library(source: Path, image: bytes) -> Path:
    with open_c_builder(debug=False) as c_builder:
        if c_builder.cache == c_builder.folder:
            raise PyropeError("running inline C needs a cache folder that can be written; set XDG_CACHE_HOME")
        objects = compile_inline_c(
            c_builder, [InlineFile(source, read_snippets(image))], "library_snippets", ("-fPIC",)
        )
        return c_builder.link_shared(objects, [*environment_flags("LDFLAGS"), "-lm"])


if __name__ == "__main__":
    try:
        sys.stdout.buffer.write(os.fsencode(build_library(Path(sys.argv[1]), sys.stdin.buffer.read())))
    except (PyropeError, OSError) as error:
        sys.stdout.buffer.write(os.fsencode(str(error)))
        sys.exit(1)
