"""Runs an inner loop for four turns of the outer one at once. Each lane keeps its own sums, so Floats keep every bit.

    n.times { |j| sum = 0.0; m.times { |k| sum += a[k] * b[k][j] }; c[j] = sum }

Here `k` and `b[k]` are common to the lanes, and are computed once. Where lanes leave at different turns, a mask tells
which are still active. The others go on computing, but their results are already put aside. No inner loop stores.
"""

from pyrope.optimizer.passes.vectors.lanes import Lanes
from pyrope.optimizer.passes.vectors.setup import objects_of
from pyrope.optimizer.passes.vectors.traces import INNER_PHI, INNER_RESULT, LEAVE
from pyrope.optimizer.passes.vectors.widening import widen
from pyrope.optimizer.ssa import constants, operations, vectors
from pyrope.optimizer.ssa.graph import Op, Value
from pyrope.optimizer.ssa.types import Representation


class InnerLoop:
    def __init__(self, lanes: Lanes, opening: Op) -> None:
        trace = lanes.trace
        self.lanes = lanes
        self.when = trace.when.get(opening)
        self.ops = [op for op in lanes.setup.remaining if trace.within.get(op) is opening]
        self.phis = [op for op in self.ops if op.operation is INNER_PHI]
        self.position = {op: index for index, op in enumerate(trace.ops)}
        self.results = [op for op in trace.ops if op.operation is INNER_RESULT and trace.within[_inside(op)] is opening]
        self.variables: dict[Op, Op] = {}

    def build(self) -> bool:
        """Whether it needs a mask."""
        lanes = self.lanes
        self._find_common()
        for result in self.results:
            self._declare(result, lanes.vector(_zero(result)))
        for phi in self.phis:
            self._declare(phi, self._form(phi, phi.operands[0]))
        diverges = not all(lanes.is_common(op.operands[0]) for op in self.ops if op.operation is LEAVE)
        entering = lanes.vector(self.when or constants.TRUE)
        mask = lanes.append(vectors.VARIABLE, entering, type_=entering.type) if self.when or diverges else None
        with lanes.scope(vectors.REPEAT):
            self._turn(mask)
        lanes.active = None
        for result in self.results:
            lanes.vectors[result] = self._read(self.variables[result])
        return mask is not None

    def _find_common(self) -> None:
        lanes, common = self.lanes, set(self.phis)
        while True:
            lanes.common = set(common)
            for op in filter(self._stays_common, self.ops):
                lanes.common.add(op)
            varying = {phi for phi in common if not all(map(lanes.is_common, phi.operands))}
            if not varying:
                return
            common -= varying

    def _stays_common(self, op: Op) -> bool:
        """Only the vector forms box without allocating, and are harmless on any value."""
        lanes = self.lanes
        needs_vector_form = op.operation in operations.BOXINGS or (op in lanes.trace.when and objects_of(op))
        return not (needs_vector_form or op.operation.is_volatile) and all(map(lanes.is_common, op.operands))

    def _form(self, phi: Op, value: Value) -> Value:
        return self.lanes.lane(value, 0) if phi in self.lanes.common else self.lanes.vector(value)

    def _declare(self, op: Op, first: Value) -> None:
        self.variables[op] = self.lanes.append(vectors.VARIABLE, first, type_=first.type)
        self.variables[op].name = op.name

    def _read(self, variable: Op) -> Op:
        return self.lanes.append(vectors.READ, variable, type_=variable.type)

    def _turn(self, mask: Op | None) -> None:
        lanes = self.lanes
        lanes.append(vectors.HAS_FUEL)
        lanes.active = mask and self._read(mask)
        if self.when:
            self._stop_if_all_have_left()
        for phi in self.phis:
            value = self._read(self.variables[phi])
            if phi in lanes.common:
                lanes.scalars |= {(phi, lane): value for lane in range(vectors.LANE_COUNT)}
            else:
                lanes.vectors[phi] = value
        for op in self.ops[len(self.phis) :]:
            if op.operation is LEAVE:
                self._leave(op)
            else:
                widen(lanes, op)
        for phi in self.phis:
            lanes.append(vectors.ASSIGN, self.variables[phi], self._form(phi, phi.operands[1]))
        if mask and lanes.active:
            lanes.append(vectors.ASSIGN, mask, lanes.active)

    def _leave(self, leave: Op) -> None:
        lanes, condition = self.lanes, leave.operands[0]
        if lanes.is_common(condition):
            with lanes.scope(vectors.WHEN, lanes.lane(condition, 0)):
                self._put_results_aside(leave)
                lanes.append(vectors.BREAK)
            return
        assert lanes.active
        self._put_results_aside(leave)
        lanes.active = lanes.apply("both", lanes.active, lanes.apply("not", lanes.vector(condition)))
        self._stop_if_all_have_left()

    def _stop_if_all_have_left(self) -> None:
        lanes = self.lanes
        assert lanes.active
        with lanes.scope(vectors.WHEN, lanes.emit(vectors.NO_LANE, lanes.active)):
            lanes.append(vectors.BREAK)

    def _put_results_aside(self, leave: Op) -> None:
        """Of every active lane. One that does not leave here will put them aside again."""
        lanes = self.lanes
        for result in self.results:
            inside, variable = _inside(result), self.variables[result]
            if inside.operation is LEAVE:
                value = lanes.vector(constants.number(inside is leave))
            elif self.position[inside] < self.position[leave]:
                value = lanes.vector(inside)
            else:
                continue
            if lanes.active:
                value = lanes.emit(vectors.choose_form(result.type).compute, lanes.active, value, self._read(variable))
            lanes.append(vectors.ASSIGN, variable, value)


def _inside(result: Op) -> Op:
    inside = result.operands[0]
    assert isinstance(inside, Op)
    return inside


def _zero(result: Op) -> Value:
    return constants.number(0.0 if result.type.representation is Representation.FLOAT else 0)
