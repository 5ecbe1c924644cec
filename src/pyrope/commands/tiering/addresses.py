"""Where the interpreter has the runtime's functions and variables.

It is linked at a fixed address, so a library can define them as absolute symbols of its own. If the interpreter
exported them, names like `allocate` would take the place of other libraries' functions.
"""

import subprocess
from pathlib import Path

from pyrope.abi import artifacts


def _symbols(paths: list[Path], *options: str) -> dict[str, list[str]]:
    """Of two with one name the later wins. A linked file lists its `static` symbols first."""
    command = ["nm", "--no-sort", "--portability", *options, *map(str, paths)]
    rows = map(str.split, subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines())
    return {row[0]: row[1:] for row in rows if len(row) > 1 and not row[-1].endswith(":")}


def definitions(objects: list[Path]) -> str:
    """As C, for those that the objects use. Linkers mishandle absolute symbols that are hidden, or from a script."""
    offered = _symbols([artifacts.RUNTIME_LIBRARY], "--defined-only", "--extern-only")
    wanted = _symbols(objects, "--undefined-only").keys() & offered.keys()
    placed = _symbols([artifacts.INTERPRETER], "--defined-only")
    return "".join(f'__asm__(".globl {name}; .set {name}, 0x{placed[name][1]}");\n' for name in sorted(wanted))
