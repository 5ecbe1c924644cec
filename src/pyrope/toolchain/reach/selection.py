"""Chooses the parts of the core for one program."""

from dataclasses import dataclass

from pyrope.abi import image_format, native_manifest
from pyrope.abi.native_manifest import NativeEntry
from pyrope.toolchain.embedding import PRELUDE_PATH
from pyrope.toolchain.reach import core_map, likely_calls
from pyrope.toolchain.reach.core_map import ANYTHING
from pyrope.toolchain.reach.likely_calls import Distances
from pyrope.toolchain.reach.program import ProgramUses
from pyrope.toolchain.reach.rules import closure, within
from pyrope.vm.instructions.reader import Unit

_REGEXP_USES = ("Runtime.regexp", "Regexp", "match", "match?")


@dataclass(frozen=True)
class Selection:
    units: set[int]
    wrappers: dict[str, str]  # of primitives, in the order of their names
    entries: list[NativeEntry]


def select(images: list[bytes], predicted: Distances | None = None) -> Selection | None:
    """None for a program that keeps everything."""
    units = list(map(Unit, images))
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
    likely = within(likely_calls.LIMIT, core.likely_steps, predicted or _judged_by_text(units))
    entries = [each for each in native_manifest.load_entries() if f"code {each.unit} {each.method}" in likely]
    return Selection(numbers, wrappers, [each for each in entries if each.unit in numbers])


def _judged_by_text(units: list[Unit]) -> Distances:
    """A program that runs straight through, calling only functions such as `puts` and `exit`, needs no native code."""
    instructions = units[0].code(0).instructions
    may_repeat = units[0].code_count > 1 or any(each.op == "loop" for each in instructions)
    has_receivers = any(each.op == "send" and each.receiver != image_format.SELF_REGISTER for each in instructions)
    return likely_calls.from_text(units, may_repeat) if may_repeat or has_receivers else []
