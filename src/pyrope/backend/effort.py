"""Chooses how hard the C compiler works on each function.

Its best effort takes four times as long as a quick compile, and gains some 6% on code that is mostly calls. So in
libraries, which are large, it is kept for the functions that do the most work for their size. In a large
application it is kept for those that work inside nested loops, their own or their callers'.
"""

from enum import Enum

from pyrope.analysis.program.facts import facts_of
from pyrope.analysis.program.libraries import is_library
from pyrope.analysis.program.observations import Observations
from pyrope.optimizer.ssa.control_flow import ControlFlow
from pyrope.optimizer.ssa.graph import Function
from pyrope.optimizer.ssa.measures import size

_THOROUGH_SHARE = 0.9
_THOROUGH_SHARE_OF_ESTIMATE = 0.4
# At -O2 the C compiler's time is quadratic in the length of straight code.
_LONGEST_BLOCK = 2000
_LARGE_MODULE = 20_000  # in operations

# These passes take a third of the time of -O1, and find little that ours have not.
_SKIPPED = "tree-pta tree-dominator-opts tree-dse dse tree-loop-optimize ipa-modref ipa-pure-const tree-ch tree-sink"
_SKIPPED += " if-conversion if-conversion2 tree-reassoc tree-slsr move-loop-invariants shrink-wrap tree-bit-ccp"


class Effort(Enum):
    """With its flags. A quick compile also inlines less: see runtime/native/compact.h."""

    THOROUGH = ("-O2",)
    MODERATE = ("-O1",)
    QUICK = ("-O1", "-fira-region=one", *(f"-fno-{each}" for each in _SKIPPED.split()))


def is_large_module(functions: list[Function]) -> bool:
    return sum(map(size, functions)) > _LARGE_MODULE


def _may_be_hottest(function: Function) -> bool:
    context, loops = function.context, ControlFlow(function).loops()
    depth = max((sum(inner.header in outer.blocks for outer in loops) for inner in loops), default=0)
    return context.is_seen_hot or context.is_core or context.heat + depth > 1


def effort_for(functions: list[Function], is_in_large_module: bool) -> Effort:
    """For all the functions of one code."""
    unit = functions[0].code.unit
    if all(each.is_low_priority for each in functions):
        return Effort.QUICK if is_library(unit) or unit.is_core or is_in_large_module else Effort.MODERATE
    if is_in_large_module and not any(map(_may_be_hottest, functions)):
        return Effort.MODERATE
    longest = max(len(block.ops) for each in functions for block in each.blocks)
    return Effort.MODERATE if longest > _LONGEST_BLOCK else Effort.THOROUGH


def _weight(function: Function, observations: Observations) -> int:
    """Inlined code without loops runs no more often than the code around it."""
    repeating = {each.code for each in function.inlined if each.outer or facts_of(each.code).loops}
    return sum(observations.of(code).weight for code in repeating | {function.code})


def lower_priority_of_lukewarm(functions: list[Function], observations: Observations) -> None:
    weights = {each: _weight(each, observations) for each in functions if observations.is_sole_guide(each.code)}
    share = _THOROUGH_SHARE_OF_ESTIMATE if observations.is_estimate else _THOROUGH_SHARE
    wanted = share * sum(weights.values())
    for function in sorted(weights, key=lambda each: -weights[each] / size(each)):
        function.is_low_priority |= wanted <= 0
        wanted -= weights[function]
