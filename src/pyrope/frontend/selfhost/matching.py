"""Translates `match` statements to Ruby.

A short one becomes an `if` chain. A long one looks the subject up in a Hash to get its case's number, and then uses a
`case` on Integers, which the VM runs as a jump table.
"""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from pyrope.frontend.selfhost.calls import type_test
from pyrope.frontend.selfhost.expressions import literal
from pyrope.frontend.selfhost.namespace import Namespace

if TYPE_CHECKING:
    from collections.abc import Callable

    from pyrope.frontend.selfhost.expressions import Expressions
    from pyrope.frontend.selfhost.program import Class

    Block = Callable[[list[ast.stmt]], list[str]]

_FEWEST_KEYS_FOR_A_TABLE = 5


def translate_match(writer: Expressions, node: ast.Match, block: Block) -> list[str]:
    subject = writer.temporary()
    lines = [f"{subject} = {writer.translate(node.subject)}"]
    if lookup := _table_lookup(writer, node.cases, subject):
        return [*lines, *_jump_table(writer, node.cases, subject, lookup, block)]
    for index, case in enumerate(node.cases):
        test = _test(writer, case.pattern, subject)
        guard = f" && {writer.condition(case.guard)}" if case.guard else ""
        lines.append("else" if index and test + guard == "true" else f"{'elsif' if index else 'if'} {test}{guard}")
        lines += block(case.body)
    return [*lines, "end"]


def _jump_table(writer: Expressions, cases: list[ast.match_case], subject: str, lookup: str, block: Block) -> list[str]:
    lines = [f"case {lookup}"]
    for number, case in enumerate(cases):
        lines.append("else" if _is_wildcard(case.pattern) else f"when {number}")
        lines += [*_capture(writer, case.pattern, subject), *block(case.body)]
    return [*lines, "end"]


def _is_wildcard(pattern: ast.pattern) -> bool:
    return isinstance(pattern, ast.MatchAs) and pattern.pattern is None


def _capture(writer: Expressions, pattern: ast.pattern, subject: str) -> list[str]:
    name = pattern.name if isinstance(pattern, ast.MatchAs) else None
    return [f"{writer.namespace.ruby_local(name)} = {subject}"] if name else []


def _test(writer: Expressions, pattern: ast.pattern, subject: str) -> str:
    match pattern:
        case ast.MatchValue(value):
            return f"Primitive.same_scalar?({subject}, {writer.translate(value)})"
        case ast.MatchSingleton(value):
            return f"Primitive.same?({subject}, {'nil' if value is None else literal(value)})"
        case ast.MatchOr(alternatives):
            return f"({' || '.join(_test(writer, each, subject) for each in alternatives)})"
        case ast.MatchAs(inner):
            tests = [_test(writer, inner, subject)] if inner else []
            return " && ".join(tests + [f"({line}; true)" for line in _capture(writer, pattern, subject)]) or "true"
        case ast.MatchClass(owner, [], names, patterns):
            fields = zip(names, patterns, strict=True)
            tests = [_test(writer, each, writer.attribute(subject, name)) for name, each in fields]
            return f"({' && '.join([type_test(writer, subject, owner), *tests])})"
    raise writer.refuse(pattern, "this pattern")


def _alternatives(pattern: ast.pattern) -> list[ast.pattern]:
    if isinstance(pattern, ast.MatchAs) and pattern.pattern:
        pattern = pattern.pattern
    return pattern.patterns if isinstance(pattern, ast.MatchOr) else [pattern]


def _table_lookup(writer: Expressions, cases: list[ast.match_case], subject: str) -> str | None:
    """Ruby for the number of the case that matches, or `nil`; None if a table cannot decide."""
    if any(case.guard for case in cases):
        return None
    numbers: dict[int | bytes, int] = {}
    roots: set[Class | None] = set()
    for number, case in enumerate(cases):
        for pattern in [] if _is_wildcard(case.pattern) else _alternatives(case.pattern):
            match pattern:
                case ast.MatchValue(value):
                    key, root = writer.namespace.constant_value(value), None
                case ast.MatchClass(ast.Name() | ast.Attribute() as name, [], []) if writer.namespace.symbol(name):
                    owner = writer.class_named(name)
                    key, root = _kind(writer, owner), owner.ancestors()[-1]
                case _:
                    return None
            if key is None:
                return None
            numbers.setdefault(key, number)
            roots.add(root)
    if len(numbers) < _FEWEST_KEYS_FOR_A_TABLE or len(roots) != 1:
        return None
    table = f"CASES_{len(writer.shared.tables)}"
    if root := roots.pop():
        entries = ", ".join(str(numbers.get(kind, "nil")) for kind in range(max(map(int, numbers)) + 1))
        writer.shared.tables.append(f"{table} = [{entries}]")
        return f"(Primitive.kind_of?({subject}, {root.ruby_name}) && {table}[{writer.attribute(subject, 'kind')}])"
    writer.shared.tables.append(f"{table} = {{{', '.join(f'{literal(k)} => {n}' for k, n in numbers.items())}}}")
    return f"{table}[{subject}]"


def _kind(writer: Expressions, owner: Class) -> int | None:
    """The number of a syntax node's class: a final class whose initializer starts with `self.kind = CONSTANT`."""
    initializer = owner.methods.get("__init__")
    match initializer and initializer.node.body[0]:
        case ast.Assign([ast.Attribute(ast.Name("self"), "kind")], value) if not owner.subclasses:
            kind = Namespace(writer.namespace.program, owner.module).constant_value(value)
            return kind if isinstance(kind, int) else None
    return None
