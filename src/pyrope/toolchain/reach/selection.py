"""Chooses the parts of the core for one program."""

from dataclasses import dataclass

from pyrope.abi import image_format, native_manifest
from pyrope.abi.native_manifest import NativeEntry
from pyrope.toolchain.embedding import PRELUDE_PATH
from pyrope.toolchain.reach import core_map
from pyrope.toolchain.reach.core_map import ANYTHING
from pyrope.toolchain.reach.program import ProgramUses
from pyrope.toolchain.reach.rules import closure
from pyrope.vm.instructions.reader import Unit


@dataclass(frozen=True)
class Selection:
    units: set[int]
    wrappers: dict[str, str]  # of primitives, in the order of their names
    entries: list[NativeEntry]


def select(images: list[bytes]) -> Selection | None:
    """None for a program that keeps everything."""
    unit, *others = units = list(map(Unit, images))
    if any(each.path != PRELUDE_PATH for each in others):  # those are there for `require`
        return None
    core = core_map.load()
    uses = {use for each in units for use in ProgramUses(each, set(core.name_takers))}
    reached = closure(core.rules, [*core.roots, *uses])
    own_primitives = {each.removeprefix("primitive ") for each in uses if each.startswith("primitive ")}
    if ANYTHING in reached or not own_primitives <= core.wrappers.keys():  # inline C can call anything
        return None
    hot = {} if _is_brief(unit) else closure(core.hot_rules, [*core.hot_roots, *unit.names(), *uses])
    entries = [each for each in native_manifest.load_entries() if f"code {each.unit} {each.method}" in hot]
    numbers = {number for number in range(len(core.primitives)) if f"unit {number}" in reached}
    called = own_primitives.union(*(core.primitives[number] for number in numbers))
    # With no PCRE2, the backtracker runs the few regexps that the core has for itself.
    stand_ins = {} if "Pattern" in hot else {"regexp_compile": "regexp_decline"}
    wrappers = {name: core.wrappers[stand_ins.get(name, name)] for name in core.wrappers if name in called}
    return Selection(numbers, wrappers, entries)


def _is_brief(unit: Unit) -> bool:
    """It runs straight through, and calls only functions such as `puts` and `exit`, so it needs no native code."""
    return unit.code_count == 1 and all(
        each.op != "loop" and (each.op != "send" or each.receiver == image_format.SELF_REGISTER)
        for each in unit.code(0).instructions
    )
