"""The library files that a binary holds in case they are wanted, beyond those that the program is seen to load.

Gems load files by computed names, through each other's helpers, and read them as data. So every installed gem that the
program reaches goes in whole, with its dependencies and all of the standard library that any of its files asks for.
Spare files are left to the VM.
"""

import contextlib
import os
import re
from collections.abc import Callable
from pathlib import Path

from pyrope.commands.requires import quick_scan
from pyrope.commands.requires.gems import Gem, GemError
from pyrope.commands.requires.names import is_within
from pyrope.commands.requires.patterns import ANY
from pyrope.commands.requires.requests import Request
from pyrope.commands.requires.search import (
    INSTALLATION,
    STANDARD_LIBRARY,
    Search,
    comes_with_ruby,
    is_development_tool,
    is_part_of_package_manager,
)

# RubyGems and Bundler go in whole too, but a program has no use for their commands.
_COMMANDS = re.compile(
    r"(rubygems|bundler)/(commands|cli|templates|man|vendor/(thor|molinillo|net-http|resolv|optparse))\b"
)
_NOT_EMBEDDED = (".so", ".o", ".a", ".bundle", ".jar", ".dll")
# What went into a C extension, and what compiling it left behind. mini_portile2 builds libraries in `ports` and `tmp`.
_EXTENSION_MATERIAL = re.compile(
    r"^ports/(?!.*/share/)|^ext/(.*/)?(tmp/|Makefile$|mkmf\.log$|[^/]*\.(c|cc|cpp|h|hpp)$)"
)


def files_of(root: Path) -> list[Path]:
    found = []
    for folder, inner, names in os.walk(root):
        inner[:] = sorted(name for name in inner if name != ".git")
        found += [Path(folder, name) for name in sorted(names) if not name.endswith(_NOT_EMBEDDED)]
    return [path for path in found if path.is_file()]


def run_time_files(gem: Gem) -> list[Path]:
    files = files_of(gem.root) if gem.libraries else []
    if not gem.extensions:
        return files
    return [path for path in files if not _EXTENSION_MATERIAL.search(str(path.relative_to(gem.root)))]


class Spares:
    def __init__(self, search: Search, linked: set[Path], was_profiled: Callable[[Path], bool]) -> None:
        self._search = search
        self._was_profiled = was_profiled
        self._seen = set(linked)
        self._pending: list[Path] = []
        self._managers: set[str] = set()
        self._optional: list[tuple[Request, Path]] = []  # what gems ask for outside their dependencies
        self.sources: list[Path] = []
        self.gem_files: dict[Gem, list[Path]] = {}
        self.built_in: set[str] = set()
        self.left_out: set[str] = set()  # features that gems may ask for, and that the binary lacks

    def add(self, path: Path) -> None:
        if path not in self._seen:
            self._seen.add(path)
            self.sources.append(path)
            self._pending.append(path)
        name = (
            path.relative_to(STANDARD_LIBRARY).parts[0].removesuffix(".rb") if is_part_of_package_manager(path) else ""
        )
        if name and name not in self._managers:
            self._managers.add(name)
            self.add(STANDARD_LIBRARY / "rubygems.rb")
            self.add(STANDARD_LIBRARY / f"{name}.rb")
            for file in files_of(STANDARD_LIBRARY / name):
                if file.suffix == ".rb" and not _COMMANDS.match(str(file.relative_to(STANDARD_LIBRARY))):
                    self.add(file)

    def complete(self) -> None:
        """With no Gemfile to say otherwise, a gem also gets the installed gems that it can use, as under `run`.

        Those get only their dependencies, or one adapter could draw in everything.
        """
        self._add_dependencies()
        for request, path in list(self._optional):
            with contextlib.suppress(GemError):
                self._add_found(self._search.find(request.method, request.patterns[0], path))
        self._add_dependencies()

    def _add_found(self, files: list[Path]) -> None:
        for file in files:
            if self._search.is_library(file):
                self.add(file)

    def _add_dependencies(self) -> None:
        while self._add_gems() or self._pending:
            while self._pending:
                path = self._pending.pop()
                for request in quick_scan.scan(path.read_bytes())[0]:
                    self._follow(request, path)

    def _add_gems(self) -> bool:
        self._search.use_dependencies()
        fresh = [gem for gem in self._search.used_gems if not gem.is_local and gem not in self.gem_files]
        for gem in fresh:
            self.gem_files[gem] = run_time_files(gem)
            folders = tuple(f"{folder}/" for folder in gem.libraries)
            for path in self.gem_files[gem]:
                if path.suffix == ".rb" and (str(path).startswith(folders) or self._was_profiled(path)):
                    self.add(path)
        return bool(fresh)

    def _follow(self, request: Request, path: Path) -> None:
        pattern, is_shipped = request.patterns[0], is_within(path, INSTALLATION)
        is_manager = is_part_of_package_manager(path)
        is_within_gem = request.method == "require_relative" and not is_within(path, STANDARD_LIBRARY)
        if pattern.startswith(ANY) or is_within_gem or (is_manager and not request.is_certain):
            return
        if request.method != "require_relative" and is_development_tool(pattern, path):
            self.left_out.update([] if is_shipped else [pattern])
            return
        # This draws in no further gem yet, unless the Gemfile names it or it comes with Ruby.
        found = self._search.find(request.method, pattern, path, may_activate=False)
        if not found and ANY not in pattern and comes_with_ruby(pattern):
            found = self._search.find(request.method, pattern, path)
        self._add_found(found)
        if self._search.is_built_in(pattern):
            self.built_in.add(pattern.removesuffix(".so").removesuffix(".rb"))
        elif not found and not is_shipped and ANY not in pattern:
            self.left_out.add(pattern)
            self._optional.append((request, path))
