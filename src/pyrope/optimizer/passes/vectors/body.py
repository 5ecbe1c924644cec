"""The body of a vector loop, which does four turns at once.

What depends on the previous turn, such as a sum, is done one lane after another, so Floats are added in the program's
order. The stores come after every check, so four turns happen entirely or not at all.
"""

from pyrope.optimizer.passes.vectors.inner_loops import InnerLoop
from pyrope.optimizer.passes.vectors.lanes import Lanes
from pyrope.optimizer.passes.vectors.setup import NotVectorizableError, Setup, checked, objects_of
from pyrope.optimizer.passes.vectors.traces import INNER_LOOP, INNER_RESULT
from pyrope.optimizer.passes.vectors.widening import widen
from pyrope.optimizer.ssa import operations, vectors
from pyrope.optimizer.ssa.constants import number
from pyrope.optimizer.ssa.graph import Op, Value
from pyrope.optimizer.ssa.types import Representation
from pyrope.optimizer.ssa.vectors import LANE_COUNT


class Body:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.trace = setup.trace
        self.loop = setup.loop
        self.lanes = Lanes(setup)
        self.carried = [phi for phi in self.trace.passed_on if phi not in setup.linear]
        self.has_masks = False

    def build(self) -> None:
        lanes = self.lanes
        self.begin_turn()
        writes = [op for op in self.setup.remaining if op.operation.writes]
        if any(op not in self.setup.streams or op in self.trace.within for op in writes):
            raise NotVectorizableError
        serial = self._find_serial()
        stores: list[tuple[Op, Value, Value | None]] = []
        for op in self.setup.remaining:
            if op in serial or op in self.trace.within or op.operation is INNER_RESULT:
                continue
            if op.operation is INNER_LOOP:
                self.has_masks |= InnerLoop(lanes, op).build()
            elif op.operation.writes:
                when = self.trace.when.get(op)
                stores.append((op, self._storable(op), when and lanes.vector(when)))
            else:
                widen(lanes, op)
        lanes.check()
        self._carry([op for op in self.setup.remaining if op in serial])
        for store in stores:
            self._store(*store)

    def begin_turn(self) -> None:
        lanes, count = self.lanes, number(self.loop.lane_count)
        lanes.emit(operations.GUARD, lanes.emit(vectors.HAS_TURNS_LEFT, self.loop.turn, count, self.setup.turns))
        lanes.emit(self.trace.poll)

    def make_phis(self) -> dict[Op, Op]:
        return {phi: Op(operations.PHI, [self.setup.of(self.setup.starts[phi])], phi.type) for phi in self.carried}

    def leave_results(self, phis: dict[Op, Op], passed_on: dict[Op, Value]) -> None:
        for index, (phi, own) in enumerate(phis.items()):
            own.name = phi.name
            own.operands.append(passed_on[phi])
            self.loop.phis.append(own)
            is_float = phi.type.representation is Representation.FLOAT
            leave = vectors.LEAVE_FLOAT_RESULT if is_float else vectors.LEAVE_RESULT
            self.loop.ending.append(Op(leave, [number(index), own], leave.result))

    def _find_serial(self) -> set[Value]:
        serial: set[Value] = set(self.carried)
        for op in self.setup.remaining:
            if self.trace.when.get(op) in serial or not serial.isdisjoint(op.operands):
                is_on_objects = objects_of(op) and op.operation.name != "choose"
                is_inner = op.operation is INNER_LOOP or op in self.trace.within
                if is_on_objects or is_inner or op.operation in operations.BOXINGS:
                    raise NotVectorizableError
                serial.add(op)
        return serial

    def _carry(self, serial: list[Op]) -> None:
        lanes = self.lanes
        phis = self.make_phis()
        values: dict[Op, Value] = dict(phis)
        for lane in range(LANE_COUNT):
            lanes.scalars |= {(phi, lane): value for phi, value in values.items()}
            for op in serial:
                operands = [lanes.lane(each, lane) for each in op.operands]
                lanes.scalars[op, lane] = lanes.emit(checked(op.operation), *operands)
            values = {phi: lanes.lane(self.trace.passed_on[phi], lane) for phi in self.carried}
        self.leave_results(phis, values)

    def _storable(self, op: Op) -> Value:
        """References are stored only in an Array that the collector will look through anyway."""
        lanes, value = self.lanes, op.operands[-1]
        stored = lanes.vector(value)
        is_boxed_here = value in lanes.vectors and isinstance(value, Op) and value.operation in operations.BOXINGS
        if not is_boxed_here and not value.type.is_immediate:
            needs_barrier = self.setup.emit(vectors.NEEDS_BARRIER, self.setup.streams[op].array)
            is_old = self.setup.emit(vectors.splat(Representation.BOOL), needs_barrier)
            lanes.require(lanes.emit(vectors.IMPLIES, is_old, lanes.apply("not", lanes.apply("is_heap", stored))), op)
        return stored

    def _store(self, op: Op, stored: Value, when: Value | None) -> None:
        lanes = self.lanes
        if when:
            present = lanes.append(vectors.LOAD_LANES, *lanes.place(op))  # after the earlier stores
            stored = lanes.emit(vectors.CHOOSE.compute, when, stored, present)
        lanes.append(vectors.STORE_LANES, *lanes.place(op), stored)
