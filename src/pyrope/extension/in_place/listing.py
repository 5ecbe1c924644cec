"""Lays a function's C out, twice over if that helps.

A fast path that rejoins its slow path tells the C compiler nothing about what follows. So the first copy has no slow
paths for arithmetic: where one is needed it jumps to the same place in the second, which has them all and the same
variables. The C compiler then keeps the first copy's Floats in registers, and checks each value once.
"""

import re
from dataclasses import dataclass

_LARGEST_DOUBLED = 6000  # lines
_LABEL = re.compile(r"\blabel(\d+)")


@dataclass(frozen=True)
class Hope:
    """Stands before an operation. `test` does the same work, in the case that is expected."""

    test: str


@dataclass(frozen=True)
class EndOfHope:
    pass


Line = str | Hope | EndOfHope


def function_text(head: str, declarations: list[str], lines: list[Line]) -> str:
    is_doubled = sum(isinstance(each, Hope) for each in lines) > 1 and len(lines) <= _LARGEST_DOUBLED
    depth, indented = 1, []
    for line in [*declarations, *(_hopeful(lines) if is_doubled else []), *_general(lines, is_doubled)]:
        depth -= line.startswith("}")
        indented.append("  " * depth + line.strip())
        depth += line.endswith("{")
    return "\n".join([f"{head} {{", *indented, "}"])


def _hopeful(lines: list[Line]) -> list[str]:
    written, depth = [], 0
    for number, line in enumerate(lines):
        if isinstance(line, Hope) and depth == 0:
            written.append(f"if (SELDOM(!({line.test}))) goto general{number};")
        elif isinstance(line, str) and depth == 0:
            written.append(_LABEL.sub(r"hopeful\1", line))
        depth += isinstance(line, Hope) - isinstance(line, EndOfHope)
    return written


def _general(lines: list[Line], has_entries: bool) -> list[str]:
    written = []
    for number, line in enumerate(lines):
        if isinstance(line, str):
            written.append(line)
        elif isinstance(line, Hope) and has_entries:
            written.append(f"general{number}:;")
    return written
