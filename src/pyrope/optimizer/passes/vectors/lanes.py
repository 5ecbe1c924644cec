"""The values of a trace as a vector loop has them: as vectors, or lane by lane. A lane is one of its four turns."""

from collections.abc import Iterator
from contextlib import contextmanager

from pyrope.optimizer.passes.vectors.setup import Setup
from pyrope.optimizer.ssa import vectors
from pyrope.optimizer.ssa.constants import number
from pyrope.optimizer.ssa.graph import Op, Value
from pyrope.optimizer.ssa.operations import Operation
from pyrope.optimizer.ssa.types import Type
from pyrope.optimizer.ssa.vectors import LANE_COUNT, VECTOR_FORMS


class Lanes:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.trace = setup.trace
        self.loop = setup.loop
        self.vectors: dict[Value, Value] = {}
        self.scalars: dict[tuple[Value, int], Value] = {}
        self.common: set[Value] = set()  # in an inner loop: the same in every lane, though not in every turn
        self.series: dict[Value, tuple[Value, int]] = {}  # there too: its first lane, and the step to the next
        self.active: Value | None = None  # the lanes that are still in the inner loop, unless all are
        self._computed: dict[tuple[object, ...], Op] = {}
        self._unchecked: list[Value] = []  # the conditions that are to hold in every lane

    def append(self, operation: Operation, *operands: Value, type_: Type | None = None) -> Op:
        self.loop.body.append(Op(operation, list(operands), type_ or operation.result))
        return self.loop.body[-1]

    def emit(self, operation: Operation, *operands: Value) -> Op:
        if (operation, *operands) not in self._computed:
            self._computed[operation, *operands] = self.append(operation, *operands)
        return self._computed[operation, *operands]

    def apply(self, name: str, *operands: Value) -> Op:
        return self.emit(VECTOR_FORMS[name].compute, *operands)

    @contextmanager
    def scope(self, opening: Operation, *operands: Value) -> Iterator[None]:
        self.check()
        self.append(opening, *operands)
        outside = self._computed.copy()
        yield
        self.check()
        self.append(vectors.END)
        self._computed = outside

    def is_common(self, value: Value) -> bool:
        return value in self.common or self.setup.is_uniform(value)

    def stride_of(self, value: Value) -> int | None:
        """From one lane to the next."""
        if self.is_common(value):
            return 0
        linear = self.setup.linear.get(value)
        return linear.stride if linear else self.series[value][1] if value in self.series else None

    def place(self, op: Op) -> tuple[Value, Value, Value]:
        stream = self.setup.streams[op]
        return stream.start, number(stream.index.stride), self.loop.turn

    def vector(self, value: Value) -> Value:
        if value in self.vectors:
            return self.vectors[value]
        if linear := self.setup.linear.get(value):
            return self.emit(vectors.SERIES, linear.first, number(linear.stride), self.loop.turn)
        if value in self.series:
            return self.emit(vectors.SERIES, self.series[value][0], number(self.series[value][1]), number(0))
        emit = self.setup.emit if self.setup.is_uniform(value) else self.emit
        if self.is_common(value):
            return emit(vectors.splat(value.type.representation), self.lane(value, 0))
        return emit(vectors.pack(value.type.representation), *(self.lane(value, lane) for lane in range(LANE_COUNT)))

    def lane(self, value: Value, lane: int) -> Value:
        if self.setup.is_uniform(value):
            return self.setup.of(value)
        if linear := self.setup.linear.get(value):
            first = self.setup.emit(vectors.ADVANCE, linear.first, number(linear.stride), number(lane))
            return self.emit(vectors.ADVANCE, first, number(linear.stride), self.loop.turn)
        if value in self.series:
            return self.emit(vectors.ADVANCE, self.series[value][0], number(self.series[value][1]), number(lane))
        if (value, lane) in self.scalars:
            return self.scalars[value, lane]
        if isinstance(value, Op) and value in self.setup.streams:
            return self.emit(vectors.LOAD_LANE, *self.place(value), number(lane))
        return self.emit(vectors.extract(value.type), self.vectors[value], number(lane))

    def require(self, condition: Value, op: Op) -> None:
        """In the lanes that run `op`. It is not tested until `check`."""
        if condition in self._unchecked:
            return
        if when := self.trace.when.get(op):
            condition = self.emit(vectors.IMPLIES, self.vector(when), condition)
        if self.active:
            condition = self.emit(vectors.IMPLIES, self.active, condition)
        if condition not in self._unchecked:
            self._unchecked.append(condition)

    def check(self) -> None:
        if self._unchecked:
            condition, *others = self._unchecked
            for other in others:
                condition = self.apply("both", condition, other)
            self.emit(vectors.GUARD_LANES, condition)
            self._unchecked = []
