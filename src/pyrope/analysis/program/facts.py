"""Local analyses of one method's or block's bytecode: loops, register liveness, and the variables that blocks capture.

Sets of registers are integers, with a bit for each register.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate

from pyrope.abi import image_format
from pyrope.analysis.program import introspection
from pyrope.vm.instructions.definition import Flow
from pyrope.vm.instructions.reader import Code, Handler, Instruction

_READS_FRAME_LOCALS = frozenset(["last_match", "~", "global_variables"])
_RAISING_CALLS = frozenset(["raise", "%raise", "fail"])
_RAISING_RUNTIME_CALLS = frozenset(
    ["no_matching_pattern", "pattern_mismatch", "bad_deconstruct", "bad_deconstruct_keys"]
)
_NIL_TESTS = frozenset(["nil?", "!"])

# The optimizer's time, and the C compiler's, grow faster than these. Code beyond them stays on the VM.
LONGEST_NATIVE = 4000  # instructions, or operands of one
DEEPEST_NATIVE = 24  # loops, blocks and handlers, one inside another


def registers_in(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def _raises(instruction: Instruction) -> bool:
    if instruction.op == "send":
        return instruction.name in _RAISING_CALLS and instruction.receiver == image_format.SELF_REGISTER
    return instruction.op == "runtime_call" and instruction.name in _RAISING_RUNTIME_CALLS


def _depths(spans: Iterable[tuple[int, int]], length: int) -> list[int]:
    """How many of the spans, which leave out their ends, cover each position."""
    steps = [0] * (length + 1)
    for start, end in spans:
        steps[start] += 1
        steps[end] -= 1
    return list(accumulate(steps[:length]))


@dataclass(frozen=True, slots=True)
class Loop:
    header: int
    end: int  # the last instruction that jumps back
    assigned: int


class Facts:
    def __init__(self, code: Code) -> None:
        self.code = code
        self.instructions = code.instructions
        self.blocks = [each.code for each in self.instructions if each.op == "make_block"]
        self.named = (1 << code.first_temporary) - 1

    @cached_property
    def leaders(self) -> frozenset[int]:
        """Where control can arrive other than from the instruction before."""
        labels = (label for each in self.instructions for label in each.labels)
        return frozenset([0, *labels, *(handler.target for handler in self.code.handlers)])

    @cached_property
    def loops(self) -> dict[int, Loop]:
        ends = {label: each.position for each in self.instructions for label in each.labels if label <= each.position}
        return {header: Loop(header, end, self.assigned_between(header, end)) for header, end in sorted(ends.items())}

    def assigned_between(self, start: int, end: int) -> int:
        mask = 0
        for each in self.instructions[start : end + 1]:
            mask |= 1 << each.dst if each.dst >= 0 else 0
            mask |= self._caught_at.get(each.position, 0)
        return mask

    @cached_property
    def _caught_at(self) -> dict[int, int]:
        masks: dict[int, int] = {}
        for handler in self.code.handlers:
            masks[handler.target] = masks.get(handler.target, 0) | 1 << handler.register
        return masks

    @cached_property
    def loop_depths(self) -> list[int]:
        return _depths(((loop.header, loop.end + 1) for loop in self.loops.values()), len(self.instructions))

    @cached_property
    def raises(self) -> frozenset[int]:
        return frozenset(each.position for each in self.instructions if _raises(each))

    @cached_property
    def raising(self) -> dict[int, int]:
        """The instructions from which a `raise` follows with no branch between, each with where that is."""
        found = {}
        for last in sorted(self.raises, reverse=True):
            position = found[last] = last
            while position not in self.leaders and self.instructions[position - 1].successors == [position]:
                position -= 1
                found[position] = last
        return found

    @cached_property
    def has_returning_block(self) -> bool:
        return any(each.op == "return_from_block" for block in self.blocks for each in facts_of(block)._family())

    def handlers_at(self, position: int) -> list[Handler]:
        return self._handlers_by_position.get(position, [])

    @cached_property
    def _handlers_by_position(self) -> dict[int, list[Handler]]:
        covering: dict[int, list[Handler]] = {}
        for handler in self.code.handlers:
            for position in range(handler.start, handler.end):
                covering.setdefault(position, []).append(handler)
        return covering

    @cached_property
    def _outer_use(self) -> tuple[dict[int, int], dict[int, int]]:
        """By depth, the registers around this block that it or its own blocks use, and those that they write."""
        used: dict[int, int] = {}
        written: dict[int, int] = {}
        for each in self.instructions:
            if each.op in ("get_outer", "set_outer"):
                for masks in (used, written) if each.op == "set_outer" else (used,):
                    masks[each.depth] = masks.get(each.depth, 0) | 1 << each.index
        if self.has_computed_name:
            for depth, outer in enumerate(introspection.codes_around(self.code), 1):
                used[depth] = facts_of(outer).named & ~(1 << image_format.SELF_REGISTER)
        for block in self.blocks:
            for masks, inner in zip((used, written), facts_of(block)._outer_use, strict=True):
                for depth, mask in inner.items():
                    if depth > 1:
                        masks[depth - 1] = masks.get(depth - 1, 0) | mask
        return used, written

    def outer_used(self, depth: int) -> int:
        return self._outer_use[0].get(depth, 0)

    def outer_written(self, depth: int) -> int:
        return self._outer_use[1].get(depth, 0)

    @cached_property
    def captured(self) -> int:
        mask = 0
        for block in self.blocks:
            mask |= facts_of(block).outer_used(1)
        return mask

    @cached_property
    def written_by_blocks(self) -> int:
        mask = 0
        for block in self.blocks:
            mask |= facts_of(block).outer_written(1)
        return mask

    @cached_property
    def changed_by_calls(self) -> int:
        """A block's computed name may turn out to be `eval`."""
        may_eval = any(facts_of(block).has_computed_name for block in self.blocks)
        return self.captured if may_eval else self.written_by_blocks

    @cached_property
    def assigned(self) -> int:
        return self.assigned_between(0, len(self.instructions))

    @cached_property
    def retaining(self) -> int:
        """The registers that keep an object alive until the frame ends, read or not.

        Those are all of a user's locals. The core stands in for C functions, which hold only their arguments.
        """
        first = image_format.FIRST_LOCAL_REGISTER
        if not self.code.unit.is_core:
            return self.named >> first << first
        return ((1 << self.code.parameter_count) - 1) << first & ~(self.assigned | self.written_by_blocks)

    @cached_property
    def tested_for_nil(self) -> int:
        """Where a `nil` that stands for a missing element is to be expected."""
        mask = 0
        for depth, register in self._nil_tests():
            mask |= 1 << register if depth == 0 else 0
        return mask & self.named

    def _nil_tests(self) -> Iterator[tuple[int, int]]:
        """The depth and the register of each variable that this code or its blocks test."""
        for before, each in zip([self.instructions[0], *self.instructions], self.instructions, strict=False):
            if each.op in ("branch_if", "branch_unless", "branch_nil") or (
                each.op == "send" and each.name in _NIL_TESTS
            ):
                tested = each.reads[0]
                if before.dst == tested and before.op in ("get_outer", "move"):
                    yield (before.depth, before.index) if before.op == "get_outer" else (0, before.source)
                yield 0, tested
        for block in self.blocks:
            yield from ((depth - 1, register) for depth, register in facts_of(block)._nil_tests() if depth > 0)

    def _handler_needs(self, position: int, live: list[int]) -> int:
        mask = 0
        for handler in self.handlers_at(position):
            mask |= live[handler.target] & ~(1 << handler.register)
            mask |= 1 << handler.block_register if handler.kind == image_format.HANDLER_BREAK else 0
        return mask

    def _live_past(self, instruction: Instruction, live: list[int]) -> int:
        mask = 1 << image_format.SELF_REGISTER
        if instruction.definition.flow is Flow.NEXT:
            mask |= live[instruction.position + 1]
        for label in instruction.labels:
            mask |= live[label]
        if instruction.dst >= 0:
            mask &= ~(1 << instruction.dst)
        if self._takes_computed_method:
            mask |= self.named
        return mask | self._handler_needs(instruction.position, live) if self.code.handlers else mask

    @cached_property
    def live_before(self) -> list[int]:
        """Making a block counts as reading what it captures."""
        live = [0] * (len(self.instructions) + 1)
        reads = [sum({1 << register for register in each.reads}) for each in self.instructions]
        for each in self.instructions:
            if each.op == "make_block":
                reads[each.position] |= facts_of(each.code).outer_used(1)
            elif self.has_computed_name and introspection.has_computed_name(self.code, each):
                reads[each.position] |= self.named
        goes_back = bool(self.loops) or any(handler.target < handler.end for handler in self.code.handlers)
        while True:
            before = live.copy()
            for each in reversed(self.instructions):
                live[each.position] = self._live_past(each, live) | reads[each.position]
            if not goes_back or live == before:
                return live

    def live_during(self, position: int) -> int:
        """What is needed after this call, however it ends."""
        return self._live_past(self.instructions[position], self.live_before)

    def placed_family(self) -> Iterator[tuple[Code, Instruction]]:
        """Its own instructions and its blocks'."""
        yield from ((self.code, each) for each in self.instructions)
        for block in self.blocks:
            yield from facts_of(block).placed_family()

    def _family(self) -> Iterator[Instruction]:
        return (each for _, each in self.placed_family())

    @cached_property
    def has_computed_name(self) -> bool:
        """Whether it or its blocks name a method at run time. That may be `binding`, which reads every local."""
        has_own = any(introspection.has_computed_name(self.code, each) for each in self.instructions)
        return has_own or any(facts_of(block).has_computed_name for block in self.blocks)

    @cached_property
    def _takes_computed_method(self) -> bool:
        """Then any later call may be of that method."""
        calls = (each for each in self.instructions if introspection.has_computed_name(self.code, each))
        return any(map(introspection.takes_method, calls))

    @cached_property
    def is_reflective(self) -> bool:
        return any(introspection.reflective_name(code, each) for code, each in self.placed_family())

    @cached_property
    def has_own_loop(self) -> bool:
        return any(each.op == "loop" or (each.op == "send" and each.name == "loop") for each in self._family())

    @cached_property
    def needs_own_method(self) -> bool:
        """Whether it can tell one Method with this code from another, such as an alias."""
        return self.has_computed_name or any(
            each.op == "super" or introspection.asks_its_name(code, each) for code, each in self.placed_family()
        )

    @cached_property
    def reads_frame_locals(self) -> bool:
        """Whether the method that this code is, or is in, can observe `$~` or `$_`."""
        if self.code.kind == image_format.KIND_BLOCK and self.code.parent:
            return facts_of(self.code.parent).reads_frame_locals
        if self.has_computed_name and any(introspection.suggests_frame_locals(*each) for each in self.placed_family()):
            return True
        return self.is_reflective or any(
            each.op == "get_frame_local"
            or (
                each.op == "send"
                and (each.name in _READS_FRAME_LOCALS or (each.name == "print" and not each.arguments))
            )
            for each in self._family()
        )

    @cached_property
    def is_reducible(self) -> bool:
        """False only after a `__goto__` into the middle of a loop."""
        around: list[Loop] = []
        innermost_headers = []  # of the loops that a position is in, past their headers
        for each in self.instructions:
            while around and around[-1].end < each.position:
                around.pop()
            innermost_headers.append(around[-1].header if around else -1)
            if each.position in self.loops:
                around.append(self.loops[each.position])
        return all(
            innermost_headers[label] <= each.position
            for each in self.instructions
            for label in each.labels
            if label > each.position
        )

    @cached_property
    def _nesting(self) -> list[int]:
        """For each instruction, the loops and handlers around it, and all the nesting in a block that it makes."""
        handled = _depths(((each.start, each.end) for each in self.code.handlers), len(self.instructions))
        return [
            loops + handlers + (1 + max(facts_of(each.code)._nesting) if each.op == "make_block" else 0)
            for each, loops, handlers in zip(self.instructions, self.loop_depths, handled, strict=True)
        ]

    @cached_property
    def _blocks_around(self) -> int:
        parent = self.code.parent if self.code.kind == image_format.KIND_BLOCK else None
        return 1 + facts_of(parent)._blocks_around if parent else 0

    @cached_property
    def _too_wide(self) -> list[int]:
        """The C compiler's time is quadratic in the operands of one call."""
        return [each.position for each in self.code.instructions if len(each.reads) > LONGEST_NATIVE]

    def is_manageable(self, start: int, end: int) -> bool:
        """Whether the instructions from `start` to `end` are few, narrow and flat enough to be compiled."""
        return (
            end - start < LONGEST_NATIVE
            and not any(start <= position <= end for position in self._too_wide)
            and self._blocks_around + max(self._nesting[start : end + 1]) <= DEEPEST_NATIVE
        )


@cache
def facts_of(code: Code) -> Facts:
    return Facts(code)
