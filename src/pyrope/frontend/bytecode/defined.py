"""Lowers `defined?(expression)` to a series of checks.

Only receivers and constant scopes are evaluated. If one raises, the result is `nil`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyrope.abi.image_format import HANDLER_RESCUE, NO_REGISTER, SELF_REGISTER, SPECIAL_NIL
from pyrope.frontend.bytecode import arguments, assignments, calls, expressions, literals, places, variables
from pyrope.frontend.bytecode.assembler import Label
from pyrope.frontend.bytecode.builder import DISCARD
from pyrope.frontend.syntax import nodes

if TYPE_CHECKING:
    from pyrope.frontend.bytecode.builder import CodeBuilder


def lower_defined(code: CodeBuilder, node: nodes.Node, dst: int) -> None:
    if dst == DISCARD:
        return
    missing = Label()
    is_shared = isinstance(node, nodes.GlobalVariableReadNode | nodes.ClassVariableReadNode)  # a Ractor may not ask
    if is_shared or isinstance(node, nodes.YieldNode | nodes.InstanceVariableReadNode | nodes.LocalVariableReadNode):
        description = _check(code, node, missing)
    else:
        handler = code.open_handler(HANDLER_RESCUE, code.temporary())
        handler.target = missing
        description = _check(code, node, missing)
        code.close_handler(handler)
    code.emit_load_frozen_string(dst, description, literals.US_ASCII)
    code.join_with_special(missing, dst, SPECIAL_NIL)


def _require(code: CodeBuilder, helper: bytes, operands: list[int], missing: Label) -> None:
    code.emit_branch_unless(code.runtime(helper, operands), missing)


def _check_all(code: CodeBuilder, items: list[nodes.Node], missing: Label) -> None:
    top = code.top
    for item in items:
        _check(code, item, missing)
        code.top = top


def _check(code: CodeBuilder, node: nodes.Node, missing: Label) -> bytes:
    """Jumps to `missing` if `node` is not defined, and returns what it is if it is."""
    inner = expressions.only_statement(node)
    if inner is not None:
        return _check(code, inner, missing)
    match node:
        case nodes.CallNode():
            if isinstance(node.block, nodes.BlockNode):
                return b"expression"
            _check_call(code, node, missing)
            return b"method"
        case nodes.ConstantReadNode():
            places.Constant(NO_REGISTER, node.name).jump_if_undefined(code, missing)
            return b"constant"
        case nodes.ConstantPathNode():
            _check_constant_path(code, node, missing)
            return b"constant"
        case nodes.YieldNode():
            code.scope.home.uses_block = True
            code.emit_branch_nil(code.method_block(), missing)
            return b"yield"
        case nodes.SuperNode() | nodes.ForwardingSuperNode():
            _require(code, b"super_defined?", [SELF_REGISTER], missing)
            return b"super"
        case nodes.BeginNode():
            if node.rescue_clause is not None or node.ensure_clause is not None:
                return b"expression"
            return b"nil" if node.statements is None else _check(code, node.statements, missing)
        case nodes.ImplicitNode():
            return _check(code, node.value, missing)
        case (
            nodes.ArrayNode()
            | nodes.HashNode()
            | nodes.KeywordHashNode()
            | nodes.AssocNode()
            | nodes.AssocSplatNode()
            | nodes.SplatNode()
        ):
            _check_all(code, node.child_nodes(), missing)
            return b"expression"
        case _:
            return _check_variable(code, node, missing)


def _check_variable(code: CodeBuilder, node: nodes.Node, missing: Label) -> bytes:
    match node:
        case nodes.InstanceVariableReadNode():
            value = code.primitive(b"ivar_get", [SELF_REGISTER, code.symbol(code.unit.mangle(node.name))])
            code.emit_branch_if(code.primitive(b"undefined?", [value]), missing)
            return b"instance-variable"
        case nodes.ClassVariableReadNode():
            places.ClassVariable(node.name).jump_if_undefined(code, missing)
            return b"class variable"
        case nodes.GlobalVariableReadNode():
            places.Global(node.name).jump_if_undefined(code, missing)
            return b"global-variable"
        case nodes.BackReferenceReadNode() | nodes.NumberedReferenceReadNode():
            code.emit_branch_nil(expressions.operand(code, node), missing)
            return b"global-variable"
        case _:
            return _describe(node)


def _describe(node: nodes.Node) -> bytes:
    """Names what is always defined."""
    match node:
        case nodes.LocalVariableReadNode() | nodes.ItLocalVariableReadNode():
            return b"local-variable"
        case nodes.NilNode() | nodes.ParenthesesNode():
            return b"nil"
        case nodes.SelfNode():
            return b"self"
        case nodes.TrueNode():
            return b"true"
        case nodes.FalseNode():
            return b"false"
        case nodes.MultiWriteNode():
            return b"assignment"
        case _:
            return b"expression" if assignments.assigned_value(node) is None else b"assignment"


def _check_call(code: CodeBuilder, node: nodes.CallNode, missing: Label) -> int:
    """Returns the receiver's register."""
    _check_all(code, arguments.items_of(node.arguments), missing)
    if node.receiver is None:
        _require(code, b"function_defined?", [SELF_REGISTER, code.symbol(code.unit.mangle(node.name))], missing)
        return SELF_REGISTER
    receiver = _checked_value(code, node.receiver, missing)
    _require(code, b"callable?", [receiver, code.symbol(code.unit.mangle(node.name)), SELF_REGISTER], missing)
    return receiver


def _check_constant_path(code: CodeBuilder, node: nodes.ConstantPathNode, missing: Label) -> places.Constant:
    scope = variables.constant_scope(code, None) if node.parent is None else _checked_value(code, node.parent, missing)
    place = places.Constant(scope, variables.constant_name(code, node))
    place.jump_if_undefined(code, missing)
    return place


def _checked_value(code: CodeBuilder, node: nodes.Node, missing: Label) -> int:
    """Checks `node` and evaluates it, so that each link of a chain is evaluated once."""
    value = code.temporary()
    if isinstance(node, nodes.CallNode):
        calls.send(code, node, _check_call(code, node, missing), value)
    elif isinstance(node, nodes.ConstantPathNode):
        _check_constant_path(code, node, missing).read(code, value)
    else:
        _check(code, node, missing)
        expressions.lower(code, node, value)
    code.top = value + 1
    return value
