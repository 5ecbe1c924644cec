"""Encodes an exit's steps as the script that runtime/native/exit.c runs."""

from pyrope.abi import exit_format
from pyrope.abi.values import FALSE_BITS, NIL_BITS, TRUE_BITS, UNDEFINED_BITS, UNWIND_BITS
from pyrope.analysis.program.classes import ClassModel, Symbol
from pyrope.backend import text
from pyrope.backend.numbering import Numbering
from pyrope.optimizer.ssa import constants
from pyrope.optimizer.ssa.assumptions import Assumption
from pyrope.optimizer.ssa.constants import ClassId, Constant, Special
from pyrope.optimizer.ssa.graph import Exit, Live, Made, Value
from pyrope.optimizer.ssa.types import Representation
from pyrope.vm.instructions.reader import Code

_TAGS = {
    Representation.BOXED: exit_format.VALUE_BOXED,
    Representation.WORD: exit_format.VALUE_WORD,
    Representation.FLOAT: exit_format.VALUE_FLOAT,
    Representation.BOOL: exit_format.VALUE_BOOL,
}

_IMMEDIATES = {Special.NOTHING: UNWIND_BITS, Special.NIL: NIL_BITS, Special.UNDEFINED: UNDEFINED_BITS}


def _constant(numbering: Numbering, value: object) -> tuple[int, int]:
    match value:
        case bool():
            return exit_format.VALUE_IMMEDIATE, TRUE_BITS if value else FALSE_BITS
        case int():
            return exit_format.VALUE_WORD_CONSTANT, value
        case float():
            return exit_format.VALUE_FLOAT_CONSTANT, constants.float_bits(value)
        case Special.MAIN:
            return exit_format.VALUE_MAIN, 0
        case Special():
            return exit_format.VALUE_IMMEDIATE, _IMMEDIATES[value]
        case Symbol():
            return exit_format.VALUE_IMMEDIATE, numbering.symbol(value.name)
        case ClassModel():
            return exit_format.VALUE_MODULE, numbering.class_id(value)
        case Assumption():
            return exit_format.VALUE_LINK, numbering.assumption(value)
    raise AssertionError(value)


def encode(numbering: Numbering, exit_: Exit, positions: dict[Value, int]) -> bytes:
    """`positions` says where the C puts each value that is not a constant."""

    def reference(value: Value) -> tuple[int, int]:
        if isinstance(value, Constant):
            return _constant(numbering, value.value)
        return _TAGS[value.type.representation], positions[value]

    resumption = exit_format.RESUME_AFTER_PLAINLY if exit_.unwinds_plainly else exit_.resumption
    numbers = [
        resumption,
        numbering.reason(exit_.reason),
        sum(step[0] == exit_format.STEP_FRAME for step in exit_.steps),
    ]
    for step in exit_.steps:
        for item in step:
            match item:
                case Live() if item.index in exit_.slot_contents:
                    numbers += (exit_format.VALUE_SLOT, positions[exit_.values[item.index]])
                case Live():
                    numbers += reference(exit_.values[item.index])
                case Made():
                    numbers += (exit_format.VALUE_MADE, item.index)
                case Code():
                    numbers += (item.unit.number, item.index)
                case ClassId():
                    numbers.append(numbering.class_id(item.klass))
                case _:
                    assert isinstance(item, int)
                    numbers.append(item)
    numbers.append(exit_format.STEP_END)
    if exit_.resumption == exit_format.RESUME_AFTER:
        numbers += reference(constants.NO_VALUE if exit_.result is None else exit_.values[exit_.result])
    return b"".join(map(text.zigzag, numbers))
