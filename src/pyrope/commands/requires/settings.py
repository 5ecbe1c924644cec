"""What the command line says about the files that go into a binary."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from pyrope.commands.requires.patterns import expand_glob
from pyrope.toolchain.toolchains import ZigToolchain


@dataclass(frozen=True)
class Settings:
    load_path: list[Path] = field(default_factory=list)
    # Features or globs of further source files, and globs of data files.
    includes: list[str] = field(default_factory=list)
    embeds: list[str] = field(default_factory=list)
    joke: bool = False
    # The files that profiles saw run. Those among the spare ones are given to the optimizer too.
    profiled: frozenset[str] = frozenset()
    profiles: tuple[str, ...] = ()
    # What compiles gems' C extensions, if not the system's compiler.
    cross_toolchain: ZigToolchain | None = None


def paths_matching(pattern: str, main: Path) -> list[Path]:
    """What a glob matches from the current folder, or else from the main script's."""
    for base in (Path.cwd(), main.resolve().parent):
        if matches := [Path(os.path.normpath(base / name)) for name in expand_glob(pattern, base)]:
            return matches
    return []


def shown(path: Path) -> str:
    """As a message names it."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
