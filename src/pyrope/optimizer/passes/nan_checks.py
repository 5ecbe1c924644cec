"""Merges the checks that slots hold Floats. Anything else in a raw slot is a NaN, which spreads through arithmetic.

    v1 = load @x self_0, 0                   v1 = load @x self_0, 0
    guard float_equal v1, v1                 v2 = load @dx self_0, 1
    v2 = load @dx self_0, 1            =>    v3 = float_add v1, v2
    guard float_equal v2, v2                 guard is_number v3  else exit as the first guard did
    v3 = float_add v1, v2

Nothing is written in between, so every exit there may go back to the first guard, before any such value was in use.
"""

from dataclasses import replace

from pyrope.optimizer.ssa import operations
from pyrope.optimizer.ssa.graph import Function, Op, Value
from pyrope.optimizer.ssa.operations import Operation
from pyrope.optimizer.ssa.types import BOOL, Representation

# Division is left out, since it makes NaNs of ordinary numbers, and those would exit.
_SPREADING = ("float_add", "float_subtract", "float_multiply", "float_negate", "float_abs")
_IS_NUMBER = Operation("is_number", "!__builtin_isnan({0})", (Representation.FLOAT,), BOOL)


def merge_nan_checks(function: Function) -> None:
    for block in function.blocks:
        ops: list[Op] = []
        run: list[Op] = []  # from a check up to the next operation that must wait for it
        for op in block.ops:
            if run and not _may_go_first(op):
                ops += _merged(run, op)
                run = []
            (run if run or _checked_load(op) else ops).append(op)
        block.ops = ops + _merged(run, block.last) if run else ops


def _checked_load(op: Op) -> Op | None:
    test = op.operands[0] if op.operation is operations.GUARD else None
    if not isinstance(test, Op) or test.operation.name != "float_equal" or test.operands[0] is not test.operands[1]:
        return None
    load = test.operands[0]
    return load if isinstance(load, Op) and load.operation.name.startswith("load @") else None


def _may_go_first(op: Op) -> bool:
    primitive = op.operation.primitive
    is_harmless = not primitive or primitive.is_speculatable
    return op.operation.is_repeatable and is_harmless and op.operation not in operations.BOXINGS


def _merged(run: list[Op], following: Op) -> list[Op]:
    loads = {load: None for op in run if (load := _checked_load(op))}
    spreads_from: dict[Value, set[Value]] = {load: {load} for load in loads}
    for op in run:
        if op.operation.name in _SPREADING:
            spreads_from[op] = set().union(*(spreads_from.get(each, ()) for each in op.operands))
    unchecked: set[Value] = set(loads)
    witnesses: list[Value] = []
    while unchecked:
        witnesses.append(max(reversed(spreads_from), key=lambda each: len(spreads_from[each] & unchecked)))
        unchecked -= spreads_from[witnesses[-1]]
    is_checked_anyway = following.operation.name.startswith("store @") and following.operands[-1] in witnesses
    if len(witnesses) - is_checked_anyway == len(loads):
        return run

    first = run[0]
    assert first.exit
    ops = [op for op in run if not _checked_load(op)]
    for witness in witnesses:
        ops.append(Op(_IS_NUMBER, [witness], BOOL, first.site))
        ops.append(Op(operations.GUARD, [ops[-1]], first.type, first.site))
        names = [load.operation.name.removeprefix("load ") for load in loads if load in spreads_from[witness]]
        ops[-1].exit = first.exit.copy(f"{' or '.join(names)} is not a Float, or is NaN")
    for op in ops:
        op.exit = op.exit and replace(first.exit, reason=op.exit.reason, values=first.exit.values.copy())
    return ops
