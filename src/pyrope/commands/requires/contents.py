"""Turns the files that the walk chose into a binary's contents: its units, and the archive of everything else."""

import stat
from dataclasses import dataclass, field
from pathlib import Path

from pyrope.commands.requires import archive
from pyrope.commands.requires.archive import Entry
from pyrope.commands.requires.gems import Gems
from pyrope.commands.requires.lowering import Group, lower_groups
from pyrope.commands.requires.names import Names, is_within
from pyrope.commands.requires.search import STANDARD_LIBRARY, Search
from pyrope.commands.requires.spares import Spares
from pyrope.errors import PyropeError
from pyrope.frontend import units
from pyrope.frontend.bytecode.unit import Options

# A binary's gems are settled, so RubyGems need not see each `require`, and the bundle is set up already.
_REQUIRE_HOOK = STANDARD_LIBRARY / "rubygems/core_ext/kernel_require.rb"
_BUNDLER_SETUP = STANDARD_LIBRARY / "bundler/setup.rb"
_BUNDLER_SETUP_TEXT = b'autoload :Bundler, "bundler"\n'


def read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise PyropeError(f"cannot read {path}: {error.strerror}") from None


@dataclass
class Contents:
    names: Names
    entries: dict[str, Entry] = field(default_factory=dict)

    def add_file(self, path: Path) -> None:
        entry = self.entries.setdefault(self.names.of(path), Entry())
        entry.text, entry.mode = read(path), path.stat().st_mode & 0o777

    def add_unit(self, path: Path, number: int) -> None:
        self.entries.setdefault(self.names.of(path), Entry(mode=0o444)).unit = number

    def add_folder(self, path: Path) -> None:
        """So that it exists even if it is empty."""
        self.entries[self.names.of(path)] = Entry(mode=stat.S_IFDIR | 0o755)

    def add_libraries(self, linked: list[Path], spares: Spares, search: Search, joke: bool) -> dict[Path, bytes]:
        """Returns the images of the linked ones."""
        groups: dict[object, Group] = {}
        for path in [*linked, *spares.sources]:
            is_standard = is_within(path, STANDARD_LIBRARY)
            key = (
                path.relative_to(STANDARD_LIBRARY).parts[0].removesuffix(".rb") if is_standard else search.gem_of(path)
            )
            groups.setdefault(key, {})[self.names.of(path)] = path
        images = lower_groups(list(groups.values()), joke)
        for files in spares.gem_files.values():
            for path in files:
                self.add_file(path)
        if spares.gem_files:  # gems read what they find in $LOADED_FEATURES and in backtraces
            for path in [*linked, *spares.sources]:
                if is_within(path, STANDARD_LIBRARY):
                    self.add_file(path)
        for path in spares.sources:
            name = self.names.of(path)
            image = units.lower(_BUNDLER_SETUP_TEXT, name, Options()) if path == _BUNDLER_SETUP else images[name]
            self.entries.setdefault(name, Entry()).image = image or None
        return {path: images[self.names.of(path)] for path in linked}

    def add_specifications(self, search: Search, gems: Gems) -> None:
        texts = gems.default_specifications() | {
            gem.name: (gem.full_name, gem.specification) for gem in search.used_gems
        }
        for full_name, text in texts.values():
            self.entries[self.names.virtual(f"specifications/{full_name}.gemspec")] = Entry(text=text.encode())
        self.entries[self.names.of(_REQUIRE_HOOK)] = Entry(text=b"")

    def packed(self) -> bytes:
        return archive.pack(self.entries)
