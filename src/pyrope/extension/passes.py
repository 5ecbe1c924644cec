"""The passes for an extension: the optimizer's own, between those that only CRuby needs."""

from collections import defaultdict
from dataclasses import replace

from pyrope.extension.mixed_numbers import carry_floats
from pyrope.optimizer.passes import pipeline
from pyrope.optimizer.passes.dead_code import remove_dead_code
from pyrope.optimizer.ssa import operations
from pyrope.optimizer.ssa.constants import CallSite, Constant
from pyrope.optimizer.ssa.control_flow import ControlFlow
from pyrope.optimizer.ssa.graph import Function, Op, Value
from pyrope.optimizer.ssa.measures import direct_callees
from pyrope.optimizer.ssa.operations import Failure

# Other threads and signal handlers run inside it, where a binary would exit for them.
_POLL = replace(operations.POLL, writes=operations.ALL_DATA)
_NEW_ROOMY_ARRAY = replace(operations.NEW_ARRAY, name="new_roomy_array")
_TESTS = (
    "phi",
    "has_class",
    "is_string",
    "is_array",
    "is_hash",
    "is_truthy",
    "is_heap",
    "or_nil",
    "unbox_fixnum",
    "unbox_float",
)
_READING_CALLS = ("==", "!=", "===", "<", "<=", ">", ">=", "<=>", "between?", "include?", "nil?", "!", "to_i", "ord")


def reachable(functions: list[Function]) -> list[Function]:
    found = dict.fromkeys(functions)
    pending = list(found)
    while pending:
        callees = [each for each in direct_callees(pending.pop()) if each not in found]
        found |= dict.fromkeys(callees)
        pending += callees
    return list(found)


def run_passes(functions: list[Function]) -> None:
    last = [_copy_kept_characters, _leave_room, carry_floats, remove_dead_code]
    pipeline.run_passes(functions, [_adapt, *pipeline.PORTABLE_PASSES, *last])


def _adapt(function: Function) -> None:
    for block in function.blocks:
        block.ops = [op for op in block.ops if op.operation is not operations.PREPARE_SLOT]
        for op in block.ops:
            if op.operation in (operations.POLL, operations.URGENT_POLL):
                op.operation = _POLL


def only_reads(call: Op) -> bool:
    """Whether a call back may be given copies of the characters that are on loan."""
    site = call.operands[0]
    if call.operation is not operations.SEND or not isinstance(site, Constant) or not isinstance(site.value, CallSite):
        return False
    return site.value.name in _READING_CALLS or (site.value.name == "<<" and call.operands[1].type.kind == "String")


def _borrows(op: Op, value: Value) -> bool:
    primitive = op.operation.primitive
    if op.operation.name in _TESTS or op.operation is operations.SUCCEEDED or only_reads(op):
        return True
    if primitive is None:
        return False
    used_as = (
        parameter.name for parameter, each in zip(primitive.parameters, op.operands, strict=True) if each is value
    )
    return bool(primitive.tests) or primitive.file == "native/numbers.h" or set(used_as) <= set(primitive.borrowed)


def _copy_kept_characters(function: Function) -> None:
    """`text[i]` lends a shared, frozen String. That will do unless something may keep it or change it."""
    users: dict[Value, list[Op]] = defaultdict(list)
    for op in function.ops():
        for operand in op.operands:
            users[operand].append(op)
    for lender in (op for op in function.ops() if "_lends_" in op.operation.name):
        holders = [lender]
        for holder in holders:
            holders += [
                each
                for each in dict.fromkeys(users[holder])
                if each.operation.name in ("phi", "or_nil") and each not in holders
            ]
        if not all(_borrows(op, holder) for holder in holders for op in users[holder]):
            c, is_partial = lender.operation.c, lender.operation.failure is Failure.PARTIAL
            lender.operation = replace(
                lender.operation, c=f"({c} && (*{{out}} = owned(*{{out}})))" if is_partial else f"owned({c})"
            )


def _leave_room(function: Function) -> None:
    """An Array literal that a loop goes on to fill starts with room, which spares a short one its `malloc`."""
    for loop in ControlFlow(function).loops():
        inside = {op for block in loop.blocks for op in block.ops}
        for array in [op.operands[0] for op in inside if op.operation.name == "array_try_push"]:
            if isinstance(array, Op) and array.operation is operations.NEW_ARRAY and array not in inside:
                array.operation = _NEW_ROOMY_ARRAY
