"""The cache of native code, which runtime/tiering/adoption.c reads. Only the holder of its lock writes to it.

KEY lists a script's modules, one to a line. Each is KEY-CHECKSUM.so, or KEY-draft-CHECKSUM.so. Beside the first that a
job made, a .json has all the profiles that it and the modules before it were made from.
"""

import json
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from pyrope.analysis.profile.format import Profile, checksum, decode
from pyrope.toolchain.cache import read_entry, trim, write_entry
from pyrope.toolchain.files import write_atomically

_SIZE_LIMIT = 256 << 20
_PROFILES_KEPT = 8
_PRIVATE = 0o600
_DRAFT = "-draft"

Profiles = dict[str, Profile]  # by the round of a run that recorded each


@dataclass
class Library:
    """A script's native code."""

    folder: Path
    modules: list[str]
    profiles: Profiles = field(default_factory=dict)

    @classmethod
    def of(cls, folder: Path, listed: str) -> "Library":
        stored = (read_entry((folder / name).with_suffix(".json")) for name in reversed(listed.split()))
        newest = next(filter(None, stored), None)
        return cls(folder, listed.split(), decode(newest, Profiles) if newest else {})

    @property
    def has_drafts(self) -> bool:
        return any(_DRAFT in name for name in self.modules)

    def publish(self, keys: list[str], module: bytes, is_draft: bool, profiles: Profiles) -> None:
        """A draft adds to the modules that there are. Any other takes their place."""
        path = self.folder / f"{keys[0]}{_DRAFT * is_draft}-{checksum(module)}.so"
        if profiles is not self.profiles or not is_draft:
            first, *later = profiles.items()  # the first is the only one that saw everything
            kept = dict([first, *later[1 - _PROFILES_KEPT :]])
            write_entry(path.with_suffix(".json"), json.dumps(msgspec.to_builtins(kept)).encode())
        write_atomically(path, module, _PRIVATE)
        self.modules, self.profiles = [*self.modules * is_draft, path.name], profiles
        for key in keys:
            write_atomically(self.folder / key, "".join(f"{name}\n" for name in self.modules).encode(), _PRIVATE)
        for each in self.folder.glob(f"{keys[0]}-*"):
            if each.with_suffix(".so").name not in self.modules:
                each.unlink()
        trim(self.folder, _SIZE_LIMIT)


def listed_under(folder: Path, key: str) -> str:
    try:
        return (folder / key).read_text("ascii")
    except (OSError, ValueError):
        return ""
