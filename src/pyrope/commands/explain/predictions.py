"""Describes a prediction in a user's words, such as "Array of Float"."""

from collections.abc import Iterator

from pyrope.abi import image_format
from pyrope.analysis.predict.atoms import UNDEFINED, UNKNOWN, Atom, Prediction, union
from pyrope.analysis.predict.context import Context
from pyrope.vm.instructions.reader import Code

_MOST_NAMES = 5
_SHORT_NAMES = {"NilClass": "nil", "TrueClass": "boolean", "FalseClass": "boolean"}


def _name(atom: Atom) -> str:
    return _SHORT_NAMES.get(atom.klass.name, atom.klass.name) if atom.klass else "unknown"


def describe(prediction: Prediction) -> str:
    """Leaves out the `nil` of an index out of range or an unassigned variable, which is not expected."""
    expected = {_name(atom) for atom in prediction if atom is not UNDEFINED and atom.label != "missing"}
    names = sorted(expected, key=lambda name: (name.islower(), name))
    if len(names) > _MOST_NAMES and UNKNOWN not in prediction:
        return f"{' | '.join(names[: _MOST_NAMES - 1])} | {len(names) - _MOST_NAMES + 1} more"
    return "unknown" if len(names) > _MOST_NAMES else " | ".join(names)


def signature(code: Code, contexts: list[Context]) -> str:
    parameters = []
    for position, name in enumerate(code.locals[: code.parameter_count]):
        register = image_format.FIRST_LOCAL_REGISTER + position
        classes = describe(union(context.parameters[register].types for context in contexts))
        parameters.append(f"{name or '_'}: {classes}" if classes else name or "_")
    result = describe(union(context.result.types for context in contexts))
    return f"({', '.join(parameters)})" + (f" -> {result}" if result else "")


def assignments(code: Code, contexts: list[Context]) -> Iterator[tuple[int, str]]:
    """For each line, what is predicted of the variables that it assigns."""
    found: dict[tuple[int, str], list[Prediction]] = {}
    for context in contexts:
        if code.kind == image_format.KIND_BLOCK:
            for register in range(image_format.FIRST_LOCAL_REGISTER, len(context.parameters)):
                if name := code.register_name(register):
                    found.setdefault((code.line, name), []).append(context.parameters[register].types)
        for position, operands in context.operands.items():
            instruction = code.instructions[position]
            if instruction.op in ("set_ivar", "set_global"):
                found.setdefault((instruction.line, instruction.name), []).append(operands[0])
            elif position in context.results and (name := code.register_name(instruction.dst)):
                found.setdefault((instruction.line, name), []).append(context.results[position])
    for (line, name), predictions in found.items():
        if classes := describe(union(predictions)):
            yield line, f"{name}: {classes}"
