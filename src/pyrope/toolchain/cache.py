"""The user's cache. Everything in it is named by a digest of what it was made from, so deleting it is safe."""

import contextlib
import hashlib
import os
import time
from pathlib import Path

from pyrope.abi import artifacts

DAY = 24 * 60 * 60
DAYS_KEPT = 14
PRIVATE = 0o700


def cache_root() -> Path:
    configured = os.environ.get("XDG_CACHE_HOME", "")
    return Path(configured if os.path.isabs(configured) else os.path.expanduser("~/.cache")) / "pyrope"


def cache_folder(name: str) -> Path:
    """Raises OSError if it cannot be made."""
    folder = cache_root() / name
    for each in (folder.parent, folder):
        each.mkdir(PRIVATE, parents=True, exist_ok=True)
    return folder


def trim(folder: Path, size_limit: int) -> None:
    """Removes what was used longest ago, until the rest fits."""
    entries = [(entry, entry.lstat()) for entry in folder.iterdir() if entry.suffix != ".lock"]
    size = 0
    for entry, status in sorted(entries, key=lambda each: -max(each[1].st_atime, each[1].st_mtime)):
        size += max(status.st_size, status.st_blksize)
        if size > size_limit:
            entry.unlink(missing_ok=True)


def prune(folder: Path) -> None:
    """Once a day, removes what was last used long ago."""
    marker, now = folder / "pruned", time.time()
    if marker.exists() and marker.stat().st_mtime > now - DAY:
        return
    marker.touch()
    for entry in folder.iterdir():
        with contextlib.suppress(FileNotFoundError):
            status = entry.stat()
            if max(status.st_mtime, status.st_atime) < now - DAYS_KEPT * DAY:
                entry.unlink()


def is_cached(entry: Path) -> bool:
    """Marks it as used, so that another build does not prune it. A power cut can leave a new file empty."""
    with contextlib.suppress(OSError):
        os.utime(entry)
    return entry.exists() and entry.stat().st_size > 0


def digest(*parts: bytes | str) -> str:
    state = hashlib.sha256()
    for part in parts:
        data = os.fsencode(part)
        state.update(b"%d:" % len(data))
        state.update(data)
    return state.hexdigest()[:40]


def file_identity(path: str | Path) -> str:
    status = os.stat(path)
    return f"{path} {status.st_size} {status.st_mtime_ns}"


def package_fingerprint() -> str:
    """Changes whenever the compiler or its runtime does, as they do all the time in a checkout."""
    files = [artifacts.RUNTIME_LIBRARY, artifacts.PRIMITIVES, *sorted(artifacts.BUILT.parent.rglob("*.py"))]
    return digest(*map(file_identity, files))
