"""Decides when native code must keep `$~` and `$_` where a callee can find them.

It also names the rare features that native code assumes are unused, until the runtime reports their first use.
"""

from functools import cache

from pyrope.abi import image_format
from pyrope.analysis.program import introspection
from pyrope.analysis.program.facts import facts_of
from pyrope.analysis.program.model import Program
from pyrope.analysis.program.usage import usage_of
from pyrope.optimizer.ssa.assumptions import Assumption, Kind
from pyrope.vm.instructions.reader import Code


def is_unused(program: Program, feature: str) -> Assumption:
    return Assumption(Kind.ASSUME_NO_METHOD, feature, program.runtime.metaclass)


@cache
def _reads_indirectly(program: Program, code: Code) -> bool:
    return any(
        (each.op == "get_global" and each.name in usage_of(program).frame_globals)
        or (each.op == "send" and each.name == "print" and each.flags & image_format.CALL_SPLAT)
        or (each.op == "load_symbol" and each.name in ("print", "~"))
        or (each.op == "make_block" and _reads_indirectly(program, each.code))
        for each in code.instructions
    )


def reads_frame_locals(program: Program, code: Code) -> bool:
    """Whether the method that this code is, or is in, can observe `$~` or `$_`."""
    *_, home = code, *introspection.codes_around(code)
    facts = facts_of(home)
    # With `send(:last_match)` or an alias, any call may be that one.
    return facts.reads_frame_locals or usage_of(program).names_last_match or _reads_indirectly(program, home)
