"""Side exits to CRuby. Each is Ruby text that makes the virtual objects and lists the frames for ruby/resuming.rb."""

from collections import defaultdict
from typing import TYPE_CHECKING, Any

from pyrope.abi import exit_format
from pyrope.analysis.program import records
from pyrope.analysis.program.classes import ClassModel
from pyrope.analysis.program.usage import Usage
from pyrope.extension.ruby_code import RubyWriter, clauses, constant_text, part_key
from pyrope.optimizer.specialize.exits import StepWriter
from pyrope.optimizer.specialize.reachability import parts
from pyrope.optimizer.specialize.state import Closure, Environment, Virtual
from pyrope.optimizer.ssa import constants
from pyrope.optimizer.ssa.constants import Constant, Special
from pyrope.optimizer.ssa.graph import Exit, Live, Made, Value
from pyrope.optimizer.ssa.types import Representation
from pyrope.vm.instructions.reader import Code

if TYPE_CHECKING:
    from pyrope.extension.tables import Tables

_LETTERS = {Representation.BOXED: "v", Representation.WORD: "w", Representation.FLOAT: "f", Representation.BOOL: "b"}
_MARKS = {"": "", "RESCUE": "!", "ENSURE": "*"}

# The optimizer's steps mix numbers, codes, classes and references.
Step = tuple[Any, ...]


class RubyStepWriter(StepWriter):
    """Ruby's Environments know no code, so a frame's step also names that, and the Proc of a block."""

    def write(self, usage: Usage) -> None:
        scopes = [frame.scope for frame in self.snapshot.frame.chain()]
        own = [
            (each.code, self.refer(each.callee if isinstance(each.callee, Closure) else constants.NIL))
            for each in scopes
        ]
        super().write(usage)
        self.steps[:] = [step + own.pop(0) if step[0] == exit_format.STEP_FRAME else step for step in self.steps]

    def _make(self, virtual: Virtual) -> None:
        if isinstance(virtual, Environment):
            outer, own = (
                self.refer(virtual.outer or constants.NIL),
                self.refer(self.snapshot.state.slots[virtual.self_slot]),
            )
            self.steps.append((exit_format.STEP_ENVIRONMENT, virtual.code.register_count, outer, own))
        elif isinstance(virtual, Closure):
            self.steps.append((exit_format.STEP_PROC, self.refer(virtual.scope), virtual.code))
        else:
            super()._make(virtual)
            return
        self.references[virtual] = Made(len(self.made))
        self.made.append(virtual)
        self.needed += parts(virtual)[0]


def _frames(exit_: Exit) -> list[Step]:
    return [step for step in exit_.steps if step[0] == exit_format.STEP_FRAME]


def clause_of(exit_: Exit) -> str:
    """The widest kind that waits in its frames, as c/support.h names it."""
    waiting = [
        each for _, _, at, _, _, code, _ in _frames(exit_) for each in clauses(code) if each.start <= at < each.end
    ]
    return "ENSURE" if any(each.is_ensure for each in waiting) else "RESCUE" if waiting else ""


def script(tables: "Tables", exit_: Exit, positions: dict[Value, int]) -> bytes:
    """For `run_exit`."""
    frames, is_after = _frames(exit_), exit_.resumption == exit_format.RESUME_AFTER
    for _, _, position, _, _, code, _ in frames:
        tables.starts[code].add(~position)
    tables.starts[frames[-1][5]].add(frames[-1][2])
    line = next((code.instructions[at].line for _, _, at, _, _, code, _ in frames[::-1] if not code.unit.is_core), 0)
    number = tables.exit(f"line {line}, {exit_.reason}", is_after, _Text(tables, exit_, positions).write())
    letters = "".join(_LETTERS[each.type.representation] for each in positions)
    return f"{number}{_MARKS[clause_of(exit_)]}{letters};".encode()


class _Text:
    """It is evaluated in the extension's module, with the live values in `v` and the model's classes in `classes`."""

    def __init__(self, tables: "Tables", exit_: Exit, positions: dict[Value, int]) -> None:
        self.tables, self.exit, self.positions = tables, exit_, positions
        steps: list[Step] = list(exit_.steps)
        self.making = [
            step
            for step in steps
            if step[0] not in (exit_format.STEP_STORE, exit_format.STEP_CLOSE, exit_format.STEP_FRAME)
        ]
        self.stores: dict[Live | Made, dict[int, Live | Made]] = defaultdict(dict)
        for _, holder, index, value in (step for step in steps if step[0] == exit_format.STEP_STORE):
            self.stores[holder][index] = value
        self.made: dict[Made, str] = {}
        self.fillings: list[str] = []

    def write(self) -> str:
        frames = [
            f"[{self.tables.code(code)}, {self._of(scope)}, {position}, {self._of(own)}, {self._of(replacement)}]"
            for _, scope, position, _, replacement, code, own in _frames(self.exit)
        ]
        frames.append("self" if self.exit.result is None else self._of(Live(self.exit.result)))
        for holder in list(self.stores):
            name = self._of(holder)
            self.fillings += [
                f"{name}[{index}] = {self._of(value)}" for index, value in self.stores.pop(holder, {}).items()
            ]
        return "; ".join([*self.made.values(), *self.fillings, f"[{', '.join(frames)}]"])

    def _of(self, reference: Live | Made) -> str:
        if isinstance(reference, Made):
            if reference not in self.made:
                self.made[reference] = f"m{reference.index} = {self._make(reference)}"
            return f"m{reference.index}"
        value = self.exit.values[reference.index]
        if not isinstance(value, Constant):
            return f"v[{self.positions[value]}]"
        if value.value in (Special.UNDEFINED, Special.NOTHING):
            return "self"
        if isinstance(value.value, ClassModel):
            return f"classes[{self.tables.class_id(value.value)}]"
        text = constant_text(value.value)
        return text if isinstance(value.value, int | float) else f"LITERALS[{self.tables.literal(text)}]"

    def _make(self, made: Made) -> str:
        kind, *details = self.making[made.index]
        match kind:
            case exit_format.STEP_OBJECT:
                return self._object(made, details[0].klass, is_frozen=details[2])
            case exit_format.STEP_ARRAY:
                return "[]"
            case exit_format.STEP_HASH:
                values = self.stores.pop(made, {})
                pairs = [f"{self._of(key)} => {self._of(values[index])}" for index, key in enumerate(details[1:])]
                return f"{{{', '.join(pairs)}}}"
            case exit_format.STEP_STRING:
                return f"copy_literal({self._of(details[0])}, {constant_text(bool(details[1]))})"
            case exit_format.STEP_SYMBOL_PROC:
                return f"block_of(&{self._of(details[0])})"
            case exit_format.STEP_ENVIRONMENT:
                return f"environment({details[0]}, {self._of(details[1])}, {self._of(details[2])})"
        return f"new_proc({proc_thunk(self.tables, details[1])}, {self._of(details[0])})"

    def _object(self, made: Made, klass: ClassModel, is_frozen: bool) -> str:
        values = [self._of(value) for _, value in sorted(self.stores.pop(made, {}).items())]
        if klass.is_core:
            return f"{'enumerator' if self.tables.program.is_enumerator(klass) else '::Range.new'}({', '.join(values)})"
        keys = (part_key(records.members(klass), name) for name in self.tables.program.slots(klass))
        pairs = (f"{key}, {value}" for key, value in zip(keys, values, strict=False))
        given = [f"classes[{self.tables.class_id(klass)}]", constant_text(bool(is_frozen)), *pairs]
        return f"new_object({', '.join(given)})"


def proc_thunk(tables: "Tables", block: Code) -> int:
    return tables.thunk(block, block.line, f"(__e) {RubyWriter(tables, block).new_proc(block, '__e')}")
