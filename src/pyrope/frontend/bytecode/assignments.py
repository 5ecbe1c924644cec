"""Lowers assignments to one target: `=`, `||=`, `&&=` and operators such as `+=`.

Each form is written once, in terms of reading and writing a `Place` (see `places.py`).
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyrope.abi.image_format import NO_REGISTER, SPECIAL_NIL
from pyrope.frontend.bytecode import arguments, calls, expressions, places
from pyrope.frontend.bytecode.assembler import Label
from pyrope.frontend.bytecode.builder import DISCARD
from pyrope.frontend.syntax import nodes

if TYPE_CHECKING:
    from pyrope.frontend.bytecode.builder import CodeBuilder
    from pyrope.frontend.bytecode.scope import Variable


def lower(code: CodeBuilder, node: nodes.Node, dst: int) -> bool:
    """False if `node` is not an assignment to one place."""
    value = assigned_value(node)
    if value is None:
        return False
    operator = _operator(node)
    if isinstance(node, nodes.CallOperatorWriteNode | nodes.CallOrWriteNode | nodes.CallAndWriteNode):
        _update_attribute(code, node, operator, dst)
        return True
    place = _place(code, node)
    if operator == b"":
        _assign(code, place, value, dst)
    else:
        _update(code, place, operator, value, dst)
    return True


def assign_local(code: CodeBuilder, variable: Variable, value: nodes.Node, dst: int) -> None:
    if variable.depth == 0:
        expressions.lower(code, value, variable.register)
        code.copy(dst, variable.register)
    else:
        _assign(code, places.Local(variable), value, dst)


def _assign(code: CodeBuilder, place: places.Place, value: nodes.Node, dst: int) -> None:
    is_plain = isinstance(place, places.InstanceVariable | places.Local)
    if is_plain:
        code.reuse_for_operands(dst)
    source = expressions.operand(code, value, is_plain or dst == DISCARD)
    place.write(code, source)
    code.copy(dst, source)


def _update(code: CodeBuilder, place: places.Place, operator: bytes, value: nodes.Node, dst: int) -> None:
    if isinstance(place, places.Local) and place.variable.depth == 0:
        _update_register(code, place.variable.register, operator, value)
        code.copy(dst, place.variable.register)
        return
    current = code.scratch(dst)
    done = Label()
    if operator in (b"||", b"&&"):
        undefined = Label()
        if operator == b"||":
            place.jump_if_undefined(code, undefined)
        place.read(code, current)
        code.branch(current, operator == b"||", done)
        code.land(undefined)
        expressions.lower(code, value, current)
    else:
        place.read(code, current)
        code.call(current, current, operator, [expressions.operand(code, value)])
    place.write(code, current)
    code.land(done)
    code.copy(dst, current)


def _update_register(code: CodeBuilder, register: int, operator: bytes, value: nodes.Node) -> None:
    if operator in (b"||", b"&&"):
        done = Label()
        code.branch(register, operator == b"||", done)
        expressions.lower(code, value, register)
        code.land(done)
        return
    left = register
    if not expressions.is_effect_free(value):
        left = code.temporary()
        code.emit_move(left, register)
    code.call(register, left, operator, [expressions.operand(code, value)])


def _update_attribute(
    code: CodeBuilder,
    node: nodes.CallOperatorWriteNode | nodes.CallOrWriteNode | nodes.CallAndWriteNode,
    operator: bytes,
    dst: int,
) -> None:
    receiver = calls.receiver_of(code, node.receiver, False)
    absent = Label()
    if node.is_safe_navigation():
        code.emit_branch_nil(receiver, absent)
    _update(
        code,
        places.Attribute(receiver, node.read_name, node.write_name, arguments.Arguments()),
        operator,
        node.value,
        dst,
    )
    code.join_with_special(absent, dst, SPECIAL_NIL)


def assigned_value(node: nodes.Node) -> nodes.Node | None:
    """The right side, if `node` is an assignment to one place."""
    match node:
        case (
            nodes.LocalVariableOperatorWriteNode()
            | nodes.InstanceVariableWriteNode()
            | nodes.ConstantWriteNode()
            | nodes.InstanceVariableOperatorWriteNode()
            | nodes.InstanceVariableOrWriteNode()
            | nodes.InstanceVariableAndWriteNode()
            | nodes.LocalVariableWriteNode()
            | nodes.LocalVariableOrWriteNode()
            | nodes.LocalVariableAndWriteNode()
            | nodes.IndexOperatorWriteNode()
            | nodes.IndexOrWriteNode()
            | nodes.IndexAndWriteNode()
            | nodes.CallOperatorWriteNode()
            | nodes.CallOrWriteNode()
            | nodes.CallAndWriteNode()
            | nodes.GlobalVariableWriteNode()
            | nodes.GlobalVariableOperatorWriteNode()
            | nodes.GlobalVariableOrWriteNode()
            | nodes.GlobalVariableAndWriteNode()
            | nodes.ClassVariableWriteNode()
            | nodes.ClassVariableOperatorWriteNode()
            | nodes.ClassVariableOrWriteNode()
            | nodes.ClassVariableAndWriteNode()
            | nodes.ConstantOperatorWriteNode()
            | nodes.ConstantOrWriteNode()
            | nodes.ConstantAndWriteNode()
            | nodes.ConstantPathWriteNode()
            | nodes.ConstantPathOperatorWriteNode()
            | nodes.ConstantPathOrWriteNode()
            | nodes.ConstantPathAndWriteNode()
        ):
            return node.value
        case _:
            return None


def _operator(node: nodes.Node) -> bytes:
    """What comes before the `=`."""
    match node:
        case (
            nodes.LocalVariableOperatorWriteNode()
            | nodes.InstanceVariableOperatorWriteNode()
            | nodes.IndexOperatorWriteNode()
            | nodes.CallOperatorWriteNode()
            | nodes.GlobalVariableOperatorWriteNode()
            | nodes.ClassVariableOperatorWriteNode()
            | nodes.ConstantOperatorWriteNode()
            | nodes.ConstantPathOperatorWriteNode()
        ):
            return node.binary_operator
        case (
            nodes.LocalVariableOrWriteNode()
            | nodes.InstanceVariableOrWriteNode()
            | nodes.IndexOrWriteNode()
            | nodes.CallOrWriteNode()
            | nodes.GlobalVariableOrWriteNode()
            | nodes.ClassVariableOrWriteNode()
            | nodes.ConstantOrWriteNode()
            | nodes.ConstantPathOrWriteNode()
        ):
            return b"||"
        case (
            nodes.LocalVariableAndWriteNode()
            | nodes.InstanceVariableAndWriteNode()
            | nodes.IndexAndWriteNode()
            | nodes.CallAndWriteNode()
            | nodes.GlobalVariableAndWriteNode()
            | nodes.ClassVariableAndWriteNode()
            | nodes.ConstantAndWriteNode()
            | nodes.ConstantPathAndWriteNode()
        ):
            return b"&&"
        case _:
            return b""


def _place(code: CodeBuilder, node: nodes.Node) -> places.Place:
    match node:
        case (
            nodes.LocalVariableOperatorWriteNode()
            | nodes.LocalVariableOrWriteNode()
            | nodes.LocalVariableAndWriteNode()
        ):
            return places.Local(code.variable(node, node.name, node.depth))
        case (
            nodes.InstanceVariableWriteNode()
            | nodes.InstanceVariableOperatorWriteNode()
            | nodes.InstanceVariableOrWriteNode()
            | nodes.InstanceVariableAndWriteNode()
        ):
            return places.InstanceVariable(node.name)
        case (
            nodes.ConstantWriteNode()
            | nodes.ConstantOperatorWriteNode()
            | nodes.ConstantOrWriteNode()
            | nodes.ConstantAndWriteNode()
        ):
            return places.Constant(NO_REGISTER, node.name)
        case nodes.IndexOperatorWriteNode() | nodes.IndexOrWriteNode() | nodes.IndexAndWriteNode():
            return places.indexed(code, node.receiver, node.arguments)
        case (
            nodes.GlobalVariableWriteNode()
            | nodes.GlobalVariableOperatorWriteNode()
            | nodes.GlobalVariableOrWriteNode()
            | nodes.GlobalVariableAndWriteNode()
        ):
            return places.Global(node.name)
        case (
            nodes.ClassVariableWriteNode()
            | nodes.ClassVariableOperatorWriteNode()
            | nodes.ClassVariableOrWriteNode()
            | nodes.ClassVariableAndWriteNode()
        ):
            return places.ClassVariable(node.name)
        case (
            nodes.ConstantPathWriteNode()
            | nodes.ConstantPathOperatorWriteNode()
            | nodes.ConstantPathOrWriteNode()
            | nodes.ConstantPathAndWriteNode()
        ):
            return places.constant_path(code, node.target)
        case _:
            raise code.unit.error(node, b"unexpected write target")
