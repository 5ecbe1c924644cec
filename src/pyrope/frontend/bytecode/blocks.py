"""Lowers blocks and lambdas, each to a code of its own. The bodies of `for` and `END` are blocks too."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyrope.abi.image_format import KIND_BLOCK, SPECIAL_NIL
from pyrope.frontend.bytecode import events, expressions, literals, parameters
from pyrope.frontend.bytecode.builder import DISCARD, RETURN, CodeBuilder
from pyrope.frontend.bytecode.scope import Scope

if TYPE_CHECKING:
    from pyrope.frontend.syntax import nodes


def lower_block(code: CodeBuilder, node: nodes.BlockNode | nodes.LambdaNode, is_lambda: bool) -> CodeBuilder:
    block = CodeBuilder(
        code.unit, Scope(KIND_BLOCK, 0, code.scope), b"", code.unit.source.line_at(node.opening_loc), code
    )
    block.is_lambda = is_lambda
    parameters.lower(block, node.parameters, node.locals)
    lower_body(block, node, node.body)
    return block


def open_implicit_block(code: CodeBuilder) -> CodeBuilder:
    """A block with no variables of its own."""
    scope = Scope(KIND_BLOCK, 0, code.scope)
    scope.shares_outer_locals = True
    return CodeBuilder(code.unit, scope, b"", code.line, code)


def lower_body(block: CodeBuilder, definition: nodes.Node, body: nodes.Node | None) -> None:
    events.start(block, definition)
    block.redo = block.loop_head()
    expressions.lower(block, body, RETURN)


def lower_lambda(code: CodeBuilder, node: nodes.LambdaNode, dst: int) -> None:
    code.emit_make_block(code.result(dst), lower_block(code, node, True).index, 1)


def lower_end_block(code: CodeBuilder, node: nodes.PostExecutionNode, dst: int) -> None:
    block = open_implicit_block(code)
    block.finish_locals()
    lower_body(block, node, node.statements)

    def register_block(register: int) -> None:
        code.emit_make_block(register, block.index, 0)
        code.runtime(b"run_at_exit", [register])

    literals.once(code, DISCARD, register_block)
    code.load(dst, SPECIAL_NIL)
