"""Integer range analysis, which removes the overflow checks and comparisons whose outcome the ranges decide.

    v1 = word_and x_0, 255                         v1 = word_and x_0, 255
    v2 = word_add v1, 1  else exit "overflow"  =>  v2 = unchecked_add v1, 1

A comparison narrows its operands' ranges in the blocks that it dominates. Loop phis are widened one bound at a time,
so a counter that only grows keeps its lower bound.
"""

from collections.abc import Callable
from itertools import product

from pyrope.optimizer.ssa import constants, operations
from pyrope.optimizer.ssa.comparisons import ORDERINGS
from pyrope.optimizer.ssa.constants import Constant
from pyrope.optimizer.ssa.control_flow import ControlFlow
from pyrope.optimizer.ssa.graph import Block, Ending, Function, Op, Value
from pyrope.optimizer.ssa.operations import Failure
from pyrope.optimizer.ssa.types import Representation

Range = tuple[int, int]

WORDS: Range = (-(2**63), 2**63 - 1)
FIXNUMS: Range = (-(2**62), 2**62 - 1)

# After this many rounds a bound that still moves is given up.
_PATIENCE = 2


def _corners(combine: Callable[[int, int], int]) -> Callable[[Range, Range], Range]:
    def bound(a: Range, b: Range) -> Range:
        values = [combine(x, y) for x, y in product(a, b)]
        return min(values), max(values)

    return bound


def _all_bits(a: Range, b: Range) -> Range:
    width = max(max(abs(each) for each in (*a, *b)).bit_length(), 1)
    return 0 if a[0] >= 0 and b[0] >= 0 else -(2**width), 2**width - 1


def _and(a: Range, b: Range) -> Range:
    highs = [high for low, high in (a, b) if low >= 0]
    return (0, min(highs)) if highs else _all_bits(a, b)


_UNBOUNDED: Range = (-(2**200), 2**200)


def _shift(combine: Callable[[int, int], int]) -> Callable[[Range, Range], Range]:
    return lambda a, count: _corners(combine)(a, count) if count[0] >= 0 and count[1] < 64 else _UNBOUNDED


_BINARY: dict[str, Callable[[Range, Range], Range]] = {
    "add": _corners(lambda x, y: x + y),
    "subtract": _corners(lambda x, y: x - y),
    "multiply": _corners(lambda x, y: x * y),
    "divide": lambda a, b: _corners(lambda x, y: x // y)(a, b) if b[0] > 0 else _UNBOUNDED,
    "modulo": lambda a, b: (
        (0, min(b[1] - 1, a[1]) if a[0] >= 0 else b[1] - 1) if b[0] > 0 else (min(b[0], 0), max(b[1], 0))
    ),
    "and": _and,
    "or": _all_bits,
    "xor": _all_bits,
    "shift_left": _shift(lambda x, count: x << count),
    "shift_right": _shift(lambda x, count: x >> count),
}


def within(inner: Range, outer: Range) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def _meet(a: Range, b: Range) -> Range:
    """They are disjoint only where no run gets to."""
    low, high = max(a[0], b[0]), min(a[1], b[1])
    return (low, high) if low <= high else b


class Ranges:
    def __init__(self, function: Function) -> None:
        self.function = function
        self.flow = ControlFlow(function)
        self.defined: dict[Value, Range] = {}
        self.at_end: dict[Block, dict[Value, Range]] = {}
        self.narrowed: dict[Value, Range] = {}
        self.round = 0
        self.is_moving = True

    def of(self, value: Value) -> Range:
        if isinstance(value, Constant):
            assert isinstance(value.value, int)
            return value.value, value.value
        return self.narrowed.get(value) or self.defined.get(value) or _by_type(value)

    def solve(self) -> None:
        while self.is_moving:
            self.is_moving = False
            self.walk(lambda op: None)
            self.round += 1
            self.is_moving |= self.round == 1

    def walk(self, visit: Callable[[Op], None]) -> None:
        """Visits each operation with the ranges that hold just before it."""
        for block in self.function.blocks:
            for phi in block.phis:
                if phi.type.representation is Representation.WORD:
                    self._join(block, phi)
            self._enter(block)
            for op in [*block.ops, block.last]:
                guarded = op.operands[0] if op.operation is operations.GUARD else None
                if op.type.representation is Representation.WORD:
                    self.defined[op] = _meet(self.exact(op), _by_type(op))
                visit(op)
                if guarded:
                    self._narrow(guarded, True)
            self.at_end[block] = self.narrowed

    def _join(self, block: Block, phi: Op) -> None:
        arriving = []
        for value, predecessor in zip(phi.operands, block.predecessors, strict=True):
            if predecessor in self.at_end:
                self.narrowed = self.at_end[predecessor]
                arriving.append(self.of(value))
        low, high = min(each[0] for each in arriving), max(each[1] for each in arriving)
        is_header = len(self.flow.forward_predecessors(block)) < len(block.predecessors)
        if is_header and (old := self.defined.get(phi)):
            gives_up = self.round >= _PATIENCE
            low = old[0] if low >= old[0] else _outward(low, 0) if gives_up else low
            high = old[1] if high <= old[1] else _outward(high, 1) if gives_up else high
            self.is_moving |= (low, high) != old
        self.defined[phi] = (low, high)

    def _enter(self, block: Block) -> None:
        dominator = self.flow.dominator.get(block)
        self.narrowed = self.at_end[dominator].copy() if dominator else {}
        if dominator and block.predecessors == [dominator] and dominator.ending is Ending.BRANCH:
            self._narrow(dominator.last.operands[0], block is dominator.successors[0])

    def _narrow(self, condition: Value, truth: bool) -> None:
        if not isinstance(condition, Op):
            return
        if condition.operation is operations.NOT:
            self._narrow(condition.operands[0], not truth)
        elif condition.operation is operations.FITS_FIXNUM and truth:
            self.narrowed[condition.operands[0]] = _meet(self.of(condition.operands[0]), FIXNUMS)
        elif condition.operation.name in ORDERINGS:
            less, equal, greater = (each == truth for each in ORDERINGS[condition.operation.name])
            left, right = condition.operands
            a, b, gap = self.of(left), self.of(right), int(not equal)
            self.narrowed[left] = _meet(a, (WORDS[0] if less else b[0] + gap, WORDS[1] if greater else b[1] - gap))
            self.narrowed[right] = _meet(b, (WORDS[0] if greater else a[0] + gap, WORDS[1] if less else a[1] - gap))

    def exact(self, op: Op) -> Range:
        """Of its mathematical result, which may be more than a word holds."""
        kind, _, name = op.operation.name.partition("_")
        if kind in ("word", "unchecked") and name in _BINARY:
            return _BINARY[name](self.of(op.operands[0]), self.of(op.operands[1]))
        if op.operation is operations.MULTIPLY_MODULO:
            return _BINARY["modulo"](WORDS, self.of(op.operands[3]))
        primitive = op.operation.primitive
        return (primitive and primitive.bounds) or _UNBOUNDED

    def outcome(self, op: Op) -> bool | None:
        """Of a condition, if the ranges settle it."""
        if op.operation is operations.FITS_FIXNUM:
            return True if within(self.of(op.operands[0]), FIXNUMS) else None
        if op.operation.name not in ORDERINGS:
            return None
        a, b = self.of(op.operands[0]), self.of(op.operands[1])
        possible = (a[0] < b[1], a[0] <= b[1] and b[0] <= a[1], a[1] > b[0])
        outcomes = {is_true for is_true, can_be in zip(ORDERINGS[op.operation.name], possible, strict=True) if can_be}
        return outcomes.pop() if len(outcomes) == 1 else None


def _by_type(value: Value) -> Range:
    return FIXNUMS if value.type.kind == "fixnum" else WORDS


def _outward(bound: int, side: int) -> int:
    """The next of a few bounds that matter."""
    steps = [(-1, 2**32), FIXNUMS, WORDS]
    return next(each[side] for each in steps if (each[side] >= bound if side else each[side] <= bound))


def _needs_no_check(ranges: Ranges, op: Op, name: str) -> bool:
    a, b = ranges.of(op.operands[0]), ranges.of(op.operands[1])
    if name in ("divide", "modulo"):
        return b[0] > 0 and a[0] >= 0
    return within(ranges.exact(op), WORDS)


def narrow_ranges(function: Function) -> None:
    ranges = Ranges(function)
    ranges.solve()
    settled: dict[Value, Value] = {}

    def visit(op: Op) -> None:
        kind, _, name = op.operation.name.partition("_")
        if (outcome := ranges.outcome(op)) is not None:
            settled[op] = constants.number(outcome)
        elif op.operation is operations.BOX_WORD and within(ranges.of(op.operands[0]), FIXNUMS):
            op.operation, op.type = operations.BOX_FIXNUM, operations.BOX_FIXNUM.result
        elif kind == "word" and name in operations.UNCHECKED and op.operation.failure is Failure.PARTIAL:
            if _needs_no_check(ranges, op, name):
                op.operation, op.exit = operations.UNCHECKED[name], None
        elif (
            op.operation is operations.SUCCEEDED
            and isinstance(tried := op.operands[0], Op)
            and tried.operation.failure is Failure.NONE
        ):
            settled[op] = constants.TRUE

    ranges.walk(visit)
    function.replace_uses(settled)
    for block in function.blocks:
        block.ops = [
            op
            for op in block.ops
            if op not in settled and not (op.operation is operations.GUARD and op.operands[0] is constants.TRUE)
        ]
