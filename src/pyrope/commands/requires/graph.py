"""Follows a program's requests from file to file, in the order that it would load them."""

import os
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from pyrope.commands.requires import manifest
from pyrope.commands.requires.names import Names
from pyrope.commands.requires.patterns import ANY, Findings, expand_glob
from pyrope.commands.requires.requests import Request, find_requests, locates_itself
from pyrope.commands.requires.search import INSTALLATION, Search
from pyrope.commands.requires.self_readers import SelfReaders
from pyrope.errors import PyropeError, SourceError
from pyrope.frontend import units
from pyrope.frontend.bytecode.lower import lower_parsed
from pyrope.frontend.bytecode.unit import CompileError, Options
from pyrope.frontend.syntax.options import ParseOptions
from pyrope.frontend.syntax.parser import parse

# Libraries reach for these large tools on rare paths, such as a debugger's prompt. `--include` adds one.
_DEVELOPMENT_TOOLS = re.compile(
    r"(bundler|debug|drb|irb|mkmf|prism|pry|rdoc|ripper|rubygems(?!/(version|requirement)))\b"
)
_READS_FILES = re.compile(rb"\b(File|IO)\.")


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
    data_files: list[Path] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # The native libraries that it may require.
    built_in: set[str] = field(default_factory=set)


def collect(main: Path, settings: Settings) -> Graph:
    try:
        return _Walk(main, settings).run()
    except RuntimeError as error:  # how `Path.resolve` reports a loop of links, until Python 3.13
        if isinstance(cause := error.__context__, OSError):
            raise PyropeError(f"cannot read {cause.filename}: {cause.strerror}") from None
        raise


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise PyropeError(f"cannot read {path}: {error.strerror}") from None


def _shown(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


@dataclass(frozen=True)
class _Link:
    """A request that led to the file in hand."""

    place: str
    # False for one that may never run, or whose failure is rescued.
    is_needed: bool


class _Walk:
    def __init__(self, main: Path, settings: Settings) -> None:
        self._main = main
        self._settings = settings
        self._names = Names(main)
        self._search = Search(main, [Path(folder) for folder in settings.load_path], self._names)
        self._graph = Graph()
        self._manifest = manifest.Manifest()
        self._locates_itself = False
        self._seen: set[Path] = set()
        self._findings = Findings()
        self._self_readers = SelfReaders()
        self._chain: list[_Link] = []
        # The requests that a later change to the load path may yet satisfy.
        self._deferred: list[tuple[Request, Path, list[_Link]]] = []

    def run(self) -> Graph:
        self._add(self._main.resolve(), is_main=True, is_optional=False)
        for include in self._settings.includes:
            self._include(include)
        while self._deferred:
            request, path, self._chain = self._deferred.pop(0)
            self._follow(request, path, is_last_try=True)
        self._add_data_files()
        self._manifest.load_path = self._search.load_path()
        has_own_files = self._manifest.files or any(not self._search.is_library(path) for path in self._seen)
        self._manifest.locates_itself = self._locates_itself and bool(has_own_files)
        if self._settings.embeds or self._search.uses_current_folder:
            self._manifest.build_folder = self._names.of(Path.cwd())
        if self._manifest != manifest.Manifest():
            self._graph.images.append(units.lower(self._manifest.source(), manifest.NAME, Options()))
        return self._graph

    def _visit(self, path: Path, is_optional: bool) -> None:
        real = path.resolve()
        if real != path:
            self._manifest.links[self._names.of(path)] = self._names.of(real)
        if self._is_spelled_out(path):
            self._manifest.links[str(path)] = self._names.of(real)
        if real not in self._seen:
            self._seen.add(real)
            self._add(real, is_main=False, is_optional=is_optional)

    def _is_spelled_out(self, path: Path) -> bool:
        """Whether the program names it from the root. A stray "/home" must not give its owner's name away."""
        folders = (
            [] if self._search.is_library(path) else [each for each in path.parents if not self._names.holds_home(each)]
        )
        return not self._findings.absolute_paths.isdisjoint(map(str, (path, path.with_suffix(""), *folders)))

    def _add(self, path: Path, is_main: bool, is_optional: bool) -> None:
        name = self._names.main() if is_main else self._names.of(path)
        options = ParseOptions(os.fsencode(name))
        options.is_main_script = is_main
        parsed = parse(_read(self._main if is_main else path), options)
        try:
            image = lower_parsed(parsed, Options(joke=self._settings.joke, main_script=is_main))
        except CompileError as error:
            message = (
                error.message.decode(errors="replace")
                .rstrip()
                .replace(name, str(self._main) if is_main else _shown(path), 1)
            )
            if not is_optional:
                raise SourceError(message) from None
            self._graph.warnings.append(f"{message.splitlines()[0]}, so the file is left out")
            return
        self._graph.images.append(image)
        self._graph.sources.append((path, name))
        if is_main and parsed.data_offset >= 0:
            self._manifest.main_source = parsed.original_text
        assert parsed.program is not None
        if is_main:
            self._locates_itself = locates_itself(parsed.program)
        is_library = self._search.is_library(path)
        text = parsed.source.text
        if b"__FILE__" in text or (not is_library and _READS_FILES.search(text)):
            self._self_readers.scan(path, parsed.program)
        # A library's absolute paths say nothing of where the program's files are.
        findings = Findings(self._findings.constants) if is_library else self._findings
        for request in find_requests(parsed.program, parsed.source, path, findings):
            if isinstance(request, Request):
                self._follow(request, path, is_last_try=False)
            else:
                self._search.add_folders(request.folders, request.at_front)

    def _follow(self, request: Request, path: Path, is_last_try: bool) -> None:
        is_own = not self._search.is_library(path)
        is_computed = len(request.patterns) > 1 or ANY in request.patterns[0]
        is_needed = not request.is_rescued and (is_own or request.is_certain)
        link = _Link(f"{_shown(path)}:{request.line}", is_needed)
        missing = []
        self._chain.append(link)
        for pattern in request.patterns:
            files = self._resolve(request.method, pattern, path)
            for file in files:
                self._check_extension(file)
                self._visit(file, is_optional=is_computed or not self._is_needed())
            self._manifest.shows_sources |= bool(files) and is_computed and not path.is_relative_to(INSTALLATION)
            if self._search.is_built_in(pattern):
                self._graph.built_in.add(pattern.removesuffix(".so").removesuffix(".rb"))
            elif not files:
                missing.append(pattern)
        is_worth_reporting = not request.is_rescued if is_own else self._is_needed()
        self._chain.pop()
        if missing and not is_last_try:
            self._deferred.append((replace(request, patterns=missing), path, list(self._chain)))
        elif is_worth_reporting:
            self._graph.warnings += [f"{link.place}: {_describe_missing(request.method, each)}" for each in missing]

    def _is_needed(self) -> bool:
        return all(link.is_needed for link in self._chain)

    def _resolve(self, method: str, pattern: str, path: Path) -> list[Path]:
        if pattern.startswith(ANY):
            # A gem that loads wholly computed names most often loads its own files.
            gem = None if path.is_relative_to(INSTALLATION) else self._search.gem_of(path)
            return [file.resolve() for folder in gem.libraries for file in sorted(folder.rglob("*.rb"))] if gem else []
        tool = _DEVELOPMENT_TOOLS.match(pattern) if method != "require_relative" else None
        if tool and self._search.is_library(path) and not self._is_needed() and f"/{tool[1]}" not in str(path):
            return []
        return self._search.find(method, pattern, path)

    def _check_extension(self, file: Path) -> None:
        gem = self._search.gem_of(file)
        if gem is None or not gem.has_extension or not self._is_needed() or file.is_relative_to(INSTALLATION):
            return
        notice = f"the gem {gem.name} has a C extension, which cannot be built in"
        if not any(notice in warning for warning in self._graph.warnings):
            chain = "".join(f"\n  required from {link.place}" for link in reversed(self._chain))
            self._graph.warnings.append(f"{self._chain[0].place}: {notice}{chain}")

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
        files += self._self_readers.files()
        self._locates_itself |= self._main.resolve() in files
        for pattern in self._settings.embeds:
            if not (matches := self._files(pattern, "[!.]*")):
                raise PyropeError(f"--embed {pattern} matches no file")
            files += matches
        self._graph.data_files = files
        self._manifest.files = {self._names.of(file): _read(file) for file in files}


def _describe_missing(method: str, pattern: str) -> str:
    if pattern.startswith(ANY):
        return f"cannot tell which file this `{method}` loads; add the ones that it may with --include"
    return f"cannot find {pattern.replace(ANY, '*')} to {'load' if method == 'load' else 'require'}"
