"""The user's cache. Everything in it is named by a digest of what it was made from, so deleting it is safe.

An entry ends in a digest of its name and content, and one that does not match counts as missing. The linker and the
loader ignore those bytes, so objects and libraries are used where they lie.
"""

import contextlib
import errno
import fcntl
import hashlib
import os
import shutil
import time
from collections.abc import Iterator
from pathlib import Path

from pyrope.abi import artifacts
from pyrope.toolchain.files import write_atomically

DAY = 24 * 60 * 60
DAYS_KEPT = 14
PRIVATE = 0o700
_SEAL_SIZE = hashlib.sha256().digest_size


def cache_root() -> Path:
    configured = os.environ.get("XDG_CACHE_HOME", "")
    return Path(configured if os.path.isabs(configured) else os.path.expanduser("~/.cache")) / "pyrope"


def cache_folder(name: str) -> Path:
    """Raises OSError if it cannot be made, or if another user could put code there for us to link."""
    folder = cache_root() / name
    # Checking before making also keeps `sudo` from leaving root's files in someone's home.
    _require_own(next(each for each in [folder, *folder.parents] if each.exists()))
    for each in (folder.parent, folder):
        each.mkdir(PRIVATE, parents=True, exist_ok=True)
        if _require_own(each).st_mode & 0o022:
            raise PermissionError(errno.EACCES, "other users can write to it", str(each))
    return folder


@contextlib.contextmanager
def exclusively(entry: Path) -> Iterator[None]:
    """For an entry that is costly to make, so that builds which want it at the same time make it once."""
    with entry.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _require_own(path: Path) -> os.stat_result:
    status = path.stat()
    if status.st_uid != os.geteuid():
        raise PermissionError(errno.EACCES, "it belongs to another user", str(path))
    return status


def _seal(entry: Path, content: bytes) -> bytes:
    return hashlib.sha256(os.fsencode(entry.name) + content).digest()


def write_entry(entry: Path, content: bytes) -> None:
    write_atomically(entry, content + _seal(entry, content), 0o600)


def read_entry(entry: Path) -> bytes | None:
    """None unless it is whole and ours. Marks it as used, so that another build does not prune it."""
    try:
        _require_own(entry)
        sealed = entry.read_bytes()
    except OSError:
        return None
    with contextlib.suppress(OSError):
        os.utime(entry)
    content = sealed[:-_SEAL_SIZE]
    return content if sealed[-_SEAL_SIZE:] == _seal(entry, content) else None


def is_cached(entry: Path) -> bool:
    return read_entry(entry) is not None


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
            if max(status.st_mtime, status.st_atime) >= now - DAYS_KEPT * DAY:
                continue
            if entry.is_dir():
                shutil.rmtree(entry)
            else:
                entry.unlink()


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
