"""Lowers pattern matching: `case`/`in`, `value => pattern` and `value in pattern`.

A pattern becomes a sequence of tests, each of which jumps to a failure label. Array and Hash patterns have modules of
their own.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyrope.abi.image_format import NO_REGISTER, SPECIAL_NIL
from pyrope.frontend.bytecode import array_patterns, branches, coverage, expressions, hash_patterns, places
from pyrope.frontend.bytecode.assembler import Label
from pyrope.frontend.bytecode.statement_lines import STATEMENT
from pyrope.frontend.syntax import nodes

if TYPE_CHECKING:
    from pyrope.frontend.bytecode.builder import CodeBuilder


class Matcher:
    """The state of one pattern-matching expression."""

    def __init__(self, code: CodeBuilder, subject: nodes.Node | None, explains: bool) -> None:
        self.code = code
        self.subject = expressions.operand(code, subject, False)
        # The subject as an Array, for all clauses: `nil` until one asks, and `false` if it cannot be one.
        self.deconstructed = NO_REGISTER
        # With a single pattern, the error says why it failed: a Symbol for `Runtime.pattern_mismatch`, and details.
        self.reason = [code.nil() for _ in range(3)] if explains else []

    def require(self, test: int, failed: Label, reason: bytes, details: list[int]) -> None:
        code = self.code
        if len(self.reason) == 0:
            code.emit_branch_unless(test, failed)
            return
        passed = Label()
        code.emit_branch_if(test, passed)
        self.fail(failed, reason, details)
        code.land(passed)

    def fail(self, failed: Label, reason: bytes, details: list[int]) -> None:
        code = self.code
        if len(self.reason) > 0:
            code.emit_load_symbol(self.reason[0], reason)
            for position, detail in enumerate(details):
                code.emit_move(self.reason[position + 1], detail)
        code.emit_jump(failed)

    def raise_mismatch(self) -> None:
        code = self.code
        helper = b"no_matching_pattern" if len(self.reason) == 0 else b"pattern_mismatch"
        code.runtime(helper, [self.subject, *self.reason])

    def test(self, pattern: nodes.Node, value: int, failed: Label) -> None:
        """Jumps to `failed` unless `pattern` matches the value in a register that nothing else writes."""
        code = self.code
        top = code.top
        line = code.line
        code.locate(pattern.start)
        self._test(pattern, value, failed)
        code.line = line
        code.top = top

    def _test(self, pattern: nodes.Node, value: int, failed: Label) -> None:
        match pattern:
            case nodes.LocalVariableTargetNode():
                places.assign(self.code, pattern, value)
            case nodes.ArrayPatternNode():
                array_patterns.match_array(self, pattern, value, failed)
            case nodes.FindPatternNode():
                array_patterns.match_find(self, pattern, value, failed)
            case nodes.HashPatternNode():
                hash_patterns.match_hash(self, pattern, value, failed)
            case nodes.CapturePatternNode():
                self.test(pattern.value, value, failed)
                places.assign(self.code, pattern.target, value)
            case nodes.AlternationPatternNode():
                self._test_alternatives(pattern, value, failed)
            case nodes.IfNode() | nodes.UnlessNode():
                self._test_guarded(pattern, value, failed)
            case nodes.ImplicitNode():
                self.test(pattern.value, value, failed)
            case nodes.PinnedVariableNode():
                self.test_value(pattern.variable, value, failed)
            case nodes.PinnedExpressionNode():
                self.test_value(pattern.expression, value, failed)
            case _:
                inner = expressions.only_statement(pattern)
                if inner is None:
                    self.test_value(pattern, value, failed)
                else:
                    self.test(inner, value, failed)

    def test_value(self, node: nodes.Node | None, value: int, failed: Label) -> None:
        if node is not None:
            expected = branches.pattern_operand(self.code, node)
            self.require(branches.case_equal(self.code, expected, value), failed, b"case_equal", [value, expected])

    def require_method(self, value: int, name: bytes, failed: Label) -> None:
        method = self.code.symbol(name)
        self.require(self.code.send(value, b"respond_to?", [method]), failed, b"respond_to", [value, method])

    def _test_alternatives(self, pattern: nodes.Node, value: int, failed: Label) -> None:
        code = self.code
        later: list[nodes.Node] = []
        while isinstance(pattern, nodes.AlternationPatternNode):
            later.append(pattern.right)
            pattern = pattern.left
        matched = Label()
        for alternative in reversed(later):
            other = Label()
            self.test(pattern, value, other)
            code.emit_jump(matched)
            code.land(other)
            pattern = alternative
        self.test(pattern, value, failed)
        code.land(matched)

    def _test_guarded(self, pattern: nodes.IfNode | nodes.UnlessNode, value: int, failed: Label) -> None:
        code = self.code
        assert pattern.statements is not None
        pattern.statements.body[0].flags &= ~STATEMENT
        self.test(pattern.statements, value, failed)
        if len(self.reason) > 0:
            code.emit_load_symbol(self.reason[0], b"guard")
        branches.branch(code, pattern.predicate, isinstance(pattern, nodes.UnlessNode), failed)


def lower_case(code: CodeBuilder, node: nodes.CaseMatchNode, dst: int) -> None:
    matcher = Matcher(code, node.predicate, len(node.conditions) == 1 and node.else_clause is None)
    if len(node.conditions) > 1:
        matcher.deconstructed = code.nil()
    done = Label()
    for arm, clause in enumerate(node.conditions):
        assert isinstance(clause, nodes.InNode)
        failed = Label()
        matcher.test(clause.pattern, matcher.subject, failed)
        coverage.count_arm(code, node, arm)
        expressions.lower(code, clause.statements, dst)
        code.emit_jump(done)
        code.land(failed)
    coverage.count_arm(code, node, len(node.conditions))
    if node.else_clause is None:
        matcher.raise_mismatch()
    expressions.lower(code, node.else_clause, dst)
    code.land(done)


def lower_required(code: CodeBuilder, node: nodes.MatchRequiredNode, dst: int) -> None:
    matcher = Matcher(code, node.value, True)
    failed = Label()
    done = Label()
    matcher.test(node.pattern, matcher.subject, failed)
    code.emit_jump(done)
    code.land(failed)
    matcher.raise_mismatch()
    code.land(done)
    code.load(dst, SPECIAL_NIL)


def match_predicate(code: CodeBuilder, node: nodes.MatchPredicateNode, failed: Label) -> None:
    matcher = Matcher(code, node.value, False)
    matcher.test(node.pattern, matcher.subject, failed)
