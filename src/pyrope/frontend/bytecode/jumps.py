"""`return`, `break`, `next`, `redo` and `retry`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyrope.abi.image_format import KIND_BLOCK, KIND_CLASS_BODY, KIND_EVAL, KIND_FILE, KIND_METHOD
from pyrope.frontend.bytecode import arguments, containers, expressions, regions
from pyrope.frontend.bytecode.builder import DISCARD, RETURN
from pyrope.frontend.syntax import nodes

if TYPE_CHECKING:
    from pyrope.frontend.bytecode.assembler import Label
    from pyrope.frontend.bytecode.builder import Builder


def _lower_value(code: Builder, node: nodes.ArgumentsNode | None, dst: int) -> None:
    items = arguments.items_of(node)
    if len(items) > 1:
        top = code.top
        array = code.temporary() if dst == RETURN else dst
        containers.lower_array(code, items, array)
        code.copy(dst, array)
        code.top = top
    else:
        expressions.lower(code, items[0] if len(items) == 1 else None, dst)


def _value(code: Builder, node: nodes.ArgumentsNode | None) -> int:
    register = code.temporary()
    _lower_value(code, node, register)
    return register


def _leave_code(code: Builder, node: nodes.ArgumentsNode | None) -> None:
    if regions.has_cleanup(code):
        value = _value(code, node)
        regions.leave(code, None, lambda: code.emit_return(value))
    else:
        _lower_value(code, node, RETURN)


def go_to(code: Builder, destination: regions.Region | None, target: Label) -> None:
    if target.position < 0:
        regions.leave(code, destination, lambda: code.emit_jump(target))
    else:
        regions.leave(code, destination, lambda: code.jump_back(target))


def _innermost_loop(code: Builder, node: nodes.Node, keyword: bytes) -> regions.Loop | None:
    """None if the jump concerns the block itself."""
    region = code.region
    while region is not None and not isinstance(region, regions.Loop):
        region = region.outer
    if region is None and code.scope.kind != KIND_BLOCK:
        reason = b"Can't escape from eval with %b" if code.scope.kind == KIND_EVAL else b"Invalid %b"
        raise code.unit.error(node, reason % keyword)
    return region


def lower_return(code: Builder, node: nodes.ReturnNode) -> None:
    if code.scope.kind == KIND_FILE and node.arguments is not None:
        path = code.text(code.unit.source.path, code.unit.encoding)
        message = code.text(b": warning: argument of top-level return is ignored\n", code.unit.encoding)
        code.runtime(b"parser_warning", [path, message])
    if _returns_itself(code):
        _leave_code(code, node.arguments)
    else:
        return_value(code, _value(code, node.arguments))


def _returns_itself(code: Builder) -> bool:
    return code.is_lambda or code.scope.kind in (KIND_METHOD, KIND_FILE)


def return_value(code: Builder, value: int) -> None:
    """`class << x` may return from the method around it. Its result is then wrapped, for that method to pass on."""
    if code.scope.kind == KIND_CLASS_BODY:
        code.has_return = True
        code.emit_runtime_call(value, b"wrap_return", [value])
    elif not _returns_itself(code):
        code.emit_return_from_block(value)
        return
    regions.leave(code, None, lambda: code.emit_return(value))


def lower_break(code: Builder, node: nodes.BreakNode) -> None:
    loop = _innermost_loop(code, node, b"break")
    if loop is not None:
        _lower_value(code, node.arguments, loop.dst)
        go_to(code, loop, loop.finished)
    elif code.is_lambda:
        _leave_code(code, node.arguments)
    else:
        code.has_break = True
        code.emit_break(_value(code, node.arguments))


def lower_next(code: Builder, node: nodes.NextNode) -> None:
    loop = _innermost_loop(code, node, b"next")
    if loop is None:
        _leave_code(code, node.arguments)
    else:
        _lower_value(code, node.arguments, DISCARD)
        go_to(code, loop, loop.next)


def lower_redo(code: Builder, node: nodes.RedoNode) -> None:
    loop = _innermost_loop(code, node, b"redo")
    target = code.redo if loop is None else loop.redo
    if target is None:
        raise code.unit.error(node, b"Invalid redo")
    go_to(code, loop, target)


def lower_retry(code: Builder, node: nodes.RetryNode) -> None:
    region = code.region
    while region is not None and not isinstance(region, regions.Retry):
        region = region.outer
    if region is None:
        raise code.unit.error(node, b"Invalid retry")
    go_to(code, region, region.start)
