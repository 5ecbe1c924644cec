"""The C extensions that go into a binary: those of its gems, compiled if need be, and those that the user compiled."""

import re
from pathlib import Path

from pyrope.commands.requires.contents import read
from pyrope.commands.requires.gems import Gem, GemError, Gems
from pyrope.commands.requires.names import Names
from pyrope.commands.requires.patterns import ANY, Findings
from pyrope.commands.requires.requests import Request, find_requests
from pyrope.commands.requires.search import STANDARD_LIBRARY, Search, comes_with_ruby, is_development_tool
from pyrope.commands.requires.settings import shown
from pyrope.commands.requires.spares import Spares
from pyrope.errors import PyropeError
from pyrope.frontend.syntax.options import ParseOptions
from pyrope.frontend.syntax.parser import parse
from pyrope.toolchain import cross_extensions
from pyrope.toolchain.c_extensions import CExtension, is_ours, needs_shared_libraries
from pyrope.toolchain.toolchains import ZigToolchain

_POSSIBLE_FEATURE = re.compile(rb"(?<=\0)[a-z][a-z0-9_/]{1,40}(?=(?:\.rb|\.so)?\0)")


def _is_extension_of(gem: Gem, feature: str) -> bool:
    return feature.removesuffix(".so").rpartition("/")[2] in gem.extensions


class Extensions:
    def __init__(self, search: Search, gems: Gems, names: Names, cross: ZigToolchain | None) -> None:
        self._cross = cross
        self._search = search
        self._gems = gems
        self._names = names
        # For each gem whose extension is sure to be required, the places of the requests that lead to it.
        self._chains: dict[Gem, list[str]] = {}
        self._tried: set[Gem] = set()
        self._wanted: set[str] = set()
        self._paths: dict[str, str] = {}
        self._absent: dict[str, str] = {}
        self.linked: dict[Path, CExtension] = {}
        self.warnings: list[str] = []

    def note(self, method: str, feature: str, requirer: Path, chain: list[str] | None) -> bool:
        """Whether the feature, which is no Ruby file, is a C extension. `chain` is None if it may not be needed."""
        if method == "load":
            return False
        if gem := next((gem for gem in self._gems.activated.values() if _is_extension_of(gem, feature)), None):
            self._search.use_gem(gem.name)
            if chain or not self._search.is_library(requirer):
                self._wanted.add(gem.name)
            if chain:
                self._chains.setdefault(gem, chain)
            return True
        return ANY not in feature and not self._search.is_library(requirer) and self._add_own(method, feature, requirer)

    def want(self, files: list[Path]) -> None:
        """The program asks for these itself, or is sure to load them."""
        self._wanted.update(gem.name for gem in map(self._search.gem_of, files) if gem)

    def _is_optional(self, gem: Gem) -> bool:
        """It goes in only because another gem can use it."""
        if self._gems.is_bundle:
            return False
        wanted = [each for each in self._search.used_gems if each.name in self._wanted or each.is_local]
        for each in wanted:  # which grows meanwhile
            wanted += [one for one in self._search.used_gems if one.name in each.dependencies and one not in wanted]
        return gem not in wanted

    def _add_own(self, method: str, feature: str, requirer: Path) -> bool:
        stem = feature.removesuffix(".so")
        file = str(requirer.parent / f"{stem}.so") if method == "require_relative" else f"{stem}.so"
        for library in self._search.find("load", file, requirer, may_activate=False):
            if self._cross:
                advice = "Make it a gem, with `path:` in a Gemfile, and the build will compile it."
                raise PyropeError(f"{shown(library)} was not compiled for {self._cross.target}. {advice}")
            if not is_ours(library):
                advice = "Compile it again with `pyrope-ruby extconf.rb && make clean all`."
                self.warnings.append(
                    f"{shown(library)} was not made by this Pyrope's mkmf, so it is left out. {advice}"
                )
            else:
                self._add(library, library, shown(library), [] if file.startswith((".", "/")) else [stem])
            return True
        return False

    def _add(self, library: Path, place: Path, owner: str, features: list[str]) -> None:
        extension = self.linked.setdefault(library, CExtension(self._names.of(place), library, owner))
        self._paths |= dict.fromkeys([*features, self._names.of(place).removesuffix(".so")], extension.name)

    def complete(self, spares: Spares) -> None:
        """Compiles those of all the gems that go in. What their C requires may draw in more."""
        scanned: set[Path] = set()
        while True:
            for gem in [gem for gem in self._search.used_gems if gem.extensions and gem not in self._tried]:
                self._tried.add(gem)
                self._add_gem(gem)
            if not (fresh := [library for library in self.linked if library not in scanned]):
                return
            scanned.update(fresh)
            for library in fresh:
                self._add_required(library, spares)
            spares.complete()

    def _add_gem(self, gem: Gem) -> None:
        environment = cross_extensions.recipe_environment(self._cross) if self._cross else {}
        try:
            libraries = self._gems.compile_extensions(gem.name, environment)
        except GemError as error:
            if chain := self._chains.get(gem):
                places = "".join(f"\n  required from {place}" for place in reversed(chain))
                raise PyropeError(f"{chain[0]}: {error}{places}") from None
            self._absent |= dict.fromkeys(gem.extensions, gem.full_name)
            if self._depends_on_extension(gem):
                self.warnings.append(f"{error}\nIf the program loads it, it gets a LoadError.")
            return
        if self._is_optional(gem) and not self._cross and any(map(needs_shared_libraries, libraries.values())):
            self._absent |= dict.fromkeys(gem.extensions, gem.full_name)
            reason = "is optional, and the binary could not start without its shared libraries"
            self.warnings.append(f"{gem.name}'s C extension is left out: it {reason}. Add it with --include.")
            return
        for feature, library in libraries.items():
            folder = gem.libraries[0] if gem.libraries else gem.root
            if cross_extensions.defines(library, f"Init_{library.stem}") if self._cross else is_ours(library):
                self._add(library, folder / f"{feature}.so", gem.name, [feature])

    def _add_required(self, library: Path, spares: Spares) -> None:
        """C may pass any of its strings to `rb_require`, so each that names a part of Ruby's library counts."""
        content = read(library)
        if b"\0rb_require" not in content and b"\0require\0" not in content:
            return
        for feature in sorted({each.decode() for each in _POSSIBLE_FEATURE.findall(content)}):
            is_built_in = self._search.is_built_in(feature)
            is_shipped = is_built_in or (STANDARD_LIBRARY / f"{feature}.rb").is_file() or comes_with_ruby(feature)
            if is_shipped and not is_development_tool(feature, library):
                spares.built_in.update([feature] * is_built_in)
                for file in self._search.find("require", feature, library):
                    spares.add(file)

    def manifest(self) -> dict[str, dict[str, str]]:
        return {name: table for name, table in (("linked", self._paths), ("absent", self._absent)) if table}

    def _depends_on_extension(self, gem: Gem) -> bool:
        files = (file for folder in gem.libraries for file in folder.rglob("*.rb") if file.is_file())
        return any(self._requires_extension(gem, file) for file in files)

    def _requires_extension(self, gem: Gem, path: Path) -> bool:
        text = read(path)
        if b"require" not in text or not any(name.encode() in text for name in gem.extensions):
            return False
        parsed = parse(text, ParseOptions(b""))
        return parsed.program is not None and any(
            _is_extension_of(gem, pattern)
            and not self._search.is_built_in(pattern)
            and not self._search.find(each.method, pattern, path, may_activate=False)
            for each in find_requests(parsed.program, parsed.source, path, Findings())
            if isinstance(each, Request) and not each.is_rescued
            for pattern in each.patterns
        )
