"""What an expression that names a file can evaluate to, as far as the source tells.

File.join(__dir__, "driver", name)     ->  ["/app/lib/driver/" + ANY]
%w[a b].each { require "x/#{it}" }     ->  ["x/a", "x/b"]
"""

import glob
import os
import re
from dataclasses import dataclass, field
from itertools import islice, product
from pathlib import Path

from pyrope.frontend.syntax import nodes
from pyrope.frontend.syntax.nodes import Node

# Stands for any text. No path holds it.
ANY = "\0"

_MOST_ALTERNATIVES = 2000
_UNCHANGED = {b"to_s", b"to_path", b"freeze", b"dup", b"sort", b"uniq", b"reverse", b"realpath", b"cleanpath"}
_FILTERS = {b"select", b"reject", b"filter", b"sort_by", b"grep", b"grep_v", b"-"}


def arguments_of(call: nodes.CallNode) -> list[Node]:
    return call.arguments.arguments if call.arguments else []


def constant_name(node: Node | None) -> bytes | None:
    return node.name if isinstance(node, nodes.ConstantReadNode | nodes.ConstantPathNode) else None


def is_own_name(node: Node | None) -> bool:
    is_program_name = isinstance(node, nodes.GlobalVariableReadNode) and node.name in (b"$0", b"$PROGRAM_NAME")
    return is_program_name or isinstance(node, nodes.SourceFileNode)


def files_matching(pattern: str) -> list[Path]:
    """The files that an absolute pattern can name. Hidden ones only where it spells their folders out."""
    head = pattern.partition(ANY)[0]
    matcher = re.compile(".*".join(map(re.escape, pattern.split(ANY))), re.DOTALL)
    found = glob.glob(glob.escape(head) + "*") + glob.glob(glob.escape(head) + "*/**", recursive=True)
    return sorted(Path(each) for each in found if matcher.fullmatch(each) and os.path.isfile(each))


def expand_glob(pattern: str, base: Path) -> list[str]:
    """Ruby's `Dir.glob`, braces included."""
    if braces := re.search(r"\{([^{}]*)\}", pattern):
        spellings = [pattern[: braces.start()] + choice + pattern[braces.end() :] for choice in braces[1].split(",")]
        return [found for spelling in spellings for found in expand_glob(spelling, base)]
    return sorted(glob.glob(pattern.replace(ANY, "*"), root_dir=base, recursive=True))


@dataclass
class Findings:
    """What the files read so far have shown."""

    # By the last part of each name.
    constants: dict[bytes, list[str]] = field(default_factory=dict)
    # The absolute paths that are spelled out, which mean the same wherever the binary lies.
    absolute_paths: set[str] = field(default_factory=set)
    rails_root: Path | None = None


class Patterns:
    """An array's patterns are those of its elements."""

    def __init__(self, path: Path, findings: Findings, folder: str = ".") -> None:
        self.path = path
        self.findings = findings
        self.folder = folder
        self.variables: dict[bytes, list[str]] = {}

    def of(self, node: Node | None) -> list[str]:
        match node:
            case nodes.StringNode() | nodes.SymbolNode():
                text = os.fsdecode(node.unescaped)
                if text.startswith("/") and text.strip("/"):
                    self.findings.absolute_paths.add(text.rstrip("/"))
                return [text]
            case _ if is_own_name(node):
                return [str(self.path)]
            case nodes.InterpolatedStringNode():
                return ["".join(parts) for parts in self._combinations(node.parts)]
            case nodes.EmbeddedStatementsNode():
                return self.of(node.statements)
            case nodes.ParenthesesNode():
                return self.of(node.body)
            case nodes.StatementsNode() if node.body:
                return self.of(node.body[-1])
            case nodes.ArrayNode():
                return [pattern for element in node.elements for pattern in self.of(element)]
            case nodes.SplatNode():
                return self.of(node.expression)
            case nodes.LocalVariableReadNode():
                return self.variables.get(node.name, [ANY])
            case nodes.ItLocalVariableReadNode():
                return self.variables.get(b"it", [ANY])
            case nodes.CallNode():
                return self._call(node)
        return self.findings.constants.get(constant_name(node) or b"", [ANY])

    def _combinations(self, parts: list[Node]) -> list[tuple[str, ...]]:
        return list(islice(product(*map(self.of, parts)), _MOST_ALTERNATIVES))

    def _call(self, call: nodes.CallNode) -> list[str]:
        arguments, owner = arguments_of(call), constant_name(call.receiver)
        if call.receiver is None and call.name == b"__dir__":
            return [str(self.path.parent)]
        if call.name == b"root" and self.findings.rails_root and _is_rails(call.receiver):
            return [str(self.findings.rails_root)]
        if (owner, call.name) in ((b"Pathname", b"new"), (None, b"Pathname")) and arguments:
            return self.of(arguments[0])
        if owner == b"Dir" and arguments:
            return self._listing(call.name, arguments)
        if owner == b"File" and arguments:
            levels = arguments[-1].value if isinstance(arguments[-1], nodes.IntegerNode) else 1
            return [_file_method(call.name, values, levels) for values in self._combinations(arguments)]
        if call.receiver is None:
            return [ANY]
        if call.name in _UNCHANGED | _FILTERS:
            return self.of(call.receiver)
        operands = self._combinations([call.receiver, *arguments])
        if call.name in (b"+", b"<<"):
            return ["".join(values) for values in operands]
        if call.name in (b"chomp", b"delete_suffix"):
            return [values[0].removesuffix(values[-1] if arguments else "\n") for values in operands]
        name = {b"/": b"join", b"parent": b"dirname"}.get(call.name, call.name)
        is_pathname = not isinstance(call.receiver, nodes.ArrayNode)
        return [_file_method(name, values, 1) for values in operands] if is_pathname else [ANY]

    def _listing(self, name: bytes, arguments: list[Node]) -> list[str]:
        if name in (b"children", b"entries", b"each_child", b"foreach"):
            folders = [Path(each) for each in self.of(arguments[0]) if ANY not in each and os.path.isabs(each)]
            return [entry for folder in folders for entry in expand_glob("*", folder)] or [ANY]
        if name not in (b"[]", b"glob"):
            return [ANY]
        base = next(
            (each for each in self.of(keyword_argument(arguments[-1], b"base")) if ANY not in each), self.folder
        )
        globs = arguments if name == b"[]" else arguments[:1]
        known = [pattern for each in globs for pattern in self.of(each) if not pattern.startswith(ANY)]
        return [found for pattern in known for found in expand_glob(pattern, Path(base))] or [ANY]


def _is_rails(node: Node | None) -> bool:
    """`Rails`, or inside its application's class `config` or no receiver."""
    is_config = isinstance(node, nodes.CallNode) and node.name == b"config"
    return node is None or is_config or constant_name(node) == b"Rails"


def keyword_argument(node: Node, name: bytes) -> Node | None:
    for pair in node.elements if isinstance(node, nodes.KeywordHashNode) else []:
        if isinstance(pair, nodes.AssocNode) and isinstance(pair.key, nodes.SymbolNode) and pair.key.unescaped == name:
            return pair.value
    return None


def _file_method(name: bytes, values: tuple[str, ...], levels: int) -> str:
    first = values[0]
    if name == b"join":
        return re.sub("/+", "/", "/".join(values))
    if first.startswith(ANY):
        return ANY
    if name == b"dirname" and ANY not in first:
        return os.path.normpath(os.path.join(first, *[".."] * levels))
    if name == b"basename" and ANY not in first:
        base = os.path.basename(first)
        return os.path.splitext(base)[0] if values[-1] == ".*" else base.removesuffix("".join(values[1:]))
    if name in (b"expand_path", b"absolute_path", b"realpath"):
        joined = os.path.join(*reversed(values))
        if joined.startswith((ANY, "~")):
            return ANY
        # `normpath` would stop at the NUL.
        return os.path.abspath(joined.replace(ANY, "\1")).replace("\1", ANY)
    return ANY
