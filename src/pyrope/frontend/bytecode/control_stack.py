"""The stack of constructs around the statement being lowered, for `break`, `next`, `redo`, `retry` and `return`.

A jump searches it for its target, such as the innermost loop. Each `ensure` clause that the jump leaves on the way is
emitted inline before it, so a jump within one code never unwinds at run time.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyrope.frontend.bytecode.assembler import Label

if TYPE_CHECKING:
    from collections.abc import Callable

    from pyrope.frontend.bytecode.builder import CodeBuilder


class Control:
    """An entry of the stack. Making one pushes it; `code.control = entry.outer` pops it."""

    def __init__(self, code: CodeBuilder) -> None:
        self.outer: Control | None = code.control
        self.outer_handler = code.handler
        code.control = self


class Loop(Control):
    def __init__(self, code: CodeBuilder, dst: int) -> None:
        super().__init__(code)
        self.dst = dst
        self.finished = Label()
        self.next = Label()
        # Absent while the condition that precedes the body is lowered.
        self.redo: Label | None = None


class Retry(Control):
    """The `rescue` clauses of a `begin`."""

    def __init__(self, code: CodeBuilder, start: Label) -> None:
        super().__init__(code)
        self.start = start


class Labels(Control):
    """Statements among which `__goto__` can jump."""

    def __init__(self, code: CodeBuilder, labels: dict[bytes, Label]) -> None:
        super().__init__(code)
        self.labels = labels


class Cleanup(Control):
    """Code that every way out runs: an `ensure` clause, or the restoring of `$!`."""

    def __init__(self, code: CodeBuilder, emit: Callable[[], None]) -> None:
        super().__init__(code)
        self.emit = emit


def has_cleanup(code: CodeBuilder) -> bool:
    control = code.control
    while control is not None and not isinstance(control, Cleanup):
        control = control.outer
    return control is not None


def leave(code: CodeBuilder, destination: Control | None, emit_jump: Callable[[], None]) -> None:
    """Lays out the cleanups between here and `destination`, each outside its own handlers, and then the jump."""
    control = code.control
    handler = code.handler
    while code.control is not None and code.control is not destination:
        left = code.control
        code.control = left.outer
        if isinstance(left, Cleanup):
            code.switch_handler(left.outer_handler)
            left.emit()
    emit_jump()
    code.control = control
    code.switch_handler(handler)
