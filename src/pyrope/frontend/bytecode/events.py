"""Marks the places of TracePoint's events. Marks are a table beside the instructions, so they cost nothing to run past.

The core library has none.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyrope.abi.image_format import MARK_LINE, MARK_RESCUE, MARK_RETURN, MARK_START
from pyrope.frontend.bytecode import coverage, statement_lines
from pyrope.frontend.bytecode.assembler import Mark
from pyrope.frontend.bytecode.opcodes import OPCODE_RETURN
from pyrope.frontend.bytecode.statement_lines import STATEMENT
from pyrope.frontend.syntax import nodes

if TYPE_CHECKING:
    from pyrope.frontend.bytecode.builder import CodeBuilder
    from pyrope.frontend.syntax.nodes import Node

# Beyond Prism's own flags.
_VALUE_KEPT: Final = 1 << 16


def begin_statement(code: CodeBuilder, node: Node, is_discarded: bool) -> None:
    """Takes the node's flag off until `end_statement`, as lowering may come to one node by several calls.

    Of several statements that start on one line of a code, only the first has an event.
    """
    node.flags &= ~STATEMENT
    if code.unit.core:
        return
    line = code.unit.source.line_at(node.start)
    if line == code.statement_line:
        return
    if is_discarded and node.flags & _VALUE_KEPT == 0 and statement_lines.is_dropped(node):
        return
    code.statement_line = line
    if isinstance(node, nodes.BeginNode) or not code.unit.source.is_on_line(node.start + node.length, line):
        _begin_long_statement(code, node)
    else:
        _mark_line(code, line)


def _begin_long_statement(code: CodeBuilder, node: Node) -> None:
    chain = statement_lines.leading_nodes(node)
    for inner in chain:
        inner.flags &= ~STATEMENT
        if isinstance(inner, nodes.BeginNode) and inner.rescue_clause is not None and inner.statements is not None:
            code.statement_line = None  # leaves the event to its first statement, where `retry` goes
            return
        if isinstance(inner, nodes.StatementsNode):
            code.statement_line = code.unit.source.line_at(inner.start)
    _mark_line(code, code.unit.source.line_at(chain[-1].start))


def _mark_line(code: CodeBuilder, line: int) -> None:
    code.mark(MARK_LINE, line)
    coverage.count_line(code, line)


def keep_value(body: Node | None) -> None:
    """CRuby computes the value of a `rescue` clause, and of what that protects, even if it is not used."""
    if isinstance(body, nodes.StatementsNode) and len(body.body) > 0:
        body.body[-1].flags |= _VALUE_KEPT


def end_statement(node: Node) -> None:
    """An `ensure` clause is lowered several times."""
    node.flags |= STATEMENT


def start(code: CodeBuilder, definition: Node) -> None:
    """Call this between a code's parameters and its body."""
    if not code.unit.core:
        code.last_line = code.unit.source.line_at(definition.start + definition.length - 1)
        code.mark(MARK_START, code.first_line)
        coverage.note_definition(code, definition)


def rescued(code: CodeBuilder, first: Node) -> None:
    """`first` is what runs first once the clause has matched."""
    if not code.unit.core:
        code.statement_line = None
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
