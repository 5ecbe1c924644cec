"""Blocks and lambdas, and the hidden blocks of `for` and `END`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyrope.abi.image_format import KIND_BLOCK, SPECIAL_NIL
from pyrope.frontend.bytecode import expressions, literals, parameters
from pyrope.frontend.bytecode.builder import DISCARD, RETURN, Builder
from pyrope.frontend.bytecode.scope import Scope

if TYPE_CHECKING:
    from pyrope.frontend.syntax import nodes


def lower_block(code: Builder, node: nodes.BlockNode | nodes.LambdaNode, is_lambda: bool) -> Builder:
    block = Builder(code.unit, Scope(KIND_BLOCK, 0, code.scope), b"", code.unit.source.line_at(node.opening_loc), code)
    block.is_lambda = is_lambda
    parameters.lower(block, node.parameters, node.locals)
    lower_body(block, node.body)
    return block


def open_transparent(code: Builder) -> Builder:
    """A block with no variables of its own."""
    scope = Scope(KIND_BLOCK, 0, code.scope)
    scope.is_transparent = True
    return Builder(code.unit, scope, b"", code.line, code)


def lower_body(block: Builder, body: nodes.Node | None) -> None:
    block.redo = block.loop_head()
    expressions.lower(block, body, RETURN)


def lower_lambda(code: Builder, node: nodes.LambdaNode, dst: int) -> None:
    code.emit_make_block(code.result(dst), lower_block(code, node, True).index, 1)


def lower_end_block(code: Builder, node: nodes.PostExecutionNode, dst: int) -> None:
    block = open_transparent(code)
    block.finish_locals()
    lower_body(block, node.statements)

    def register_block(register: int) -> None:
        code.emit_make_block(register, block.index, 0)
        code.runtime(b"run_at_exit", [register])

    literals.once(code, DISCARD, register_block)
    code.load(dst, SPECIAL_NIL)
