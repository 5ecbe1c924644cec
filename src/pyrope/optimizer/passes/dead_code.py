"""Dead code elimination: removes unreachable blocks, and operations whose results are unused and that have no effect.

v1 = new_array a_0
return a_0             =>   return a_0
"""

from pyrope.optimizer.ssa import operations
from pyrope.optimizer.ssa.constants import Constant
from pyrope.optimizer.ssa.graph import Ending, Exit, Function, Op, Value


def remove_unreachable_blocks(function: Function) -> None:
    """Also turns a branch on a constant into a jump."""
    reached = {function.blocks[0]}
    for block in function.blocks:
        condition = block.last.operands[0] if block.ending is Ending.BRANCH else None
        if block in reached and isinstance(condition, Constant):
            taken, dropped = block.successors if condition.value else block.successors[::-1]
            dropped.remove_predecessor(block)
            block.end(Ending.JUMP, [], [], None)
            block.successors = [taken]
        if block in reached:
            reached.update(block.successors)
        else:
            for successor in block.successors:
                successor.remove_predecessor(block)
    function.blocks = [block for block in function.blocks if block in reached]


def _take_over_conversions(exit_: Exit) -> None:
    """An exit can box for itself, and make nil of an unassigned slot."""
    for position, value in enumerate(exit_.values):
        if not isinstance(value, Op):
            continue
        if value.operation in operations.BOXINGS:
            exit_.values[position] = value.operands[0]
        elif value.operation is operations.OR_NIL and isinstance(value.operands[0], Op) and position != exit_.result:
            exit_.values[position] = value.operands[0]
            exit_.slot_contents |= {position}


def remove_dead_code(function: Function) -> None:
    for block in function.blocks:
        block.loop_exit = None
        for exit_ in (op.exit for op in block.all_ops() if op.exit):
            _take_over_conversions(exit_)
    needed: set[Value] = {op for op in function.ops() if op.has_effect}
    pending = [op for op in function.ops() if op in needed]
    while pending:
        for value in pending.pop().uses():
            if isinstance(value, Op) and value not in needed:
                needed.add(value)
                pending.append(value)
    for block in function.blocks:
        block.phis = [op for op in block.phis if op in needed]
        block.ops = [op for op in block.ops if op in needed]
