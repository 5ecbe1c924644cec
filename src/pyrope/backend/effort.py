"""Chooses the functions of libraries that get the C compiler's best effort.

That takes it four times as long as a quick compile, and gains some 6% on code that is mostly calls. So it is kept for
the functions that do the most work for their size.
"""

from pyrope.analysis.program.facts import facts_of
from pyrope.analysis.program.observations import Observations
from pyrope.optimizer.ssa.graph import Function
from pyrope.optimizer.ssa.measures import size

_THOROUGH_SHARE = 0.9


def _weight(function: Function, observations: Observations) -> int:
    """Inlined code without loops runs no more often than the code around it."""
    repeating = {each.code for each in function.inlined if each.outer or facts_of(each.code).loops}
    return sum(observations.of(code).weight for code in repeating | {function.code})


def lower_priority_of_lukewarm(functions: list[Function], observations: Observations) -> None:
    weights = {each: _weight(each, observations) for each in functions if observations.is_sole_guide(each.code)}
    wanted = _THOROUGH_SHARE * sum(weights.values())
    for function in sorted(weights, key=lambda each: -weights[each] / size(each)):
        function.is_low_priority |= wanted <= 0
        wanted -= weights[function]
