"""Estimates which of the core's methods a program runs often. A binary has native code only for those.

The VM runs any other, so a mistake here costs only speed. Each method and name has a *distance*: 0 for what the program
calls in a loop, and more with each doubt on the way there, such as a name that many classes define.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pyrope.abi.image_format import SELF_REGISTER
from pyrope.abi.values import BUILTIN_CLASSES
from pyrope.toolchain.reach.operands import literal_name, method_around
from pyrope.vm.instructions.reader import Code, Instruction, Unit

if TYPE_CHECKING:
    from pyrope.analysis.predict.context import Context
    from pyrope.analysis.predict.predictor import Predictor

# Things that can be reached, as rules.py writes them, each with its distance.
Distances = list[tuple[str, int]]

# Whatever is further than this stays on the VM.
LIMIT = 6
_RUNS_ONCE = 3
_CALLED_BY_CORE = 2

ALWAYS_PRESENT = [*(each.name for each in BUILTIN_CLASSES), "Kernel", "Comparable", "Enumerable", "IO", "Runtime"]
# Instructions and primitives call these with no name in the bytecode.
_IMPLICIT_CALLS = ("to_s", "hash", "eql?", "to_proc")


def step_distance(definition_count: int) -> int:
    """From a method of the core to a name that it calls."""
    return 1 if definition_count <= 1 else 2 if definition_count <= 3 else 5


def as_call(name: str) -> str:
    """Tells a method such as `Integer()` from the class."""
    return f"{name}()" if name[:1].isupper() else name


def from_text(units: list[Unit]) -> Distances:
    """For a program that was not analyzed, any of its names may stand for any method."""
    found = _classes_present(units)
    for unit in units:
        instructions = list(_instructions([unit]))
        may_repeat = unit.code_count > 1 or any(each.op == "loop" for each in instructions)
        # Functions such as `puts` and `exit` do too little to gain from native code when they run once.
        if may_repeat or any(each.op == "send" and each.receiver != SELF_REGISTER for each in instructions):
            calls = [f"Runtime.{each.name}" for each in instructions if each.op == "runtime_call"]
            calls += [as_call(each.name) for each in instructions if each.op == "send"]
            distance = 0 if may_repeat else _RUNS_ONCE
            found += [(each, distance) for each in (*unit.names(), *calls, *_IMPLICIT_CALLS * may_repeat)]
    return found


def from_strings(units: list[Unit]) -> Distances:
    """What a computed name may be."""
    return [(name, _RUNS_ONCE) for each in _instructions(units) if (name := literal_name(each))]


def from_prediction(predictor: "Predictor") -> Distances:
    found = {*_classes_present(predictor.program.units), *((each, LIMIT) for each in _IMPLICIT_CALLS)}
    for context in predictor.contexts.values():
        if context.is_called and context.heat >= 0:
            found.update(_used_by(context))
    return sorted(found)


def _instructions(units: list[Unit]) -> Iterator[Instruction]:
    return (each for unit in units for code in unit.codes() for each in code.instructions)


def _classes_present(units: list[Unit]) -> Distances:
    named = (each.name for each in _instructions(units) if each.op in ("get_constant", "get_scoped_constant"))
    return [(each, 0) for each in (*ALWAYS_PRESENT, *named)]


def _method_fact(code: Code) -> str:
    return f"code {code.unit.number} {(method_around(code) or code).index}"


def _used_by(context: "Context") -> Iterator[tuple[str, int]]:
    if context.is_core and (context.heat > 0 or context.facts.loops):
        yield _method_fact(context.code), LIMIT  # its own calls are known, so nothing need be guessed from it
    for position in context.operands.keys() - context.facts.raising.keys():
        instruction = context.facts.instructions[position]
        distance = 0 if context.heat + context.facts.loop_depths[position] > 0 else _RUNS_ONCE
        if instruction.op == "load_symbol" and not context.is_core:  # as in `&:to_s`
            yield instruction.name, 0
        elif instruction.op == "runtime_call" and not context.callees.get(position):
            yield f"Runtime.{instruction.name}", distance + _CALLED_BY_CORE * context.is_core
        elif instruction.op == "send":
            yield from _unfollowed_calls(context, instruction, distance)


def _unfollowed_calls(context: "Context", send: Instruction, distance: int) -> Iterator[tuple[str, int]]:
    followed = {callee.code for callee in context.callees.get(send.position, {}).values()}
    for receiver in context.operands[send.position][send.reads.index(send.receiver)]:
        if not receiver.klass:
            yield as_call(send.name), distance + LIMIT * context.is_core
        elif (method := receiver.klass.lookup(send.name)) and method.code and method.code.unit.is_core:
            yield receiver.klass.name.rpartition("::")[2], distance + _CALLED_BY_CORE
            if method.code not in followed:
                yield _method_fact(method.code), distance + _CALLED_BY_CORE * context.is_core
