"""Carries a bare double beside each number that may be an Integer or a Float, as an application's numbers often may.

    total = phi 0, sum                     total = phi 0, sum;  bare = phi 0.0, bare_sum
    sum = real_add total, item      =>     sum = carried_add total, item, bare
                                           bare_sum = carried sum

The double is right whenever its number is a flonum. So a chain of operations does not wait for each result to be
packed and unpacked again.
"""

from dataclasses import replace

from pyrope.optimizer.ssa import operations, types
from pyrope.optimizer.ssa.graph import Function, Op, Value
from pyrope.optimizer.ssa.operations import Operation
from pyrope.optimizer.ssa.types import Representation

_ARITHMETIC = ("real_add", "real_subtract", "real_multiply", "real_divide")
_FLONUM_VALUE = Operation("flonum_value", "unbox_tagged_float({0})", (Representation.BOXED,), types.FLOAT)
# The second result of the operation that is its operand.
_CARRIED = Operation("carried", "{0}_bare", (Representation.BOXED,), types.FLOAT)


def has_second_result(op: Op) -> bool:
    return op.operation.c.endswith("_bare)")


def _carry(op: Op, doubles: dict[Value, Op]) -> None:
    """It gets the doubles that its operands have as further operands."""
    name, given = op.operation.name.replace("real", "carried"), []
    for position, number in enumerate(op.operands.copy()):
        given += [f"{{{position}}}", f"&{{{len(op.operands)}}}" if number in doubles else "NULL"]
        op.operands += [doubles[number]] if number in doubles else []
    given += ["{out}", "{out}_bare"] if op in doubles else ["{out}"]
    representations = tuple(each.type.representation for each in op.operands)
    op.operation = replace(op.operation, name=name, c=f"{name}({', '.join(given)})", operands=representations)


def carry_floats(function: Function) -> None:
    sums = [op for op in function.ops() if op.operation.name in _ARITHMETIC]
    doubles: dict[Value, Op] = {op: Op(_CARRIED, [op], types.FLOAT, op.site) for op in sums}
    phis = [phi for block in function.blocks for phi in block.phis]
    while reached := [phi for phi in phis if phi not in doubles and any(each in doubles for each in phi.operands)]:
        doubles |= {phi: Op(operations.PHI, [], types.FLOAT, phi.site) for phi in reached}
    for block in function.blocks:
        for op in block.ops:
            if op in doubles or (op.operation.name == "real_to_float" and op.operands[0] in doubles):
                _carry(op, doubles)
        block.ops = [each for op in block.ops for each in ([op, doubles[op]] if op in doubles else [op])]
    for block in function.blocks:
        for phi in [each for each in block.phis if each in doubles]:
            block.phis.append(doubles[phi])
            for number, source in zip(phi.operands, block.predecessors, strict=True):
                if number not in doubles:
                    source.ops.append(Op(_FLONUM_VALUE, [number], types.FLOAT, source.last.site))
                doubles[phi].operands.append(doubles.get(number) or source.ops[-1])
