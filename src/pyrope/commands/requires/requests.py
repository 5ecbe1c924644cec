"""Finds the files that a source asks for, and its changes to $LOAD_PATH, in the order of the text."""

import re
from dataclasses import dataclass
from pathlib import Path

from pyrope.commands.requires import autoloaders
from pyrope.commands.requires.autoloaders import Autoloaded
from pyrope.commands.requires.patterns import (
    ANY,
    Findings,
    Patterns,
    arguments_of,
    constant_name,
    is_own_name,
)
from pyrope.frontend.syntax import nodes
from pyrope.frontend.syntax.nodes import Node
from pyrope.frontend.syntax.source import Source

# The position of the file's name among each method's arguments.
_LOADERS = {b"require": 0, b"require_relative": 0, b"load": 0, b"autoload": 1}
NEEDED_BY_METHOD = {
    **dict.fromkeys([b"pp", b"pretty_inspect"], "pp"),
    b"new_cond": "monitor",
    b"irb": "irb",
    **{b"unicode_normalize%b" % ending: "unicode_normalize/normalize" for ending in (b"", b"!", b"d?")},
}
NEEDED_BY_CONSTANT = {
    b"BUNDLED_GEMS": "bundled_gems",
    b"DidYouMean": "did_you_mean",
    b"Gem": "rubygems",
    b"MonitorMixin": "monitor",
}
_MENTION = re.compile(
    rb"require|load|LOAD_PATH|\$:|__dir__|__FILE__|gem[ (]|Bundler|[<(] *(::)?Set\b"
    + b"|"
    + autoloaders.MENTION
    + b"".join(rb"|\b%b(?!\w)" % re.escape(name) for name in NEEDED_BY_METHOD | NEEDED_BY_CONSTANT)
)
_PATH_MAKERS = {b"dirname", b"expand_path", b"absolute_path", b"realpath", b"join", b"new", b"Pathname"}
_LOAD_PATH = {b"$:", b"$LOAD_PATH", b"$-I"}
_CATCH_LOAD_ERROR = {b"LoadError", b"ScriptError", b"Exception"}
_SEQUENTIAL = (nodes.ProgramNode, nodes.StatementsNode, nodes.ModuleNode, nodes.ClassNode, nodes.BeginNode)


@dataclass(frozen=True)
class Request:
    method: str
    patterns: list[str]
    line: int
    is_rescued: bool = False
    # It runs whenever its file does.
    is_certain: bool = False


@dataclass(frozen=True)
class LoadPathChange:
    folders: list[Path]
    at_front: bool


@dataclass(frozen=True)
class GemCall:
    """`gem "name", "~> 1.0"`."""

    name: str
    requirements: list[str]
    line: int
    is_certain: bool


@dataclass(frozen=True)
class BundlerRequire:
    groups: list[str] | None  # None if they are computed
    line: int


Finding = Request | LoadPathChange | GemCall | BundlerRequire | Autoloaded


def find_requests(program: Node, source: Source, path: Path, findings: Findings) -> list[Finding]:
    if not _MENTION.search(source.text):
        return []
    patterns = Patterns(path, findings)
    found: list[Finding] = []
    pending = [(program, False, True)]
    while pending:
        node, is_rescued, is_certain = pending.pop()
        if isinstance(node, nodes.LocalVariableWriteNode):
            patterns.variables[node.name] = patterns.of(node.value)
        elif isinstance(node, nodes.ConstantWriteNode):
            findings.constants[node.name] = patterns.of(node.value)
        elif isinstance(node, nodes.DefNode):
            patterns.variables = {name: value for name, value in patterns.variables.items() if name not in node.locals}
        elif isinstance(node, nodes.CallNode) and (constant_name(node.receiver), node.name) == (b"Bundler", b"require"):
            found.append(BundlerRequire(_groups(node), source.line_at(node.start)))
        elif isinstance(node, nodes.CallNode) and (words := _gem_arguments(node, patterns)):
            found.append(GemCall(words[0], words[1:], source.line_at(node.start), is_certain and not is_rescued))
        elif isinstance(node, nodes.CallNode):
            _bind_block_parameter(node, patterns)
            if names := _requested_names(node, patterns):
                is_run = is_certain and node.name != b"autoload"
                found.append(Request(node.name.decode(), names, source.line_at(node.start), is_rescued, is_run))
            elif change := _load_path_change(node, patterns):
                found.append(change)
        if autoloaded := autoloaders.find_autoloaded(node, patterns, source):
            found.append(autoloaded)
        if features := _implied_features(node):
            found.append(Request("require", features, source.line_at(node.start), is_rescued=True))
        guarded = node.statements if isinstance(node, nodes.BeginNode) and _rescues(node.rescue_clause) else None
        is_certain = is_certain and isinstance(node, _SEQUENTIAL)
        pending += [(child, is_rescued or child is guarded, is_certain) for child in reversed(node.child_nodes())]
    return found


def locates_itself(program: Node) -> bool:
    """Whether it makes paths out of its own name."""
    pending = [program]
    while pending:
        node = pending.pop()
        if isinstance(node, nodes.CallNode) and node.name in _PATH_MAKERS and any(map(is_own_name, arguments_of(node))):
            return True
        pending += node.child_nodes()
    return False


def _implied_features(node: Node) -> list[str]:
    """What the core library requires on the first use of a name."""
    name = (
        node.name if isinstance(node, nodes.CallNode) else node.unescaped if isinstance(node, nodes.SymbolNode) else b""
    )
    if name in NEEDED_BY_METHOD:
        return [NEEDED_BY_METHOD[name]]
    if feature := NEEDED_BY_CONSTANT.get(constant_name(node) or b""):
        return [feature]
    if isinstance(node, nodes.ClassNode) and constant_name(node.superclass) == b"Set":
        return ["set/subclass_compatible"]
    if isinstance(node, nodes.CallNode) and constant_name(node.receiver) == b"Class":
        return ["set/subclass_compatible" for each in arguments_of(node) if constant_name(each) == b"Set"]
    is_gem_call = isinstance(node, nodes.CallNode) and node.name == b"gem" and node.receiver is None
    return ["rubygems"] if is_gem_call else []


def _groups(call: nodes.CallNode) -> list[str] | None:
    arguments = arguments_of(call)
    names = [each.unescaped.decode() for each in arguments if isinstance(each, nodes.SymbolNode | nodes.StringNode)]
    return (names or ["default"]) if len(names) == len(arguments) else None


def _gem_arguments(call: nodes.CallNode, patterns: Patterns) -> list[str]:
    if call.name != b"gem" or (call.receiver is not None and constant_name(call.receiver) != b"Kernel"):
        return []
    words = [word for each in arguments_of(call) for word in patterns.of(each)]
    return [] if any(ANY in word for word in words) else words


def _rescues(clause: nodes.RescueNode | None) -> bool:
    if clause is None:
        return False
    return any(constant_name(each) in _CATCH_LOAD_ERROR for each in clause.exceptions) or _rescues(clause.subsequent)


def _requested_names(call: nodes.CallNode, patterns: Patterns) -> list[str]:
    arguments = arguments_of(call)
    is_kernel = call.receiver is None or constant_name(call.receiver) == b"Kernel" or call.name == b"autoload"
    position = _LOADERS.get(call.name, len(arguments))
    return patterns.of(arguments[position]) if is_kernel and position < len(arguments) else []


def _bind_block_parameter(call: nodes.CallNode, patterns: Patterns) -> None:
    if not isinstance(call.block, nodes.BlockNode) or call.block.parameters is None:
        return
    parameters = call.block.parameters
    names = [b"it", b"_1"]
    if isinstance(parameters, nodes.BlockParametersNode):
        first = parameters.parameters.requireds[:1] if parameters.parameters else []
        names = [each.name for each in first if isinstance(each, nodes.RequiredParameterNode)]
    values = [ANY]
    if constant_name(call.receiver) == b"Dir":
        values = patterns.of(call)
    elif call.name in (b"each", b"map", b"each_with_index", b"reverse_each", b"then", b"tap"):
        values = patterns.of(call.receiver)
    patterns.variables |= {name: [ANY] for name in call.block.locals} | dict.fromkeys(names, values)


def _load_path_change(call: nodes.CallNode, patterns: Patterns) -> LoadPathChange | None:
    if not isinstance(call.receiver, nodes.GlobalVariableReadNode) or call.receiver.name not in _LOAD_PATH:
        return None
    if call.name not in (b"unshift", b"prepend", b"insert", b"push", b"append", b"concat", b"<<"):
        return None
    folders = [Path(each) for node in arguments_of(call) for each in patterns.of(node) if ANY not in each]
    return LoadPathChange(folders, call.name in (b"unshift", b"prepend", b"insert"))
