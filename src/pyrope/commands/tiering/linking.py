"""Makes a module into a shared library that the interpreter can load.

The interpreter is linked at a fixed address, so the library can define the runtime's functions and variables as
absolute symbols of its own. If the interpreter exported them, names like `allocate` would take the place of other
libraries' functions.
"""

import subprocess
from functools import cache
from pathlib import Path

from pyrope.abi import artifacts
from pyrope.backend.native_program import Module
from pyrope.toolchain.c_builder import NATIVE_FLAGS, CBuilder, CFile

_LIBRARY_FLAGS = ("-fPIC", "-fno-plt")
_EXPORT = """#include "pyrope.h"
extern const NativeProgram native_program;
/* Nothing, if the loader did not keep the interpreter's addresses. */
__attribute__((visibility("default"))) const NativeProgram *loaded_program(Entry entry) {
  return entry == vm_enter ? &native_program : NULL;
}
"""


def link_module(c_builder: CBuilder, module: Module) -> bytes:
    files = (CFile(each.name, each.text, (*each.flags, *NATIVE_FLAGS, *_LIBRARY_FLAGS)) for each in module.sources())
    objects = list(c_builder.compile_all(files, lambda *_: None).values())
    objects.append(c_builder.compile(CFile("export.c", _EXPORT, _LIBRARY_FLAGS)))
    objects.append(c_builder.compile(CFile("addresses.c", _definitions(objects), ())))
    return c_builder.link_shared(objects, ["-s", "-Wl,-z,defs", "-lm"]).read_bytes()


def _symbols(paths: list[Path], *options: str) -> dict[str, list[str]]:
    """Of two with one name the later wins. A linked file lists its `static` symbols first."""
    command = ["nm", "--no-sort", "--portability", *options, *map(str, paths)]
    rows = map(str.split, subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines())
    return {row[0]: row[1:] for row in rows if len(row) > 1 and not row[-1].endswith(":")}


@cache
def _addresses() -> dict[str, str]:
    offered = _symbols([artifacts.RUNTIME_LIBRARY], "--defined-only", "--extern-only")
    placed = _symbols([artifacts.INTERPRETER], "--defined-only")
    return {name: placed[name][1] for name in offered.keys() & placed.keys()}


def _definitions(objects: list[Path]) -> str:
    """As C, for those that the objects use. Linkers mishandle absolute symbols that are hidden, or from a script."""
    wanted = _symbols(objects, "--undefined-only").keys() & _addresses().keys()
    return "".join(f'__asm__(".globl {name}; .set {name}, 0x{_addresses()[name]}");\n' for name in sorted(wanted))
