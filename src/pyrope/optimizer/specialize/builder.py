"""The SSA builder: emits operations, guards and branches, boxes and unboxes values, and tracks registers.

It builds one path at a time. A path ends by raising `PathEndedError`, which `Builder.path` catches. `pyrope ext` has a
subclass, for code that runs on CRuby's objects.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, NoReturn

from pyrope.abi import exit_format, image_format
from pyrope.abi.objects import SHOWS_HOME, SHOWS_OWN
from pyrope.analysis.predict.predictor import Predictor
from pyrope.analysis.program.folding import fold
from pyrope.analysis.program.introspection import names_every_call
from pyrope.analysis.program.observations import BLOCK_BINDING
from pyrope.analysis.program.usage import usage_of
from pyrope.optimizer.specialize import reflection, virtuals
from pyrope.optimizer.specialize.exits import Snapshot, StepWriter
from pyrope.optimizer.specialize.state import Edge, Environment, Frame, Slot, State, Virtual
from pyrope.optimizer.ssa import constants, operations, types
from pyrope.optimizer.ssa.assumptions import Assumption, Kind
from pyrope.optimizer.ssa.constants import Constant
from pyrope.optimizer.ssa.graph import Block, Ending, Exit, Function, Op, Value
from pyrope.optimizer.ssa.operations import Failure, Operation
from pyrope.optimizer.ssa.types import Representation, Type
from pyrope.vm.instructions.reader import Code, Instruction

if TYPE_CHECKING:
    from pyrope.optimizer.specialize.loops import ConstraintsByLoop, Header
    from pyrope.optimizer.specialize.policy import Policy


class PathEndedError(Exception):
    """The path being built has ended, so there is nowhere to put what would come next."""


@cache
def _token(*_parts: object) -> object:
    """The same object for the same parts. Keys are made of keys, and nested tuples take exponential time to hash."""
    return object()


class Builder:
    frame: Frame

    def __init__(
        self,
        predictor: Predictor,
        function: Function,
        policy: "Policy",
        loop_constraints: "ConstraintsByLoop",
        translate: Callable[["Builder", Frame], None],
        catch: Callable[["Builder", Op], None],
    ) -> None:
        self.predictor = predictor
        self.program = predictor.program
        self.atoms = predictor.atoms
        self.function = function
        self.policy = policy
        self.loop_constraints = loop_constraints
        self.translate = translate
        self.catch = catch
        self.state = State()
        self.block = self.new_block()
        self.snapshots: list[Snapshot] = []
        self.virtuals: dict[object, Virtual] = {}
        self.open_loops: list[Header] = []
        self.must_retry = False
        self.inlined_size = 0

    def intercept(self, instruction: Instruction) -> Value | None:
        """A subclass's own translation. None leaves the instruction to the usual one."""
        return None

    def allocate(self, virtual: Virtual) -> Value:
        return virtuals.allocate(self, virtual)

    def write_steps(self, snapshot: Snapshot) -> None:
        StepWriter(snapshot).write(usage_of(self.program))

    def new_block(self) -> Block:
        self.function.blocks.append(Block())
        return self.function.blocks[-1]

    @property
    def edge(self) -> Edge:
        return Edge(self.block, self.state)

    def resume(self, edge: Edge) -> None:
        self.block, self.state = edge.block, edge.state

    @contextmanager
    def path(self, edge: Edge) -> Iterator[None]:
        """Builds from this edge until the path ends."""
        frame, position = self.frame, self.frame.position
        self.resume(edge)
        try:
            yield
        except PathEndedError:
            self.frame, frame.position = frame, position

    def assume(self, assumption: Assumption) -> Assumption:
        self.function.assumptions[assumption] = None
        return assumption

    def assume_unused(self, feature: str) -> None:
        """The core's own native code serves every program, and keeps no user's variables."""
        if not self.function.context.is_core:
            self.assume(reflection.is_unused(self.program, feature))

    def assume_plain_calls(self, code: Code) -> None:
        """That none reaches an alias of `binding` or its like, or a refinement."""
        usage, root = usage_of(self.program), code.unit.code(0)
        if not code.unit.is_core and not usage.calls_reflection_indirectly:
            self.assume(Assumption(Kind.ASSUME_NO_READER_ALIAS, code=root))
        if code.unit in usage.refining_units:
            self.assume(Assumption(Kind.ASSUME_UNREFINED, code=code, expected=int(names_every_call(code))))
        if root.kind == image_format.KIND_EVAL:
            self.assume(Assumption(Kind.ASSUME_UNREFINED_SCOPE, code=root))

    def hide_variables(self, scope: Environment) -> None:
        """Call this where memory holds only some of its variables, or a call is taken not to change them."""
        if not scope.code.unit.is_core and (scope.facts.named & ~scope.volatile) >> image_format.FIRST_LOCAL_REGISTER:
            self.assume_unused(BLOCK_BINDING)

    def key(self, tag: object = None) -> object:
        return _token(self.frame.scope.key, self.frame.position, self.frame.variant, tag)

    def register_virtual(self, virtual: Virtual) -> None:
        self.virtuals[virtual.key] = virtual

    def type_of(self, value: Value) -> Type:
        return self.state.types.get(value, value.type)

    def emit(self, operation: Operation, *operands: Value, type_: Type | None = None) -> Op:
        op = Op(operation, list(operands), type_ or operation.result, self.frame.site)
        self.block.ops.append(op)
        return op

    def compute(self, operation: Operation, *operands: Value) -> Value:
        """Emits an operation that cannot fail, unless its result is a constant."""
        return self.folded(operation, operands) or self.emit(operation, *operands)

    @staticmethod
    def folded(operation: Operation, operands: tuple[Value, ...]) -> Constant | None:
        known = [each.value for each in operands if isinstance(each, Constant)]
        result = fold(operation.name, known) if len(known) == len(operands) else None
        return None if result is None or not constants.fits(result) else constants.number(result)

    def exit(self, reason: str, resumption: int = exit_format.RESUME_BEFORE) -> Exit:
        made, state = Exit(reason, resumption), self.state
        kept = State(state.slots.copy(), state.real.copy(), state.dirty.copy(), state.types.copy())
        self.snapshots.append(Snapshot(made, self.frame, self.frame.position, kept))
        return made

    def leave(self, reason: str, resumption: int = exit_format.RESUME_BEFORE) -> NoReturn:
        self.block.end(Ending.EXIT, [], [], self.frame.site)
        self.block.last.exit = self.exit(reason, resumption)
        raise PathEndedError

    def leave_as_planned(self, reason: str) -> NoReturn:
        self.leave(reason, exit_format.RESUME_PLANNED)

    def guard(self, condition: Value, reason: str) -> None:
        if condition is constants.FALSE:
            self.leave(reason)
        if condition is not constants.TRUE:
            self.emit(operations.GUARD, condition).exit = self.exit(reason)
            self._learn(condition, self.state)

    def fork(self, condition: Value) -> tuple[Edge | None, Edge | None]:
        """Where it is true and where it is false."""
        if isinstance(condition, Constant):
            return (self.edge, None) if condition.value else (None, self.edge)
        if isinstance(condition, Op) and condition.operation is operations.NOT:
            when_false, when_true = self.fork(condition.operands[0])
            return when_true, when_false
        true, false = Edge(self.new_block(), self.state.copy()), Edge(self.new_block(), self.state)
        self.block.end(Ending.BRANCH, [condition], [true.block, false.block], self.frame.site)
        self._learn(condition, true.state)
        return true, false

    def require(self, condition: Value, misses: list[Edge] | None, reason: str) -> None:
        """Goes on where the condition holds. Elsewhere it exits, or with `misses` leaves an edge there."""
        if misses is None:
            self.guard(condition, reason)
            return
        true, false = self.fork(condition)
        misses += [false] if false else []
        if true is None:
            raise PathEndedError
        self.resume(true)

    def _learn(self, condition: Value, state: State) -> None:
        if not isinstance(condition, Op) or not condition.operands:
            return
        subject = condition.operands[0]
        proven = condition.operation.proves
        if condition.operation in (operations.HAS_CLASS, operations.STILL_HAS_CLASS, operations.IS_MODULE):
            klass = constants.class_in(condition.operands[1])
            proven, state.classes[subject] = types.boxed(klass.storage, klass), klass
        if proven:
            known = state.types.get(subject, subject.type)
            state.types[subject] = known if known.kind == proven.kind and not proven.klass else proven

    def subject(self, value: Value) -> Value:
        """What to test for anything but nil: a slot's content need not be turned from `undefined` to nil first."""
        if isinstance(value, Virtual):
            return self.state.real.get(value, value)
        return value.operands[0] if isinstance(value, Op) and value.operation is operations.OR_NIL else value

    def known(self, value: Value) -> Type:
        inner = self.type_of(self.subject(value))
        if isinstance(value, Virtual):
            return value.type
        return self.type_of(value) if inner.is_open or inner.kind == "undefined" else inner

    def box(self, value: Value) -> Value:
        if isinstance(value, Virtual):
            return virtuals.materialize(self, value)
        known = self.known(value)
        if value.type.representation is Representation.BOXED:
            return value if known.is_open or known.kind == "nil" else self.subject(value)
        if isinstance(value, Constant) and (immediate := constants.boxed(value)):
            return immediate
        if isinstance(value, Op) and value.operation in (operations.UNBOX_FIXNUM, operations.UNBOX_FLOAT):
            return value.operands[0]
        boxings = {"fixnum": operations.BOX_FIXNUM, "Integer": operations.BOX_WORD, "Float": operations.BOX_FLOAT}
        return self.emit(boxings.get(known.kind, operations.BOX_BOOL), value)

    def is_kind(self, value: Value, kind: str) -> Value:
        """A condition. "word" asks whether it can be unboxed to one."""
        known, is_raw = self.known(value), value.type.representation is Representation.WORD
        if (
            known.kind == kind
            or (kind == "word" and (is_raw or known.kind == "fixnum"))
            or (kind, known.kind) == ("Integer", "fixnum")
        ):
            return constants.TRUE
        if kind in ("word", "fixnum") and known.kind == "Integer":
            if isinstance(value, Constant):
                return constants.FALSE
            return self.emit(operations.FITS_FIXNUM if is_raw else operations.of_primitive("is_fixnum"), value)
        if not known.is_open:
            return constants.FALSE
        tests = {
            "word": "is_fixnum",
            "fixnum": "is_fixnum",
            "Float": "is_float",
            "nil": "is_nil",
            "undefined": "is_undefined",
        }
        tests |= {each: f"is_{each.lower()}" for each in ("Integer", "Symbol")}
        test = operations.of_primitive(tests[kind]) if kind in tests else operations.has_type(kind)
        if kind == "undefined" and self.subject(value) is not value:
            return constants.FALSE
        return self.emit(test, value if kind == "nil" else self.subject(value))

    def unbox(self, value: Value, representation: Representation, reason: str) -> Value:
        """Exits unless it is a word or a Float, as asked."""
        if value.type.representation is representation:
            return value
        is_word = representation is Representation.WORD
        self.guard(self.is_kind(value, "word" if is_word else "Float"), reason)
        if isinstance(value, Constant):
            assert isinstance(value.value, int | float)
            return constants.number(value.value)
        subject = self.subject(value)
        if subject not in self.state.unboxed:
            raw = self.emit(operations.UNBOX_FIXNUM if is_word else operations.UNBOX_FLOAT, subject)
            raw.name = value.name if isinstance(value, Op) else ""
            self.state.unboxed[subject] = raw
        return self.state.unboxed[subject]

    def truth(self, value: Value) -> Value:
        known = self.known(value)
        if value.type.representation is Representation.BOOL:
            return value
        if known.kind == "boolean" and isinstance(value, Constant):
            return constants.number(bool(value.value))
        if known.is_open or known.kind == "boolean":
            return self.emit(operations.of_primitive("is_truthy"), value)
        return constants.number(known.kind != "nil")

    def negation(self, condition: Value) -> Value:
        return (
            constants.number(not condition.value)
            if isinstance(condition, Constant)
            else self.emit(operations.NOT, condition)
        )

    def convert(self, value: Value, wanted: Type, reason: str) -> Value:
        """Exits unless the value has this type."""
        match wanted.representation:
            case Representation.BOOL:
                return self.truth(value)
            case Representation.WORD | Representation.FLOAT:
                raw = self.unbox(value, wanted.representation, reason)
                if wanted.kind == "fixnum":
                    self.guard(self.is_kind(raw, "fixnum"), reason)
                return raw
        if not wanted.is_open:
            self.guard(self.is_kind(value, wanted.kind), reason)
        return self.box(value)

    def read(self, slot: Slot) -> Value:
        if slot not in self.state.slots:
            if slot.owner not in self.state.real:
                return constants.NIL
            loaded = self.emit(operations.LOAD_VARIABLE, self.state.real[slot.owner], constants.number(slot.index))
            assert isinstance(slot.owner, Environment)
            loaded.name = slot.owner.code.register_name(slot.index) or ""
            self.state.slots[slot] = loaded
            self.hide_variables(slot.owner)
            for header in self.open_loops:
                header.note_load(self, slot)
        return self.state.slots[slot]

    def write(self, scope: Environment, register: int, value: Value) -> None:
        slot = scope.slots[register]
        self.state.slots[slot] = value
        if isinstance(value, Op) and not value.name and register > 0:
            value.name = scope.code.register_name(register) or ""
        if scope.shared >> register & 1 and scope in self.state.real:
            self.state.dirty[slot] = None

    def register(self, register: int) -> Value:
        return self.read(self.frame.scope.slots[register])

    def call(self, operation: Operation, *operands: Value, type_: Type | None = None) -> Op:
        """Emits an operation that may raise or run Ruby code, as this instruction's last. Its operands are boxed."""
        if self.frame.only is not None:
            self.leave("a call in what was predicted to be a base case")
        shows = 0
        if operation.failure is not Failure.RAISES:
            shows = self._show_environment(is_direct=operation is operations.CALL_DIRECT)
            virtuals.flush(self)
            self.forget_across_call()
        op = self.emit(operation, *operands, type_=type_)
        op.shows_environment = shows
        op.exit = self.exit("changed during a call", exit_format.RESUME_AFTER)
        self.catch(self, op)
        return op

    def forget_across_call(self) -> None:
        """Whatever a call could change."""
        state = self.state
        state.classes, state.call_epoch = {}, object()
        for slot in [slot for slot in state.slots if isinstance(slot.owner, Environment) and slot.owner in state.real]:
            assert isinstance(slot.owner, Environment)
            if slot.owner.volatile >> slot.index & 1:
                del state.slots[slot]

    def _show_environment(self, is_direct: bool) -> int:
        """The callee may set `$~` in its caller, or make a Binding of it."""
        frame = next((each for each in reversed(self.frame.chain()) if not each.code.unit.is_core), None)
        if frame is None or is_direct:
            return 0
        if usage_of(self.program).calls_reflection_indirectly:
            self.emit(operations.SHOW_ENVIRONMENT, self.box(frame.scope))
            return SHOWS_OWN
        if reflection.reads_frame_locals(self.program, frame.code):
            self.emit(operations.SHOW_ENVIRONMENT, self.box(frame.scope.outwards()[-1]))
            return SHOWS_HOME
        return 0
