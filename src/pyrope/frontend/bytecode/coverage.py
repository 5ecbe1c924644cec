"""Instruments a unit for Coverage: each line and branch that is measured calls the primitive `coverage_count`.

That is ordinary bytecode, so native code counts too. A unit that is compiled while Coverage is off has none of it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyrope.frontend.bytecode import branch_points

if TYPE_CHECKING:
    from pyrope.frontend.bytecode.builder import CodeBuilder
    from pyrope.frontend.syntax.nodes import Node
    from pyrope.frontend.syntax.source import Source


class Instrumentation:
    """What to measure in a unit, and then where its counters are. lib/coverage.rb reads the lists of numbers.

    The first `line_count` counters of the table are those of the lines. `next_counter` is the first that is free.
    """

    def __init__(self, table: int, line_count: int, next_counter: int) -> None:
        self.table = table
        self.line_count = line_count
        self.next_counter = next_counter
        self.measures_lines = False
        # For `oneshot_lines`, where two statements of one line have a counter each.
        self.counts_statements = False
        self.measures_branches = False
        self.first_counters: dict[int, int] = {}
        # For each statement, its line and its counter.
        self.lines: list[int] = []
        # For each branch point and then each of its arms: its kind, its counter (-1 for the former) and its span.
        self.branches: list[int] = []
        # For each method and block, the index of its code and its span.
        self.definitions: list[int] = []

    def plan(self, source: Source, program: Node) -> None:
        for node in branch_points.in_order(program):
            if self.measures_branches:
                point = branch_points.describe(node)
                self.first_counters[branch_points.key(node)] = self.next_counter
                self.branches.extend([point[0].kind, -1, *_span(source, point[0].start, point[0].end)])
                for arm in point[1:]:
                    self.branches.extend([arm.kind, self.new_counter(), *_span(source, arm.start, arm.end)])

    def new_counter(self) -> int:
        self.next_counter += 1
        return self.next_counter - 1

    def numbers(self) -> list[int]:
        return [self.next_counter, len(self.lines), len(self.branches), *self.lines, *self.branches, *self.definitions]


def _span(source: Source, start: int, end: int) -> list[int]:
    return [source.line_at(start), source.column_at(start), source.line_at(end), source.column_at(end)]


def _count(code: CodeBuilder, table: int, counter: int) -> None:
    top = code.top
    code.primitive(b"coverage_count", [code.integer(table), code.integer(counter)])
    code.top = top


def count_line(code: CodeBuilder, line: int) -> None:
    coverage = code.unit.options.coverage
    if coverage is not None and coverage.measures_lines and 0 < line <= coverage.line_count:
        counter = coverage.new_counter() if coverage.counts_statements else line - 1
        coverage.lines.extend([line, counter])
        _count(code, coverage.table, counter)


def count_arm(code: CodeBuilder, node: Node, arm: int) -> None:
    """`arm` counts in the order of `branch_points.describe`."""
    coverage = code.unit.options.coverage
    if coverage is not None:
        first = coverage.first_counters.get(branch_points.key(node))
        if first is not None:
            _count(code, coverage.table, first + arm)


def note_definition(code: CodeBuilder, node: Node) -> None:
    coverage = code.unit.options.coverage
    if coverage is not None:
        coverage.definitions.extend([code.index, *_span(code.unit.source, node.start, node.start + node.length)])
