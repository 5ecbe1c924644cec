"""Prints a function's C, in two versions if it has speculative arithmetic.

Where a fast path and its slow path join again, the C compiler forgets what the fast path had proved. So the function is
duplicated. The first version has only the fast paths of arithmetic: when a check fails, it takes a side exit to the
same point in the second, which has the slow paths too and uses the same variables. In the first version the C compiler
can then keep Floats in registers and check each value's type once. A Hope marks each such speculation.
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
