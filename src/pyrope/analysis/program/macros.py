"""Adds to the model the methods that macros define, by evaluating a macro's bytecode on its literal arguments.

    def self.attribute(name) = define_method(name) { @values[name] }
    attribute :price
    %w[open shut].each { |state| define_method("#{state}?") { @state == state } }

A wrong entry in the model costs the native code that relies on it, and a missing one only a dynamic call. So what
depends on anything unknown is left out.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from pyrope.abi import image_format
from pyrope.analysis.program import binding, declarations
from pyrope.analysis.program.classes import ClassModel, Symbol
from pyrope.analysis.program.declarations import DefinitionTarget
from pyrope.analysis.program.facts import facts_of, registers_in
from pyrope.analysis.program.model import Program, Unknown
from pyrope.vm.instructions.reader import Code, Instruction

_UNKNOWN = Unknown()
_SPECIALS = [None, False, True, binding.Absent.UNDEFINED]
_DECLARATIONS = ("attr_reader", "attr_writer", "attr_accessor", "alias_method", "private", "protected", "public")
_JUMPS_OUT = ("return", "break", "return_from_block")
_STEP_LIMIT = 50_000
_DEPTH_LIMIT = 8


@dataclass
class _Frame:
    code: Code
    registers: dict[int, object]
    outer: "_Frame | None"  # None around a block stands for a class body, whose variables are unknown
    scope: DefinitionTarget | None  # the class body that it is written in, if it is in no method
    position: int = 0

    def read(self, register: int) -> object:
        is_shared = register >= 0 and facts_of(self.code).written_by_blocks >> register & 1
        return _UNKNOWN if is_shared else self.registers.get(register, _UNKNOWN)

    def outwards(self) -> "list[_Frame]":
        return [self, *self.outer.outwards()] if self.outer else [self]


class Macros:
    def __init__(self, program: Program, evaluate: Callable[[Code, Instruction], object]) -> None:
        """`evaluate` gives the value of a literal or a constant."""
        self.program = program
        self.evaluate = evaluate
        self.steps = self.depth = 0

    def expand(self, code: Code, registers: dict[int, object], scope: DefinitionTarget, call: Instruction) -> None:
        """A call in a file or a class body."""
        branches = (each for each in code.instructions[: call.position] if each.labels)
        if all(label <= call.position for each in branches for label in each.labels):
            temporaries = {at: value for at, value in registers.items() if at == 0 or at >= code.first_temporary}
            self._send(_Frame(code, temporaries, None, scope, call.position), call)

    def _run(self, frame: _Frame, arguments: list[object], keywords: list[str]) -> object:
        code, is_strict = frame.code, frame.code.kind == image_format.KIND_METHOD
        if binding.spreads_array(code, len(arguments), keywords, is_strict):
            arguments = arguments[0] if isinstance(arguments[0], list) else [_UNKNOWN] * code.positional_count
        sources = binding.bind(code, len(arguments) - len(keywords), keywords, is_strict)
        if sources is None or self.depth == _DEPTH_LIMIT:
            return _UNKNOWN
        frame.registers |= enumerate((_bound(each, arguments) for each in sources), image_format.FIRST_LOCAL_REGISTER)
        self.depth += 1
        while self.steps < _STEP_LIMIT and self._step(frame, code.instructions[frame.position]):
            self.steps += 1
        self.depth -= 1
        last = code.instructions[frame.position]
        return frame.read(last.source) if last.op == "return" else _UNKNOWN

    def _step(self, frame: _Frame, instruction: Instruction) -> bool:
        """Whether there is a next one."""
        if not instruction.successors or instruction.op == "loop":
            return False
        jumps = _jumps(instruction, frame) if instruction.labels else False
        if jumps is None:
            return _skip_branches(frame)
        if instruction.dst >= 0:
            frame.registers[instruction.dst] = self._value(frame, instruction)
        frame.position = instruction.labels[0] if jumps else frame.position + 1
        return True

    def _value(self, frame: _Frame, instruction: Instruction) -> object:
        operands = [frame.read(each) for each in instruction.reads]
        match instruction.op, operands:
            case "move", [value]:
                return value
            case "load_special", _:
                return _SPECIALS[instruction.which]
            case "get_outer", _ if instruction.depth < len(frames := frame.outwards()):
                return frames[instruction.depth].read(instruction.index)
            case "new_array", _:
                return operands
            case "stringify", [Symbol(name)]:
                return name
            case "stringify", [str(text)]:
                return text
            case "interpolate", _ if all(isinstance(each, str) for each in operands):
                return "".join(map(str, operands))
            case "runtime_call", [str(text)] if instruction.name == "symbol":
                return Symbol(text)
            case "send", _:
                return self._send(frame, instruction)
            case _, []:
                return self.evaluate(frame.code, instruction)
        _forget_contents(operands)
        return _UNKNOWN

    def _send(self, frame: _Frame, call: Instruction) -> object:
        receiver, arguments = frame.read(call.receiver), [frame.read(each) for each in call.arguments]
        block = None if call.block == image_format.NO_REGISTER else frame.read(call.block)
        if call.flags & image_format.CALL_SPLAT and isinstance(arguments[0], list):
            arguments[:1] = arguments[0]
        elif call.flags & image_format.CALL_SPLAT:
            return _UNKNOWN
        if call.flags & image_format.CALL_KEYWORD_SPLAT:
            return _UNKNOWN
        if isinstance(receiver, ClassModel):
            return self._send_to_module(frame, call, receiver, arguments, block)
        if isinstance(block, Code) and (turns := _turns(receiver, call.name)) is not None:
            for turn in turns:
                registers = {image_format.SELF_REGISTER: frame.read(image_format.SELF_REGISTER)}
                self._run(_Frame(block, registers, frame, frame.scope), turn, [])
                if any(each.op in _JUMPS_OUT[1:] for each in block.instructions):
                    break
            return receiver
        result = _UNKNOWN if block else _result(receiver, call.name, arguments)
        if result is _UNKNOWN and self.depth:
            _forget_contents([receiver, *arguments])
        return result

    def _send_to_module(
        self, frame: _Frame, call: Instruction, module: ClassModel, arguments: list[object], block: object
    ) -> object:
        found = module.metaclass and module.metaclass.search(call.name)
        code = found[0].code if found else None
        if code and not code.unit.is_core and code.kind == image_format.KIND_METHOD:
            registers = {image_format.SELF_REGISTER: module, image_format.BLOCK_REGISTER: block and _UNKNOWN}
            return self._run(_Frame(code, registers, None, None), arguments, call.keywords)
        scope = frame.scope if frame.scope and frame.scope.module is module else DefinitionTarget(module)
        if call.name in _DECLARATIONS and arguments:
            return declarations.declare(scope, call.name, arguments, None) or _UNKNOWN
        match call.name, arguments, block:
            case "define_method", [Symbol(name) | str(name)], Code() as body:
                declarations.declare(scope, call.name, arguments, body)
                module.methods[name] = replace(module.methods[name], captured=tuple(_captured(frame, body)))
                return Symbol(name)
        return _UNKNOWN


def _bound(source: binding.Source, arguments: list[object]) -> object:
    match source:
        case int():
            return arguments[source]
        case binding.Rest(items):
            return [_bound(each, arguments) for each in items]
        case binding.KeywordHash(positions):
            return {Symbol(name): arguments[each] for name, each in positions.items()}
    return None if source is binding.Absent.NIL else source


def _jumps(branch: Instruction, frame: _Frame) -> bool | None:
    if branch.op == "jump":
        return True if branch.target > branch.position else None
    if not branch.op.startswith("branch_") or branch.target <= branch.position:
        return None
    value = frame.read(branch.test)
    if branch.op == "branch_defined":
        return value is not binding.Absent.UNDEFINED
    if isinstance(value, Unknown):
        return None
    is_truthy = value is not None and value is not False
    return value is None if branch.op == "branch_nil" else is_truthy == (branch.op == "branch_if")


def _skip_branches(frame: _Frame) -> bool:
    """Goes on from where the ways of an undecided branch meet again, if they all do."""
    end = frame.position + 1
    while frame.position < end:
        instruction = frame.code.instructions[frame.position]
        if instruction.op in _JUMPS_OUT or any(label <= frame.position for label in instruction.labels):
            frame.registers = {}
            return False
        _forget_contents(map(frame.read, instruction.reads))
        frame.registers.pop(instruction.dst, None)
        end = max([end, *instruction.labels])
        frame.position += 1
    return True


def _forget_contents(values: Iterable[object]) -> None:
    """A call that is not followed may have changed them."""
    for value in values:
        if isinstance(value, list):
            value[:] = [_UNKNOWN]
        elif isinstance(value, dict):
            value.clear()


def _turns(receiver: object, name: str) -> list[list[object]] | None:
    """What an iterator yields each time."""
    match receiver, name:
        case list(items), "each":
            return [[item] for item in items]
        case list(items), "each_with_index":
            return [[item, index] for index, item in enumerate(items)]
        case dict(entries), "each" | "each_pair":
            return [[[key, value]] for key, value in entries.items()]
        case dict(entries), "each_key":
            return [[key] for key in entries]
    return None


def _result(receiver: object, name: str, arguments: list[object]) -> object:
    match receiver, name, arguments:
        case Symbol(text) | str(text), "to_s", []:
            return text
        case Symbol(text) | str(text), "to_sym", []:
            return Symbol(text)
        case [first, *_], "first", []:
            return first
        case dict(entries), "keys", []:
            return list(entries)
        case _, "freeze", []:
            return receiver
    return _UNKNOWN


def _captured(frame: _Frame, body: Code) -> Iterable[tuple[tuple[int, int], object]]:
    """The variables around a block that it reads, and that have their last values."""
    for depth, outer in enumerate(frame.outwards(), 1):
        assigned = facts_of(outer.code).assigned_between(outer.position, len(outer.code.instructions))
        for register in registers_in(facts_of(body).outer_used(depth) & ~assigned):
            if isinstance(value := outer.read(register), Symbol | int | str | None):
                yield (depth, register), value
