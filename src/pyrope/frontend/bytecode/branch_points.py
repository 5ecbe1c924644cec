"""Finds the branches that Coverage reports, with CRuby's order and source ranges."""

from __future__ import annotations

from typing import Final

from pyrope.frontend.bytecode import statement_lines
from pyrope.frontend.syntax import nodes

# In the order of `BRANCH_KINDS` in lib/coverage.rb.
_IF: Final = 0
_UNLESS: Final = 1
_CASE: Final = 2
_WHILE: Final = 3
_UNTIL: Final = 4
_SAFE_CALL: Final = 5
_THEN: Final = 6
_ELSE: Final = 7
_WHEN: Final = 8
_IN: Final = 9
_BODY: Final = 10


class Part:
    """A branch point, or one of its arms."""

    def __init__(self, kind: int, start: int, end: int) -> None:
        self.kind = kind
        self.start = start
        self.end = end


def key(node: nodes.Node) -> int:
    """No two branch points cover the same text."""
    return node.start << 30 | node.length


def in_order(program: nodes.Node) -> list[nodes.Node]:
    """The branch points, as CRuby's compiler comes to them. It also takes the events off code that CRuby drops."""
    found: list[nodes.Node] = []
    opened: list[nodes.Node] = []
    pending: list[nodes.Node | None] = [program]
    while len(pending) > 0:
        node = pending.pop()
        if node is None:
            continue
        if len(opened) > 0 and opened[-1] is node:
            found.append(opened.pop())
            continue
        steps = _steps(node)
        if any(step is node for step in steps):
            opened.append(node)
        pending.extend(reversed(steps))
    return found


def _steps(node: nodes.Node) -> list[nodes.Node | None]:
    """Its children in CRuby's order, and among them the node itself if it is a branch point."""
    steps: list[nodes.Node | None] = []
    match node:
        case nodes.IfNode():
            return _conditional_steps(node, node.predicate, node.statements, node.subsequent)
        case nodes.UnlessNode():
            return _conditional_steps(node, node.predicate, node.else_clause, node.statements)
        case nodes.WhileNode() | nodes.UntilNode():
            return [node, node.statements, node.predicate]
        case nodes.CaseNode():
            return [node, *node.conditions, node.predicate, node.else_clause]
        case nodes.CaseMatchNode():
            return [node, node.predicate, *node.conditions, node.else_clause]
        case nodes.InNode(pattern=nodes.IfNode() | nodes.UnlessNode()):
            return [node.statements, *node.pattern.child_nodes()]
        case nodes.CallNode() if node.is_safe_navigation():
            return [node.receiver, node, node.arguments, node.block]
        case nodes.BeginNode():
            return [node.ensure_clause, node.rescue_clause, node.statements, node.else_clause]
        case nodes.RescueModifierNode():
            return [node.rescue_expression, node.expression]
        case nodes.DefinedNode():
            return []
        case _:
            steps.extend(node.child_nodes())
    return steps


def _conditional_steps(
    node: nodes.Node, test: nodes.Node, if_true: nodes.Node | None, if_false: nodes.Node | None
) -> list[nodes.Node | None]:
    if not statement_lines.may_be(test, True):
        _drop_events(if_true)
        return [test, if_false]
    if not statement_lines.may_be(test, False):
        _drop_events(if_false)
        return [test, if_true]
    return [test, node, if_true, if_false]


def _drop_events(root: nodes.Node | None) -> None:
    pending = [] if root is None else [root]
    while len(pending) > 0:
        node = pending.pop()
        node.flags &= ~statement_lines.STATEMENT
        pending.extend(node.child_nodes())


def _part(kind: int, node: nodes.Node | None, otherwise: nodes.Node) -> Part:
    """An arm that has no statements is shown as what is around it."""
    if isinstance(node, nodes.ElseNode) and node.statements is not None:
        node = node.statements
    shown = otherwise if node is None else node
    return Part(kind, shown.start, shown.start + shown.length)


def describe(node: nodes.Node) -> list[Part]:
    """The branch point, and then its arms."""
    match node:
        case nodes.IfNode():
            taken = _part(_THEN, node.statements, node.predicate)
            if node.statements is None:
                taken.start = taken.end
            return [_part(_IF, node, node), taken, _part(_ELSE, node.subsequent, node)]
        case nodes.UnlessNode():
            other = None if node.else_clause is None else node.else_clause.statements
            return [_part(_UNLESS, node, node), _part(_ELSE, other, node), _part(_THEN, node.statements, node)]
        case nodes.WhileNode() | nodes.UntilNode():
            kind = _WHILE if isinstance(node, nodes.WhileNode) else _UNTIL
            return [_part(kind, node, node), _part(_BODY, node.statements, node)]
        case nodes.CaseNode() | nodes.CaseMatchNode():
            parts = [_part(_CASE, node, node)]
            for clause in node.conditions:
                assert isinstance(clause, nodes.WhenNode | nodes.InNode)
                parts.append(_part(_WHEN if isinstance(clause, nodes.WhenNode) else _IN, clause.statements, clause))
            parts.append(_part(_ELSE, node.else_clause, node))
            return parts
        case _:
            assert isinstance(node, nodes.CallNode)
            end = _end_before_block(node)
            return [Part(kind, node.start, end) for kind in [_SAFE_CALL, _THEN, _ELSE]]


def _end_before_block(node: nodes.CallNode) -> int:
    if node.arguments is not None:
        return max(node.arguments.start + node.arguments.length, node.closing_loc + 1)
    return node.message_loc + len(node.name) if node.message_loc >= 0 else node.closing_loc + 1
