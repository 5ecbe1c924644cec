"""Lowers method calls, `super` and `yield`. Operators are ordinary calls; the VM and the optimizer make them fast."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyrope.abi.image_format import (
    CALL_FROM_CORE,
    CALL_FUNCTIONAL,
    CALL_VARIABLE,
    HANDLER_BREAK,
    KIND_METHOD,
    NO_REGISTER,
    SELF_REGISTER,
    SPECIAL_NIL,
    SPECIAL_UNDEFINED,
)
from pyrope.frontend.bytecode import (
    arguments,
    blocks,
    branches,
    containers,
    coverage,
    expressions,
    inline_c,
    jokes,
    literals,
    places,
)
from pyrope.frontend.bytecode.assembler import Label
from pyrope.frontend.bytecode.builder import DISCARD
from pyrope.frontend.syntax import nodes

if TYPE_CHECKING:
    from pyrope.frontend.bytecode.builder import CodeBuilder


def lower_call(code: CodeBuilder, node: nodes.CallNode, dst: int) -> None:
    """Walks down a chain such as `a + b + c` in a loop, which needs one register and no recursion."""
    chain: list[nodes.CallNode] = []
    first = node
    while isinstance(first.receiver, nodes.CallNode) and not inline_c.applies(code, first):
        chain.append(first)
        first = first.receiver
    if len(chain) == 0:
        _lower_first(code, node, dst)
        return
    register = code.scratch(dst)
    top = code.top
    _lower_first(code, first, register)
    for link in reversed(chain):
        code.top = top
        send(code, link, register, dst if link is node else register)


def is_primitive(code: CodeBuilder, node: nodes.CallNode) -> bool:
    return code.unit.core and isinstance(node.receiver, nodes.ConstantReadNode) and node.receiver.name == b"Primitive"


def is_block_test(code: CodeBuilder, node: nodes.CallNode) -> bool:
    if inline_c.is_block_test(code, node):
        return True
    is_bare = node.receiver is None and node.arguments is None and node.block is None
    return node.name == b"block_given?" and is_bare and not code.unit.defines_block_given


def _lower_first(code: CodeBuilder, node: nodes.CallNode, dst: int) -> None:
    receiver = node.receiver
    items = arguments.items_of(node.arguments)
    if is_block_test(code, node):
        branches.lower_test(code, node, dst)
    elif inline_c.applies(code, node):
        inline_c.lower(code, node, dst)
    elif receiver is None:
        if code.unit.core and node.name == b"undefined" and node.is_variable_call():
            code.load(dst, SPECIAL_UNDEFINED)
        elif not (code.unit.options.joke and jokes.lower(code, node, dst)):
            _reuse_for_operands(code, node, dst)
            send(code, node, SELF_REGISTER, dst)
    elif is_primitive(code, node):
        _lower_primitive(code, node, items, dst)
    elif isinstance(receiver, nodes.StringNode) and node.name == b"freeze" and len(items) == 0:
        send(code, node, literals.frozen_string(code, receiver), dst)
    elif isinstance(receiver, nodes.StringNode) and node.name == b"+@" and not receiver.is_frozen():
        _reuse_for_operands(code, node, dst)
        send(code, node, literals.unchilled_string(code, receiver), dst)
    else:
        _reuse_for_operands(code, node, dst)
        in_place = expressions.are_effect_free(items) and arguments.is_effect_free_block(node.block)
        send(code, node, receiver_of(code, receiver, in_place), dst)


def receiver_of(code: CodeBuilder, node: nodes.Node | None, in_place: bool) -> int:
    """SELF_REGISTER only for a bare `self`, which alone reaches private methods."""
    register = containers.uncached_operand(code, node, in_place)
    if register == SELF_REGISTER and not isinstance(node, nodes.SelfNode):
        register = code.temporary()
        code.emit_move(register, SELF_REGISTER)
    return register


def _reuse_for_operands(code: CodeBuilder, node: nodes.CallNode, dst: int) -> None:
    # `close_block` reads the block's register after the call.
    if node.block is None:
        code.reuse_for_operands(dst)


def _lower_primitive(code: CodeBuilder, node: nodes.CallNode, items: list[nodes.Node], dst: int) -> None:
    if node.block is not None or containers.has_splat(items):
        raise code.unit.error(node, b"a primitive takes no block and no splat")
    code.reuse_for_operands(dst)
    code.locate(node.message_loc)
    registers = expressions.operands(code, items)
    code.emit_primitive(code.result(dst), node.name, registers)


def send(code: CodeBuilder, node: nodes.CallNode, receiver: int, dst: int) -> None:
    """The rest of a call whose receiver is in a register."""
    code.locate(node.message_loc)
    items = arguments.items_of(node.arguments)
    absent = Label()
    if node.is_safe_navigation():
        _skip_if_nil(code, node, receiver, absent)
    if node.is_attribute_write():
        _assign_attribute(code, node.name, receiver, items, dst)
    else:
        given = arguments.lower(code, items, node.block)
        if receiver == SELF_REGISTER:
            given.flags |= CALL_FUNCTIONAL | (CALL_VARIABLE if node.is_variable_call() else 0)
        invoke(code, receiver, _method_name(code, node), given, dst)
    if absent.is_used:
        code.join_with_special(absent, dst, SPECIAL_NIL)


def _skip_if_nil(code: CodeBuilder, node: nodes.CallNode, receiver: int, absent: Label) -> None:
    if code.unit.options.coverage is None:
        code.emit_branch_nil(receiver, absent)
        return
    is_nil = Label()
    present = Label()
    code.emit_branch_nil(receiver, is_nil)
    code.emit_jump(present)
    code.land(is_nil)
    coverage.count_arm(code, node, 1)
    code.emit_jump(absent)
    code.land(present)
    coverage.count_arm(code, node, 0)


def _method_name(code: CodeBuilder, node: nodes.CallNode) -> bytes:
    """The core's `raise` is a hidden method, so that a class with its own, like Thread, does not intercept it."""
    is_raise = code.unit.core and node.receiver is None and node.name == b"raise"
    return b"%raise" if is_raise else code.unit.mangle(node.name)


def _assign_attribute(code: CodeBuilder, name: bytes, receiver: int, items: list[nodes.Node], dst: int) -> None:
    indexes = items[:-1]
    used_at_once = expressions.is_effect_free(items[-1]) and not containers.has_splat(indexes)
    place = places.Attribute(receiver, b"", name, arguments.lower(code, indexes, None, used_at_once))
    value = expressions.operand(code, items[-1], dst == DISCARD)
    place.write(code, value)
    code.copy(dst, value)


def invoke(code: CodeBuilder, receiver: int, name: bytes, given: arguments.Arguments, dst: int) -> None:
    """Emits the `send`, or with no receiver the `super`, and catches its block's `break`."""
    result = code.result(dst)
    handler = code.open_handler(HANDLER_BREAK, result) if given.block_breaks else None
    if receiver == NO_REGISTER:
        code.emit_super(result, given.block, given.flags, given.registers, given.keywords)
    else:
        flags = given.flags | (CALL_FROM_CORE if code.unit.core else 0)
        code.emit_send(result, receiver, name, given.block, flags, given.registers, given.keywords)
    if handler is not None:
        handler.block_register = given.block
        code.close_handler(handler)
        code.place(handler.target)
        code.emit_close_block(given.block)


def lower_super(code: CodeBuilder, node: nodes.SuperNode, dst: int) -> None:
    _invoke_super(code, arguments.lower(code, arguments.items_of(node.arguments), node.block), dst)


def lower_implicit_super(code: CodeBuilder, node: nodes.ForwardingSuperNode, dst: int) -> None:
    given = arguments.of_implicit_super(code)
    if node.block is not None:
        given.attach(code, blocks.lower_block(code, node.block, False))
    _invoke_super(code, given, dst)


def _invoke_super(code: CodeBuilder, given: arguments.Arguments, dst: int) -> None:
    if given.block == NO_REGISTER:
        given.block = code.method_block()
        code.scope.home.uses_block = True
    invoke(code, NO_REGISTER, b"", given, dst)


def lower_yield(code: CodeBuilder, node: nodes.YieldNode, dst: int) -> None:
    if code.scope.home.kind != KIND_METHOD:
        raise code.unit.error(node, b"Invalid yield")
    code.reuse_for_operands(dst)
    given = arguments.lower(code, arguments.items_of(node.arguments), None)
    block = code.method_block()
    code.scope.home.uses_block = True
    code.emit_yield(code.result(dst), block, given.flags, given.registers, given.keywords)
