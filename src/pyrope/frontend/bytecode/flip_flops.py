"""Lowers flip-flops: a range as a condition, as in `if a..b`.

Their on/off states are stored with the method's `$~`, so that its blocks share them and each thread has its own. They
form a Hash, keyed by an object that is made once for each flip-flop in the source.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyrope.abi.image_format import FRAME_FLIP_FLOPS, SPECIAL_FALSE, SPECIAL_TRUE
from pyrope.frontend.bytecode import branches, expressions, literals
from pyrope.frontend.bytecode.assembler import Label
from pyrope.frontend.syntax import nodes

if TYPE_CHECKING:
    from pyrope.frontend.bytecode.builder import CodeBuilder


def test(code: CodeBuilder, node: nodes.FlipFlopNode, failed: Label) -> None:
    site = code.temporary()
    literals.once(code, site, lambda register: code.emit_new_array(register, []))
    is_on = Label()
    done = Label()
    code.emit_branch_if(code.runtime(b"flip_flop_on?", [_states(code), site]), is_on)
    _jump_unless(code, node.left, failed)
    _switch(code, site, SPECIAL_TRUE)
    if node.is_exclude_end():
        code.emit_jump(done)
    code.land(is_on)
    _jump_unless(code, node.right, done)
    _switch(code, site, SPECIAL_FALSE)
    code.land(done)


def _states(code: CodeBuilder) -> int:
    register = code.temporary()
    code.emit_get_frame_local(register, FRAME_FLIP_FLOPS)
    return register


def _switch(code: CodeBuilder, site: int, state: int) -> None:
    states = code.runtime(b"switch_flip_flop", [_states(code), site, code.special(state)])
    code.emit_set_frame_local(FRAME_FLIP_FLOPS, states)


def _jump_unless(code: CodeBuilder, node: nodes.Node | None, target: Label) -> None:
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
