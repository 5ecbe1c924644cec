"""Divides the functions among several C files, so that they can be compiled in parallel."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from pyrope.backend.detours import CheckingWriter
from pyrope.backend.effort import Effort, effort_for, is_large_module
from pyrope.backend.entries import entry_prototype, write_entry
from pyrope.backend.function import prototype
from pyrope.backend.numbering import Numbering
from pyrope.backend.tables import write_tables
from pyrope.optimizer.ssa.graph import Function, Role
from pyrope.optimizer.ssa.measures import direct_callees, size
from pyrope.vm.instructions.reader import Code

# Below this many operations, a second file costs more to start than it saves.
_SMALLEST_FILE = 400
_LARGEST_FILE = 3000


@dataclass(frozen=True, slots=True)
class CSource:
    name: str
    text: str
    flags: tuple[str, ...]


def _includes(functions: list[Function], is_compact: bool) -> list[str]:
    used = {op.operation.primitive for function in functions for op in function.ops() if op.operation.primitive}
    headers = ["native/support.h", "native/detour.h", *sorted({each.file for each in used if each.file.endswith(".h")})]
    headers += ["native/compact.h"] * is_compact
    return [
        *(f'#include "{header}"' for header in headers),
        *sorted(each.prototype() for each in used if not each.file.endswith(".h")),
    ]


def _file(numbering: Numbering, codes: dict[Code, list[Function]], is_compact: bool) -> str:
    functions = [function for group in codes.values() for function in group]
    declared = dict.fromkeys([*functions, *(callee for function in functions for callee in direct_callees(function))])
    lines = _includes(functions, is_compact)
    lines.append("#pragma GCC visibility push(hidden)")
    lines.append(f"extern VALUE {numbering.prefix}links[];\nextern NativeFunction {numbering.prefix}functions[];")
    lines += [f"{prototype(numbering, each)};" for each in declared]
    lines.append("")
    for code, group in codes.items():
        lines += [CheckingWriter(numbering, function).write() for function in group]
        if entered := [each for each in group if each.has_entry and each.role is not Role.REGION]:
            lines.append(write_entry(numbering, code, entered))
    return "\n".join(lines)


def _divide(codes: dict[Code, list[Function]], file_count: int | None) -> list[dict[Code, list[Function]]]:
    sizes = {code: sum(map(size, group)) for code, group in codes.items()}
    total = sum(sizes.values())
    file_count = file_count or (1 if total < _SMALLEST_FILE else 2 * (1 + total // (2 * _LARGEST_FILE)))
    shares: list[list[Code]] = [[] for _ in range(file_count)]
    for code in sorted(codes, key=lambda code: -sizes[code]):
        min(shares, key=lambda share: sum(sizes[each] for each in share)).append(code)
    return [{code: codes[code] for code in codes if code in share} for share in map(set, shares) if share]


def write_sources(
    numbering: Numbering,
    functions: list[Function],
    program_name: str,
    file_count: int | None = None,
    is_draft: bool = False,
) -> Iterator[CSource]:
    """Each is given as soon as it is written, so that the C compiler can start. The tables come last."""
    by_code: dict[Code, list[Function]] = {}
    for function in functions:
        numbering.function(function)
        by_code.setdefault(function.code, []).append(function)
    names = (f"{numbering.prefix}native_{number}.c" for number in count())
    is_large = is_large_module(functions)
    efforts = {code: Effort.QUICK if is_draft else effort_for(group, is_large) for code, group in by_code.items()}
    for effort in Effort:
        for share in _divide({code: group for code, group in by_code.items() if efforts[code] is effort}, file_count):
            yield CSource(next(names), _file(numbering, share, effort is Effort.QUICK), effort.value)
    declarations = [f"{prototype(numbering, each)};" for each in functions if each.role is Role.REGION]
    declarations += [f"{entry_prototype(numbering, code)};" for code in by_code]
    tables = "\n".join(['#include "native/exit.h"', *declarations, write_tables(numbering, functions, program_name)])
    yield CSource(f"{numbering.prefix}native_tables.c", tables, ("-O0",))
