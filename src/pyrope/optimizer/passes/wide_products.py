"""Fuses a multiplication with the modulo or mask that follows it, so that an overflowing product needs no bignum.

    v1 = word_multiply x_0, k_1  else exit "overflow"
    v2 = word_add v1, 12345      else exit "overflow"   =>   v3 = multiply_modulo x_0, k_1, 12345, m_2
    v3 = word_modulo v2, m_2     else exit

Hash functions and random number generators are written this way. A side exit between the two would need the full
product, so it resumes at the multiplication instead. That is right only if nothing in between has a side effect.
"""

from collections import Counter

from pyrope.optimizer.ssa import constants, operations
from pyrope.optimizer.ssa.constants import Constant
from pyrope.optimizer.ssa.graph import Block, Function, Op, Value

_WIDENING = ("word_multiply", "word_shift_left")
# The low bits of their results depend only on the low bits of their operands.
_RING = ("word_add", "word_subtract", "word_multiply", "word_xor", "word_or", "word_shift_left")


def fuse_wide_products(function: Function) -> None:
    uses = Counter(value for op in function.ops() for value in op.operands)
    in_exits: dict[Value, list[Op]] = {}
    for op in function.ops():
        for value in op.exit.values if op.exit else []:
            in_exits.setdefault(value, []).append(op)
    for block in function.blocks:
        for op in block.ops:
            chain = _chain(op, uses)
            if chain and _redirect_exits(block, chain, op, in_exits):
                _fuse(chain, op)


def _is_mask(value: Value) -> bool:
    return isinstance(value, Constant) and isinstance(value.value, int) and value.value >= 0


def _feeding(value: Value, names: tuple[str, ...], uses: Counter[Value]) -> Op | None:
    is_private = isinstance(value, Op) and value.operation.name in names and uses[value] == 1
    return (
        value
        if is_private and isinstance(value, Op) and (value.exit or value.operation.name in ("word_xor", "word_or"))
        else None
    )


def _chain(end: Op, uses: Counter[Value]) -> list[Op]:
    """The operations whose results only lead to this reduction."""
    if end.operation.name == "word_modulo" and end.exit:
        added = _feeding(end.operands[0], ("word_add",), uses)
        factors = (_feeding(each, ("word_multiply",), uses) for each in (added.operands if added else end.operands[:1]))
        multiplied = next((each for each in factors if each), None)
        return [each for each in (multiplied, added) if each] if multiplied else []
    if end.operation.name != "word_and" or not any(map(_is_mask, end.operands)):
        return []
    chain, pending = [], end.operands.copy()
    while pending:
        op = _feeding(pending.pop(), _RING, uses)
        is_shift = op is not None and op.operation.name == "word_shift_left"
        if op and (not is_shift or (isinstance(count := op.operands[1], Constant) and count.value in range(64))):
            chain.append(op)
            pending += op.operands[:1] if is_shift else op.operands
    return chain if any(op.operation.name in _WIDENING for op in chain) else []


def _redirect_exits(block: Block, chain: list[Op], end: Op, in_exits: dict[Value, list[Op]]) -> bool:
    if not all(op in block.ops for op in chain):
        return False
    first = min((op for op in chain if op.exit), key=block.ops.index)
    between = block.ops[block.ops.index(first) : block.ops.index(end) + 1]
    needing = [user for op in chain if op in between for user in in_exits.get(op, []) if user.exit]
    if any(op.operation.writes or op.operation.failure.name in ("RAISES", "CALL") for op in between) or not set(
        needing
    ) <= set(between):
        return False
    start = first.exit
    assert start
    for op in between:
        if op.exit:
            op.exit = start.copy(op.exit.reason)
            for value in op.exit.values:
                in_exits.setdefault(value, []).append(op)
    return True


def _fuse(chain: list[Op], end: Op) -> None:
    if end.operation.name == "word_modulo":
        multiplied, *added = chain
        addend = next((each for op in added for each in op.operands if each is not multiplied), constants.number(0))
        end.operation, end.operands = operations.MULTIPLY_MODULO, [*multiplied.operands, addend, end.operands[1]]
    for op in chain:
        if op.exit:
            op.operation, op.exit = operations.WRAPPING[op.operation.name.removeprefix("word_")], None
