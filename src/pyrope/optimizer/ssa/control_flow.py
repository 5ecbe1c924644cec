"""Dominators and loops of a function's graph."""

from dataclasses import dataclass

from pyrope.optimizer.ssa import operations
from pyrope.optimizer.ssa.constants import Constant
from pyrope.optimizer.ssa.graph import Block, Function, Op, Value


@dataclass(frozen=True, slots=True)
class Loop:
    header: Block  # its first predecessor is the only one outside the loop
    latches: list[Block]
    blocks: list[Block]


class ControlFlow:
    def __init__(self, function: Function) -> None:
        self.blocks = function.blocks
        self.order = {block: index for index, block in enumerate(self.blocks)}
        self.dominator: dict[Block, Block] = {}
        for block in self.blocks[1:]:
            first, *others = self.forward_predecessors(block)
            for other in others:
                first = self._common_dominator(first, other)
            self.dominator[block] = first

    def forward_predecessors(self, block: Block) -> list[Block]:
        return [each for each in block.predecessors if self.order[each] < self.order[block]]

    def _common_dominator(self, a: Block, b: Block) -> Block:
        while a is not b:
            if self.order[a] > self.order[b]:
                a = self.dominator[a]
            else:
                b = self.dominator[b]
        return a

    def dominates(self, a: Block, b: Block) -> bool:
        while self.order[b] > self.order[a]:
            b = self.dominator[b]
        return a is b

    def loops(self) -> list[Loop]:
        """Inner loops come before those around them."""
        found = []
        for header in reversed(self.blocks):
            latches = [each for each in header.predecessors if self.order[each] >= self.order[header]]
            inside, pending = {header}, latches.copy()
            while pending:
                block = pending.pop()
                if block not in inside:
                    inside.add(block)
                    pending += block.predecessors
            if latches:
                found.append(Loop(header, latches, sorted(inside, key=self.order.__getitem__)))
        return found

    def innermost_loops(self) -> list[Loop]:
        loops = self.loops()
        headers = {loop.header for loop in loops}
        return [loop for loop in loops if headers.isdisjoint(loop.blocks[1:])]


def tested_by(condition: Value) -> list[Value]:
    """The values that code under this condition may know more about."""
    if not isinstance(condition, Op):
        return []
    inner = (
        [each for operand in condition.operands for each in tested_by(operand)]
        if condition.operation is operations.NOT
        else []
    )
    return [each for each in [*condition.operands, *inner] if not isinstance(each, Constant)]
