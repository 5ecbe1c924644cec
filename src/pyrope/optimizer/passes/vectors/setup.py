"""The part of a vector loop that runs once: the invariant operations, the bounds, and the tests for aliases.

It finds the values that are uniform, the same in every turn, and those that are linear, such as the counter. An access
to a uniform Array at an index that moves by one is a stream.
"""

from dataclasses import dataclass
from itertools import combinations

from pyrope.optimizer.passes.vectors.traces import ARRAY_LOADS, ARRAY_PUSHES, ARRAY_READS, ARRAY_STORES, Trace
from pyrope.optimizer.ssa import operations, vectors
from pyrope.optimizer.ssa.constants import Constant, number
from pyrope.optimizer.ssa.graph import Op, Value
from pyrope.optimizer.ssa.operations import Operation
from pyrope.optimizer.ssa.types import Representation
from pyrope.optimizer.ssa.vectors import LANE_COUNT, VectorLoop

# With these bounds, a linear value that starts as a fixnum cannot overflow.
_MOST_TURNS = 2**40
_LONGEST_STRIDE = 2**10
_FEWEST_TURNS = 12  # of a loop whose bounds are constants

# As `a < b + slack`: whether the operands are swapped, and the slack.
_ORDERINGS = {
    "word_less": (False, 0),
    "word_less_or_equal": (False, 1),
    "word_greater": (True, 0),
    "word_greater_or_equal": (True, 1),
}


class NotVectorizableError(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Linear:
    first: Value  # in the first turn
    stride: int
    root: Value  # it differs from this by a constant
    offset: int = 0


@dataclass(frozen=True, eq=False, slots=True)
class Stream:
    array: Value
    index: Linear
    start: Value
    is_store: bool
    is_push: bool = False


def integer_of(value: Value) -> int | None:
    return value.value if isinstance(value, Constant) and type(value.value) is int else None


def arithmetic_of(op: Op) -> str:
    kind, _, name = op.operation.name.partition("_")
    return name if kind in ("word", "unchecked") else ""


def objects_of(op: Op) -> list[Value]:
    return [each for each in op.operands if each.type.representation is Representation.BOXED]


def checked(operation: Operation) -> Operation:
    """An unchecked operation is right only where it stood."""
    kind, _, name = operation.name.partition("_")
    return operations.of_primitive(f"word_{name}") if kind == "unchecked" else operation


def stride_of(phi: Op, passed_on: Value) -> int | None:
    if not isinstance(passed_on, Op) or arithmetic_of(passed_on) not in ("add", "subtract"):
        return None
    step = integer_of(passed_on.operands[1]) if passed_on.operands[0] is phi else None
    if not step or abs(step) > _LONGEST_STRIDE:
        return None
    return step if arithmetic_of(passed_on) == "add" else -step


class Setup:
    def __init__(self, trace: Trace, lane_count: int) -> None:
        self.trace = trace
        self.loop = VectorLoop(lane_count)
        self.arguments: dict[Value, Op] = {}  # each with its parameter
        self.uniform: dict[Value, Value] = {}
        self.linear: dict[Value, Linear] = {}
        self.streams: dict[Op, Stream] = {}
        self.remaining: list[Op] = []  # what is left for the body
        self.turns: Value = number(_MOST_TURNS)
        self._inside: set[Value] = {*trace.ops, *trace.passed_on}
        self.array_reads: list[Op] = []  # the uniform ones
        self._computed: dict[tuple[object, ...], Op] = {}
        self._is_counted = False
        self._checked_later: set[Value] = set()  # uniform objects whose class only the body may find out
        # What each of the header's phis is as the vector loop starts.
        self.starts = {phi: Op(operations.PHI, phi.operands.copy(), phi.type) for phi in trace.passed_on}

    def build(self) -> None:
        for phi, passed_on in self.trace.passed_on.items():
            if stride := stride_of(phi, passed_on):
                self.linear[phi] = Linear(self._small(self.of(self.starts[phi])), stride, phi)
        for op in self.trace.ops:
            if not (self._take_uniform(op) or self._take_linear(op) or self._take_bound(op)):
                self._note_stream(op)
                self.remaining.append(op)
        if not self._is_counted and self.loop.lane_count > 1:
            raise NotVectorizableError
        self._exclude_aliases()

    def is_uniform(self, value: Value) -> bool:
        return value in self.uniform or value not in self._inside

    def of(self, value: Value) -> Value:
        """A uniform value, as the vector loop has it."""
        if isinstance(value, Constant) or value in self.uniform:
            return self.uniform.get(value, value)
        if value not in self.arguments:
            self.arguments[value] = Op(operations.PARAMETER, [], value.type)
            self.arguments[value].name = value.name if isinstance(value, Op) else ""
            self.loop.parameters.append(self.arguments[value])
        return self.arguments[value]

    def has(self, value: Value) -> bool:
        """Whether a value of the vector loop is known before its body."""
        return isinstance(value, Constant) or value in self.loop.parameters or value in self.loop.setup

    def emit(self, operation: Operation, *operands: Value) -> Op:
        if (operation, *operands) not in self._computed:
            self.loop.setup.append(Op(operation, list(operands), operation.result))
            self._computed[operation, *operands] = self.loop.setup[-1]
        return self._computed[operation, *operands]

    def require(self, operation: Operation, *operands: Value) -> None:
        self.emit(operations.GUARD, self.emit(operation, *operands))

    def stores(self) -> list[Stream]:
        return [each for each in self.streams.values() if each.is_store]

    def may_look_inside(self, value: Value, op: Op) -> bool:
        """Whether `op` could do so before the loop: not if it only runs after a branch has tested the object."""
        is_conditional = op in self.trace.when or bool(self.trace.within)
        is_checked_later = value in self._checked_later or (is_conditional and value in self.trace.tested)
        return self.is_uniform(value) and not is_checked_later

    def _small(self, word: Value) -> Value:
        if word.type.kind != "fixnum":
            self.require(operations.FITS_FIXNUM, word)
        return word

    def _take_uniform(self, op: Op) -> bool:
        """Boxing is left to the body, where it allocates nothing."""
        if op.operation.writes or op.operation.is_volatile or op.operation in operations.BOXINGS:
            return False
        if not all(map(self.is_uniform, op.operands)):
            return False
        if not all(self.may_look_inside(each, op) for each in objects_of(op)):
            self._checked_later.update(objects_of(op))
            return False
        is_load = op.operation.name in ARRAY_LOADS
        operation = operations.of_primitive("array_at") if is_load else checked(op.operation)
        made = self.uniform[op] = self.emit(operation, *map(self.of, op.operands))
        made.name = op.name
        if operation.name in ARRAY_READS:
            self.array_reads.append(made)
        return True

    def _as_linear(self, value: Value) -> Linear | None:
        return Linear(self.of(value), 0, value) if self.is_uniform(value) else self.linear.get(value)

    def _take_linear(self, op: Op) -> bool:
        name = arithmetic_of(op)
        if name not in ("add", "subtract", "multiply"):
            return False
        a, b = map(self._as_linear, op.operands)
        if not a or not b:
            return False
        left, right = map(integer_of, op.operands)
        sign = -1 if name == "subtract" else 1
        stride = a.stride * (right or 0) + b.stride * (left or 0) if name == "multiply" else a.stride + sign * b.stride
        if not 0 < abs(stride) <= _LONGEST_STRIDE:
            return False
        first = self._small(self.emit(checked(op.operation), a.first, b.first))
        is_offset = right is not None and name != "multiply"
        root, offset = (a.root, a.offset + sign * (right or 0)) if is_offset else (op, 0)
        self.linear[op] = Linear(first, stride, root, offset)
        return True

    def _take_bound(self, op: Op) -> bool:
        """A guard that compares linear values holds for a number of turns that is known from the start."""
        if op.operation is not operations.GUARD or op in self.trace.when or op in self.trace.within:
            return False
        condition, is_negated = op.operands[0], False
        while isinstance(condition, Op) and condition.operation is operations.NOT:
            condition, is_negated = condition.operands[0], not is_negated
        if not isinstance(condition, Op) or condition.operation.name not in _ORDERINGS:
            return False
        is_swapped, slack = _ORDERINGS[condition.operation.name]
        a, b = map(self._as_linear, condition.operands[:: -1 if is_swapped != is_negated else 1])
        if not a or not b:
            return False
        first, bound = self._first_of_all(a), self._first_of_all(b)
        if first is not None and bound is not None and bound - first < _FEWEST_TURNS * (a.stride - b.stride):
            raise NotVectorizableError
        limits = self._small(a.first), self._small(b.first), number(slack ^ is_negated), number(a.stride - b.stride)
        self.turns = self.emit(vectors.TURNS_WHILE_LESS, self.turns, *limits)
        self._is_counted |= a.stride > b.stride
        return True

    def _first_of_all(self, linear: Linear) -> int | None:
        """What it is in the very first turn, if that is a constant."""
        root = linear.root
        first = integer_of(root.operands[0] if isinstance(root, Op) and root in self.starts else root)
        return None if first is None else first + linear.offset

    def _note_stream(self, op: Op) -> None:
        name = op.operation.name
        if name not in (*ARRAY_LOADS, *ARRAY_STORES, *ARRAY_PUSHES):
            return
        index = self.linear.get(op.operands[1])
        is_in_order = name == "array_push" or (index is not None and abs(index.stride) == 1)
        is_occasional_push = name in ARRAY_PUSHES and op in self.trace.when
        if not is_in_order or is_occasional_push or not self.may_look_inside(op.operands[0], op):
            return
        array = self.of(op.operands[0])
        if name in ARRAY_PUSHES:
            index = self._pushed_index(op, array)
        else:
            assert index
            self.turns = self.emit(vectors.TURNS_WITHIN, self.turns, array, index.first, number(index.stride))
        if name not in ARRAY_LOADS:
            self.require(vectors.IS_WRITABLE, array)
        start = self.emit(vectors.STREAM, array, index.first)
        self.streams[op] = Stream(array, index, start, name not in ARRAY_LOADS, name in ARRAY_PUSHES)

    def _pushed_index(self, op: Op, array: Value) -> Linear:
        length = self.emit(operations.of_primitive("array_length"), array)
        if op.operation.name == "array_push_at":
            if self.linear[op.operands[1]].stride < 0:
                raise NotVectorizableError
            self.require(operations.of_primitive("word_equal"), length, self.linear[op.operands[1]].first)
        self.turns = self.emit(vectors.TURNS_WITH_ROOM, self.turns, array)
        self.loop.ending.append(Op(vectors.GROW, [array, self.loop.turn], vectors.GROW.result))
        return Linear(length, 1, op)

    def _require_different(self, array: Value, other: Value) -> None:
        if array is other:
            raise NotVectorizableError
        self.require(operations.of_primitive("is_different"), array, other)

    def _exclude_aliases(self) -> None:
        for earlier, later in combinations(self.streams.values(), 2):
            if earlier.is_push or later.is_push:
                self._require_different(earlier.array, later.array)
            elif (earlier.is_store or later.is_store) and self.loop.lane_count > 1:
                self._keep_apart(earlier, later)
        for store in self.stores():
            for read in self.array_reads:
                if store.is_push:
                    self._require_different(store.array, read.operands[0])
                elif read.operation.name in ARRAY_LOADS:
                    stream = store.array, store.index.first, number(store.index.stride)
                    self.turns = self.emit(vectors.TURNS_BEFORE_ITEM, self.turns, *stream, *read.operands)

    def _keep_apart(self, earlier: Stream, later: Stream) -> None:
        """The body does all its loads, and then its stores in their order. No item may be reached in another order."""
        stride = earlier.index.stride
        if later.index.stride != stride:
            self._require_different(earlier.array, later.array)
            return
        # By how many turns `leader` must not reach an item before `follower` does.
        is_store_then_load = not later.is_store
        leader, follower = (earlier, later) if is_store_then_load else (later, earlier)
        least, most = 0 if is_store_then_load else 1, LANE_COUNT - 1
        if leader.array is follower.array and leader.index.root is follower.index.root:
            if least <= (leader.index.offset - follower.index.offset) * stride <= most:
                raise NotVectorizableError
            return
        indexes = (leader.index.first, follower.index.first)[::stride]
        self.require(vectors.ARE_APART, leader.array, follower.array, *indexes, number(least), number(most))
