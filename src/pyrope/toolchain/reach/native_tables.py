"""The rows of the core's native tables that some entries need. runtime/loading/linked_core.h says how they are used."""

from pyrope.abi import native_manifest
from pyrope.abi.native_manifest import NativeEntry, TierRows


def rows_source(entries: list[NativeEntry]) -> str:
    return "".join(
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
