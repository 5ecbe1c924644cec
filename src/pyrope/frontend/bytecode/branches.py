"""Lowers `if`, `unless`, `&&`, `||` and `case`/`when`.

A condition is lowered to jumps, not to a value: `if a && b` branches after each operand and computes no boolean.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyrope.abi.image_format import CALL_FUNCTIONAL, NO_REGISTER, SPECIAL_FALSE, SPECIAL_TRUE
from pyrope.frontend.bytecode import (
    arguments,
    calls,
    containers,
    coverage,
    events,
    expressions,
    flip_flops,
    literals,
    patterns,
)
from pyrope.frontend.bytecode.assembler import Label
from pyrope.frontend.bytecode.builder import DISCARD, RETURN
from pyrope.frontend.bytecode.statement_lines import STATEMENT
from pyrope.frontend.syntax import nodes

if TYPE_CHECKING:
    from pyrope.frontend.bytecode.builder import CodeBuilder

_FEWEST_FOR_SWITCH: Final = 4


def branch(code: CodeBuilder, node: nodes.Node, sense: bool, target: Label) -> None:
    """Jumps to `target` if the truth of `node` is `sense`, and goes on if not."""
    if node.flags & STATEMENT != 0:
        events.begin_statement(code, node, False)
        branch(code, node, sense, target)
        events.end_statement(node)
        return
    top = code.top
    line = code.line
    code.locate(node.start)
    inner = expressions.only_statement(node)
    if inner is not None:
        branch(code, inner, sense, target)
    elif not _branch_directly(code, node, sense, target):
        code.branch(expressions.operand(code, node), sense, target)
    code.line = line
    code.top = top


def _branch_directly(code: CodeBuilder, node: nodes.Node, sense: bool, target: Label) -> bool:
    """False if the condition has to be computed as a value."""
    match node:
        case nodes.CallNode():
            return _branch_on_call(code, node, sense, target)
        case nodes.AndNode() | nodes.OrNode():
            _branch_on_chain(code, node, sense, target)
        case nodes.TrueNode() | nodes.IntegerNode() | nodes.NilNode() | nodes.FalseNode():
            if isinstance(node, nodes.TrueNode | nodes.IntegerNode) == sense:
                code.emit_jump(target)
        case nodes.MatchPredicateNode():
            failed = Label() if sense else target
            patterns.match_predicate(code, node, failed)
            _finish_test(code, failed, target)
        case nodes.FlipFlopNode():
            failed = Label() if sense else target
            flip_flops.test(code, node, failed)
            _finish_test(code, failed, target)
        case _:
            return False
    return True


def _finish_test(code: CodeBuilder, failed: Label, target: Label) -> None:
    """Turns a test that jumps when it fails into one that jumps when it succeeds, if that is what was asked for."""
    if failed is not target:
        code.emit_jump(target)
        code.land(failed)


def _branch_on_call(code: CodeBuilder, node: nodes.CallNode, sense: bool, target: Label) -> bool:
    if calls.is_block_test(code, node):
        code.branch(code.method_block(), sense, target)
        return True
    if not code.unit.core:
        return False
    items = arguments.items_of(node.arguments)
    if node.name == b"!" and node.receiver is not None and not node.is_safe_navigation():
        branch(code, node.receiver, not sense, target)
    elif not calls.is_primitive(code, node) or len(items) != 1:
        return False
    elif node.name == b"undefined?" and not sense:
        code.emit_branch_defined(expressions.operand(code, items[0]), target)
    elif node.name == b"nil?" and sense:
        code.emit_branch_nil(expressions.operand(code, items[0]), target)
    else:
        return False
    return True


def _terms(node: nodes.Node) -> list[nodes.Node]:
    """The terms of `a && b && c`, or of `a || b || c`, however the parser has nested them."""
    terms: list[nodes.Node] = []
    pending = [node]
    while len(pending) > 0:
        term = pending.pop()
        if term.kind == node.kind and isinstance(term, nodes.AndNode | nodes.OrNode):
            pending.extend([term.right, term.left])
        else:
            terms.append(term)
    return terms


def _branch_on_chain(code: CodeBuilder, node: nodes.Node, sense: bool, target: Label) -> None:
    deciding = isinstance(node, nodes.OrNode)
    terms = _terms(node)
    last = terms.pop()
    decided = target if sense == deciding else Label()
    for term in terms:
        branch(code, term, deciding, decided)
    branch(code, last, sense, target)
    if decided is not target:
        code.land(decided)


def lower_test(code: CodeBuilder, node: nodes.Node, dst: int) -> None:
    """`true` or `false`, for a node that `branch` handles directly."""
    failed = Label()
    branch(code, node, False, failed)
    code.load(dst, SPECIAL_TRUE)
    code.join_with_special(failed, dst, SPECIAL_FALSE)


def lower_logical(code: CodeBuilder, node: nodes.Node, dst: int) -> None:
    deciding = isinstance(node, nodes.OrNode)
    terms = _terms(node)
    last = terms.pop()
    decided = Label()
    value = DISCARD if dst == DISCARD else code.scratch(dst)
    for term in terms:
        if dst == DISCARD:
            branch(code, term, deciding, decided)
        else:
            expressions.lower(code, term, value)
            code.branch(value, deciding, decided)
    expressions.lower(code, last, RETURN if dst == RETURN else value)
    code.land(decided)
    code.copy(dst, value)


def lower_if(code: CodeBuilder, node: nodes.IfNode, dst: int) -> None:
    done = Label()
    clause: nodes.Node | None = node
    while isinstance(clause, nodes.IfNode):
        _lower_clause(code, clause, False, dst, done)
        clause = clause.subsequent
    expressions.lower(code, clause, dst)
    code.land(done)


def lower_unless(code: CodeBuilder, node: nodes.UnlessNode, dst: int) -> None:
    done = Label()
    _lower_clause(code, node, True, dst, done)
    expressions.lower(code, node.else_clause, dst)
    code.land(done)


def _lower_clause(
    code: CodeBuilder, node: nodes.IfNode | nodes.UnlessNode, skip_on: bool, dst: int, done: Label
) -> None:
    skip = Label()
    if node.flags & STATEMENT != 0:  # an `elsif`
        events.begin_statement(code, node, False)
        events.end_statement(node)
    branch(code, node.predicate, skip_on, skip)
    coverage.count_arm(code, node, 1 if skip_on else 0)
    expressions.lower(code, node.statements, dst)
    code.emit_jump(done)
    code.land(skip)
    coverage.count_arm(code, node, 0 if skip_on else 1)


def lower_case(code: CodeBuilder, node: nodes.CaseNode, dst: int) -> None:
    subject = NO_REGISTER if node.predicate is None else expressions.operand(code, node.predicate, False)
    count = _count_leading_literals(code, node)
    if subject != NO_REGISTER and count >= _FEWEST_FOR_SWITCH:
        code.emit_switch(subject, count, code.cache_slot())
    done = Label()
    for arm, clause in enumerate(node.conditions):
        assert isinstance(clause, nodes.WhenNode)
        chosen = Label()
        skip = Label()
        for condition in clause.conditions:
            is_last = condition is clause.conditions[-1]
            _branch_on_when(code, condition, subject, not is_last, skip if is_last else chosen)
        code.land(chosen)
        coverage.count_arm(code, node, arm)
        expressions.lower(code, clause.statements, dst)
        code.emit_jump(done)
        code.land(skip)
    coverage.count_arm(code, node, len(node.conditions))
    expressions.lower(code, node.else_clause, dst)
    code.land(done)


def _count_leading_literals(code: CodeBuilder, node: nodes.CaseNode) -> int:
    count = 0
    for clause in node.conditions:
        assert isinstance(clause, nodes.WhenNode)
        for condition in clause.conditions:
            if not literals.is_immediate(code, condition):
                return count
            count += 1
    return count


def _branch_on_when(code: CodeBuilder, condition: nodes.Node, subject: int, sense: bool, target: Label) -> None:
    top = code.top
    code.locate(condition.start)
    if isinstance(condition, nodes.SplatNode):
        candidates = containers.splatted(code, condition)
        if subject == NO_REGISTER:
            code.branch(code.runtime(b"any_true?", [candidates]), sense, target)
        else:
            code.branch(code.runtime(b"any_case_equal?", [candidates, subject]), sense, target)
    elif subject == NO_REGISTER:
        branch(code, condition, sense, target)
    else:
        code.branch(case_equal(code, pattern_operand(code, condition), subject), sense, target)
    code.top = top


def pattern_operand(code: CodeBuilder, node: nodes.Node) -> int:
    if isinstance(node, nodes.StringNode):
        return literals.frozen_string(code, node)
    return containers.uncached_operand(code, node, True)


def case_equal(code: CodeBuilder, pattern: int, subject: int) -> int:
    test = code.temporary()
    code.call(test, pattern, b"===", [subject], CALL_FUNCTIONAL)
    return test
