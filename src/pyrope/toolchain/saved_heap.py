"""Has a fresh executable boot, and appends its memory for it to start from. runtime/loading/saved_heap.h explains."""

import mmap
import struct
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from pyrope.toolchain.blocks import block

_SAVING_NAME = "pyrope: save the heap"
_SECONDS = 60
_STRETCH = struct.Struct("<2Q")
# Its bytes of pages, count of stretches, bytes of variables, whether it is compressed, and what stays as it is.
_TRAILER = struct.Struct("<4Q40s")
_WIDEST_GAP = 1 << 16


class NotSavedError(Exception):
    """The executable still works, and boots at each start."""


@dataclass(frozen=True)
class SavedHeap:
    pages: dict[int, bytes]  # in stretches, by address
    variables: bytes
    trailer_end: bytes
    is_compressed: bool = False

    @classmethod
    def parse(cls, saved: bytes) -> "SavedHeap":
        page_bytes, count, _, _, trailer_end = _TRAILER.unpack(saved[-_TRAILER.size :])
        pages, offset, variables_at = {}, 0, page_bytes + count * _STRETCH.size
        for start, size in _STRETCH.iter_unpack(saved[page_bytes:variables_at]):
            pages[start] = saved[offset : offset + size]
            offset += size
        return cls(pages, saved[variables_at : -_TRAILER.size], trailer_end)

    def to_bytes(self) -> bytes:
        stored = b"".join(map(block, self.pages.values()) if self.is_compressed else self.pages.values())
        stretches = b"".join(_STRETCH.pack(start, len(each)) for start, each in self.pages.items())
        sizes = len(stored), len(self.pages), len(self.variables)
        return stored + stretches + self.variables + _TRAILER.pack(*sizes, self.is_compressed, self.trailer_end)

    def compressed(self) -> "SavedHeap":
        """A fifth of the size, but each start then writes all of it."""
        return replace(self, is_compressed=True)

    def joined(self) -> "SavedHeap":
        """Half as large again, but it takes only a few calls to map."""
        pages: dict[int, bytes] = {}
        last = end = 0
        for start, each in self.pages.items():
            if start - end > _WIDEST_GAP:
                last = end = start
            pages[last] = pages.get(last, b"") + bytes(start - end) + each
            end = start + len(each)
        return replace(self, pages=pages)


def with_saved_heap(executable: Path, arrange: Callable[[SavedHeap], SavedHeap] = lambda heap: heap) -> bytes:
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda padding: _run(executable, padding), (0, 5000))
    if first != second:
        raise NotSavedError("two runs left different heaps, so boot keeps something that belongs to the process")
    content = executable.read_bytes()
    return content + bytes(-len(content) % mmap.PAGESIZE) + arrange(SavedHeap.parse(first)).to_bytes()


def _run(executable: Path, padding: int) -> bytes:
    """The padding moves the stack, even where addresses are not randomized."""
    try:
        done = subprocess.run(
            [_SAVING_NAME, " " * padding],
            executable=executable.absolute(),
            env={},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise NotSavedError(f"it cannot be run here: {error}") from None
    if done.returncode or not done.stdout:
        raise NotSavedError(f"boot ended with status {done.returncode}: it may have made a system call")
    return done.stdout
