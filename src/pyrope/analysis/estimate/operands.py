"""Guesses the classes of an instruction's operands from its name. A wrong guess costs a side exit, so they are few."""

from collections.abc import Iterable
from functools import cache

from pyrope.analysis.program.facts import facts_of
from pyrope.analysis.program.introspection import codes_around
from pyrope.vm.instructions.reader import Code, Instruction, Unit

Guess = tuple[str, ...]  # the names of built-in classes

_INTEGER, _NUMBER, _STRING = ("Integer",), ("Integer", "Float"), ("String",)
_BY_NAME: dict[str, tuple[Guess, ...]] = {
    **dict.fromkeys(["times", "upto", "downto", "even?", "odd?"], (_INTEGER, _INTEGER)),
    **dict.fromkeys(["getbyte", "setbyte"], (_STRING, _INTEGER, _INTEGER)),
}
_ON_BITS = frozenset([">>", "^", "&", "|", "~"])
_ARITHMETIC = frozenset(["+", "-", "*", "/", "%", "<", "<=", ">", ">=", "abs", "-@"])
_SIGNS_OF_NUMBERS = frozenset(["getbyte", "setbyte", ">>", "&", "*", "/", "abs", "sqrt", "floor", "round"])
_SIGNS_OF_TEXT = frozenset(["load_string", "load_frozen_string", "interpolate"])


def _is_mostly_arithmetic(codes: Iterable[Code]) -> bool:
    placed = ((facts_of(code), each) for code in codes for each in code.instructions)
    instructions = [each for facts, each in placed if each.position not in facts.raising]
    names = [each.name for each in instructions if each.op == "send"]
    operators = sum(name in _ARITHMETIC or name in _ON_BITS for name in names)
    texts = sum(each.op in _SIGNS_OF_TEXT for each in instructions)
    has_sign = not _SIGNS_OF_NUMBERS.isdisjoint(names) and any(each.op == "load_integer" for each in instructions)
    return has_sign and 4 * operators >= len(names) + texts


@cache
def _is_numeric_file(unit: Unit) -> bool:
    return _is_mostly_arithmetic(unit.codes())


@cache
def _is_numeric(method: Code) -> bool:
    family = dict.fromkeys(code for code, _ in facts_of(method).placed_family())
    has_text = any(each.op in _SIGNS_OF_TEXT for _, each in facts_of(method).placed_family())
    return _is_mostly_arithmetic(family) or (not has_text and _is_numeric_file(method.unit))


def guessed_operands(code: Code, instruction: Instruction) -> list[Guess]:
    """For the first of the registers that it reads."""
    *_, method = code, *codes_around(code)
    if instruction.op == "new_range" and _is_iterated(code, instruction):
        return [_INTEGER, _INTEGER]
    if instruction.op != "send":
        return []
    if instruction.name in _BY_NAME:
        return list(_BY_NAME[instruction.name][: len(instruction.arguments) + 1])
    if instruction.name in _ON_BITS and _is_numeric(method):
        return [_INTEGER, _INTEGER]
    return [_NUMBER, _NUMBER] if instruction.name in _ARITHMETIC and _is_numeric(method) else []


def _is_iterated(code: Code, range_: Instruction) -> bool:
    return code.instructions[range_.position + 1].op == "make_block"
