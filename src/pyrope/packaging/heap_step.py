"""Gives the interpreter its saved heap: `python -m pyrope.packaging.heap_step LINKED OUTPUT`."""

import sys
from pathlib import Path

from pyrope.toolchain.saved_heap import NotSavedError, SavedHeap, with_saved_heap

# The kernel caches one long write in huge pieces, and then counts all of a piece as resident once any of it is read.
_PIECE = 1 << 16


def main() -> None:
    linked, output = map(Path, sys.argv[1:])
    try:
        content = with_saved_heap(linked, SavedHeap.joined)
    except NotSavedError as error:
        print(f"warning: {output.name} will start slowly, with no saved heap: {error}", file=sys.stderr)
        content = linked.read_bytes()
    output.unlink(missing_ok=True)  # it may be running
    with output.open("wb", buffering=0) as file:
        for start in range(0, len(content), _PIECE):
            file.write(content[start : start + _PIECE])
    output.chmod(linked.stat().st_mode)


if __name__ == "__main__":
    main()
