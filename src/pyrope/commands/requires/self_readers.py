"""Finds the source files that read their own text, which a binary must then hold as well as their bytecode."""

from collections.abc import Iterator
from pathlib import Path

from pyrope.commands.requires.patterns import arguments_of, constant_name
from pyrope.frontend.syntax import nodes
from pyrope.frontend.syntax.nodes import Node

_READING = {b"open", b"read", b"binread", b"readlines", b"foreach"}


class SelfReaders:
    """`File.read(__FILE__)`, or `__FILE__` as the first argument of a method that reads its first parameter."""

    def __init__(self) -> None:
        self._certain: list[Path] = []
        self._receivers_of_name: dict[Path, set[bytes]] = {}
        self._reading_methods: set[bytes] = set()

    def scan(self, path: Path, program: Node) -> None:
        for node in _within(program):
            if isinstance(node, nodes.DefNode) and _reads_first_parameter(node):
                self._reading_methods.add(node.name)
            elif isinstance(node, nodes.CallNode) and isinstance(_first_argument(node), nodes.SourceFileNode):
                if _is_reading(node):
                    self._certain.append(path)
                self._receivers_of_name.setdefault(path, set()).add(node.name)

    def files(self) -> list[Path]:
        return self._certain + [
            path for path, names in self._receivers_of_name.items() if names & self._reading_methods
        ]


def _within(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        yield (node := pending.pop())
        pending += node.child_nodes()


def _first_argument(call: nodes.CallNode) -> Node | None:
    return next(iter(arguments_of(call)), None)


def _is_reading(call: nodes.CallNode) -> bool:
    return call.name in _READING and (call.receiver is None or constant_name(call.receiver) in (b"File", b"IO"))


def _reads_first_parameter(method: nodes.DefNode) -> bool:
    parameter = next(iter(method.parameters.requireds), None) if method.parameters else None
    if not isinstance(parameter, nodes.RequiredParameterNode):
        return False
    read = (_first_argument(node) for node in _within(method) if isinstance(node, nodes.CallNode) and _is_reading(node))
    return any(isinstance(each, nodes.LocalVariableReadNode) and each.name == parameter.name for each in read)
