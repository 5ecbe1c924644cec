"""Lowers `rescue` and `ensure` to entries in the code's table of handlers.

Entering a protected body costs nothing. A handler's own code saves `$!`, sets it, and restores it on every way out.
An `ensure` clause is emitted several times: after the body, before each jump that leaves it, and once for unwinding.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyrope.abi.image_format import HANDLER_ENSURE, HANDLER_RESCUE
from pyrope.frontend.bytecode import containers, control_stack, events, expressions, places
from pyrope.frontend.bytecode.assembler import Label
from pyrope.frontend.bytecode.builder import DISCARD
from pyrope.frontend.syntax import nodes

if TYPE_CHECKING:
    from collections.abc import Callable

    from pyrope.frontend.bytecode.builder import CodeBuilder


def lower_begin(code: CodeBuilder, node: nodes.BeginNode, dst: int) -> None:
    if node.ensure_clause is None and node.rescue_clause is None:
        expressions.lower(code, node.statements, dst)
        return
    value = DISCARD if dst == DISCARD else code.scratch(dst)
    cleanup = None if node.ensure_clause is None else node.ensure_clause.statements
    if cleanup is None:
        _lower_rescued(code, node, value)
    else:
        _protect(
            code,
            lambda: _lower_rescued(code, node, value),
            lambda: _lower_cleanup(code, cleanup),
            lambda thrown: _ensure_while_unwinding(code, cleanup, thrown),
        )
    code.copy(dst, value)


def _lower_cleanup(code: CodeBuilder, cleanup: nodes.Node) -> None:
    """Each copy has its own events."""
    statement_line = code.statement_line
    expressions.lower(code, cleanup, DISCARD)
    code.statement_line = statement_line


def _protect(
    code: CodeBuilder, body: Callable[[], None], cleanup: Callable[[], None], on_unwind: Callable[[int], None]
) -> None:
    """Emits `body`, with `cleanup` after it and before each jump out of it, and `on_unwind` for all else."""
    thrown = code.temporary()
    control = control_stack.Cleanup(code, cleanup)
    handler = code.open_handler(HANDLER_ENSURE, thrown)
    body()
    code.close_handler(handler)
    code.control = control.outer
    code.top = thrown + 1
    cleanup()
    done = Label()
    code.emit_jump(done)
    code.place(handler.target)
    on_unwind(thrown)
    code.emit_rethrow(thrown)
    code.land(done)
    code.top = thrown


def _keeping_error_info(code: CodeBuilder, body: Callable[[], None]) -> None:
    saved = code.primitive(b"error_info", [])

    def restore() -> None:
        code.top = code.primitive(b"set_error_info", [saved])

    _protect(code, body, restore, lambda _thrown: restore())


def _ensure_while_unwinding(code: CodeBuilder, cleanup: nodes.Node, thrown: int) -> None:
    def body() -> None:
        code.top = code.runtime(b"enter_ensure", [thrown])
        code.statement_line = None
        _lower_cleanup(code, cleanup)

    _keeping_error_info(code, body)


def _lower_rescued(code: CodeBuilder, node: nodes.BeginNode, dst: int) -> None:
    clauses = node.rescue_clause
    if clauses is None:
        expressions.lower(code, node.statements, dst)
    else:
        events.keep_value(node.statements)
        _rescue(code, node.statements, node.else_clause, dst, lambda error: _lower_clauses(code, clauses, error, dst))


def lower_rescue_modifier(code: CodeBuilder, node: nodes.RescueModifierNode, dst: int) -> None:
    value = DISCARD if dst == DISCARD else code.scratch(dst)

    def recover(error: int) -> None:
        matched = Label()
        code.emit_branch_if(code.runtime(b"standard_error?", [error]), matched)
        code.emit_rethrow(error)
        code.land(matched)
        events.rescued(code, node.rescue_expression)
        expressions.lower(code, node.rescue_expression, value)

    _rescue(code, node.expression, None, value, recover)
    code.copy(dst, value)


def _rescue(
    code: CodeBuilder, body: nodes.Node | None, otherwise: nodes.Node | None, dst: int, recover: Callable[[int], None]
) -> None:
    error = code.temporary()
    start = code.loop_head()
    handler = code.open_handler(HANDLER_RESCUE, error)
    expressions.lower(code, body, dst if otherwise is None else DISCARD)
    code.close_handler(handler)
    if otherwise is not None:
        expressions.lower(code, otherwise, dst)
    done = Label()
    code.emit_jump(done)
    code.place(handler.target)

    def clauses() -> None:
        code.top = code.primitive(b"set_error_info", [error])
        recover(error)

    control = control_stack.Retry(code, start)
    statement_line = code.statement_line
    _keeping_error_info(code, clauses)
    code.statement_line = statement_line
    code.control = control.outer
    code.land(done)
    code.top = error


def _lower_clauses(code: CodeBuilder, first: nodes.RescueNode, error: int, dst: int) -> None:
    done = Label()
    line = code.line
    clause: nodes.RescueNode | None = first
    while clause is not None:
        skip = Label()
        code.locate(clause.start)
        _jump_unless_rescued(code, clause.exceptions, error, skip)
        events.rescued(code, clause if clause.reference is not None or clause.statements is None else clause.statements)
        if clause.reference is not None:
            places.assign(code, clause.reference, error)
        events.keep_value(clause.statements)
        expressions.lower(code, clause.statements, dst)
        code.emit_jump(done)
        code.land(skip)
        clause = clause.subsequent
    code.emit_rethrow(error)
    code.land(done)
    code.line = line


def _jump_unless_rescued(code: CodeBuilder, classes: list[nodes.Node], error: int, skip: Label) -> None:
    top = code.top
    matched = Label()
    if len(classes) == 0:
        code.emit_branch_unless(code.runtime(b"standard_error?", [error]), skip)
    for item in classes:
        code.top = top
        if isinstance(item, nodes.SplatNode):
            test = code.runtime(b"any_rescues?", [containers.splatted(code, item), error])
        else:
            test = code.runtime(b"rescues?", [expressions.operand(code, item), error])
        is_last = item is classes[-1]
        code.branch(test, not is_last, skip if is_last else matched)
    code.land(matched)
    code.top = top
