"""Finds the line that CRuby reports for a statement, to TracePoint and to Coverage.

That is the line of the first instruction that CRuby runs for it, which need not be the statement's first line:

    total =      # no event
      sum(items) # here

Statements that begin with the same instruction, as in `x = (a; b)`, have one event between them.
"""

from __future__ import annotations

from typing import Final

from pyrope.frontend.syntax import nodes

# Prism's flag for a node that has a `line` event.
STATEMENT: Final = 1


def leading_nodes(statement: nodes.Node) -> list[nodes.Node]:
    """The statement and those in it that begin with the same instruction, which is the last one's own."""
    chain = [statement]
    while (inner := _evaluated_first(chain[-1])) is not None:
        chain.append(inner)
    return chain


def is_dropped(node: nodes.Node) -> bool:
    """Whether CRuby emits nothing for it when its value is not used."""
    match node:
        case nodes.LocalVariableReadNode() | nodes.InstanceVariableReadNode() | nodes.SelfNode() | nodes.StringNode():
            return True
        case nodes.IfNode() | nodes.UnlessNode():
            return _evaluated_first(node) is None
        case _:
            return node.is_static_literal()


def may_be(test: nodes.Node, sense: bool) -> bool:
    """Whether CRuby compiles the code for this outcome of a condition."""
    while isinstance(test, nodes.AndNode | nodes.OrNode):
        if isinstance(test, nodes.OrNode) == sense and _may_any_term_be(test.left, sense):
            return True
        test = test.right
    if isinstance(test, nodes.NilNode | nodes.FalseNode):
        return not sense
    return sense or not isinstance(
        test,
        nodes.TrueNode | nodes.IntegerNode | nodes.FloatNode | nodes.StringNode | nodes.SymbolNode | nodes.LambdaNode,
    )


def _may_any_term_be(test: nodes.Node, sense: bool) -> bool:
    return isinstance(test, nodes.AndNode | nodes.OrNode) or may_be(test, sense)


def _first_of(items: list[nodes.Node]) -> nodes.Node | None:
    return items[0] if len(items) > 0 else None


def _first_of_conditional(
    test: nodes.Node, if_true: nodes.Node | None, if_false: nodes.Node | None
) -> nodes.Node | None:
    if isinstance(test, nodes.AndNode | nodes.OrNode) or (may_be(test, True) and may_be(test, False)):
        return test
    return if_true if may_be(test, True) else if_false


def _is_static_pair(node: nodes.Node | None) -> bool:
    """A Hash that starts with one is copied from a template."""
    if not isinstance(node, nodes.AssocNode) or isinstance(node.value, nodes.ArrayNode | nodes.HashNode):
        return False
    return node.is_static_literal()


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
            | nodes.MatchPredicateNode()
        ):
            return node.value
        case nodes.IfNode():
            return _first_of_conditional(node.predicate, node.statements, node.subsequent)
        case nodes.UnlessNode():
            return _first_of_conditional(node.predicate, node.else_clause, node.statements)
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
        case nodes.BeginNode() | nodes.ElseNode():
            return node.statements
        case nodes.ArrayNode() | nodes.HashNode() | nodes.KeywordHashNode():
            first = _first_of(node.elements)
            return None if node.is_static_literal() or _is_static_pair(first) else first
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
        case nodes.MultiWriteNode():
            first = _first_of(node.lefts)
            return first.receiver if isinstance(first, nodes.CallTargetNode | nodes.IndexTargetNode) else node.value
        case nodes.ForNode():
            return node.collection
        case _:
            return None
