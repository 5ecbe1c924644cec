"""Facts about a whole function that both the planner and the back end need."""

from pyrope.optimizer.ssa.graph import Function
from pyrope.optimizer.ssa.operations import Failure
from pyrope.optimizer.ssa.verifier import callee_of


def size(function: Function) -> int:
    return sum(len(block.ops) + 1 for block in function.blocks)


def direct_callees(function: Function) -> list[Function]:
    return list(dict.fromkeys(callee_of(op) for op in function.ops() if op.operation.failure is Failure.DIRECT))
