"""Small helpers for walking the syntax tree."""

from collections.abc import Iterator

from pyrope.frontend.syntax import nodes


def descendants(node: nodes.Node) -> Iterator[nodes.Node]:
    pending = [node]
    while pending:
        yield (current := pending.pop())
        pending += reversed(current.child_nodes())


def arguments_of(call: nodes.CallNode) -> list[nodes.Node]:
    return call.arguments.arguments if call.arguments else []
