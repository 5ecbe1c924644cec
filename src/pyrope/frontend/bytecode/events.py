"""Marks the places of TracePoint's events. Marks are a table beside the instructions, so they cost nothing to run past.

The core library has none.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyrope.abi.image_format import MARK_LINE, MARK_RESCUE, MARK_RETURN, MARK_START
from pyrope.frontend.bytecode import statement_lines
from pyrope.frontend.bytecode.assembler import Mark
from pyrope.frontend.bytecode.opcodes import OPCODE_RETURN

if TYPE_CHECKING:
    from pyrope.frontend.bytecode.builder import CodeBuilder
    from pyrope.frontend.syntax.nodes import Node

# Prism's flag for a node that has a `line` event.
STATEMENT: Final = 1


def begin_statement(code: CodeBuilder, node: Node, is_discarded: bool) -> None:
    """Takes the node's flag off until `end_statement`, as lowering may come to one node by several calls.

    Of several statements that start on one line of a code, only the first has an event.
    """
    node.flags &= ~STATEMENT
    if code.unit.core or not code.reachable:
        return
    line = code.unit.source.line_at(node.start)
    if line == code.statement_line:
        return
    code.statement_line = line
    offset = statement_lines.event_offset(node, is_discarded)
    if offset >= 0:
        code.mark(MARK_LINE, code.unit.source.line_at(offset))


def end_statement(node: Node) -> None:
    """An `ensure` clause is lowered several times."""
    node.flags |= STATEMENT


def start(code: CodeBuilder, definition: Node) -> None:
    """Call this between a code's parameters and its body."""
    if not code.unit.core:
        code.last_line = code.unit.source.line_at(definition.start + definition.length - 1)
        code.mark(MARK_START, code.first_line)


def rescued(code: CodeBuilder, first: Node) -> None:
    """`first` is what runs first once the clause has matched."""
    if not code.unit.core:
        code.mark(MARK_RESCUE, code.unit.source.line_at(first.start))


def returned(code: CodeBuilder, start_position: int) -> None:
    """The `return` instructions from this position on are at the current line. Others count as the code's last."""
    if code.unit.core:
        return
    for position in range(start_position, len(code.instructions)):
        words = code.instructions[position]
        if len(words) > 0 and words[0] == OPCODE_RETURN:
            place = len(code.marks)
            while place > 0 and code.marks[place - 1].position > position:
                place -= 1
            code.marks.insert(place, Mark(MARK_RETURN, position, code.line))
