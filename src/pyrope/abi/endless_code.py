"""The core's code that may loop without end though it calls no user code, as in `(1..).include?(x)`.

The core is otherwise atomic, but these loops take interrupts. See runtime/vm/interrupt.c.
"""

from typing import Final

# The beginning of a path, and a method's name or None for all that is there.
PATTERNS: Final = (
    ("core/enumerator/", None),
    ("core/range/", None),
    ("core/integer/iteration", None),
    ("core/numeric/step", None),
    ("core/array/combinatorics", None),
    ("core/array/", "cycle"),
    ("core/kernel/", "loop"),
    ("core/string/", "upto"),
    ("core/string/", "%upto"),
    ("core/string/", "%upto_endless"),
    ("core/string/", "each_up_to"),
    ("core/string/", "each_text"),
    ("core/string/", "each_from"),
)


def includes(path: str, name: str) -> bool:
    return any(beginning in path and wanted in (None, name) for beginning, wanted in PATTERNS)
