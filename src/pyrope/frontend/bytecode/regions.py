"""The constructs that a jump within a code can aim at, or must tidy up after as it leaves them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyrope.frontend.bytecode.assembler import Label

if TYPE_CHECKING:
    from collections.abc import Callable

    from pyrope.frontend.bytecode.builder import Builder


class Region:
    """Making one enters it."""

    def __init__(self, code: Builder) -> None:
        self.outer: Region | None = code.region
        self.outer_handler = code.handler
        code.region = self


class Loop(Region):
    def __init__(self, code: Builder, dst: int) -> None:
        super().__init__(code)
        self.dst = dst
        self.finished = Label()
        self.next = Label()
        # Absent while the condition that precedes the body is lowered.
        self.redo: Label | None = None


class Retry(Region):
    """The `rescue` clauses of a `begin`."""

    def __init__(self, code: Builder, start: Label) -> None:
        super().__init__(code)
        self.start = start


class Labels(Region):
    """Statements among which `__goto__` can jump."""

    def __init__(self, code: Builder, labels: dict[bytes, Label]) -> None:
        super().__init__(code)
        self.labels = labels


class Cleanup(Region):
    """Code that every way out runs: an `ensure` clause, or the restoring of `$!`."""

    def __init__(self, code: Builder, emit: Callable[[], None]) -> None:
        super().__init__(code)
        self.emit = emit


def has_cleanup(code: Builder) -> bool:
    region = code.region
    while region is not None and not isinstance(region, Cleanup):
        region = region.outer
    return region is not None


def leave(code: Builder, destination: Region | None, emit_jump: Callable[[], None]) -> None:
    """Lays out the cleanups between here and `destination`, each outside its own handlers, and then the jump."""
    region = code.region
    handler = code.handler
    while code.region is not None and code.region is not destination:
        left = code.region
        code.region = left.outer
        if isinstance(left, Cleanup):
            code.switch_handler(left.outer_handler)
            left.emit()
    emit_jump()
    code.region = region
    code.switch_handler(handler)
