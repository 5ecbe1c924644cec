"""The file that a command writes."""

import os
from collections.abc import Iterable
from pathlib import Path

from pyrope.abi import artifacts
from pyrope.errors import PyropeError
from pyrope.toolchain.files import write_atomically


def require_runtime() -> None:
    if not artifacts.RUNTIME_LIBRARY.exists():
        raise PyropeError("the runtime is not built. Build it with `python -m pyrope.packaging`.")


def check_output(output: Path, sources: Iterable[Path]) -> None:
    """Refuses a bad path before any time is spent on what would go there."""
    if output.is_dir():
        raise PyropeError(f"cannot write {output}: it is a directory; name a file with -o")
    if output.exists():
        if any(source.exists() and output.samefile(source) for source in sources):
            raise PyropeError(f"cannot write {output}: it is the program's source; name another file with -o")
        if not output.is_file():
            raise PyropeError(f"cannot write {output}: it is not a regular file")
    if not output.parent.is_dir():
        raise PyropeError(f"cannot write {output}: there is no directory {output.parent}")
    if not os.access(output.parent, os.W_OK | os.X_OK) or (output.exists() and not os.access(output, os.W_OK)):
        raise PyropeError(f"cannot write {output}: Permission denied")


def write_output(output: Path, content: bytes, executable: bool) -> None:
    try:
        write_atomically(output, content, 0o777 if executable else 0o666)
    except OSError as error:
        raise PyropeError(f"cannot write {output}: {error.strerror}") from None
