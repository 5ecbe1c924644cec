"""Loop-invariant code motion, for guards as well as for loads and arithmetic.

    b1:                                         v1 = load @size self_0, 0
      v1 = load @size self_0, 0                 guard is_fixnum v1  else exit to the loop's start
      guard is_fixnum v1  else exit     =>    b1:
      ...                                       ...

Only operations that run in every complete iteration are moved. So a hoisted guard fails only if the original would
have, or if the loop runs zero times; it then exits to the start of the loop, and the VM runs that.
"""

from pyrope.optimizer.ssa import operations
from pyrope.optimizer.ssa.control_flow import ControlFlow, Loop, tested_by
from pyrope.optimizer.ssa.graph import Ending, Exit, Function, Op, Value
from pyrope.optimizer.ssa.operations import Failure, Locations
from pyrope.optimizer.ssa.types import Representation


def hoist_invariants(function: Function) -> None:
    flow = ControlFlow(function)
    for loop in flow.loops():
        if loop.header.loop_exit:
            _hoist(flow, loop, loop.header.loop_exit)


def _hoist(flow: ControlFlow, loop: Loop, loop_exit: Exit) -> None:
    before = loop.header.predecessors[0]
    entering = {phi: phi.operands[0] for phi in loop.header.phis}
    loop_exit.values = [entering.get(each, each) if isinstance(each, Op) else each for each in loop_exit.values]
    varying: set[Value] = {op for block in loop.blocks for op in block.all_ops()}
    written: Locations = frozenset().union(*(op.operation.writes for block in loop.blocks for op in block.ops))
    pinned: set[Value] = set()  # tested by something that stays
    for block in loop.blocks:
        always_runs = all(flow.dominates(block, latch) for latch in loop.latches)
        kept = []
        for op in block.ops:
            if always_runs and _can_move(op, varying, pinned, written):
                varying.remove(op)
                op.exit = op.exit and loop_exit.copy(op.exit.reason)
                before.ops.append(op)
                continue
            kept.append(op)
            if op.operation is operations.GUARD:
                pinned.update(tested_by(op.operands[0]))
        block.ops = kept
        if block.ending is Ending.BRANCH:
            pinned.update(tested_by(block.last.operands[0]))


def _can_move(op: Op, varying: set[Value], pinned: set[Value], written: Locations) -> bool:
    operation = op.operation
    if (
        not operation.is_repeatable
        or operations.overlap(operation.reads, written)
        or not varying.isdisjoint(op.operands)
    ):
        return False
    if operation is operations.SUCCEEDED or (operation.failure is Failure.PARTIAL and op.exit is None):
        return False
    if operation.primitive and not operation.primitive.is_speculatable:
        return False
    return all(each not in pinned or each.type.representation is not Representation.BOXED for each in op.operands)
