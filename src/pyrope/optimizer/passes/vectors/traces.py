"""If-conversion: turns one turn of a loop into straight code, its trace.

    branch v1, b2, b3                    v2 = float_negate x      when v1
    b2: v2 = float_negate x        =>    v3 = choose v1, v2, x
    b3: v3 = phi v2, x

A block that does what no vector loop can, or that leaves the loop, is off the trace. A branch to it becomes a guard.
"""

from dataclasses import dataclass, field

from pyrope.optimizer.ssa import constants, operations, vectors
from pyrope.optimizer.ssa.control_flow import Loop, tested_by
from pyrope.optimizer.ssa.graph import Block, Ending, Op, Value
from pyrope.optimizer.ssa.operations import Operation

ARRAY_LOADS = ("array_at", "array_get")
ARRAY_STORES = ("array_try_store", "array_set")
ARRAY_PUSHES = ("array_push", "array_push_at")
ARRAY_READS = (*ARRAY_LOADS, "array_length", "array_is_empty")

_POLLS = (operations.POLL, operations.URGENT_POLL)


@dataclass
class Trace:
    ops: list[Op] = field(default_factory=list)  # copies, with no exits
    when: dict[Op, Value] = field(default_factory=dict)  # the condition of each that not every turn runs
    tested: set[Value] = field(default_factory=set)  # by branches, so that more may be known of them on one side
    passed_on: dict[Op, Value] = field(default_factory=dict)  # what each of the header's phis is in the next turn
    poll: Operation = operations.POLL


def _is_traceable(op: Op) -> bool:
    operation = op.operation
    if operation.name in (*ARRAY_READS, *ARRAY_STORES, *ARRAY_PUSHES, *vectors.VECTOR_FORMS) or operation in _POLLS:
        return True
    if operation.primitive and not operation.primitive.is_speculatable:
        return False
    return operation.is_repeatable and not operations.overlap(operation.reads, frozenset(["Array"]))


def trace_of(loop: Loop) -> Trace | None:
    if len(loop.latches) > 1:
        return None
    usable: set[Block] = set()
    for block in reversed(loop.blocks):
        if (block in loop.latches or not usable.isdisjoint(block.successors)) and all(map(_is_traceable, block.ops)):
            usable.add(block)
    return _Tracer(loop, usable).trace() if loop.header in usable else None


class _Tracer:
    def __init__(self, loop: Loop, usable: set[Block]) -> None:
        self.loop = loop
        self.usable = usable
        self.made = Trace()
        self.copies: dict[Value, Value] = {}
        self.open_edges: dict[tuple[Block, Block], Value | None] = {}  # each with the condition of taking it
        self.when: Value | None = None

    def trace(self) -> Trace | None:
        header = self.loop.header
        for block in self.loop.blocks:
            if block is header or self._enter(block):
                for op in block.ops:
                    self._copy(op)
                self._leave(block)
        if list(self.open_edges) != [(self.loop.latches[0], header)]:
            return None
        self.made.passed_on = {phi: self._copy_of(phi.operands[1]) for phi in header.phis}
        return self.made

    def _copy_of(self, value: Value) -> Value:
        return self.copies.get(value, value)

    def _add(self, operation: Operation, *operands: Value) -> Op:
        op = Op(operation, list(operands), operation.result)
        self.made.ops.append(op)
        if self.when:
            self.made.when[op] = self.when
        return op

    def _enter(self, block: Block) -> bool:
        """False if the trace does not come here."""
        arriving = {
            index: self.open_edges.pop((each, block))
            for index, each in enumerate(block.predecessors)
            if (each, block) in self.open_edges
        }
        if not arriving:
            return False
        (last, when), *others = reversed(arriving.items())
        self.when = None
        for phi in block.phis:
            chosen = self._copy_of(phi.operands[last])
            for index, condition in others:
                assert condition
                chosen = self._add(operations.choose(phi.type), condition, self._copy_of(phi.operands[index]), chosen)
            self.copies[phi] = chosen
        for _, condition in others if self.open_edges else []:
            assert when and condition
            when = self._add(vectors.EITHER, when, condition)
        self.when = when if self.open_edges else None
        return True

    def _copy(self, op: Op) -> None:
        operation, operands = op.operation, [self._copy_of(each) for each in op.operands]
        if operation in _POLLS:
            self.made.poll = operation
        elif operation is operations.SUCCEEDED:
            self.copies[op] = constants.TRUE
        else:
            copy = self.copies[op] = self._add(operation, *operands)
            copy.type, copy.name = op.type, op.name
            if operation.name in ("array_try_store", "array_push_at"):
                self.copies[op] = operands[-1] if operation.name == "array_try_store" else constants.TRUE

    def _leave(self, block: Block) -> None:
        onward = [each for each in block.successors if each in self.usable]
        if block.ending is not Ending.BRANCH:
            self.open_edges[block, onward[0]] = self.when
            return
        condition, (true, false) = self._copy_of(block.last.operands[0]), block.successors
        if condition is constants.TRUE and true in onward:
            self.open_edges[block, true] = self.when
            return
        sides = {each: condition if each is true else self._add(operations.NOT, condition) for each in onward}
        if len(onward) == 1:
            self._add(operations.GUARD, sides[onward[0]])
            self.open_edges[block, onward[0]] = self.when
            return
        self.made.tested.update(tested_by(condition))
        for successor in (true, false):
            side = sides[successor]
            self.open_edges[block, successor] = self._add(vectors.BOTH, self.when, side) if self.when else side
