"""What can be told of one code's calls from that code alone: how likely each is, and what it is sent to."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from pyrope.abi import image_format
from pyrope.analysis.program.classes import ClassModel
from pyrope.analysis.program.facts import facts_of
from pyrope.analysis.program.introspection import SENDS
from pyrope.analysis.program.loading import Reader
from pyrope.vm.instructions.reader import Code, Instruction

# Over many calls most branches go both ways, so these need not add up to one.
_BRANCH = 0.8
_HANDLER = 0.05
TURNS = 6.0  # of a loop, or of the block of an iterator
_MENTION = 0.3  # that a Symbol is sent sooner or later

_ITERATOR = re.compile(
    r"each|map|times|loop|upto|downto|step|inject|reduce|select|reject|filter|collect|find|detect|grep|scan|gsub"
    r"|sum|count|zip|any\?|all\?|none\?|_by|to_h|transform_|partition|with_index|_if|_while|cycle|^new$"
)
_LITERALS = frozenset(
    {"load_string", "load_frozen_string", "load_integer", "load_float", "interpolate", "new_array", "new_hash"}
)


class Receiver(Enum):
    SELF = auto()
    SUPER = auto()
    UNKNOWN = auto()


@dataclass(frozen=True, slots=True)
class CallSite:
    name: str  # with `is_prefix`, only how it starts
    receiver: Receiver | ClassModel
    is_prefix: bool = False


@dataclass(frozen=True, slots=True)
class Summary:
    calls: dict[CallSite, float]
    blocks: list[tuple[Code, float]]
    classes: list[tuple[ClassModel, float]]  # those that it may instantiate, or hand on to be


@cache
def frequencies(code: Code) -> list[float]:
    """Of each instruction, against one call of the code."""
    facts = facts_of(code)
    chances = [0.0] * (len(code.instructions) + 1)
    chances[0] = 1.0
    for handler in code.handlers:
        chances[handler.target] = max(chances[handler.target], _HANDLER)
    for each in code.instructions:
        chance = chances[each.position] = 0.0 if each.position in facts.raising else min(chances[each.position], 1.0)
        ahead = [position for position in each.successors if position > each.position]
        is_sure = len(each.successors) < 2 or any(position in facts.raising for position in ahead)
        for position in ahead:
            chances[position] += chance if is_sure else max(chance * _BRANCH, min(chance, _BRANCH**4))
    return [chance * (TURNS if depth else 1) for chance, depth in zip(chances, facts.loop_depths, strict=False)]


def summarize(reader: Reader, code: Code) -> Summary:
    return _Scan(reader, code).read()


class _Scan:
    def __init__(self, reader: Reader, code: Code) -> None:
        self.reader = reader
        self.code = code
        self.summary = Summary({}, [], [])
        self.sources: dict[int, Instruction] = {}  # what last wrote each register
        self.classes: dict[int, ClassModel] = {}  # of the values in registers, where the text shows it

    def read(self) -> Summary:
        for instruction, weight in zip(self.code.instructions, frequencies(self.code), strict=True):
            klass = self._class_of_result(instruction)
            if weight:
                self._note(instruction, weight)
            if instruction.dst >= 0:
                self.sources[instruction.dst] = instruction
                self.classes.pop(instruction.dst, None)
                self.classes |= {instruction.dst: klass} if klass else {}
        return self.summary

    def _class_of_result(self, instruction: Instruction) -> ClassModel | None:
        holder = None
        match instruction.op:
            case "move":
                return self.classes.get(instruction.source)
            case "send" if instruction.name == "new" and (maker := self.classes.get(instruction.receiver)):
                return maker.attached
            case "get_constant":
                holder = self.reader.holder_of(self.code, None, instruction.name)
            case "get_scoped_constant" if instruction.scope == image_format.NO_REGISTER:
                holder = self.reader.holder_of(self.code, self.reader.program.object, instruction.name)
            case "get_scoped_constant" if (scope := self.classes.get(instruction.scope)) and scope.attached:
                holder = self.reader.holder_of(self.code, scope.attached, instruction.name)
        value = holder.constants[instruction.name] if holder else None
        return value.metaclass if isinstance(value, ClassModel) else None

    def _note(self, instruction: Instruction, weight: float) -> None:
        match instruction.op:
            case "send":
                self._note_send(instruction, weight)
            case "super":
                self._add(CallSite("", Receiver.SUPER), weight)
            case "load_symbol":
                self._add(CallSite(instruction.name, Receiver.UNKNOWN), weight * _MENTION)
            case "to_block" if (symbol := self.sources.get(instruction.source)) and symbol.op == "load_symbol":
                self._add(CallSite(symbol.name, Receiver.UNKNOWN), weight * TURNS)
            case "stringify":
                self._add(CallSite("to_s", Receiver.UNKNOWN), weight)
            case "make_block":
                call = self.code.instructions[instruction.position + 1]
                is_iterated = call.op == "send" and _ITERATOR.search(call.name)
                self.summary.blocks.append((instruction.code, weight * (TURNS if is_iterated else 1)))
        if instruction.op not in ("get_scoped_constant", "open_module", "run_body", "move"):
            self._note_classes(instruction, weight)

    def _add(self, site: CallSite, weight: float) -> None:
        self.summary.calls[site] = max(self.summary.calls.get(site, 0), weight)

    def _note_classes(self, instruction: Instruction, weight: float) -> None:
        is_send = instruction.op == "send"
        if is_send and instruction.name in ("is_a?", "kind_of?", "instance_of?", "===", "autoload"):
            return
        for register in instruction.reads:
            klass = self.classes.get(register)
            if klass and klass.attached:
                self.summary.classes.append((klass.attached, weight))

    def _note_send(self, call: Instruction, weight: float) -> None:
        source = self.sources.get(call.receiver)
        receiver: Receiver | ClassModel = self.classes.get(call.receiver) or Receiver.UNKNOWN
        if call.receiver == image_format.SELF_REGISTER:
            receiver = Receiver.SELF
        elif source and source.op in _LITERALS and call.receiver >= self.code.first_temporary:
            return
        self._add(CallSite(call.name, receiver), weight)
        if call.name == "const_get" and isinstance(receiver, ClassModel) and receiver.attached:
            members = receiver.attached.constants.values() if not receiver.is_core else ()
            self.summary.classes.extend((each, weight * _MENTION) for each in members if isinstance(each, ClassModel))
        if call.name in SENDS and call.arguments:
            prefix = self._fixed_start(call.arguments[0])
            if prefix or receiver is not Receiver.UNKNOWN:
                self._add(CallSite(prefix, receiver, True), weight * (1 if prefix else _MENTION))

    def _fixed_start(self, register: int) -> str:
        """Of a name such as `"visit_#{kind}"`."""
        source = self.sources.get(register)
        if source and source.op in ("send", "runtime_call", "primitive") and source.reads:
            source = self.code.instructions[source.position - 1]
        if not source or source.op != "interpolate":
            return ""
        before = self.code.instructions[: source.position]
        first = next((each for each in reversed(before) if each.dst == source.parts[0]), None)
        return first.text.data.decode(errors="replace") if first and first.op == "load_frozen_string" else ""
