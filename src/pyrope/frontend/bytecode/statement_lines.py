"""Finds the line that CRuby reports for a statement, to TracePoint and to Coverage.

That is the line of the first instruction that CRuby runs for it, which need not be the statement's first line:

    total =      # no event
      sum(items) # here

Statements that begin with the same instruction, as in `x = (a; b)`, have one event between them.
"""

from __future__ import annotations

from pyrope.frontend.syntax import nodes


def event_offset(statement: nodes.Node, is_discarded: bool) -> int:
    """An offset on that line, or -1 if there is no event. It clears the flags of the statements that share it."""
    node = statement
    while (inner := _evaluated_first(node)) is not None:
        node = inner
        node.flags &= ~1
    return -1 if is_discarded and node is statement and _is_dropped(node) else node.start


def _is_dropped(node: nodes.Node) -> bool:
    """Whether CRuby emits nothing for it when its value is not used."""
    return node.is_static_literal() or isinstance(
        node, nodes.LocalVariableReadNode | nodes.InstanceVariableReadNode | nodes.SelfNode | nodes.StringNode
    )


def _first_of(items: list[nodes.Node]) -> nodes.Node | None:
    return items[0] if len(items) > 0 else None


def _evaluated_first(node: nodes.Node) -> nodes.Node | None:
    """None if the node begins with an instruction of its own."""
    match node:
        case nodes.CallNode():
            return node.receiver
        case (
            nodes.LocalVariableWriteNode()
            | nodes.InstanceVariableWriteNode()
            | nodes.ConstantWriteNode()
            | nodes.GlobalVariableWriteNode()
            | nodes.ClassVariableWriteNode()
            | nodes.MultiWriteNode()
            | nodes.MatchPredicateNode()
        ):
            return node.value
        case nodes.IfNode() | nodes.UnlessNode():
            return node.predicate
        case nodes.CaseNode():
            return _first_of(node.conditions) if node.predicate is None else node.predicate
        case nodes.WhenNode():
            return _first_of(node.conditions)
        case nodes.AndNode() | nodes.OrNode():
            return node.left
        case nodes.ParenthesesNode():
            return node.body
        case nodes.StatementsNode():
            return _first_of(node.body)
        case nodes.BeginNode():
            return node.statements
        case nodes.ArrayNode() | nodes.HashNode() | nodes.KeywordHashNode():
            return None if node.is_static_literal() else _first_of(node.elements)
        case nodes.AssocNode():
            return node.key
        case nodes.SplatNode() | nodes.RescueModifierNode():
            return node.expression
        case nodes.ReturnNode() | nodes.NextNode() | nodes.BreakNode() | nodes.YieldNode():
            return node.arguments
        case nodes.ArgumentsNode():
            return _first_of(node.arguments)
        case nodes.CallOperatorWriteNode() | nodes.CallOrWriteNode() | nodes.CallAndWriteNode():
            return node.receiver
        case nodes.InterpolatedStringNode():
            return _first_of(node.parts)
        case nodes.ForNode():
            return node.collection
        case _:
            return None
