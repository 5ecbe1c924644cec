"""Finds a method's base case: the paths that return with no call and no side effect.

The optimizer inlines only those paths at a recursive call, which removes the calls at the leaves of the recursion. It
does so in loops too, for a guard clause or a value that is already made.
"""

from pyrope.analysis.predict.atoms import UNKNOWN
from pyrope.analysis.predict.context import Context
from pyrope.vm.instructions.fast_paths import groups
from pyrope.vm.instructions.reader import Instruction

_HARMLESS = frozenset(
    {"move", "load_integer", "load_float", "load_special", "load_symbol", "get_ivar", "get_constant", "return"}
    | {"jump", "branch_if", "branch_unless", "branch_nil", "branch_defined"}
)
_WRITING_OPERATORS = ("[]=", "<<", "setbyte")
_SIZE_LIMIT = 14


def _is_harmless(context: Context, instruction: Instruction) -> bool:
    position = instruction.position
    if position not in context.operands or any(label <= position for label in instruction.labels):
        return False
    if instruction.op != "send":
        return instruction.op in _HARMLESS
    is_operator = instruction.name in groups() and instruction.name not in _WRITING_OPERATORS
    is_known = all(UNKNOWN not in types for types in context.operands[position]) and position not in context.callees
    return is_operator and is_known


def base_case(context: Context) -> frozenset[int]:
    """The instructions on the harmless paths from the start to a `return`. Empty if there are none, or too many."""
    instructions = context.facts.instructions
    returning: set[int] = set()
    for each in reversed(instructions):
        if _is_harmless(context, each) and (each.op == "return" or not returning.isdisjoint(each.successors)):
            returning.add(each.position)
    reached = {0} & returning
    for each in instructions:
        if each.position in reached:
            reached.update(returning.intersection(each.successors))
    return frozenset(reached if len(reached) <= _SIZE_LIMIT else ())
