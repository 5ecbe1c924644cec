"""Checks that a function is well formed, so that a fault in a pass is reported rather than compiled."""

from pyrope.optimizer.ssa import operations
from pyrope.optimizer.ssa.constants import Constant
from pyrope.optimizer.ssa.control_flow import ControlFlow
from pyrope.optimizer.ssa.graph import Block, Ending, Function, Op, Value
from pyrope.optimizer.ssa.operations import Failure
from pyrope.optimizer.ssa.types import Representation

_SUCCESSOR_COUNTS = {Ending.JUMP: 1, Ending.BRANCH: 2, Ending.RETURN: 0, Ending.UNWIND: 0, Ending.EXIT: 0}


class MalformedError(Exception):
    pass


def verify(function: Function) -> None:
    def require(condition: bool, problem: str, op: Op) -> None:
        if not condition:
            place = f" ({op.site.code.unit.path}:{op.site.line})" if op.site else ""
            raise MalformedError(f"in {function.label}: `{op.operation.name}`{place} {problem}")

    flow = ControlFlow(function)
    homes: dict[Value, Block] = dict.fromkeys(function.parameters, function.blocks[0])

    def require_available(value: Value, block: Block, op: Op) -> None:
        is_available = isinstance(value, Constant) or (value in homes and flow.dominates(homes[value], block))
        require(is_available, "uses a value that does not dominate it", op)

    for block in function.blocks:
        require(len(block.successors) == _SUCCESSOR_COUNTS[block.ending], "has the wrong successors", block.last)
        require(all(block in each.predecessors for each in block.successors), "is not a predecessor", block.last)
        require((block.ending is Ending.EXIT) == (block.last.exit is not None), "has the wrong exit", block.last)
        homes |= dict.fromkeys(block.phis, block)
        for op in [*block.ops, block.last]:
            for value in op.uses():
                require_available(value, block, op)
            require(_has_right_operands(function, block, op), "has an operand of the wrong representation", op)
            require(op.exit is not None or op.operation.failure in (Failure.NONE, Failure.PARTIAL), "has no exit", op)
            homes[op] = block
    for block in function.blocks:
        for phi in block.phis:
            require(len(phi.operands) == len(block.predecessors), "does not match the predecessors", phi)
            for value, predecessor in zip(phi.operands, block.predecessors, strict=True):
                require_available(value, predecessor, phi)
                require(value.type.representation is phi.type.representation, "mixes representations", phi)


def _has_right_operands(function: Function, block: Block, op: Op) -> bool:
    given = [each.type.representation for each in op.operands]
    if op is block.last:
        wanted = {Ending.BRANCH: [Representation.BOOL], Ending.RETURN: [function.result.representation]}
        return given == wanted.get(block.ending, [])
    if op.operation is operations.SUCCEEDED:
        tried = op.operands[0]
        return isinstance(tried, Op) and (tried.catches or tried.operation.failure is Failure.PARTIAL)
    if op.operation.failure is Failure.DIRECT:
        return given[1:] == [each.representation for each in callee_of(op).parameter_types if each]
    declared = list(op.operation.operands)
    return given == declared + [Representation.BOXED] * (len(given) - len(declared))


def callee_of(call: Op) -> Function:
    target = call.operands[0]
    assert isinstance(target, Constant) and isinstance(target.value, Function)
    return target.value
