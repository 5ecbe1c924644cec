"""What native code must leave within reach of callees that look at their caller, and what it may hide from them."""

from functools import cache
from itertools import pairwise

from pyrope.abi import image_format
from pyrope.analysis.program.facts import facts_of
from pyrope.analysis.program.model import Program
from pyrope.optimizer.ssa.assumptions import Assumption, Kind
from pyrope.vm.instructions.reader import Code

# As in core/runtime/surprises.rb.
BLOCK_BINDING = "block_binding_was_made"
RUBY2_KEYWORDS = "ruby2_keywords_was_used"

_FRAME_GLOBALS = ("$~", "$_", "$&", "$`", "$'", "$+")


def is_unused(program: Program, feature: str) -> Assumption:
    return Assumption(Kind.ASSUME_NO_METHOD, feature, program.runtime.metaclass)


@cache
def _frame_globals(program: Program) -> set[str]:
    """With their aliases, such as English's."""
    symbols = (each.name for each in program.user_instructions if each.op == "load_symbol")
    pairs = [(new, old) for new, old in pairwise(symbols) if new.startswith("$")]
    names = set(_FRAME_GLOBALS)
    while aliases := {new for new, old in pairs if old in names} - names:
        names |= aliases
    return names


@cache
def _names_last_match(program: Program) -> bool:
    """With `send(:last_match)` or an alias, any call may be that one."""
    return any(each.op == "load_symbol" and each.name == "last_match" for each in program.user_instructions)


@cache
def _reads_indirectly(program: Program, code: Code) -> bool:
    return any(
        (each.op == "get_global" and each.name in _frame_globals(program))
        or (each.op == "send" and each.name == "print" and each.flags & image_format.CALL_SPLAT)
        or (each.op == "load_symbol" and each.name in ("print", "~"))
        or (each.op == "make_block" and _reads_indirectly(program, each.code))
        for each in code.instructions
    )


def reads_frame_locals(program: Program, code: Code) -> bool:
    """Whether the method that this code is, or is in, can observe `$~` or `$_`."""
    while code.kind == image_format.KIND_BLOCK and code.parent:
        code = code.parent
    return facts_of(code).reads_frame_locals or _names_last_match(program) or _reads_indirectly(program, code)
