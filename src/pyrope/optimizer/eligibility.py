"""Which code may be compiled to native code at all, and which is worth little effort."""

from functools import cache

from pyrope.abi import image_format
from pyrope.analysis.program.facts import facts_of
from pyrope.analysis.program.libraries import is_library
from pyrope.analysis.program.model import Program, enclosing
from pyrope.analysis.program.usage import usage_of
from pyrope.vm.instructions.reader import Code


def can_be_native(program: Program, code: Code) -> bool:
    """Whether the whole of a method or block can be compiled, or inlined."""
    facts = facts_of(code)
    is_manageable = facts.is_manageable(0, len(code.instructions))
    is_plain = not facts.is_reflective and not usage_of(program).may_be_refined(code)
    return _is_translatable(code) and is_manageable and is_plain


def can_have_regions(program: Program, code: Code) -> bool:
    """Whether its loops can be compiled, for the VM to enter in mid-frame."""
    return code.unit not in usage_of(program).refining_units and _is_translatable(code)


def _is_translatable(code: Code) -> bool:
    return not code.unit.has_legacy_text and facts_of(code).is_reducible and not reaches_past_eval(code)


def is_cold_library_code(program: Program, code: Code) -> bool:
    """Most of a library goes unused, so the optimizer spends little on it, unless a profile says otherwise."""
    return is_library(code.unit) and code not in program.observations.hot


@cache
def reaches_past_eval(code: Code) -> bool:
    """Nothing is known of the frames around an `eval`."""
    depth, home = next(each for each in enumerate(enclosing(code)) if each[1].kind != image_format.KIND_BLOCK)
    return home.kind == image_format.KIND_EVAL and any(
        each.op == "return_from_block" or (each.op in ("get_outer", "set_outer") and each.depth > depth)
        for each in code.instructions
    )
