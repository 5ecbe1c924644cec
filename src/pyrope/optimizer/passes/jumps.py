"""Block merging: appends a block to its only predecessor, if that ends in an unconditional jump to it.

b0: v1 = ...; jump b1
b1: return v1           =>   b0: v1 = ...; return v1
"""

from pyrope.optimizer.ssa.graph import Block, Ending, Function, Value


def join_blocks(function: Function) -> None:
    joined: set[Block] = set()
    replacements: dict[Value, Value] = {}
    for block in function.blocks:
        while (
            block not in joined
            and block.ending is Ending.JUMP
            and len((following := block.successors[0]).predecessors) == 1
        ):
            joined.add(following)
            replacements |= {phi: phi.operands[0] for phi in following.phis}
            block.ops += following.ops
            block.ending, block.last, block.successors = following.ending, following.last, following.successors
            for successor in block.successors:
                successor.predecessors[successor.predecessors.index(following)] = block
    function.blocks = [block for block in function.blocks if block not in joined]
    function.replace_uses(replacements)
