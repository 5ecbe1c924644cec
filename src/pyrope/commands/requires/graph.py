"""Follows a program's requests from file to file, in the order that it would load them."""

import os
import re
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from pyrope.commands.requires import manifest, quick_scan
from pyrope.commands.requires.contents import Contents, read
from pyrope.commands.requires.gems import GemError, Gems
from pyrope.commands.requires.names import Names
from pyrope.commands.requires.patterns import ANY, Findings, expand_glob
from pyrope.commands.requires.requests import BundlerRequire, Finding, GemCall, Request, find_requests, locates_itself
from pyrope.commands.requires.search import (
    INSTALLATION,
    STANDARD_LIBRARY,
    Search,
    is_development_tool,
    is_part_of_package_manager,
)
from pyrope.commands.requires.self_readers import SelfReaders
from pyrope.commands.requires.spares import Spares
from pyrope.errors import PyropeError, SourceError
from pyrope.frontend import units
from pyrope.frontend.bytecode.lower import lower_parsed
from pyrope.frontend.bytecode.unit import CompileError, Options
from pyrope.frontend.syntax.options import ParseOptions
from pyrope.frontend.syntax.parser import parse

_READS_FILES = re.compile(rb"\b(File|IO)\.")


@dataclass(frozen=True)
class Settings:
    load_path: list[Path] = field(default_factory=list)
    # Features or globs of further source files, and globs of data files.
    includes: list[str] = field(default_factory=list)
    embeds: list[str] = field(default_factory=list)
    joke: bool = False
    # The files that profiles saw run. Those among the spare ones are given to the optimizer too.
    profiled: frozenset[str] = frozenset()


@dataclass
class Graph:
    """`sources` has each image's file and its name in the binary, except for a last image that is the manifest."""

    images: list[bytes] = field(default_factory=list)
    sources: list[tuple[Path, str]] = field(default_factory=list)
    archive: bytes = b""
    data_files: list[Path] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # The native libraries that it may require.
    built_in: set[str] = field(default_factory=set)


def collect(main: Path, settings: Settings) -> Graph:
    try:
        with closing(Gems(main.resolve())) as gems:
            return _Walk(main, settings, gems).run()
    except RuntimeError as error:  # how `Path.resolve` reports a loop of links, until Python 3.13
        if isinstance(cause := error.__context__, OSError):
            raise PyropeError(f"cannot read {cause.filename}: {cause.strerror}") from None
        raise


def _shown(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


@dataclass(frozen=True)
class _Link:
    """A request that led to the file in hand."""

    place: str
    # False for one that may never run, or whose failure is rescued.
    is_needed: bool


class _Walk:
    def __init__(self, main: Path, settings: Settings, gems: Gems) -> None:
        self._gems = gems
        self._main = main
        self._settings = settings
        self._names = Names(main)
        self._search = Search(gems, [Path(folder) for folder in settings.load_path], self._names)
        self._graph = Graph()
        self._manifest = manifest.Manifest()
        self._locates_itself = False
        self._seen: set[Path] = set()
        self._linked: dict[Path, bytes] = {}  # in order, with their images. Libraries are lowered last, all at once.
        self._profiled = set(map(_place_in_library, settings.profiled))
        self._needed: set[Path] = set()
        self._package_manager_files: list[Path] = []
        self._left_out: set[str] = set()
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
        contents = Contents(self._names)
        self._add_libraries(contents)
        has_data = self._add_data_files(contents)
        self._graph.archive = contents.packed()
        self._manifest.shows_files |= any(each.text is not None for each in contents.entries.values())
        self._manifest.load_path = self._search.load_path()
        has_own_files = has_data or any(not self._search.is_library(path) for path in self._seen)
        self._manifest.locates_itself = self._locates_itself and bool(has_own_files)
        if self._settings.embeds or self._search.uses_current_folder:
            self._manifest.build_folder = self._names.of(Path.cwd())
        if self._manifest != manifest.Manifest():
            self._graph.images.append(units.lower(self._manifest.source(), manifest.NAME, Options()))
        return self._graph

    def _visit(self, path: Path, is_optional: bool) -> None:
        real = path.resolve()
        if is_part_of_package_manager(real):
            self._package_manager_files.append(real)
            return
        if real != path:
            self._manifest.links[self._names.of(path)] = self._names.of(real)
        if self._is_spelled_out(path):
            self._manifest.links[str(path)] = self._names.of(real)
        if real not in self._seen:
            self._seen.add(real)
            if self._search.is_library(real):
                self._add_library_file(real)
            else:
                self._add(real, is_main=False, is_optional=is_optional)
        if not is_optional:
            self._needed.add(real)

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
        parsed = parse(read(self._main if is_main else path), options)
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
        self._linked[path] = image
        if is_main and parsed.data_offset >= 0:
            self._manifest.main_source = parsed.original_text
        assert parsed.program is not None
        if is_main:
            self._locates_itself = locates_itself(parsed.program)
        text = parsed.source.text
        if b"__FILE__" in text or _READS_FILES.search(text):
            self._self_readers.scan(path, parsed.program)
        self._act_on(find_requests(parsed.program, parsed.source, path, self._findings), path)

    def _add_library_file(self, path: Path) -> None:
        self._linked[path] = b""
        text = read(path)
        requests, is_exact = quick_scan.scan(text)
        found: list[Finding] = [*requests]
        may_read_itself = b"__FILE__" in text and not self._search.gem_of(path)
        if (may_read_itself or not is_exact) and (parsed := parse(text, ParseOptions(b""))).program:
            if may_read_itself:
                self._self_readers.scan(path, parsed.program)
            # A library's absolute paths say nothing of where the program's files are.
            found = find_requests(parsed.program, parsed.source, path, Findings(self._findings.constants))
        self._act_on(found, path)

    def _act_on(self, findings: list[Finding], path: Path) -> None:
        for finding in findings:
            match finding:
                case Request():
                    self._follow(finding, path, is_last_try=False)
                case GemCall():
                    self._activate(finding, path)
                case BundlerRequire():
                    self._require_bundle(finding, path)
                case _:
                    self._search.add_folders(finding.folders, finding.at_front)

    def _activate(self, call: GemCall, path: Path) -> None:
        if self._search.is_library(path) and not (call.is_certain and self._is_needed()):
            return
        try:
            self._gems.activate(call.name, call.requirements)
        except GemError as error:
            if call.is_certain and self._is_needed():
                raise PyropeError(f"{_shown(path)}:{call.line}: {error}") from None
        self._search.use_gem(call.name)

    def _require_bundle(self, call: BundlerRequire, path: Path) -> None:
        if self._search.is_library(path) and call.groups is not None and not self._is_needed():
            return
        self._follow(Request("require", ["bundler"], call.line), path, is_last_try=True)
        for each in self._gems.gemfile_dependencies:
            if call.groups is None or set(call.groups) & set(each.groups):
                features = [each.name, each.name.replace("-", "/")] if each.features is None else each.features
                for feature in dict.fromkeys(features):
                    is_optional = each.features is None
                    self._follow(
                        Request("require", [feature], call.line, is_rescued=is_optional), path, is_last_try=True
                    )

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
                self._visit(file, is_optional=is_computed or not self._is_needed())
            self._manifest.shows_files |= bool(files) and is_computed and not path.is_relative_to(INSTALLATION)
            if self._search.is_built_in(pattern):
                self._graph.built_in.add(pattern.removesuffix(".so").removesuffix(".rb"))
            elif not files:
                missing.append(pattern)
        is_worth_reporting = not request.is_rescued if is_own else self._is_needed()
        if not is_own and self._search.gem_of(path):  # which goes in whole
            missing = [each for each in missing if not each.startswith(ANY)]
        if missing and is_last_try and is_worth_reporting and self._report_extension(missing[0], path):
            missing = []
        if is_last_try and not is_own and not is_worth_reporting and not path.is_relative_to(INSTALLATION):
            self._left_out.update(each for each in missing if ANY not in each)
        self._chain.pop()
        if missing and not is_last_try:
            self._deferred.append((replace(request, patterns=missing), path, list(self._chain)))
        elif is_worth_reporting:
            self._graph.warnings += [f"{link.place}: {_describe_missing(request.method, each)}" for each in missing]

    def _is_needed(self) -> bool:
        return all(link.is_needed for link in self._chain)

    def _resolve(self, method: str, pattern: str, path: Path) -> list[Path]:
        if pattern.startswith(ANY):
            # A gem that loads wholly computed names most often loads its own files. An installed one goes in whole.
            gem = self._search.gem_of(path)
            folders = gem.libraries if gem and gem.is_local else ()
            return [file.resolve() for folder in folders for file in sorted(folder.rglob("*.rb"))]
        is_optional = self._search.is_library(path) and not self._is_needed()
        if is_optional and method != "require_relative" and is_development_tool(pattern, path):
            return []
        # The standard library does not draw in whatever happens to be installed.
        may_activate = not (is_optional and path.is_relative_to(STANDARD_LIBRARY))
        try:
            return self._search.find(method, pattern, path, may_activate)
        except GemError as error:
            if self._is_needed():
                raise PyropeError(f"{self._chain[-1].place}: {error}") from None
            return []

    def _report_extension(self, feature: str, path: Path) -> bool:
        """Whether the feature that is missing is taken to be a gem's C extension."""
        stem = feature.removesuffix(".so").rpartition("/")[2]
        with_extensions = [gem for gem in self._gems.activated.values() if gem.has_extension]
        owners = (gem for gem in with_extensions if path.is_relative_to(gem.root) or stem == gem.name)
        if not (gem := next(owners, None)):
            return False
        notice = (
            f"the gem {gem.name} has a C extension, which cannot be built in; use a gem that is all Ruby in its place"
        )
        if not any(notice in warning for warning in self._graph.warnings):
            chain = "".join(f"\n  required from {link.place}" for link in reversed(self._chain))
            self._graph.warnings.append(f"{self._chain[0].place}: {notice}{chain}")
        return True

    def _include(self, include: str) -> None:
        files = self._files(include, "*.rb") or self._search.find("require", include.replace("*", ANY), self._main)
        if not files and not self._search.is_built_in(include):
            raise PyropeError(f"--include {include} matches no file")
        self._manifest.shows_files = True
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

    def _add_libraries(self, contents: Contents) -> None:
        spares = Spares(self._search, set(self._linked))
        for path in self._package_manager_files:
            spares.add(path)
        spares.complete()
        for path in [each for each in spares.sources if self._was_profiled(each)]:
            spares.sources.remove(path)
            self._linked[path] = b""
        libraries = [path for path, image in self._linked.items() if not image]
        self._linked |= contents.add_libraries(libraries, spares, self._search, self._settings.joke)
        for path, image in self._linked.items():
            if image:
                self._graph.images.append(image)
                self._graph.sources.append((path, self._names.of(path) if self._graph.sources else self._names.main()))
            elif path in self._needed:
                units.lower(read(path), _shown(path), Options(joke=self._settings.joke))  # which says what is wrong
        self._graph.built_in |= spares.built_in
        self._report_left_out(self._left_out | spares.left_out)
        if STANDARD_LIBRARY / "rubygems.rb" in spares.sources:
            contents.add_specifications(self._search, self._gems)
            self._manifest.gems = {gem.full_name: self._names.of(gem.root) for gem in self._search.used_gems}
        if STANDARD_LIBRARY / "bundler.rb" in spares.sources and self._gems.is_bundle and self._gems.project:
            self._manifest.gemfile = self._names.of(self._gems.project)
            self._manifest.dependencies = self._gems.gemfile_dependencies

    def _was_profiled(self, path: Path) -> bool:
        return (
            bool(self._profiled)
            and _place_in_library(str(path)) in self._profiled
            and not is_part_of_package_manager(path)
        )

    def _report_left_out(self, features: set[str]) -> None:
        """Of those, the ones that `pyrope run` would find here."""
        wanted = sorted(each for each in features if each.isascii() and not each.startswith((".", "/")))
        owners = set(self._gems.owners_of(wanted)) if wanted else set()
        if names := sorted(filter(None, owners - {gem.name for gem in self._search.used_gems})):
            advice = "Add those that the program needs with --include."
            self._graph.warnings.append(
                f"its gems can also use these, which are left out: {', '.join(names)}. {advice}"
            )

    def _add_data_files(self, contents: Contents) -> bool:
        files = [file.resolve() for gem in self._search.used_gems for file in gem.data_files()]
        files += self._self_readers.files()
        self._locates_itself |= self._main.resolve() in files
        for pattern in self._settings.embeds:
            if not (matches := self._files(pattern, "[!.]*")):
                raise PyropeError(f"--embed {pattern} matches no file")
            files += matches
        self._graph.data_files = files
        for file in files:
            contents.add_file(file)
        return any(not self._search.is_library(file) for file in files)


def _place_in_library(path: str) -> str:
    """The part of a library file's path that is the same on every machine, and in a binary."""
    return re.sub(r".*/(gems/[^/]+-\d[^/]*|ruby/4\.0\.0)/", r"\1/", path)


def _describe_missing(method: str, pattern: str) -> str:
    if pattern.startswith(ANY):
        return f"cannot tell which file this `{method}` loads; add the ones that it may with --include"
    return f"cannot find {pattern.replace(ANY, '*')} to {'load' if method == 'load' else 'require'}"
