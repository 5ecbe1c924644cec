"""A program's gems. The real RubyGems and Bundler choose them, in a `pyrope-ruby` that answers our questions."""

import json
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pyrope.abi import artifacts
from pyrope.errors import PyropeError

_ORACLE = artifacts.LIBRARY / "ruby/site_ruby/4.0.0/pyrope/gem_oracle.rb"
_NOT_DATA = re.compile(
    r"^(tests?|spec|features|docs?|man|examples?|benchmarks?|bin|exe|ext|sig|rbi)/|(^|/)\.|\.(rbs?|so|gemspec)$"
    r"|^(?!VERSION)([^/.]+|[^/]+\.(md|rdoc|txt|lock))$"
)
# Under `bundle exec` these would load another Ruby's Bundler. BUNDLE_GEMFILE says all that is needed.
_NOT_INHERITED = ("RUBYOPT", "RUBYLIB", "BUNDLER_SETUP", "BUNDLER_VERSION", "PYROPE_STRESS", "PYROPE_STATS")


class GemError(PyropeError):
    """What RubyGems or Bundler refused, in their words."""


@dataclass(frozen=True)
class Gem:
    name: str
    full_name: str
    root: Path
    libraries: tuple[Path, ...]
    dependencies: tuple[str, ...]
    specification: str
    extensions: tuple[str, ...]  # the base names of its C extensions
    is_local: bool  # a checkout that belongs to the user, and not an installed copy
    files: tuple[str, ...]  # those that a local one declares

    def data_files(self) -> list[Path]:
        """What a local gem may read at run time."""
        return [self.root / name for name in self.files if not _NOT_DATA.search(name) and (self.root / name).is_file()]


@dataclass(frozen=True)
class Dependency:
    """A `gem` line of the Gemfile."""

    name: str
    groups: list[str]
    features: list[str] | None  # its `require:` option


def interpreter_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _NOT_INHERITED}


def _project_file(main: Path) -> Path | None:
    """An empty BUNDLE_GEMFILE asks for none."""
    if (named := os.environ.get("BUNDLE_GEMFILE")) is not None:
        return Path(named).absolute() if named else None
    for folder in main.parents:
        candidates = [folder / "gems.rb", folder / "Gemfile", *sorted(folder.glob("*.gemspec"))]
        if found := next((each for each in candidates if each.is_file()), None):
            return found
    return None


class Gems:
    """It starts at the first question, so a program that requires no library never waits for it."""

    def __init__(self, main: Path) -> None:
        self.project = _project_file(main)
        self.is_bundle = self.project is not None and self.project.suffix != ".gemspec"
        self.activated: dict[str, Gem] = {}
        self.gemfile_dependencies: list[Dependency] = []
        self._process: subprocess.Popen[bytes] | None = None
        self._asked: set[str] = set()

    def start(self) -> None:
        if self._process:
            return
        command = [str(artifacts.INTERPRETER), "--disable-jit", str(_ORACLE)]
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=interpreter_environment())
        try:
            listed = self._ask("start", str(self.project or ""))
        except GemError as error:
            advice = "Run `pyrope-ruby -S bundle install`, or set BUNDLE_GEMFILE= to build without it."
            place = "" if str(self.project) in str(error) else f"{self.project}: "
            raise PyropeError(f"{place}{error}\n{advice}") from None
        self.gemfile_dependencies = [Dependency(**each) for each in listed or []]

    def close(self) -> None:
        if self._process:
            self._process.communicate()

    def activate_for(self, feature: str) -> None:
        """As a `require` of the feature would. A `*` stands for any text."""
        self.start()
        if not self.is_bundle and feature not in self._asked and feature.isascii():
            self._asked.add(feature)
            self._ask("activate_matching" if "*" in feature else "require_feature", feature)

    def activate(self, name: str, requirements: list[str]) -> None:
        self.start()
        self._ask("activate", name, *requirements)

    def activate_dependencies(self) -> None:
        """RubyGems puts off choosing among the versions of a dependency until one of its files is required."""
        if self._process:
            self._ask("finish")

    def owners_of(self, features: list[str]) -> list[str | None]:
        self.start()
        return list(self._ask("owners", *features))

    def compile_extensions(self, name: str, cross: dict[str, str]) -> dict[str, Path]:
        """The gem's shared libraries, by feature. `cross` is empty, or the environment for another target."""
        return {feature: Path(library) for feature, library in self._ask("extensions", name, cross).items()}

    def default_specifications(self) -> dict[str, tuple[str, str]]:
        """For each gem of the standard library, its full name and its specification."""
        self.start()
        return {name: (full_name, text) for name, (full_name, text) in self._ask("defaults").items()}

    def _ask(self, *question: object) -> Any:
        process = self._process
        assert process and process.stdin and process.stdout
        process.stdin.write(json.dumps(question).encode() + b"\n")
        process.stdin.flush()
        if not (line := process.stdout.readline()):
            raise GemError("RubyGems stopped, for the reason above")
        answer = json.loads(line)
        for each in answer["gems"]:
            paths = {
                "root": Path(each["root"]).resolve(),
                "libraries": tuple(Path(one).resolve() for one in each["libraries"]),
            }
            lists = {name: tuple(each[name]) for name in ("dependencies", "extensions", "files")}
            self.activated[each["name"]] = Gem(**each | paths | lists)
        if "error" in answer:
            raise GemError(answer["error"])
        return answer["result"]
