"""Lowers `while` and `until` to jumps, and `for` to a call of `each` with a block."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyrope.abi.image_format import CODE_SHOWN_AS_REST, CODE_SPREADS_ARRAY, SPECIAL_NIL
from pyrope.frontend.bytecode import arguments, blocks, branches, calls, control_stack, coverage, expressions, places
from pyrope.frontend.bytecode.assembler import Label
from pyrope.frontend.bytecode.builder import DISCARD
from pyrope.frontend.syntax import nodes

if TYPE_CHECKING:
    from pyrope.frontend.bytecode.builder import CodeBuilder


def lower_while(code: CodeBuilder, node: nodes.WhileNode | nodes.UntilNode, dst: int) -> None:
    ends_on = isinstance(node, nodes.UntilNode)
    loop = control_stack.Loop(code, DISCARD if dst == DISCARD else code.scratch(dst))
    ended = Label()
    head = code.loop_head()
    if not node.is_begin_modifier():
        branches.branch(code, node.predicate, ends_on, ended)
    loop.redo = code.loop_head()
    coverage.count_arm(code, node, 0)
    expressions.lower(code, node.statements, DISCARD)
    code.land(loop.next)
    if node.is_begin_modifier():
        loop.next = head
        branches.branch(code, node.predicate, ends_on, ended)
    code.jump_back(head)
    code.control = loop.outer
    code.land(ended)
    code.load(loop.dst, SPECIAL_NIL)
    code.land(loop.finished)
    code.copy(dst, loop.dst)


def lower_for(code: CodeBuilder, node: nodes.ForNode, dst: int) -> None:
    collection = calls.receiver_of(code, node.collection, True)
    block = blocks.open_implicit_block(code)
    targets = _declare_targets(block, node.index)
    registers = [block.scope.declare(b"") for _ in targets]
    block.finish_locals()
    for position, target in enumerate(targets):
        if target is not None:
            places.assign(block, target, registers[position])
    blocks.lower_body(block, node, node.statements)
    given = arguments.Arguments()
    given.attach(code, block)
    calls.invoke(code, collection, b"each", given, dst)


def _declare_targets(block: CodeBuilder, index: nodes.Node) -> list[nodes.Node | None]:
    """Gives the block one parameter for each target, and returns those."""
    scope = block.scope
    if not isinstance(index, nodes.LocalVariableTargetNode):
        scope.flags |= CODE_SHOWN_AS_REST
    if isinstance(index, nodes.SplatNode):
        scope.flags |= CODE_SPREADS_ARRAY
        scope.rest = 1
        return [index.expression]
    if not isinstance(index, nodes.MultiTargetNode):
        scope.required = 1
        return [index]
    scope.flags |= CODE_SPREADS_ARRAY
    scope.required = len(index.lefts)
    scope.post = len(index.rights)
    targets: list[nodes.Node | None] = []
    targets.extend(index.lefts)
    if isinstance(index.rest, nodes.SplatNode):
        scope.rest = 1
        targets.append(index.rest.expression)
    targets.extend(index.rights)
    return targets
