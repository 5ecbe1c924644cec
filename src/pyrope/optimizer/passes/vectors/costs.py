"""Estimates what a pass of a loop costs, and a pass of its vector loop. The unit is roughly an instruction."""

import math

from pyrope.optimizer.passes.vectors.traces import INNER_PHI, Trace
from pyrope.optimizer.ssa import vectors
from pyrope.optimizer.ssa.graph import Op, Value
from pyrope.optimizer.ssa.types import FLOAT
from pyrope.optimizer.ssa.vectors import VectorLoop

_INNER_TURNS = 16  # a guess, for any inner loop
_FLOAT_LATENCY = 10
_START = 60  # calling a vector loop, and the ordinary loop's last turn

# Any other operation counts as one.
_COSTS = {
    **dict.fromkeys(["array_at", "has_class", "lanes_unbox_float", "lanes_box_float", "can_box_float"], 4),
    **dict.fromkeys(["unbox_float", "lanes_choose", "lanes_unbox_fixnum", "guard_lanes", "series", "box_word"], 3),
    **dict.fromkeys(["can_word_add", "can_word_subtract", "box_float", "pack", "turns_while_less", "turns_within"], 6),
    **dict.fromkeys(["fits_tagged_float", "box_tagged_float", "skips_barrier"], 3),
    **dict.fromkeys(["array_try_store", "array_set", "array_push", "array_push_at", "can_word_multiply"], 8),
    **dict.fromkeys(["lanes_word_multiply", "lanes_unchecked_multiply", "word_modulo", "word_divide"], 8),
    **dict.fromkeys(["float_divide", "math_sqrt", "lanes_float_divide", "lanes_math_sqrt"], 16),
    **dict.fromkeys(["extract", "choose", "word_add", "word_subtract", "word_multiply", "is_float", "splat"], 2),
    **dict.fromkeys(
        ["advance", "not", "has_turns_left", "is_index", "inner_phi", "variable", "read", "assign", "repeat", "end"], 0
    ),
}


def _cost(op: Op) -> int:
    return _COSTS.get(op.operation.name.removeprefix("maybe_"), 1)


def _waiting(trace: Trace) -> int:
    """The least that the inner loops can cost, since in each turn a chain of Float operations waits for the last."""
    chains: dict[Value, int] = {op: 0 for op in trace.within if op.operation is INNER_PHI}
    phis = [op for op in trace.within if op in chains]
    for op in trace.within:
        if op not in chains and (before := [chains[each] for each in op.operands if each in chains]):
            chains[op] = max(before) + (max(_cost(op), _FLOAT_LATENCY) if op.type == FLOAT else 0)
    return _INNER_TURNS * max((chains.get(phi.operands[1], 0) for phi in phis), default=0)


def scalar_cost(trace: Trace) -> int:
    work = sum(_cost(op) * (_INNER_TURNS if op in trace.within else 1) for op in trace.ops)
    return max(work, _waiting(trace))


def vector_cost(trace: Trace, loop: VectorLoop) -> int:
    body = vectors.nested(loop.body)
    work = sum(_cost(op) * (_INNER_TURNS if scopes == [vectors.REPEAT] else 1) for op, scopes in body)
    return max(work, _waiting(trace))


def fewest_turns(trace: Trace, loop: VectorLoop, share: float) -> int:
    """That repay starting a vector loop, whose turns cost this share of the loop's own."""
    saving = scalar_cost(trace) * max(1 - share, 0.1)
    return math.ceil((_START + sum(map(_cost, loop.setup))) / saving)
