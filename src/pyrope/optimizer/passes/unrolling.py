"""Complete unrolling: replaces a small loop that is known to do only a few turns with a copy of its body for each.

    b1:
      i = phi 0, next_i                  v1 = array_at xs_0, 0
      branch (word_less i, 2), b2   =>   v2 = array_at xs_0, 1
    b2:
      v1 = array_at xs_0, i

Such loops come from the likes of `[a, b].max` and `3.times`. The header stays, after the copies, and leaves at once.
"""

from dataclasses import replace
from itertools import islice

from pyrope.analysis.program.folding import fold
from pyrope.optimizer.passes.dead_code import remove_unreachable_blocks
from pyrope.optimizer.passes.phis import simplify_phis
from pyrope.optimizer.ssa import constants, operations
from pyrope.optimizer.ssa.constants import Constant
from pyrope.optimizer.ssa.control_flow import ControlFlow, Loop
from pyrope.optimizer.ssa.graph import Block, Ending, Function, Op, Value
from pyrope.optimizer.ssa.operations import Failure
from pyrope.optimizer.ssa.types import Representation

_MOST_TURNS = 8
_MOST_OPS = 240  # in all the copies of one loop

_POLLS = (operations.POLL, operations.URGENT_POLL)


def unroll_loops(function: Function) -> None:
    if function.is_low_priority or not any(block.loop_exit for block in function.blocks):
        return
    while any(_try_unrolling(function, loop) for loop in ControlFlow(function).innermost_loops()):
        remove_unreachable_blocks(function)
        simplify_phis(function)


def _try_unrolling(function: Function, loop: Loop) -> bool:
    header = loop.header
    if len(loop.latches) > 1 or header.ending is not Ending.BRANCH or not (turns := _turn_count(loop)):
        return False
    blocks = _with_dead_ends(loop)
    ops = [op for block in blocks for op in block.ops]
    has_calls = any(op.operation.failure in (Failure.CALL, Failure.DIRECT) for op in ops)
    if not blocks or (turns > 1 and (has_calls or turns * len(ops) > _MOST_OPS)):
        return False
    for _ in range(turns):
        position = function.blocks.index(header)
        function.blocks[position:position] = _peel(header, blocks)
    header.ops = [op for op in header.ops if op.operation not in _POLLS]
    header.last.operands = [constants.number(header.successors[0] not in loop.blocks)]
    header.loop_exit = None
    return True


def _with_dead_ends(loop: Loop) -> list[Block]:
    """Its blocks, and those by which its body leaves the function. Empty if the body has a `break`."""
    blocks = loop.blocks.copy()
    for block in islice(blocks, 1, None):
        for successor in block.successors:
            if successor not in loop.blocks:
                if len(successor.predecessors) > 1:
                    return []
                blocks.append(successor)
    return blocks


def _turn_count(loop: Loop) -> int | None:
    """Runs what the constants decide of the loop, until its header leaves it."""
    header = loop.header
    stays = [each in loop.blocks for each in header.successors]
    known: dict[Value, object] = {}

    def value_of(value: Value) -> object:
        is_bare = isinstance(value, Constant) and value.type.representation is not Representation.BOXED
        return value.value if isinstance(value, Constant) and is_bare else known.get(value)

    for turn in range(_MOST_TURNS + 1 if stays[0] != stays[1] else 0):
        known = {phi: value_of(phi.operands[min(turn, 1)]) for phi in header.phis}
        for op in (op for block in loop.blocks for op in block.ops):
            if None not in (operands := [value_of(each) for each in op.operands]):
                result = not operands[0] if op.operation is operations.NOT else fold(op.operation.name, operands)
                known[op] = result if result is None or constants.fits(result) else None
        if (condition := value_of(header.last.operands[0])) != stays[0]:
            return None if condition is None else turn
    return None


def _peel(header: Block, blocks: list[Block]) -> list[Block]:
    """Puts a copy of one turn in front of the loop, where the header's test is known to pass."""
    copies = {block: Block() for block in blocks}
    values: dict[Value, Value] = {phi: phi.operands[0] for phi in header.phis}

    def copy_of(op: Op) -> Op:
        made = values[op] = Op(op.operation, op.operands, op.type, op.site)
        made.name, made.catches, made.shows_environment = op.name, op.catches, op.shows_environment
        made.exit = op.exit and replace(op.exit)
        made.replace_uses(lambda each: values.get(each, each))
        return made

    before, latch = header.predecessors
    for block, copy in copies.items():
        if block is header:
            copy.predecessors = [before]
        else:
            copy.predecessors = [copies[each] for each in block.predecessors]
            copy.phis = [copy_of(phi) for phi in block.phis]
        copy.ops = [copy_of(op) for op in block.ops if block is not header or op.operation not in _POLLS]
        if block is header:
            copy.end(Ending.JUMP, [], [], None)
        else:
            copy.ending, copy.last = block.ending, copy_of(block.last)
        copy.successors = [each if each is header else copies[each] for each in block.successors if each in copies]
    before.successors[before.successors.index(header)] = copies[header]
    header.predecessors[0] = copies[latch]
    for phi in header.phis:
        phi.operands[0] = values.get(phi.operands[1], phi.operands[1])
    return list(copies.values())
