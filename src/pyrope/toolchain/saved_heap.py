"""Has a fresh executable boot, and appends its memory for it to start from. runtime/loading/saved_heap.h explains."""

import mmap
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

_SAVING_NAME = "pyrope: save the heap"
_SECONDS = 60


class NotSavedError(Exception):
    """The executable still works, and boots at each start."""


def with_saved_heap(executable: Path) -> bytes:
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda padding: _run(executable, padding), (0, 5000))
    if first != second:
        raise NotSavedError("two runs left different heaps, so boot keeps something that belongs to the process")
    content = executable.read_bytes()
    return content + bytes(-len(content) % mmap.PAGESIZE) + first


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
