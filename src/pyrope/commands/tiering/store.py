"""The cache of native code, which core/tiering/native_cache.rb reads. Only the holder of its lock writes to it.

KEY is a link to KEY-CHECKSUM.so, and KEY-CHECKSUM.json has the profiles that the library was made from.
"""

import json
from pathlib import Path

import msgspec

from pyrope.analysis.profile.format import Profile, checksum, decode
from pyrope.toolchain.cache import read_entry, trim, write_entry
from pyrope.toolchain.files import write_atomically

_SIZE_LIMIT = 256 << 20
_PROFILES_KEPT = 8
_PRIVATE = 0o600


def profiles_behind(folder: Path, library: str | None) -> list[Profile]:
    stored = read_entry((folder / library).with_suffix(".json")) if library else None
    return decode(stored, list[Profile]) if stored else []


def publish(folder: Path, key: str, library: bytes, profiles: list[Profile]) -> None:
    path = folder / f"{key}-{checksum(library)}.so"
    kept = [*profiles[:1], *profiles[1:][1 - _PROFILES_KEPT :]]  # the first is the only one that saw everything
    write_entry(path.with_suffix(".json"), json.dumps(msgspec.to_builtins(kept)).encode())
    write_atomically(path, library, _PRIVATE)
    draft = folder / "link"
    draft.unlink(missing_ok=True)
    draft.symlink_to(path.name)
    draft.replace(folder / key)
    for outdated in folder.glob(f"{key}-*"):
        if outdated.stem != path.stem:
            outdated.unlink()
    trim(folder, _SIZE_LIMIT)
