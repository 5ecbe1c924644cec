"""Rewrites a page's list of instructions: `python -m pyrope.vm.generate.reference docs/instructions.md`."""

import sys
from pathlib import Path

from pyrope.vm.instructions.definition import Definition
from pyrope.vm.instructions.table import INSTRUCTIONS

_HEADING = "| Instruction | Operands | Meaning |\n|---|---|---|\n"


def _row(definition: Definition) -> str:
    operands = ", ".join(f"`{name}`" + "…" * kind.is_list for name, kind in definition.operands.items())
    needs = f" Needs `--{definition.feature}`." if definition.feature else ""
    return f"| `{definition.name}` | {operands} | {definition.summary}{needs} |\n"


def refreshed(page: str) -> str:
    """The table is the last thing on the page."""
    return page[: page.index(_HEADING)] + _HEADING + "".join(map(_row, INSTRUCTIONS))


if __name__ == "__main__":
    path = Path(sys.argv[1])
    path.write_text(refreshed(path.read_text(encoding="utf-8")), encoding="utf-8")
