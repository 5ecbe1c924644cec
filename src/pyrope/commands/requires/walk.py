"""Follows a program's requests from file to file, in the order that it would load them."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

from pyrope.commands.requires import quick_scan, switches
from pyrope.commands.requires.autoloaders import Autoloaded
from pyrope.commands.requires.contents import read
from pyrope.commands.requires.extensions import Extensions
from pyrope.commands.requires.gems import GemError, Gems
from pyrope.commands.requires.manifest import Manifest
from pyrope.commands.requires.names import Names, is_within
from pyrope.commands.requires.patterns import ANY, Findings
from pyrope.commands.requires.requests import BundlerRequire, Finding, GemCall, Request, find_requests, locates_itself
from pyrope.commands.requires.search import (
    INSTALLATION,
    Search,
    is_development_tool,
    is_part_of_package_manager,
)
from pyrope.commands.requires.self_readers import SelfReaders
from pyrope.commands.requires.settings import Settings, paths_matching, shown
from pyrope.errors import PyropeError, SourceError
from pyrope.frontend.bytecode.lower import lower_parsed
from pyrope.frontend.bytecode.unit import CompileError, Options
from pyrope.frontend.syntax.options import ParseOptions
from pyrope.frontend.syntax.parser import parse
from pyrope.toolchain.embedding import PRELUDE_PATH

_READS_FILES = re.compile(rb"\b(File|IO)\.")


@dataclass(frozen=True)
class _Link:
    """A request that led to the file in hand."""

    place: str
    # False for one that may never run, or whose failure is rescued.
    is_needed: bool
    # False too for an `autoload`, a computed name, or a call in a method or a branch.
    is_certain: bool = False


class Walk:
    """Its public attributes are what `run` finds."""

    def __init__(self, main: Path, settings: Settings, gems: Gems, search: Search, names: Names) -> None:
        self._main = main
        self._settings = settings
        self._gems = gems
        self._search = search
        self._names = names
        self._findings = Findings()
        self._chain: list[_Link] = []
        # The requests that a later change to the load path may yet satisfy.
        self._deferred: list[tuple[Request, Path, list[_Link]]] = []
        self.seen: set[Path] = set()
        self.main_image = b""  # the main script has another in `linked` if something requires it
        self.prelude_image = b""  # for the switches on its `#!` line
        self.linked: dict[Path, bytes] = {}  # in order, with their images. Libraries are lowered last, all at once.
        self.needed: set[Path] = set()
        self.package_manager_files: list[Path] = []
        self.built_in: set[str] = set()
        self.left_out: set[str] = set()
        self.expected_data: list[Path] = []
        self.locates_itself = False
        self.manifest = Manifest()
        self.self_readers = SelfReaders()
        self.extensions = Extensions(search, gems, names, settings.cross_toolchain)
        self.warnings: list[str] = []

    def run(self) -> None:
        self._add(self._main.resolve(), is_main=True, is_optional=False)
        for include in self._settings.includes:
            self._include(include)
        while self._deferred:
            request, path, self._chain = self._deferred.pop(0)
            self._follow(request, path, is_last_try=True)

    def _visit(self, path: Path, is_optional: bool) -> None:
        real = path.resolve()
        if is_part_of_package_manager(real):
            self.package_manager_files.append(real)
            return
        if real != path:
            self.manifest.links[self._names.of(path)] = self._names.of(real)
        if self._is_spelled_out(path):
            self.manifest.links[str(path)] = self._names.of(real)
        if real not in self.seen:
            self.seen.add(real)
            if self._search.is_library(real):
                self._add_library_file(real)
            else:
                self._add(real, is_main=False, is_optional=is_optional)
        if not is_optional:
            self.needed.add(real)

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
                .replace(name, str(self._main) if is_main else shown(path), 1)
            )
            if not is_optional:
                raise SourceError(message) from None
            self.warnings.append(f"{message.splitlines()[0]}, so the file is left out")
            return
        if is_main:
            self._add_prelude(switches.prelude(parsed.source.text, self._main, self.warnings), path)
            self.main_image = image
        else:
            self.linked[path] = image
        if is_main and parsed.data_offset >= 0:
            self.manifest.main_source = parsed.original_text
        assert parsed.program is not None
        if is_main:
            self.locates_itself = locates_itself(parsed.program)
        text = parsed.source.text
        if b"__FILE__" in text or _READS_FILES.search(text):
            self.self_readers.scan(path, parsed.program)
        self._act_on(find_requests(parsed.program, parsed.source, path, self._findings), path)

    def _add_prelude(self, text: bytes, main: Path) -> None:
        if text:
            parsed = parse(text, ParseOptions(PRELUDE_PATH.encode()))
            assert parsed.program is not None
            self.prelude_image = lower_parsed(parsed, Options())
            self._act_on(find_requests(parsed.program, parsed.source, main, self._findings), main)

    def _add_library_file(self, path: Path) -> None:
        self.linked[path] = b""
        text = read(path)
        requests, is_exact = quick_scan.scan(text)
        found: list[Finding] = [*requests]
        may_read_itself = b"__FILE__" in text and not self._search.gem_of(path)
        if (may_read_itself or not is_exact) and (parsed := parse(text, ParseOptions(b""))).program:
            if may_read_itself:
                self.self_readers.scan(path, parsed.program)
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
                case Autoloaded():
                    self._add_autoloaded(finding, path)
                case _:
                    self._search.add_folders(finding.folders, finding.at_front)

    def _add_autoloaded(self, found: Autoloaded, path: Path) -> None:
        if self._search.is_library(path):  # which goes in whole
            return
        self._search.add_folders(found.load_path, at_front=True)
        self.expected_data += found.data
        for pattern in found.patterns:
            self._follow(Request("autoload" if ANY in pattern else "load", [pattern], found.line), path, False)
        self.manifest.shows_files = True

    def _activate(self, call: GemCall, path: Path) -> None:
        if self._search.is_library(path) and not (call.is_certain and self._is_needed()):
            return
        try:
            self._gems.activate(call.name, call.requirements)
        except GemError as error:
            if call.is_certain and self._is_needed():
                message = f"{shown(path)}:{call.line}: {error}"
                if all(link.is_certain for link in self._chain):
                    raise PyropeError(message) from None
                self.warnings.append(message.splitlines()[0])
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
        link = _Link(f"{shown(path)}:{request.line}", is_needed, request.is_certain and not is_computed)
        missing = []
        self._chain.append(link)
        for pattern in request.patterns:
            files = self._resolve(request.method, pattern, path)
            self.extensions.want(files if is_own or self._is_needed() else [])
            for file in files:
                self._visit(file, is_optional=is_computed or not self._is_needed())
            self.manifest.shows_files |= bool(files) and is_computed and not is_within(path, INSTALLATION)
            if self._search.is_built_in(pattern):
                self.built_in.add(pattern.removesuffix(".so").removesuffix(".rb"))
            elif not files:
                missing.append(pattern)
        is_worth_reporting = not request.is_rescued if is_own else self._is_needed()
        if not is_own and self._search.gem_of(path):  # which goes in whole
            missing = [each for each in missing if not each.startswith(ANY)]
        places = [each.place for each in self._chain] if missing and self._is_needed() else None
        missing = [each for each in missing if not self.extensions.note(request.method, each, path, places)]
        if is_last_try and not is_own and not is_worth_reporting and not is_within(path, INSTALLATION):
            self.left_out.update(each for each in missing if ANY not in each)
        self._chain.pop()
        if missing and not is_last_try:
            self._deferred.append((replace(request, patterns=missing), path, list(self._chain)))
        elif is_worth_reporting:
            self.warnings += [f"{link.place}: {_describe_missing(request.method, each)}" for each in missing]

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
        # What comes with Ruby does not draw in whatever happens to be installed.
        may_activate = not (is_optional and is_within(path, INSTALLATION))
        try:
            return self._search.find(method, pattern, path, may_activate)
        except GemError as error:
            if self._is_needed():
                raise PyropeError(f"{self._chain[-1].place}: {error}") from None
            return []

    def _include(self, include: str) -> None:
        matches = paths_matching(include, self._main)
        inside = [file for match in matches for file in sorted(match.rglob("*.rb"))]
        files = [file for file in matches + inside if file.is_file()]
        files = files or self._search.find("require", include.replace("*", ANY), self._main)
        if not files and not self._search.is_built_in(include):
            raise PyropeError(f"--include {include} matches no file")
        self.manifest.shows_files = True
        self.extensions.want(files)
        for file in files:
            self._visit(file, is_optional=False)


def _describe_missing(method: str, pattern: str) -> str:
    if pattern.startswith(ANY):
        return f"cannot tell which file this `{method}` loads; add the ones that it may with --include"
    return f"cannot find {pattern.replace(ANY, '*')} to {'load' if method == 'load' else 'require'}"
