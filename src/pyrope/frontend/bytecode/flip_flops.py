"""`if a..b`. Its state is an unnamed local of the method, which the method's blocks share."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyrope.abi.image_format import KIND_BLOCK, SPECIAL_FALSE, SPECIAL_TRUE
from pyrope.frontend.bytecode import branches, expressions
from pyrope.frontend.bytecode.assembler import Label
from pyrope.frontend.bytecode.scope import Variable
from pyrope.frontend.syntax import nodes

if TYPE_CHECKING:
    from pyrope.frontend.bytecode.builder import Builder


def test(code: Builder, node: nodes.FlipFlopNode, failed: Label) -> None:
    state = _new_state(code)
    is_on = Label()
    done = Label()
    code.emit_branch_if(code.read(state), is_on)
    _jump_unless(code, node.left, failed)
    code.write(state, code.special(SPECIAL_TRUE))
    if node.is_exclude_end():
        code.emit_jump(done)
    code.land(is_on)
    _jump_unless(code, node.right, done)
    code.write(state, code.special(SPECIAL_FALSE))
    code.land(done)


def _new_state(code: Builder) -> Variable:
    home = code
    while home.scope.kind == KIND_BLOCK and home.parent is not None:
        home = home.parent
    count = code.unit.flip_flops.get(home.index, 0)
    code.unit.flip_flops[home.index] = count + 1
    return Variable(code.scope.depth - home.scope.depth, home.first_flip_flop + count)


def _jump_unless(code: Builder, node: nodes.Node | None, target: Label) -> None:
    if node is None:
        code.emit_jump(target)
    elif isinstance(node, nodes.IntegerNode):
        number = expressions.operand(code, node)
        line = code.temporary()
        code.emit_get_global(line, b"$.")
        code.call(line, number, b"==", [line])
        code.emit_branch_unless(line, target)
    else:
        branches.branch(code, node, False, target)
