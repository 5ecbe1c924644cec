"""Chooses the parts of the core for one program."""

from dataclasses import dataclass

from pyrope.toolchain.embedding import PRELUDE_PATH
from pyrope.toolchain.reach import core_map
from pyrope.toolchain.reach.core_map import ANYTHING
from pyrope.toolchain.reach.program import ProgramUses
from pyrope.toolchain.reach.rules import closure
from pyrope.vm.instructions.reader import Unit

_REGEXP_USES = ("Runtime.regexp", "Regexp", "match", "match?")


@dataclass(frozen=True)
class Selection:
    units: set[int]
    wrappers: dict[str, str]  # of primitives, in the order of their names


def select(units: list[Unit]) -> Selection | None:
    """None for a program that keeps everything."""
    if any(each.path != PRELUDE_PATH for each in units[1:]):  # those are there for `require`
        return None
    core = core_map.load()
    uses = {use for each in units for use in ProgramUses(each, set(core.name_takers))}
    reached = closure(core.rules, [*core.roots, *uses])
    own_primitives = {each.removeprefix("primitive ") for each in uses if each.startswith("primitive ")}
    if ANYTHING in reached or not own_primitives <= core.wrappers.keys():  # inline C can call anything
        return None
    numbers = {number for number in range(len(core.primitives)) if f"unit {number}" in reached}
    called = own_primitives.union(*(core.primitives[number] for number in numbers))
    # With no PCRE2, the backtracker runs the few regexps that the core has for itself.
    stand_ins = {"regexp_compile": "regexp_decline"} if uses.isdisjoint(_REGEXP_USES) else {}
    wrappers = {name: core.wrappers[stand_ins.get(name, name)] for name in core.wrappers if name in called}
    return Selection(numbers, wrappers)
