"""Collects one code's instructions, with the labels and exception handlers that refer to them.

Labels and handlers hold positions in the list of instructions. `encoder.py` turns those into final indexes.
"""

from __future__ import annotations

from pyrope.abi.image_format import NO_REGISTER


class StringTable:
    def __init__(self) -> None:
        self.items: list[bytes] = []
        self.indexes: dict[bytes, int] = {}

    def index_of(self, text: bytes) -> int:
        index = self.indexes.get(text)
        if index is None:
            index = len(self.items)
            self.indexes[text] = index
            self.items.append(text)
        return index


class Label:
    def __init__(self) -> None:
        self.position = -1
        self.is_used = False


class Handler:
    def __init__(self, kind: int, register: int, outer: Handler | None) -> None:
        self.kind = kind
        self.register = register
        self.block_register = NO_REGISTER
        self.outer = outer
        self.target = Label()
        # Starts and ends in turn. There are gaps where a jump out of the range has laid out other code.
        self.ranges: list[int] = []

    def cover(self, start: int, end: int) -> None:
        if len(self.ranges) > 0 and self.ranges[-1] == start:
            self.ranges.pop()
        else:
            self.ranges.append(start)
        self.ranges.append(end)
        self.target.is_used = True


class Mark:
    """An event of TracePoint, which fires before the instruction at this position."""

    def __init__(self, kind: int, position: int, line: int) -> None:
        self.kind = kind
        self.position = position
        self.line = line


class Assembler:
    """Instructions that cannot be reached are dropped as they are emitted."""

    def __init__(self, strings: StringTable, line: int) -> None:
        self.strings = strings
        self.line = line
        self.reachable = True
        # Each is its opcode, its line and its operands but for a label. The encoder skips the empty ones.
        self.instructions: list[list[int]] = []
        self.targets: dict[int, Label] = {}
        # Those that are finished, which puts inner ones first.
        self.handlers: list[Handler] = []
        self.handler: Handler | None = None
        self.handler_start = 0
        # In the order of their positions.
        self.marks: list[Mark] = []

    def mark(self, kind: int, line: int) -> None:
        if self.reachable:
            self.marks.append(Mark(kind, len(self.instructions), line))

    def is_marked(self, position: int) -> bool:
        return len(self.marks) > 0 and self.marks[-1].position >= position

    def refer_to(self, label: Label) -> None:
        label.is_used = True
        self.targets[len(self.instructions) - 1] = label

    def place(self, label: Label) -> None:
        label.position = len(self.instructions)
        if label.is_used:
            self.reachable = True
            # A statement that needed no instruction must not seem to run for the jumps to this label.
            while self.is_marked(label.position):
                self.marks.pop()

    def switch_handler(self, handler: Handler | None) -> None:
        """Makes `handler`, and those around it, cover the instructions from here on."""
        end = len(self.instructions)
        covering = self.handler if end > self.handler_start else None
        while covering is not None:
            covering.cover(self.handler_start, end)
            covering = covering.outer
        self.handler = handler
        self.handler_start = end

    def open_handler(self, kind: int, register: int) -> Handler:
        handler = Handler(kind, register, self.handler)
        self.switch_handler(handler)
        return handler

    def close_handler(self, handler: Handler) -> None:
        self.switch_handler(handler.outer)
        self.handlers.append(handler)
