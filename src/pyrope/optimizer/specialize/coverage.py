"""Tracks whether the functions planned so far cover the work that a profile recorded.

A hot method needs a function of its own if it is called from places where it was not inlined. That includes a call
that was already running on the VM when the profile began.
"""

from collections import Counter

from pyrope.abi import image_format
from pyrope.analysis.predict.context import Context
from pyrope.analysis.predict.heat import callees_of
from pyrope.analysis.program.facts import facts_of
from pyrope.analysis.program.observations import Observations
from pyrope.optimizer.ssa.graph import Function, Role
from pyrope.vm.instructions.reader import Code

_MOST = 0.95

# A loop with this many rounds to each entry is likely to be running when native code arrives.
_LONG_LOOP = 5000
_BUSY_SHARE = 1 / 200


class Coverage:
    def __init__(self, observations: Observations) -> None:
        self.observations = observations
        self.inlined_calls: Counter[Code] = Counter()
        self.inlined_blocks: set[Code] = set()
        self.counted: set[tuple[Code, int, Code]] = set()

    def note(self, function: Function) -> None:
        counts = self.observations.of(function.code)
        if not (counts.runs(function.start) if function.role is Role.REGION else counts.calls):
            return
        for context in [function.context, *function.inlined]:
            for position, callee in callees_of(context):
                key = (context.code, position, callee.code)
                if callee in function.inlined and self._is_only_target(context, position):
                    self.inlined_calls[callee.code] += self.observations.of(context.code).runs(position) * (
                        key not in self.counted
                    )
                    self.counted.add(key)
        self.inlined_blocks.update(each.code for each in function.inlined if each.outer and each.given is None)

    def _is_only_target(self, context: Context, position: int) -> bool:
        """Where a library's call has several classes, some may go through its cache."""
        return not context.follows_profile or len(self.observations.first_operand(context.code, position)) <= 1

    def covers(self, code: Code) -> bool:
        if code in self.observations.left_on_vm:
            return False
        if code.kind == image_format.KIND_BLOCK:
            return code in self.inlined_blocks
        return self.observations.has_seen(code) and self.inlined_calls[code] >= _MOST * self.observations.of(code).calls

    def running_loops(self, code: Code) -> list[int]:
        """The headers at which the VM must be able to enter native code."""
        counts, loops = self.observations.of(code), facts_of(code).loops.values()
        if self.observations.is_too_long(code):  # any loop may be left for the code that was left out
            least = max(1.0, _BUSY_SHARE * max((counts.runs(each.header) for each in loops), default=0))
            return [each.header for each in loops if counts.runs(each.header) >= least]
        headers = []
        for loop in loops:
            around = [counts.runs(each.header) for each in loops if each.header < loop.header <= each.end]
            entries = around[-1] if around else counts.calls
            is_long = counts.runs(loop.header) > entries * _LONG_LOOP and self.observations.is_running
            if is_long or (counts.runs(loop.header) and not around and code in self.observations.left_on_vm):
                headers.append(loop.header)
        return headers
