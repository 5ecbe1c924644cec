"""If-conversion: turns one turn of a loop into straight code, its trace.

    branch v1, b2, b3                    v2 = float_negate x      when v1
    b2: v2 = float_negate x        =>    v3 = choose v1, v2, x
    b3: v3 = phi v2, x

A block that does what no vector loop can, or that leaves the loop, is off the trace. A branch to it becomes a guard.
A loop within the loop stays one. Its operations follow an `inner_loop`, and each way out of it is a `leave`.
"""

from dataclasses import dataclass, field

from pyrope.optimizer.ssa import constants, operations, vectors
from pyrope.optimizer.ssa.control_flow import Loop, tested_by
from pyrope.optimizer.ssa.graph import Block, Ending, Op, Value
from pyrope.optimizer.ssa.operations import Operation
from pyrope.optimizer.ssa.types import BOOL

ARRAY_LOADS = ("array_at", "array_get")
ARRAY_STORES = ("array_try_store", "array_set")
ARRAY_PUSHES = ("array_push", "array_push_at")
ARRAY_READS = (*ARRAY_LOADS, "array_length", "array_is_empty")

INNER_LOOP = Operation("inner_loop", "", (), is_volatile=True)
INNER_PHI = Operation("inner_phi", "", (), is_volatile=True)
LEAVE = Operation("leave", "", (), is_volatile=True)  # given its condition
# Given a value of an inner loop: what it was as that was left. Given a `leave`: whether that was the way.
INNER_RESULT = Operation("inner_result", "", (), BOOL, is_volatile=True)

_POLLS = (operations.POLL, operations.URGENT_POLL)


@dataclass
class Trace:
    ops: list[Op] = field(default_factory=list)  # copies, with no exits
    when: dict[Op, Value] = field(default_factory=dict)  # the condition of each that not every turn runs
    tested: set[Value] = field(default_factory=set)  # by branches, so that more may be known of them on one side
    passed_on: dict[Op, Value] = field(default_factory=dict)  # what each of the header's phis is in the next turn
    within: dict[Op, Op] = field(default_factory=dict)  # the `inner_loop` of each that is in one
    poll: Operation = operations.POLL


def _is_traceable(op: Op) -> bool:
    operation = op.operation
    if operation.name in (*ARRAY_READS, *ARRAY_STORES, *ARRAY_PUSHES, *vectors.VECTOR_FORMS) or operation in _POLLS:
        return True
    if operation.primitive and not operation.primitive.is_speculatable:
        return False
    return operation.is_repeatable and not operations.overlap(operation.reads, frozenset(["Array"]))


def trace_of(loop: Loop, inner_loops: list[Loop]) -> Trace | None:
    if any(len(each.latches) > 1 for each in [loop, *inner_loops]):
        return None
    latches = {each.latches[0] for each in [loop, *inner_loops]}
    usable: set[Block] = set()
    for block in reversed(loop.blocks):
        if (block in latches or not usable.isdisjoint(block.successors)) and all(map(_is_traceable, block.ops)):
            usable.add(block)
    return _Tracer(usable, inner_loops).trace(loop) if loop.header in usable else None


class _Tracer:
    def __init__(self, usable: set[Block], inner_loops: list[Loop]) -> None:
        self.usable = usable
        self.inner_loops = {each.header: each for each in inner_loops}
        self.made = Trace()
        self.copies: dict[Value, Value] = {}
        self.open_edges: dict[tuple[Block, Block], Value | None] = {}  # each with the condition of taking it
        self.when: Value | None = None
        self.inner: tuple[Loop, Op] | None = None
        self.leaves: dict[tuple[Block, Block], Op] = {}

    def trace(self, loop: Loop) -> Trace | None:
        if not self._trace_turn(loop):
            return None
        self.made.passed_on = {phi: self._copy_of(phi.operands[1]) for phi in loop.header.phis}
        return self.made

    def _trace_turn(self, loop: Loop) -> bool:
        for block in loop.blocks:
            if block is not loop.header and block in self.inner_loops:
                if (block.predecessors[0], block) in self.open_edges and not self._trace_inner(self.inner_loops[block]):
                    return False
            elif block is loop.header or self._enter(block):
                for op in block.ops:
                    self._copy(op)
                self._leave(block)
        return list(self.open_edges) == [(loop.latches[0], loop.header)]

    def _trace_inner(self, loop: Loop) -> bool:
        header = loop.header
        entered_when = self.when = self.open_edges.pop((header.predecessors[0], header))
        entering = [self._copy_of(phi.operands[0]) for phi in header.phis]
        self.inner = loop, self._add(INNER_LOOP)
        other_edges, self.open_edges, self.when, self.leaves = self.open_edges, {}, None, {}
        phis = [self._add(INNER_PHI, each) for each in entering]
        for phi, copy in zip(header.phis, phis, strict=True):
            self.copies[phi], copy.type, copy.name = copy, phi.type, phi.name
        if not self._trace_turn(loop):
            return False
        for phi, copy in zip(header.phis, phis, strict=True):
            copy.operands.append(self._copy_of(phi.operands[1]))
        self.inner, self.open_edges, self.when = None, other_edges, None
        for edge, leave in self.leaves.items():
            self.open_edges[edge] = self._result(leave) if len(self.leaves) > 1 else entered_when
        return True

    def _copy_of(self, value: Value) -> Value:
        copy = self.copies.get(value, value)
        if isinstance(copy, Op) and self.made.within.get(copy) not in (None, self.inner and self.inner[1]):
            self.copies[value] = self._result(copy)
        return self.copies.get(value, value)

    def _result(self, inside: Op) -> Op:
        result = Op(INNER_RESULT, [inside], BOOL if inside.operation is LEAVE else inside.type)
        result.name = inside.name
        self.made.ops.append(result)
        return result

    def _add(self, operation: Operation, *operands: Value) -> Op:
        op = Op(operation, list(operands), operation.result)
        self.made.ops.append(op)
        if self.when:
            self.made.when[op] = self.when
        if self.inner:
            self.made.within[op] = self.inner[1]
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
            self.made.poll = self.made.poll if self.inner else operation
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
            self._follow(block, onward[0], self.when)
            return
        condition, (true, false) = self._copy_of(block.last.operands[0]), block.successors
        if condition is constants.TRUE and true in onward:
            self._follow(block, true, self.when)
            return
        sides = {each: condition if each is true else self._add(operations.NOT, condition) for each in onward}
        if len(onward) == 1:
            self._add(operations.GUARD, sides[onward[0]])
            self._follow(block, onward[0], self.when)
            return
        self.made.tested.update(tested_by(condition))
        for successor, other in ((true, false), (false, true)):
            side = self._add(vectors.BOTH, self.when, sides[successor]) if self.when else sides[successor]
            self._follow(block, successor, self.when if self._is_outside(other) else side)

    def _is_outside(self, block: Block) -> bool:
        return self.inner is not None and block not in self.inner[0].blocks

    def _follow(self, block: Block, successor: Block, when: Value | None) -> None:
        if self._is_outside(successor):
            self.leaves[block, successor] = self._add(LEAVE, when or constants.TRUE)
        else:
            self.open_edges[block, successor] = when
