"""Chooses the core's native code for one program, and writes the tables for it."""

from pyrope.abi import image_format, native_manifest
from pyrope.abi.native_manifest import NativeEntry, TierRows
from pyrope.analysis.program.libraries import is_gem, is_library
from pyrope.toolchain.embedding import entries_source
from pyrope.toolchain.reach import core_map, likely_calls
from pyrope.toolchain.reach.likely_calls import Distances
from pyrope.toolchain.reach.operands import called_name, literal_name, with_makers
from pyrope.toolchain.reach.rules import within
from pyrope.vm.instructions.reader import Unit

_EVALUATORS = ("eval", "instance_eval", "class_eval", "module_eval")
# Less is known of an open program, and its binary is large in any case.
_LEEWAY = 2


def choose_entries(units: list[Unit], predicted: Distances | None, is_open: bool) -> list[NativeEntry] | None:
    """None stands for all. A program is open if it can reach all of the core."""
    if is_open and (any(map(is_gem, units)) or any(map(_runs_unseen_code, units))):
        return None
    roots = predicted or likely_calls.from_text(units)
    if is_open:
        roots = [*roots, *likely_calls.from_strings([each for each in units if not is_library(each)])]
    likely = within(likely_calls.LIMIT + _LEEWAY * is_open, core_map.load().likely_steps, roots)
    return [each for each in native_manifest.load_entries() if f"code {each.unit} {each.method}" in likely]


def _runs_unseen_code(unit: Unit) -> bool:
    for instruction, makers in (each for code in unit.codes() for each in with_makers(code)):
        name = called_name(instruction) if instruction.op == "send" else ""
        # With the others, the standard library only defines small methods. ERB runs templates with `eval`.
        if name in (("eval",) if is_library(unit) else _EVALUATORS):
            return True
        is_load = name in ("require", "load") and instruction.receiver == image_format.SELF_REGISTER
        if (
            is_load
            and not is_library(unit)
            and not any(literal_name(makers.get(each)) for each in instruction.arguments)
        ):
            return True
    return False


def native_source(entries: list[NativeEntry]) -> str:
    """runtime/loading/linked_core.h says how the rows are used."""
    return entries_source(entries) + "".join(
        _tier_source(
            tier, sorted({number for each in entries if each.tables == tier.name for number in each.functions})
        )
        for tier in native_manifest.load_rows()
    )


def _tier_source(tier: TierRows, functions: list[int]) -> str:
    assumptions = sorted({number for each in functions for number in tier.relied_on[each]})
    return "\n".join(
        [
            f"extern const NativeProgram {tier.name};",
            f"static const FunctionRow {tier.prefix}function_rows[] = {{",
            *(f"  {{{number}, {tier.functions[number]}}}," for number in functions),
            "};",
            f"static const AssumptionRow {tier.prefix}assumption_rows[] = {{",
            *(f"  {{{number}, {tier.assumptions[number]}}}," for number in assumptions),
            "};",
            f"DEFINE_SPARSE_TABLES({tier.prefix}, {len(tier.functions)}, {len(tier.assumptions)})\n",
        ]
    )
