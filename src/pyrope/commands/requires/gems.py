"""The gems that a program can use: those of its Gemfile.lock, or else the newest of each that is installed."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from pyrope.abi import artifacts
from pyrope.commands.requires.libraries import PROVIDED_GEMS
from pyrope.commands.requires.patterns import ANY, Findings, Patterns, arguments_of, expand_glob
from pyrope.frontend.syntax import nodes
from pyrope.frontend.syntax.options import ParseOptions
from pyrope.frontend.syntax.parser import parse

BUNDLED_HOME = artifacts.BUILT.resolve() / "lib/ruby/gems/4.0.0"

_SYSTEM_HOMES = ["var/lib/gems/*", "usr/share/rubygems-integration/*", "usr/lib/ruby/gems/*", "usr/share/gems"]
_USER_HOMES = [".gem/ruby/*", ".local/share/gem/ruby/*"]
_NOT_DATA = re.compile(
    r"^(tests?|spec|features|docs?|man|examples?|benchmarks?|bin|exe|ext|sig|rbi)/|(^|/)\.|\.(rbs?|so|gemspec)$"
    r"|^(?!VERSION)([^/.]+|[^/]+\.(md|rdoc|txt|lock))$"
)
_VERSIONED = re.compile(r"(.+?)-(\d[\w.]*)(-.+)?")


@dataclass(frozen=True)
class Gem:
    name: str
    root: Path
    specification: str
    # A checkout that belongs to the user, and not an installed copy.
    is_local: bool = False

    @property
    def libraries(self) -> list[Path]:
        declared = re.search(r"require_paths?\s*=\s*(.+)", self.specification)
        folders = re.findall(r"""["']([^"']+)["']""", declared[1]) if declared else []
        return [(self.root / folder).resolve() for folder in folders or ["lib"]]

    @property
    def has_extension(self) -> bool:
        return re.search(r"\.extensions\s*(=|<<)\s*(?!\s|\[\s*\])", self.specification) is not None

    def data_files(self) -> list[Path]:
        """What it may read at run time."""
        names = self._declared_files() if self.is_local else expand_glob("**", self.root)
        return [self.root / name for name in names if not _NOT_DATA.search(name) and (self.root / name).is_file()]

    def _declared_files(self) -> list[str]:
        if "ls-files" in self.specification and shutil.which("git"):
            listing = subprocess.run(["git", "ls-files", "-z"], cwd=self.root, capture_output=True, check=False)
            return os.fsdecode(listing.stdout).split("\0")
        program = parse(self.specification.encode(), ParseOptions(b"")).program
        patterns = Patterns(self.root / f"{self.name}.gemspec", Findings(), str(self.root))
        pending: list[nodes.Node] = [program] if program else []
        while pending:
            node = pending.pop()
            if isinstance(node, nodes.CallNode) and node.name == b"files=":
                return [name for name in _listed(patterns, arguments_of(node)[0]) if ANY not in name]
            pending += node.child_nodes()
        return []


def _listed(patterns: Patterns, node: nodes.Node) -> list[str]:
    if isinstance(node, nodes.CallNode) and node.name in (b"+", b"|") and node.receiver:
        return _listed(patterns, node.receiver) + _listed(patterns, arguments_of(node)[0])
    return patterns.of(node)


def find_gems(main: Path) -> tuple[list[Gem], list[Gem]]:
    """The gems that the program's Gemfile names, and the others that are installed."""
    project = next((folder for folder in main.parents if _is_project(folder)), None)
    installed = _installed(project)
    named = _local_gems(project) + _locked(project, installed) if project else []
    taken = {gem.name for gem in named}
    newest = {gem.name: gem for _, gem in installed if gem.name not in taken}
    return named, list(newest.values())


def _is_project(folder: Path) -> bool:
    return (folder / "Gemfile").is_file() or any(folder.glob("*.gemspec"))


def _read(path: Path) -> str:
    return path.read_text("utf-8", "replace") if path.is_file() else ""


def _homes(project: Path | None) -> list[Path]:
    """The most wanted first."""
    named = [os.environ.get("GEM_HOME", ""), *os.environ.get("GEM_PATH", "").split(":")]
    homes = [Path(folder).absolute() for folder in named if folder]
    homes += sorted(project.glob("vendor/bundle/ruby/*")) if project else []
    homes.append(BUNDLED_HOME)
    homes += [home for pattern in _USER_HOMES for home in sorted(Path(os.path.expanduser("~")).glob(pattern))]
    if ruby := shutil.which("ruby"):
        prefix = Path(ruby).resolve().parent.parent
        homes += [*sorted(prefix.glob("lib/ruby/gems/*")), prefix / "share/rubygems"]
    return homes + [home for pattern in _SYSTEM_HOMES for home in sorted(Path("/").glob(pattern))]


def _installed(project: Path | None) -> list[tuple[str, Gem]]:
    """With their versions. Of the gems with one name, the one to prefer comes last."""
    found = []
    for rank, home in enumerate(_homes(project)):
        for root in sorted(home.glob("gems/*")):
            match = _VERSIONED.fullmatch(root.name)
            if match and (home == BUNDLED_HOME or match[1] not in PROVIDED_GEMS):
                gem = Gem(match[1], root.resolve(), _read(home / "specifications" / f"{root.name}.gemspec"))
                found.append(((-rank, [int(part) for part in re.findall(r"\d+", match[2])]), match[2], gem))
    return [(version, gem) for _, version, gem in sorted(found, key=lambda entry: entry[0])]


def _locked(project: Path, installed: list[tuple[str, Gem]]) -> list[Gem]:
    lock = _read(project / "Gemfile.lock")
    by_version = {(gem.name, version): gem for version, gem in installed}
    wanted = re.findall(r"^    (\S+) \((\d[\w.]*)", lock, re.MULTILINE)
    gems = [by_version[key] for key in wanted if key in by_version]
    for revision in re.findall(r"^  revision: (\w{12})", lock, re.MULTILINE):
        gems += [_checkout(root, False) for home in _homes(project) for root in home.glob(f"bundler/gems/*-{revision}")]
    return gems


def _local_gems(project: Path) -> list[Gem]:
    gemfile = re.sub(r"(?m)^\s*#.*", "", _read(project / "Gemfile"))
    folders = re.findall(r"""\bpath(?::|\s*=>)\s*["']([^"']+)["']""", gemfile)
    folders += re.findall(r"^PATH\r?\n  remote: ([^\r\n]+)", _read(project / "Gemfile.lock"), re.MULTILINE)
    folders += ["."] if any(project.glob("*.gemspec")) else []
    return [_checkout(root, True) for root in dict.fromkeys((project / folder).resolve() for folder in folders)]


def _checkout(root: Path, is_local: bool) -> Gem:
    specification = next(iter(sorted(root.glob("*.gemspec"))), root / f"{root.name}.gemspec")
    return Gem(specification.stem, root.resolve(), _read(specification), is_local)
