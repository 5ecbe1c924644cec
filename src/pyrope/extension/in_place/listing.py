"""Prints a function's C, in two versions if it has speculative arithmetic.

Where a fast path and its slow path join again, the C compiler forgets what the fast path had proved. So the function is
duplicated. The first version has only the fast paths of arithmetic: when a check fails, it takes a side exit to the
same point in the second, which has the slow paths too and uses the same variables. In the first version the C compiler
can then keep Floats in registers and check each value's type once. A Hope marks each such speculation.
"""

import re
from collections import defaultdict
from dataclasses import dataclass

_LARGEST_DOUBLED = 6000  # lines
_COPY = re.compile(r"(\w+) = (?:unboxed\()?(\w+)\)?;")
_LABEL = re.compile(r"\blabel(\d+)")


@dataclass(frozen=True)
class Hope:
    """Stands before an operation. `test` does the same work, in the case that is expected."""

    test: str
    numbers: frozenset[str] = frozenset()  # operands that are numbers if it holds
    result: str | None = None  # which is then a number or a boolean


@dataclass(frozen=True)
class EndOfHope:
    pass


@dataclass(frozen=True)
class Keep:
    """A statement that keeps an object alive. The first version leaves it out where it knows that there is none."""

    statement: str
    names: frozenset[str]  # the C variables that hold the value


Line = str | Hope | EndOfHope | Keep


def function_text(head: str, declarations: list[str], lines: list[Line]) -> str:
    is_doubled = any(isinstance(each, Hope) for each in lines) and len(lines) <= _LARGEST_DOUBLED
    depth, indented = 1, []
    hopeful, owed = _hopeful(lines) if is_doubled else ([], None)
    for line in [*declarations, *hopeful, *_general(lines, owed)]:
        depth -= line.startswith("}")
        indented.append("  " * depth + line.strip())
        depth += line.endswith("{")
    return "\n".join([f"{head} {{", *indented, "}"])


def _hopeful(lines: list[Line]) -> tuple[list[str], dict[int, list[str]]]:
    """Also gives, for each side exit, the Keeps that were put off past it, which the second version must make up."""
    written, depth = [], 0
    owed: dict[int, list[str]] = defaultdict(list)
    results = {line.result for line in lines if isinstance(line, Hope)}
    for number, line in enumerate(lines):
        if isinstance(line, Hope) and depth == 0:
            written.append(f"if (SELDOM(!({line.test}))) goto general{number};")
        elif isinstance(line, str) and depth == 0:
            written.append(_LABEL.sub(r"hopeful\1", line))
        elif isinstance(line, Keep) and depth == 0 and results.isdisjoint(line.names):
            exits = _exits_until_proved(lines, number, line)
            written += [] if exits else [line.statement]
            for each in exits:
                owed[each].append(line.statement)
        depth += isinstance(line, Hope) - isinstance(line, EndOfHope)
    return written, owed


def _exits_until_proved(lines: list[Line], start: int, keep: Keep) -> list[int]:
    """The Hopes up to one that proves the value a number. Empty unless only arithmetic and copies come before that."""
    names, exits, depth = set(keep.names), [], 0
    for number in range(start + 1, len(lines)):
        line = lines[number]
        if depth == 0 and isinstance(line, Hope):
            exits.append(number)
            if not names.isdisjoint(line.numbers):
                return exits
        elif depth == 0 and isinstance(line, str):
            copy = _COPY.fullmatch(line)
            if copy is None or copy[1] in names:
                break
            names |= {copy[1]} if copy[2] in names else set()
        depth += isinstance(line, Hope) - isinstance(line, EndOfHope)
    return []


def _general(lines: list[Line], owed: dict[int, list[str]] | None) -> list[str]:
    """`owed` is None if this is the only version."""
    written = []
    for number, line in enumerate(lines):
        if isinstance(line, str):
            written.append(line)
        elif isinstance(line, Keep):
            written.append(line.statement)
        elif isinstance(line, Hope) and owed is not None:
            written += [f"general{number}:;", *owed[number]]
    return written
