"""Writing files without disturbing those who read them."""

import os
from pathlib import Path


def write_if_changed(path: Path, content: bytes | str) -> None:
    """Leaves an identical file alone, so that the build steps that depend on it do not rerun."""
    data = content.encode() if isinstance(content, str) else content
    if path.is_file() and path.read_bytes() == data:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, data)


def write_atomically(path: Path, data: bytes, mode: int = 0o666) -> None:
    """The file at `path` is either the old one or the whole new one, whatever happens."""
    partial = path.with_name(f".pyrope-{os.urandom(6).hex()}")
    try:
        with open(os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            file.write(data)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
