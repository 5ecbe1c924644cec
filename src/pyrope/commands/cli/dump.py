"""`pyrope run --dump=insns`: lists a program's bytecode and does not run it."""

import os
import sys
from pathlib import Path

from pyrope.frontend import units
from pyrope.frontend.bytecode.unit import Options
from pyrope.vm.instructions.listing import listing


def dump_instructions(script: str | None, lines: tuple[str, ...], joke: bool) -> None:
    if lines:
        name, text = "-e", os.fsencode("\n".join(lines))
    elif script in (None, "-"):
        name, text = "-", sys.stdin.buffer.read()
    else:
        name, text = str(script), Path(str(script)).read_bytes()
    image = units.lower(text, name, Options(joke=joke, main_script=True))
    sys.stdout.buffer.write(listing(image).encode(errors="surrogateescape"))
    sys.stdout.flush()
