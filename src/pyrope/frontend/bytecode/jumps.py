"""Lowers `return`, `break`, `next`, `redo` and `retry`.

Within one code they are plain jumps (see `control_stack.py`). `break` and `return` in a block leave other frames too,
so they become instructions that unwind the stack.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyrope.abi.image_format import KIND_BLOCK, KIND_CLASS_BODY, KIND_EVAL, KIND_FILE, KIND_METHOD
from pyrope.frontend.bytecode import arguments, containers, control_stack, events, expressions
from pyrope.frontend.bytecode.builder import DISCARD, RETURN
from pyrope.frontend.syntax import nodes

if TYPE_CHECKING:
    from pyrope.frontend.bytecode.assembler import Label
    from pyrope.frontend.bytecode.builder import CodeBuilder


def _lower_value(code: CodeBuilder, node: nodes.ArgumentsNode | None, dst: int) -> None:
    items = arguments.items_of(node)
    if len(items) > 1:
        top = code.top
        array = code.temporary() if dst == RETURN else dst
        containers.lower_array(code, items, array)
        code.copy(dst, array)
        code.top = top
    else:
        expressions.lower(code, items[0] if len(items) == 1 else None, dst)


def _value(code: CodeBuilder, node: nodes.ArgumentsNode | None) -> int:
    register = code.temporary()
    _lower_value(code, node, register)
    return register


def _leave_code(code: CodeBuilder, node: nodes.ArgumentsNode | None) -> None:
    if control_stack.has_cleanup(code):
        value = _value(code, node)
        control_stack.leave(code, None, lambda: code.emit_return(value))
    else:
        _lower_value(code, node, RETURN)


def go_to(code: CodeBuilder, destination: control_stack.Control | None, target: Label) -> None:
    if target.position < 0:
        control_stack.leave(code, destination, lambda: code.emit_jump(target))
    else:
        control_stack.leave(code, destination, lambda: code.jump_back(target))


def _innermost_loop(code: CodeBuilder, node: nodes.Node, keyword: bytes) -> control_stack.Loop | None:
    """None if the jump concerns the block itself."""
    control = code.control
    while control is not None and not isinstance(control, control_stack.Loop):
        control = control.outer
    if control is None and code.scope.kind != KIND_BLOCK:
        reason = b"Can't escape from eval with %b" if code.scope.kind == KIND_EVAL else b"Invalid %b"
        raise code.unit.error(node, reason % keyword)
    return control


def lower_return(code: CodeBuilder, node: nodes.ReturnNode) -> None:
    if code.scope.kind == KIND_FILE and node.arguments is not None:
        path = code.text(code.unit.source.path, code.unit.encoding)
        message = code.text(b": warning: argument of top-level return is ignored\n", code.unit.encoding)
        code.runtime(b"parser_warning", [path, message])
    if _returns_itself(code):
        position = len(code.instructions)
        _leave_code(code, node.arguments)
        events.returned(code, position)
    else:
        return_value(code, _value(code, node.arguments))


def _returns_itself(code: CodeBuilder) -> bool:
    return code.is_lambda or code.scope.kind in (KIND_METHOD, KIND_FILE)


def return_value(code: CodeBuilder, value: int) -> None:
    """`class << x` may return from the method around it. Its result is then wrapped, for that method to pass on."""
    if code.scope.kind == KIND_CLASS_BODY:
        code.has_return = True
        code.emit_runtime_call(value, b"wrap_return", [value])
    elif not _returns_itself(code):
        code.emit_return_from_block(value)
        return
    control_stack.leave(code, None, lambda: code.emit_return(value))


def lower_break(code: CodeBuilder, node: nodes.BreakNode) -> None:
    loop = _innermost_loop(code, node, b"break")
    if loop is not None:
        _lower_value(code, node.arguments, loop.dst)
        go_to(code, loop, loop.finished)
    elif code.is_lambda:
        _leave_code(code, node.arguments)
    else:
        code.has_break = True
        code.emit_break(_value(code, node.arguments))


def lower_next(code: CodeBuilder, node: nodes.NextNode) -> None:
    loop = _innermost_loop(code, node, b"next")
    if loop is None:
        _leave_code(code, node.arguments)
    else:
        _lower_value(code, node.arguments, DISCARD)
        go_to(code, loop, loop.next)


def lower_redo(code: CodeBuilder, node: nodes.RedoNode) -> None:
    loop = _innermost_loop(code, node, b"redo")
    target = code.redo if loop is None else loop.redo
    if target is None:
        raise code.unit.error(node, b"Invalid redo")
    go_to(code, loop, target)


def lower_retry(code: CodeBuilder, node: nodes.RetryNode) -> None:
    control = code.control
    while control is not None and not isinstance(control, control_stack.Retry):
        control = control.outer
    if control is None:
        raise code.unit.error(node, b"Invalid retry")
    go_to(code, control, control.start)
