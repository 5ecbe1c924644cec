"""The body of a vector loop, which does four turns at once.

An operation works on all four lanes if it has a vector form, and is otherwise repeated for each. What depends on the
previous turn, such as a sum, is done one lane after another, so Floats are added in the program's order. The stores
come after every check, so four turns happen entirely or not at all.
"""

from pyrope.optimizer.passes.vectors.setup import NotVectorizableError, Setup, checked
from pyrope.optimizer.passes.vectors.traces import ARRAY_LOADS, ARRAY_READS
from pyrope.optimizer.ssa import operations, vectors
from pyrope.optimizer.ssa.constants import number
from pyrope.optimizer.ssa.graph import Op, Value
from pyrope.optimizer.ssa.operations import Operation
from pyrope.optimizer.ssa.types import Representation
from pyrope.optimizer.ssa.vectors import LANE_COUNT, VECTOR_FORMS, VectorForm


class Body:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.trace = setup.trace
        self.loop = setup.loop
        self.carried = [phi for phi in self.trace.passed_on if phi not in setup.linear]
        self._vectors: dict[Value, Value] = {}
        self._lanes: dict[tuple[Value, int], Value] = {}
        self._computed: dict[tuple[object, ...], Op] = {}
        self._unchecked: list[Value] = []  # the conditions that are to hold in every lane

    def build(self) -> None:
        self._emit(operations.GUARD, self._emit(vectors.HAS_TURNS_LEFT, self.loop.turn, self.setup.turns))
        self._emit(self.trace.poll)
        serial: dict[Value, None] = dict.fromkeys(self.carried)
        stores: list[tuple[Op, Value, Value | None]] = []
        for op in self.setup.remaining:
            when = self.trace.when.get(op)
            if when in serial or any(each in serial for each in op.operands):
                serial[op] = None
            elif op.operation.writes:
                stores.append((op, self._storable(op), when and self._vector(when)))
            else:
                self._widen(op)
        self._check()
        self._carry([op for op in self.setup.remaining if op in serial])
        for store in stores:
            self._store(*store)

    def _emit(self, operation: Operation, *operands: Value) -> Op:
        if (operation, *operands) not in self._computed:
            self.loop.body.append(Op(operation, list(operands), operation.result))
            self._computed[operation, *operands] = self.loop.body[-1]
        return self._computed[operation, *operands]

    def _place(self, op: Op) -> tuple[Value, Value, Value]:
        stream = self.setup.streams[op]
        return stream.start, number(stream.index.stride), self.loop.turn

    def _vector(self, value: Value) -> Value:
        if value in self._vectors:
            return self._vectors[value]
        if linear := self.setup.linear.get(value):
            return self._emit(vectors.SERIES, linear.first, number(linear.stride), self.loop.turn)
        emit = self.setup.emit if self.setup.is_uniform(value) else self._emit
        return emit(vectors.pack(value.type.representation), *(self._lane(value, lane) for lane in range(LANE_COUNT)))

    def _lane(self, value: Value, lane: int) -> Value:
        if self.setup.is_uniform(value):
            return self.setup.of(value)
        if linear := self.setup.linear.get(value):
            first = self.setup.emit(vectors.ADVANCE, linear.first, number(linear.stride), number(lane))
            return self._emit(vectors.ADVANCE, first, number(linear.stride), self.loop.turn)
        if isinstance(value, Op) and value in self.setup.streams:
            return self._emit(vectors.LOAD_LANE, *self._place(value), number(lane))
        if (value, lane) in self._lanes:
            return self._lanes[value, lane]
        return self._emit(vectors.extract(value.type), self._vectors[value], number(lane))

    def _require(self, condition: Value, op: Op) -> None:
        if condition not in self._unchecked and (when := self.trace.when.get(op)):
            condition = self._emit(vectors.IMPLIES, self._vector(when), condition)
        if condition not in self._unchecked:
            self._unchecked.append(condition)

    def _check(self) -> None:
        if self._unchecked:
            condition, *others = self._unchecked
            for other in others:
                condition = self._apply("both", condition, other)
            self._emit(vectors.GUARD_LANES, condition)
            self._unchecked = []

    def _apply(self, name: str, *operands: Value) -> Op:
        return self._emit(VECTOR_FORMS[name].compute, *operands)

    def _widen(self, op: Op) -> None:
        if op in self.setup.streams:
            self._vectors[op] = self._emit(vectors.LOAD_LANES, *self._place(op))
        elif op.operation is operations.GUARD:
            self._guard(op)
        elif form := _vector_form(op):
            operands = [self._vector(each) for each in op.operands]
            if op.operation is operations.UNBOX_FLOAT:
                self._require(self._apply("is_tagged_float", *operands), op)
            made = self._vectors[op] = self._emit(form.compute, *operands)
            made.name = op.name
            if form.check and not self._is_only_guarded(op):
                self._require(self._emit(form.check, *operands), op)
        else:
            self._repeat(op)

    def _is_only_guarded(self, op: Op) -> bool:
        """Then `is_float` may as well be false of a Float on the heap."""
        if op.operation.name != "is_float" or op in self.trace.when.values() or op in self.trace.passed_on.values():
            return False
        return all(user.operation is operations.GUARD for user in self.trace.ops if op in user.operands)

    def _guard(self, op: Op) -> None:
        condition = op.operands[0]
        if isinstance(condition, Op) and condition.operation.name == "is_float":
            self._require(self._apply("is_tagged_float", self._vector(condition.operands[0])), op)
        elif (condition, 0) not in self._lanes or op in self.trace.when:  # else `_repeat` has checked each lane
            self._require(self._vector(condition), op)

    def _repeat(self, op: Op) -> None:
        self.setup.require_harmless(op)
        if any(
            each.type.representation is Representation.BOXED and not self.setup.is_uniform(each) for each in op.operands
        ):
            self._check()  # until then, a lane may hold what only looks like a reference
        is_load = op.operation.name in ARRAY_LOADS
        guards = (each for each in self.trace.ops if each.operation is operations.GUARD and each not in self.trace.when)
        is_required = any(each.operands[0] is op for each in guards)
        operation = operations.of_primitive("array_at") if is_load else checked(op.operation)
        for lane in range(LANE_COUNT):
            operands = [self._lane(each, lane) for each in op.operands]
            for store in self.setup.stores() if op.operation.name in ARRAY_READS else []:
                if store.array is operands[0]:
                    raise NotVectorizableError
                is_different = self._emit(operations.of_primitive("is_different"), store.array, operands[0])
                self._emit(operations.GUARD, is_different)
            self._lanes[op, lane] = self._emit(operation, *operands)
            if is_required:
                self._emit(operations.GUARD, self._lanes[op, lane])

    def _carry(self, serial: list[Op]) -> None:
        for op in serial:
            is_on_objects = any(each.type.representation is Representation.BOXED for each in op.operands)
            if (is_on_objects and op.operation.name != "choose") or op.operation in operations.BOXINGS:
                raise NotVectorizableError
        phis = {phi: Op(operations.PHI, [self.setup.of(phi.operands[0])], phi.type) for phi in self.carried}
        values: dict[Op, Value] = dict(phis)
        for lane in range(LANE_COUNT):
            self._lanes |= {(phi, lane): value for phi, value in values.items()}
            for op in serial:
                operands = [self._lane(each, lane) for each in op.operands]
                self._lanes[op, lane] = self._emit(checked(op.operation), *operands)
            values = {phi: self._lane(self.trace.passed_on[phi], lane) for phi in self.carried}
        for index, (phi, own) in enumerate(phis.items()):
            own.name = phi.name
            own.operands.append(values[phi])
            self.loop.phis.append(own)
            is_float = phi.type.representation is Representation.FLOAT
            leave = vectors.LEAVE_FLOAT_RESULT if is_float else vectors.LEAVE_RESULT
            self.loop.ending.append(Op(leave, [number(index), own], leave.result))

    def _storable(self, op: Op) -> Value:
        """References are stored only in an Array that the collector will look through anyway."""
        value = op.operands[-1]
        stored = self._vector(value)
        is_boxed_here = value in self._vectors and isinstance(value, Op) and value.operation in operations.BOXINGS
        if not is_boxed_here and not value.type.is_immediate:
            needs_barrier = self.setup.emit(vectors.NEEDS_BARRIER, self.setup.streams[op].array)
            is_old = self.setup.emit(vectors.pack(Representation.BOOL), *[needs_barrier] * LANE_COUNT)
            self._require(self._emit(vectors.IMPLIES, is_old, self._apply("not", self._apply("is_heap", stored))), op)
        return stored

    def _store(self, op: Op, stored: Value, when: Value | None) -> None:
        if when:
            present = Op(
                vectors.LOAD_LANES, list(self._place(op)), vectors.LOAD_LANES.result
            )  # after the earlier stores
            self.loop.body.append(present)
            stored = self._emit(vectors.CHOOSE.compute, when, stored, present)
        self.loop.body.append(Op(vectors.STORE_LANES, [*self._place(op), stored], vectors.STORE_LANES.result))


def _vector_form(op: Op) -> VectorForm | None:
    if op.operation.name == "choose":
        return vectors.CHOOSE_FLOATS if op.type.representation is Representation.FLOAT else vectors.CHOOSE
    return VECTOR_FORMS.get(op.operation.name)
