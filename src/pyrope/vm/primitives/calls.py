"""The primitives that a unit calls."""

from pyrope.vm.instructions.reader import Instruction, Unit


def primitive_calls(unit: Unit) -> list[Instruction]:
    return [instruction for code in unit.codes() for instruction in code.instructions if instruction.op == "primitive"]
