"""Static estimation of how often each context runs.

A context's heat is the number of loops around its calls, counted through its callers. Recursion counts as two loops.
"""

from pyrope.analysis.predict.context import Context
from pyrope.analysis.program.observations import Observations

HOTTEST = 4
_RECURSION_HEAT = 2
_OFTEN = 10


def callees_of(context: Context) -> list[tuple[int, Context]]:
    return [(position, callee) for position, group in context.callees.items() for callee in group.values()]


def estimate(roots: list[Context], file_count: int, observations: Observations) -> None:
    """The first roots are the files. The others are called from places unknown, so perhaps in a loop."""
    _mark_recursion(roots)
    pending = [(root, 0 if index < file_count else 1) for index, root in enumerate(roots)]
    while pending:
        context, heat = pending.pop()
        is_often_called = context.code in observations.hot and observations.of(context.code).calls >= _OFTEN
        heat = min(max(heat, _RECURSION_HEAT * context.is_recursive, int(is_often_called)), HOTTEST)
        if heat > context.heat:
            context.heat = heat
            pending += [
                (callee, heat + context.facts.loop_depths[position]) for position, callee in callees_of(context)
            ]


def _mark_recursion(roots: list[Context]) -> None:
    """Marks the targets of the back edges of a depth-first search, and counts each context's callers."""
    is_open: dict[Context, bool] = {}
    stack = [(root, False) for root in reversed(roots)]
    while stack:
        context, is_leaving = stack.pop()
        if is_leaving:
            is_open[context] = False
        elif context in is_open:
            context.is_recursive |= is_open[context] and not context.is_core
        else:
            is_open[context] = True
            stack.append((context, True))
            for _, callee in callees_of(context):
                callee.call_site_count += 1
                stack.append((callee, False))
