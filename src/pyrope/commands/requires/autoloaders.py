"""The folders of the user's own code that Zeitwerk and Rails load, with no `require` to show it.

loader.push_dir("#{__dir__}/lib")          ->  every source file in lib/
class Application < Rails::Application     ->  those in app/, config/ and db/, and the Rake tasks
APP_PATH = File.expand_path(...)           ->  the application, which `bin/rails` leaves to Rails to require
"""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from pyrope.commands.requires.patterns import ANY, Patterns, arguments_of, constant_name, files_matching
from pyrope.frontend.syntax import nodes
from pyrope.frontend.syntax.nodes import Node
from pyrope.frontend.syntax.source import Source

# A file that has none of these words sets up no autoloader.
MENTION = rb"push_dir|for_gem|Rails::|APP_PATH"

_FOLDER_LISTS = {b"autoload_paths", b"autoload_once_paths", b"eager_load_paths"}
# What marks the root of each kind of Rails project.
_ROOT_MARKS = {b"Application": "config.ru", b"Engine": "lib"}
_RAILS_CODE = [
    *(f"{folder}/{ANY}.rb" for folder in ("app", "config/environments", "config/initializers", "config/routes", "db")),
    *(f"config/locales/{ANY}.rb", "config/routes.rb", "config/environment.rb", "config.ru"),
    *("Rakefile", "config/puma.rb"),
]
_RAILS_DATA = [
    *("app/assets", "app/views", "config/locales", "config/*.yml", "config/*.yml.enc", "public"),
    *("config.ru", "config/puma.rb"),  # which Rack and Puma read as text
]


@dataclass(frozen=True)
class Autoloaded:
    patterns: list[str]
    load_path: list[Path] = field(default_factory=list)
    # What the framework reads as data.
    data: list[Path] = field(default_factory=list)
    line: int = 0


def find_autoloaded(node: Node, patterns: Patterns, source: Source) -> Autoloaded | None:
    found = _recognize(node, patterns)
    return found and replace(found, line=source.line_at(node.start))


def _recognize(node: Node, patterns: Patterns) -> Autoloaded | None:
    match node:
        case nodes.ClassNode(superclass=nodes.ConstantPathNode() as base) if constant_name(base.parent) == b"Rails":
            return _rails_project(base.name or b"", patterns)
        case nodes.ConstantWriteNode(name=b"APP_PATH"):
            return Autoloaded(_existing([f"{each}.rb" for each in patterns.of(node.value) if ANY not in each]))
        case nodes.CallNode(name=b"push_dir"):
            return _folders(arguments_of(node)[:1], patterns)
        case nodes.CallNode(name=b"for_gem" | b"for_gem_extension") if constant_name(node.receiver) == b"Loader":
            return Autoloaded([f"{patterns.path.parent}/{ANY}.rb"])
        case nodes.CallNode(name=b"autoload_lib" | b"autoload_lib_once") if patterns.findings.rails_root:
            return Autoloaded(_existing([f"{patterns.findings.rails_root}/lib/{ANY}.rb"]))
        case nodes.CallNode(name=b"<<" | b"push" | b"unshift" | b"concat", receiver=nodes.CallNode() as receiver):
            return _folders(arguments_of(node), patterns) if receiver.name in _FOLDER_LISTS else None
        case nodes.CallOperatorWriteNode() if node.read_name in _FOLDER_LISTS:
            return _folders([node.value], patterns)
    return None


def _folders(arguments: list[Node], patterns: Patterns) -> Autoloaded:
    folders = [folder for node in arguments for folder in patterns.of(node)]
    known = [os.path.join(Path.cwd(), folder, f"{ANY}.rb") for folder in folders if not folder.startswith(ANY)]
    return Autoloaded(_existing(known) + [ANY] * (len(known) < len(folders)))


def _rails_project(kind: bytes, patterns: Patterns) -> Autoloaded | None:
    mark = _ROOT_MARKS.get(kind)
    if not (root := next((each for each in patterns.path.parents if mark and (each / mark).exists()), None)):
        return None
    patterns.findings.rails_root = root
    data = [path for glob in _RAILS_DATA for path in sorted(root.glob(glob))]
    tasks = [str(path) for path in sorted(root.glob("lib/tasks/**/*.rake"))]
    return Autoloaded(_existing([f"{root}/{each}" for each in _RAILS_CODE]) + tasks, [root / "lib"], data)


def _existing(patterns: list[str]) -> list[str]:
    return [each for each in patterns if (files_matching(each) if ANY in each else os.path.isfile(each))]
