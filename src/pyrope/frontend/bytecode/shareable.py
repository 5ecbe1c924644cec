"""Lowers a constant's assignment under the magic comment `shareable_constant_value`, which deep-freezes the value."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyrope.frontend.bytecode import expressions
from pyrope.frontend.syntax import nodes

if TYPE_CHECKING:
    from pyrope.frontend.bytecode.builder import CodeBuilder


def lower(code: CodeBuilder, node: nodes.ShareableConstantNode, dst: int) -> None:
    """Prism wraps the assignment. We wrap its value likewise, and so come here a second time for that."""
    inner = node.write
    match inner:
        case (
            nodes.ConstantWriteNode()
            | nodes.ConstantOrWriteNode()
            | nodes.ConstantAndWriteNode()
            | nodes.ConstantPathWriteNode()
            | nodes.ConstantPathOrWriteNode()
            | nodes.ConstantPathAndWriteNode()
        ):
            value = inner.value
            inner.value = nodes.ShareableConstantNode(value.start, value.length, node.flags, value)
            expressions.lower(code, inner, dst)
            inner.value = value
        case _:
            if node.is_literal():
                _wrap_elements(inner, node.flags)
            code.emit_runtime_call(code.result(dst), _helper(node), [expressions.operand(code, inner)])


def _wrapped(value: nodes.Node, flags: int) -> nodes.Node:
    if isinstance(value, nodes.ShareableConstantNode | nodes.SplatNode | nodes.KeywordHashNode):
        return value
    return nodes.ShareableConstantNode(value.start, value.length, flags, value)


def _wrap_elements(literal: nodes.Node, flags: int) -> None:
    """Only literals may be frozen. Anything else inside one must be shareable already."""
    if isinstance(literal, nodes.ArrayNode):
        literal.elements = [_wrapped(element, flags) for element in literal.elements]
    elif isinstance(literal, nodes.HashNode):
        for pair in literal.elements:
            if isinstance(pair, nodes.AssocNode):
                pair.key = _wrapped(pair.key, flags)
                pair.value = _wrapped(pair.value, flags)


def _helper(node: nodes.ShareableConstantNode) -> bytes:
    if node.is_experimental_copy():
        return b"shareable_copy"
    is_literal = isinstance(
        node.write, nodes.ArrayNode | nodes.HashNode | nodes.StringNode | nodes.InterpolatedStringNode
    )
    return b"make_shareable" if is_literal or node.is_experimental_everything() else b"check_shareable"
