"""Loop versioning: puts a vector loop in front of a counted loop, to do as many of its turns as it can.

    b0:                                        b1:
      jump b1                                    start = phi 0, next_i
    b1:                                          v1 = vector_loop <loop>, start, n_0, xs_1
      i = phi 0, next_i                  =>      v2 = advance start, 1, v1
      ...                                      b2:
      array_try_store xs_1, i, doubled           i = phi v2, next_i
      jump b1                                    ...
                                                 to b2, or now and then to b1

The vector loop checks bounds, frozenness and aliases once, and works on tagged values, so Arrays have one
representation. It has no exits. Where anything is unusual it just stops, and the loop itself does the next few turns.
"""

import os
from dataclasses import dataclass

from pyrope.optimizer.passes.vectors import costs
from pyrope.optimizer.passes.vectors.body import Body
from pyrope.optimizer.passes.vectors.one_lane import OneLaneBody
from pyrope.optimizer.passes.vectors.setup import NotVectorizableError, Setup
from pyrope.optimizer.passes.vectors.traces import Trace, trace_of
from pyrope.optimizer.ssa import constants, operations, vectors
from pyrope.optimizer.ssa.constants import Cache
from pyrope.optimizer.ssa.control_flow import ControlFlow
from pyrope.optimizer.ssa.graph import Block, Ending, Function, Op, Value
from pyrope.optimizer.ssa.operations import Failure, Operation
from pyrope.optimizer.ssa.types import NOTHING, WORD, Representation
from pyrope.optimizer.ssa.vectors import LANE_COUNT, VectorLoop

_LONGEST_TRACE = 150
_WORTHWHILE_SHARE = 0.7  # of the scalar loop's cost
_IDLE_LANES_FACTOR = 1.25  # under a mask, lanes wait for the slowest
_TURNS_BETWEEN_TRIES = 8  # more than a vector loop leaves over when nothing stops it


@dataclass(frozen=True, slots=True)
class _Plan:
    body: Body
    share: float  # of the scalar loop's cost


def vectorize_loops(function: Function) -> None:
    loops = ControlFlow(function).loops() if _deserves_vectors(function) else []
    inside = {loop.header: [each for each in loops if each.header in loop.blocks[1:]] for loop in loops}
    plans: dict[Block, _Plan] = {}
    for loop in loops:
        inner_loops = inside[loop.header]
        trace = None if any(inside[each.header] for each in inner_loops) else trace_of(loop, inner_loops)
        if not trace or len(trace.ops) > _LONGEST_TRACE or (inner_loops and not trace.within):
            continue
        # An inner loop's own vector loop adds its sums lane after lane, which takes longer than it counts.
        rivals = [plans[each.header].share * 1.25 for each in inner_loops if each.header in plans]
        if plan := _plan(trace, LANE_COUNT, min([_WORTHWHILE_SHARE, *rivals])) or _plan(trace, 1, _WORTHWHILE_SHARE):
            plans[loop.header] = plan
    for header, plan in plans.items():
        _put_in_front(function, header, plan)


def _deserves_vectors(function: Function) -> bool:
    """The core's own functions are left out: they run as the heap is saved, on a processor that is not the user's."""
    return not (function.context.is_core or function.is_low_priority or function.is_estimated)


def _plan(trace: Trace, lane_count: int, most: float) -> _Plan | None:
    setup = Setup(trace, lane_count)
    try:
        setup.build()
        body = Body(setup) if lane_count > 1 else OneLaneBody(setup)
        if not _has_use(body):
            return None
        body.build()
    except NotVectorizableError:
        return None
    _remove_unused(setup.loop)
    cost = costs.vector_cost(trace, setup.loop) * (_IDLE_LANES_FACTOR if body.has_masks else 1)
    share = cost / lane_count / costs.scalar_cost(trace)
    return _Plan(body, share) if share <= most or os.environ.get("PYROPE_STRESS") == "vectors" else None


def _has_use(body: Body) -> bool:
    """In a loop that stores nothing, the C compiler itself keeps lengths and addresses in registers."""
    stores = any(op.operation.writes for op in body.trace.ops)
    if body.loop.lane_count == 1:
        return stores and not body.trace.within
    computes = stores or any(phi.type.representation is not Representation.BOXED for phi in body.carried)
    return computes and bool(body.setup.streams or body.trace.within)


def _remove_unused(loop: VectorLoop) -> None:
    assignments = [op for op in loop.body if op.operation is vectors.ASSIGN]
    pending: list[Value] = [
        op
        for op in [*loop.setup, *loop.body]
        if op.operation.failure is not Failure.NONE or (op.type is NOTHING and op not in assignments)
    ]
    pending += [*loop.phis, *loop.ending]
    own, needed = set(loop.ops()), set()
    while pending:
        if (op := pending.pop()) in own and isinstance(op, Op) and op not in needed:
            needed.add(op)
            pending += [*op.operands, *(each for each in assignments if each.operands[0] is op)]
    for ops in (loop.body, loop.setup):
        ops[:] = [op for op in ops if op in needed]


def _emit(block: Block, operation: Operation, *operands: Value) -> Op:
    block.ops.append(Op(operation, list(operands), operation.result))
    return block.ops[-1]


def _put_in_front(function: Function, header: Block, plan: _Plan) -> None:
    body, setup, front = plan.body, plan.body.setup, Block()
    front.phis = list(setup.starts.values())
    arguments, state = list(setup.arguments), constants.data(Cache(f"VECTOR_LOOP_STATE({len(body.carried)})"))
    running = vectors.run(setup.loop.lane_count, costs.fewest_turns(body.trace, setup.loop, plan.share), arguments)
    turns = _emit(front, running, constants.data(setup.loop), state, *arguments)
    turns.site = header.last.site
    for phi, start in setup.starts.items():
        if linear := setup.linear.get(phi):
            phi.operands[0] = _emit(front, vectors.ADVANCE, start, constants.number(linear.stride), turns)
        else:
            index = constants.number(body.carried.index(phi))
            phi.operands[0] = _emit(front, vectors.result(phi.type), state, index, turns, start)

    before, latch = header.predecessors
    before.successors[before.successors.index(header)] = front
    front.predecessors, header.predecessors = [before], []
    front.end(Ending.JUMP, [], [header], None)
    function.blocks.insert(function.blocks.index(header), front)
    position = function.blocks.index(latch) + 1
    function.blocks[position:position] = _go_round(latch, header, front)


def _go_round(latch: Block, header: Block, front: Block) -> list[Block]:
    """Ends a turn at the header, or after every few at the vector loop."""
    wait = Op(operations.PHI, [constants.number(_TURNS_BETWEEN_TRIES)], WORD)
    header.phis.append(wait)
    wait.operands.append(_emit(latch, operations.UNCHECKED["subtract"], wait, constants.number(1)))
    again, retry = Block(), Block()
    latch.end(Ending.BRANCH, [_emit(latch, vectors.IS_WAITING, wait.operands[1])], [again, retry], None)
    again.end(Ending.JUMP, [], [header], None)
    retry.end(Ending.JUMP, [], [front], None)
    return [again, retry]
