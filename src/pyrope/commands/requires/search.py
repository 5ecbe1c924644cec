"""Finds the files that a request names, as the runtime would."""

import os
import re
from functools import cache
from pathlib import Path

from pyrope.abi import artifacts, libraries
from pyrope.commands.requires.gems import Gem, Gems
from pyrope.commands.requires.names import Names, is_within
from pyrope.commands.requires.patterns import ANY, files_matching
from pyrope.vm import core_library

INSTALLATION = (artifacts.BUILT / "lib/ruby").resolve()
STANDARD_LIBRARY = INSTALLATION / "4.0.0"

# Where Debian keeps the libraries that it does not install as gems.
_VENDOR_LIBRARY = Path("/usr/lib/ruby/vendor_ruby")
_NEEDS_NO_FILE = {Path(feature).with_suffix("").as_posix() for feature in libraries.PRELOADED + libraries.REPLACEMENTS}
_NATIVE_PREFIX = "Internal::Library_"
SITE_LIBRARY = INSTALLATION / "site_ruby/4.0.0"
_DEVELOPMENT_TOOLS = re.compile(r"(debug|drb|irb|minitest|mkmf|pry|rake|rdoc|test/unit)\b")


def is_development_tool(feature: str, requirer: Path) -> bool:
    """Libraries reach for these large tools on rare paths, such as a debugger's prompt. `--include` adds one."""
    tool = _DEVELOPMENT_TOOLS.match(feature)
    return tool is not None and f"/{tool[1]}" not in str(requirer)


@cache
def _shipped_gem_libraries() -> list[Path]:
    return sorted(INSTALLATION.glob("gems/*/gems/*/lib"))


def comes_with_ruby(feature: str) -> bool:
    """Gems such as logger were once in the standard library, and older gems use them with no declared dependency."""
    return any(os.path.isfile(f"{folder}/{feature.removesuffix('.rb')}.rb") for folder in _shipped_gem_libraries())


def is_part_of_package_manager(path: Path) -> bool:
    return str(path).startswith((f"{STANDARD_LIBRARY}/rubygems", f"{STANDARD_LIBRARY}/bundler"))


@cache
def _native_libraries() -> set[str]:
    names = [name for unit in core_library.load() for name in unit.autoload if name.startswith(_NATIVE_PREFIX)]
    return {name.removeprefix(_NATIVE_PREFIX).replace("__", "/") for name in names}


def _adds_to_preloaded(file: str) -> bool:
    """As pathname.rb does to pathname.so."""
    return f"{file.removesuffix('.rb')}.so" in libraries.PRELOADED and (STANDARD_LIBRARY / file).is_file()


def _ruby_half(feature: str) -> str:
    """The feature itself, or for a native library the Ruby file that the runtime loads with it."""
    name = feature.removesuffix(".so")
    if feature == name and (STANDARD_LIBRARY / f"{name}.rb").is_file():
        return feature
    return libraries.COMPANIONS.get(name) or libraries.PREREQUISITES.get(name) or feature


class Search:
    def __init__(self, gems: Gems, load_path: list[Path], names: Names) -> None:
        self._gems = gems
        self._names = names
        self._front = [folder.resolve() for folder in load_path]
        self._back: list[Path] = []
        # The folders that the binary's $LOAD_PATH must start with, and the gems that something was found in.
        self._used: set[Path] = set()
        self._given = list(self._front)
        self.used_gems: list[Gem] = []
        self._gems_by_root: dict[str, Gem] = {}
        self.uses_current_folder = False
        names.mount(INSTALLATION, "lib/ruby")
        names.mount(_VENDOR_LIBRARY, "vendor")

    def add_folders(self, folders: list[Path], at_front: bool) -> None:
        resolved = [Path(os.path.abspath(folder)) for folder in folders]
        self.uses_current_folder |= not all(folder.is_absolute() for folder in folders)
        if at_front:
            self._front[:0] = resolved
        else:
            self._back += resolved

    def load_path(self) -> list[str]:
        of_gems = [folder for gem in self._gems.activated.values() if gem in self.used_gems for folder in gem.libraries]
        shared = [folder for folder in (SITE_LIBRARY, STANDARD_LIBRARY, _VENDOR_LIBRARY) if folder in self._used]
        return [self._names.of(folder) for folder in self._given + of_gems + shared]

    def gem_of(self, path: Path) -> Gem | None:
        """The innermost, since a project may have its gems installed inside it."""
        folder = str(path)
        while folder := folder.rpartition("/")[0]:
            if folder in self._gems_by_root:
                return self._gems_by_root[folder]
        return None

    def is_library(self, path: Path) -> bool:
        """Whether it is someone else's code, and not the user's own."""
        gem = self.gem_of(path)
        return is_within(path, INSTALLATION) or is_within(path, _VENDOR_LIBRARY) or bool(gem and not gem.is_local)

    def is_built_in(self, feature: str) -> bool:
        name = feature.removesuffix(".so").removesuffix(".rb")
        return name in _NEEDS_NO_FILE or name in _native_libraries()

    def find(self, method: str, pattern: str, requirer: Path, may_activate: bool = True) -> list[Path]:
        if method != "require_relative":
            pattern = _ruby_half(pattern)
        if pattern.endswith(ANY) or (method != "load" and not pattern.endswith(".rb")):
            pattern += ".rb"
        if method == "require_relative":
            return _matches(requirer.parent, pattern)
        if pattern.startswith(("/", "./", "../")):
            return self._from_current_folder(pattern, requirer)
        if pattern.removesuffix(".rb") in _NEEDS_NO_FILE and not _adds_to_preloaded(pattern):
            return []
        if may_activate and not any(_matches(folder, pattern) for folder in self._front):
            self._gems.activate_for(pattern.removesuffix(".rb").replace(ANY, "*"))
        found: list[Path] = []
        is_native = pattern.removesuffix(".rb") in _native_libraries()
        folders: list[tuple[Path, Gem | None]] = [(each, None) for each in self._front]
        folders += [(folder, gem) for gem in self._gems.activated.values() for folder in gem.libraries]
        folders += [(each, None) for each in (SITE_LIBRARY, STANDARD_LIBRARY, *self._back, _VENDOR_LIBRARY)]
        for folder, gem in folders:
            if matches := _matches(folder, pattern):
                self._use(folder, gem)
                found += matches
            if ANY not in pattern and (found or (is_native and folder == STANDARD_LIBRARY)):
                break
        return found or (self._from_current_folder(pattern, requirer) if method == "load" else [])

    def _from_current_folder(self, pattern: str, requirer: Path) -> list[Path]:
        """What a library finds around it at run time is no business of the build's. Nor is all of another folder."""
        names_any_file = pattern.lstrip("./").startswith(ANY)
        if names_any_file and (self.is_library(requirer) or not self._names.program_is_within(Path.cwd())):
            return []
        found = _matches(Path.cwd(), pattern)
        self.uses_current_folder |= bool(found) and not pattern.startswith("/")
        return [path for path in found if self.is_library(path)] if self.is_library(requirer) else found

    def use_dependencies(self) -> None:
        self._gems.activate_dependencies()
        for gem in self.used_gems:  # which grows meanwhile
            for name in gem.dependencies:
                self.use_gem(name)

    def use_gem(self, name: str) -> None:
        gem = self._gems.activated.get(name)
        if gem and all(each.name != name for each in self.used_gems):
            self.used_gems.append(gem)
            self._gems_by_root.setdefault(str(gem.root), gem)
            if not gem.is_local:
                self._names.mount(gem.root, f"gems/{gem.full_name}")

    def _use(self, folder: Path, gem: Gem | None) -> None:
        self._used.add(folder)
        if gem:
            self.use_gem(gem.name)


def _matches(folder: Path, pattern: str) -> list[Path]:
    path = os.path.normpath(os.path.join(folder, pattern).replace(ANY, "\1")).replace("\1", ANY)
    if ANY in path:
        return [] if path.startswith(f"/{ANY}") else files_matching(path)
    return [Path(path)] if os.path.isfile(path) else []
