"""A vector loop of one lane, for a loop whose turns depend on each other or that stores out of order.

It too checks its Arrays once, and keeps their items' addresses and their lengths in registers. An operation runs only
in the turns where it did. The stores still come last, so a turn happens entirely or not at all.
"""

from dataclasses import dataclass

from pyrope.optimizer.passes.vectors.body import Body
from pyrope.optimizer.passes.vectors.setup import NotVectorizableError, Setup, Stream
from pyrope.optimizer.passes.vectors.traces import ARRAY_LOADS, ARRAY_PUSHES, ARRAY_READS
from pyrope.optimizer.ssa import constants, operations, vectors
from pyrope.optimizer.ssa.constants import number
from pyrope.optimizer.ssa.graph import Op, Value
from pyrope.optimizer.ssa.operations import Failure, Operation
from pyrope.optimizer.ssa.vectors import VECTOR_FORMS

_ITEM_BYTES = 8

# Each boxing, in the form that allocates nothing.
_BOXINGS = {
    operations.BOX_FIXNUM: operations.BOX_FIXNUM,
    operations.BOX_WORD: operations.BOX_FIXNUM,
    operations.BOX_FLOAT: vectors.BOX_TAGGED_FLOAT,
}
_FITS = {operations.BOX_WORD: operations.FITS_FIXNUM, operations.BOX_FLOAT: vectors.FITS_TAGGED_FLOAT}
# For each of those forms: the test that it answers, and what undoes it.
_UNDOING = {
    operations.BOX_FIXNUM: ("is_fixnum", operations.UNBOX_FIXNUM),
    vectors.BOX_TAGGED_FLOAT: ("is_float", operations.UNBOX_FLOAT),
}


@dataclass(frozen=True, slots=True)
class _Store:
    op: Op
    address: Value
    value: Value
    when: Value | None


class OneLaneBody(Body):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.stores: list[_Store] = []
        self.last_stored: Op | None = None  # a phi for the number that the previous turn stored

    def build(self) -> None:
        lanes = self.lanes
        self.begin_turn()
        phis = self.make_phis()
        lanes.scalars |= {(phi, 0): own for phi, own in phis.items()}
        for op in self.setup.remaining:
            if op.operation.writes:
                self._note_store(op)
            else:
                lanes.scalars[op, 0] = self._load(op) if op.operation.name in ARRAY_LOADS else self._compute(op)
        self.leave_results(phis, {phi: self._of(self.trace.passed_on[phi]) for phi in self.carried})
        for store in self.stores:
            lanes.append(vectors.STORE_ITEM, store.address, store.value, store.when or constants.TRUE)
        if self.last_stored and isinstance(boxing := self.stores[0].value, Op):
            self.last_stored.operands.append(boxing.operands[0])
            self.loop.phis.append(self.last_stored)

    def _of(self, value: Value) -> Value:
        return self.lanes.lane(value, 0)

    def _run(self, op: Op, operation: Operation, *operands: Value) -> Op:
        """In the turns that run `op`."""
        when = self.trace.when.get(op)
        is_harmless = operation.name in VECTOR_FORMS and operation.name not in ("is_float", "unbox_float")
        if when is None or (is_harmless and operation.failure is Failure.NONE):
            return self.lanes.emit(operation, *operands)
        return self.lanes.emit(vectors.predicated(operation, len(operands)), *operands, self._of(when))

    def _require(self, op: Op, test: Operation, *operands: Value) -> None:
        self._run(op, operations.GUARD, self._run(op, test, *operands))

    def _compute(self, op: Op) -> Value:
        operation, operands = op.operation, [self._of(each) for each in op.operands]
        if isinstance(boxing := operands[0], Op) and boxing.operation in _UNDOING:
            test, unboxing = _UNDOING[boxing.operation]
            if operation.name == test or operation is unboxing:
                return boxing.operands[0] if operation is unboxing else constants.TRUE
        if operation in _FITS:
            self._require(op, _FITS[operation], *operands)
            return self.lanes.emit(_BOXINGS[operation], *operands)
        for store in self.setup.stores() if operation.name in ARRAY_READS else []:
            if store.is_push:
                self._require(op, operations.of_primitive("is_different"), store.array, operands[0])
        return self._run(op, operation, *operands)

    def _of_array(self, op: Op, operation: Operation, *more: Value) -> Value:
        array = op.operands[0]
        if self.setup.may_look_inside(array, op):
            return self.setup.emit(operation, self.setup.of(array), *more)
        return self._run(op, operation, self._of(array), *more)

    def _address(self, op: Op) -> Value:
        if stream := self.setup.streams.get(op):
            stride = number(stream.index.stride * _ITEM_BYTES)
            return self.lanes.emit(vectors.ADVANCE, stream.start, stride, self.loop.turn)
        index, length = self._of(op.operands[1]), self._of_array(op, operations.of_primitive("array_length"))
        self._require(op, vectors.IS_INDEX, index, length)
        items = self._of_array(op, vectors.STREAM, number(0))
        return self.lanes.emit(vectors.ADVANCE, items, number(_ITEM_BYTES), index)

    def _load(self, op: Op) -> Value:
        if passed := self._item_from_last_turn(op):
            return passed
        address = self._address(op)
        value: Value = self._run(op, vectors.LOAD_ITEM, address)
        for store in self.stores:
            if store.address is address:
                choosing = operations.choose(value.type)
                value = self.lanes.emit(choosing, store.when, store.value, value) if store.when else store.value
            elif not _distance(self.setup.streams.get(store.op), self.setup.streams.get(op)):
                self._require(op, operations.of_primitive("word_unequal"), store.address, address)
        return value

    def _item_from_last_turn(self, op: Op) -> Value | None:
        """As `row[i - 1]` is where the loop stores `row[i]`. Storing, loading and unboxing it would delay each turn."""
        store, *others = [each for each in self.setup.remaining if each.operation.writes]
        stream, stored = self.setup.streams.get(op), store.operands[-1]
        if others or not stream or _distance(self.setup.streams.get(store), stream) != stream.index.stride:
            return None
        if store in self.trace.when or self.setup.is_uniform(stored):
            return None
        if not isinstance(stored, Op) or stored.operation not in _BOXINGS:
            return None
        boxing = _BOXINGS[stored.operation]
        if not self.last_stored:
            unboxing = _UNDOING[boxing][1]
            first = self.setup.emit(operations.of_primitive("array_at"), stream.array, stream.index.first)
            self.setup.require(vectors.IS_TAGGED[unboxing.result.representation], first)
            self.last_stored = Op(operations.PHI, [self.setup.emit(unboxing, first)], unboxing.result)
        return self.lanes.emit(boxing, self.last_stored)

    def _note_store(self, op: Op) -> None:
        is_stream = op in self.setup.streams
        if not is_stream and op.operation.name in ARRAY_PUSHES:
            raise NotVectorizableError
        array, address, value = self._of(op.operands[0]), self._address(op), self._of(op.operands[-1])
        if not is_stream:
            self._run(op, operations.GUARD, self._of_array(op, vectors.IS_WRITABLE))
            self._spare_uniform_items(op, array)
        if not value.type.is_immediate and not (isinstance(value, Op) and value.operation in _UNDOING):
            self._require(op, vectors.SKIPS_BARRIER, self._of_array(op, vectors.NEEDS_BARRIER), value)
        when = self.trace.when.get(op)
        self.stores.append(_Store(op, address, value, when and self._of(when)))

    def _spare_uniform_items(self, store: Op, array: Value) -> None:
        """They were read once, before the loop."""
        for read in self.setup.array_reads:
            if read.operation.name not in ARRAY_LOADS:
                continue
            if read.operands[0] is array:
                index = self._of(store.operands[1])
                self.setup.require(operations.of_primitive("word_greater_or_equal"), read.operands[1], number(0))
                self._require(store, operations.of_primitive("word_unequal"), read.operands[1], index)
            elif self.setup.has(array):
                self.setup.require(operations.of_primitive("is_different"), read.operands[0], array)
            else:
                self._require(store, operations.of_primitive("is_different"), read.operands[0], array)


def _distance(a: Stream | None, b: Stream | None) -> int | None:
    """In items, if it is the same in every turn."""
    if a and b and a.array is b.array and a.index.root is b.index.root:
        return a.index.offset - b.index.offset
    return None
