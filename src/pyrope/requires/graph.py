"""Follows a program's requests from file to file, in the order that it would load them."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from pyrope import units
from pyrope.bytecode.unit import Options
from pyrope.errors import PyropeError, SourceError
from pyrope.requires import manifest
from pyrope.requires.gems import Gem
from pyrope.requires.names import Names
from pyrope.requires.patterns import ANY, expand_glob
from pyrope.requires.requests import LoadPathChange, Request, find_requests
from pyrope.requires.search import INSTALLATION, Search
from pyrope.syntax.options import ParseOptions
from pyrope.syntax.parser import parse


@dataclass(frozen=True)
class Settings:
    load_path: list[Path] = field(default_factory=list)
    # Features or globs of further source files, and globs of data files.
    includes: list[str] = field(default_factory=list)
    embeds: list[str] = field(default_factory=list)
    joke: bool = False


@dataclass
class Graph:
    """`sources` has each image's file and its name in the binary, except for a last image that is the manifest."""

    images: list[bytes] = field(default_factory=list)
    sources: list[tuple[Path, str]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def collect(main: Path, settings: Settings) -> Graph:
    return _Walk(main, settings).run()


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise PyropeError(f"cannot read {path}: {error.strerror}") from None


def _shown(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


class _Walk:
    def __init__(self, main: Path, settings: Settings) -> None:
        self._main = main
        self._settings = settings
        self._names = Names(main)
        self._search = Search(main, [Path(folder) for folder in settings.load_path], self._names)
        self._graph = Graph()
        self._manifest = manifest.Manifest()
        self._seen: set[Path] = set()
        self._constants: dict[bytes, list[str]] = {}
        # The requests that led to the file in hand.
        self._chain: list[str] = []
        # Those that a later change to the load path may yet satisfy.
        self._deferred: list[tuple[Request, Path, list[str]]] = []

    def run(self) -> Graph:
        self._visit(self._main.resolve(), is_optional=False)
        for include in self._settings.includes:
            self._include(include)
        while self._deferred:
            request, path, self._chain = self._deferred.pop(0)
            self._follow(request, path, is_last_try=True)
        self._add_data_files()
        self._manifest.load_path = self._search.load_path()
        if self._manifest != manifest.Manifest():
            self._graph.images.append(units.lower(self._manifest.source(), manifest.NAME, Options()))
        return self._graph

    def _visit(self, path: Path, is_optional: bool) -> None:
        if path in self._seen:
            return
        is_main = not self._seen
        self._seen.add(path)
        text = _read(self._main if is_main else path)
        name = self._names.main() if is_main else self._names.of(path)
        try:
            image = units.lower(text, name, Options(joke=self._settings.joke, main_script=is_main))
        except SourceError as error:
            message = str(error) if is_main else str(error).replace(name, _shown(path), 1)
            if not is_optional:
                raise SourceError(message) from None
            self._graph.warnings.append(f"{message.splitlines()[0]}, so the file is left out")
            return
        self._graph.images.append(image)
        self._graph.sources.append((path, name))
        self._scan(path, text, is_main)

    def _scan(self, path: Path, text: bytes, is_main: bool) -> None:
        options = ParseOptions(os.fsencode(path))
        options.is_main_script = is_main
        parsed = parse(text, options)
        assert parsed.program is not None
        if is_main and parsed.data_offset >= 0:
            self._manifest.main_source = text
        for request in find_requests(parsed.program, parsed.source, path, self._constants):
            if isinstance(request, LoadPathChange):
                self._search.add_folders(request.folders, request.at_front)
            else:
                self._follow(request, path, is_last_try=False)

    def _follow(self, request: Request, path: Path, is_last_try: bool) -> None:
        place = f"{_shown(path)}:{request.line}"
        is_library = path.is_relative_to(INSTALLATION)
        gem = self._search.gem_of(path)
        is_computed = len(request.patterns) > 1 or ANY in request.patterns[0]
        missing = []
        self._chain.append(place)
        for pattern in request.patterns:
            files = self._resolve(request.method, pattern, path, None if is_library else gem)
            for file in files:
                self._check_extension(file, request)
                self._visit(file, is_optional=is_computed or request.is_rescued or is_library)
            self._manifest.shows_sources |= bool(files) and is_computed and not is_library
            if not files and not self._search.is_built_in(pattern):
                missing.append(pattern)
        self._chain.pop()
        if missing and not is_last_try:
            retry = Request(request.method, missing, request.line, request.is_rescued, request.is_certain)
            self._deferred.append((retry, path, list(self._chain)))
        elif missing and not request.is_rescued and not is_library and (request.is_certain or not gem or gem.is_local):
            self._graph.warnings += [f"{place}: {_describe_missing(request.method, each)}" for each in missing]

    def _resolve(self, method: str, pattern: str, path: Path, gem: Gem | None) -> list[Path]:
        if not pattern.startswith(ANY):
            return self._search.find(method, pattern, path)
        # A gem that loads wholly computed names most often loads its own files.
        return [file.resolve() for folder in gem.libraries for file in sorted(folder.rglob("*.rb"))] if gem else []

    def _check_extension(self, file: Path, request: Request) -> None:
        gem = self._search.gem_of(file)
        if gem is None or not gem.has_extension or request.is_rescued or file.is_relative_to(INSTALLATION):
            return
        notice = f"the gem {gem.name} has a C extension, which cannot be built in"
        if not any(notice in warning for warning in self._graph.warnings):
            chain = "".join(f"\n  required from {place}" for place in reversed(self._chain))
            self._graph.warnings.append(f"{self._chain[0] if self._chain else self._main}: {notice}{chain}")

    def _include(self, include: str) -> None:
        files = self._files(include, "*.rb") or self._search.find("require", include.replace("*", ANY), self._main)
        if not files and not self._search.is_built_in(include):
            raise PyropeError(f"--include {include} matches no file")
        self._manifest.shows_sources = True
        for file in files:
            self._visit(file, is_optional=False)

    def _files(self, pattern: str, within_folders: str) -> list[Path]:
        """What a glob matches from the current folder, or else from the main script's."""
        for base in (Path.cwd(), self._main.resolve().parent):
            matches = [Path(os.path.normpath(base / name)) for name in expand_glob(pattern, base)]
            inside = [file for match in matches if match.is_dir() for file in sorted(match.rglob(within_folders))]
            if files := [file for file in matches + inside if file.is_file()]:
                return files
        return []

    def _add_data_files(self) -> None:
        gems = [gem for gem in self._search.used_gems if not gem.root.resolve().is_relative_to(INSTALLATION)]
        files = [file.resolve() for gem in gems for file in gem.data_files()]
        for pattern in self._settings.embeds:
            if not (matches := self._files(pattern, "[!.]*")):
                raise PyropeError(f"--embed {pattern} matches no file")
            files += matches
        self._manifest.files = {self._names.of(file): _read(file) for file in files}


def _describe_missing(method: str, pattern: str) -> str:
    if pattern.startswith(ANY):
        return f"cannot tell which file this `{method}` loads; add the ones that it may with --include"
    return f"cannot find {pattern.replace(ANY, '*')} to {'load' if method == 'load' else 'require'}"
