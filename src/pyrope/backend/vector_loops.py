"""Writes a vector loop as a C function of its own, since it is compiled for another instruction set than its caller."""

from pyrope.backend.numbering import Numbering
from pyrope.backend.operands import Operands
from pyrope.optimizer.ssa.graph import Op
from pyrope.optimizer.ssa.operations import Failure
from pyrope.optimizer.ssa.types import Representation
from pyrope.optimizer.ssa.vectors import VectorLoop, nested


def write_vector_loop(numbering: Numbering, loop: VectorLoop, name: str) -> str:
    operands = Operands(numbering, [op for op in loop.ops() if op.type.representation is not Representation.NONE])
    names = operands.names

    def declared(op: Op) -> str:
        return f"{op.type.representation.value} {names[op]}"

    def statement(op: Op, on_failure: str) -> str:
        operation = op.operation
        c = (operation.guarded_c or operation.c).format(*map(operands.of, op.operands), out=f"&{names.get(op)}")
        if operation.failure is Failure.NONE:
            return f"{declared(op)} = {c};" if op in names else c if c.endswith(("{", "}")) else f"{c};"
        return f"{f'{declared(op)} = 0; ' if op in names else ''}if (FAILS(!({c}))) {on_failure};"

    turn, is_wide = names[loop.turn], loop.lane_count > 1
    lines = [
        *(statement(op, "goto done") for op in loop.setup),
        *(f"{declared(phi)} = {operands.of(phi.operands[0])};" for phi in loop.phis),
        f"for (;; {turn} += {loop.lane_count}) {{",
        *(f"  {'  ' * len(scopes)}{statement(op, 'goto stopped')}" for op, scopes in nested(loop.body)),
        *(f"  {declared(phi)}_next = {operands.of(phi.operands[1])};" for phi in loop.phis),
        *(f"  {names[phi]} = {names[phi]}_next;" for phi in loop.phis),
        "}",
        "stopped: COLD_LABEL;",
        *(statement(op, "") for op in loop.ending),
    ]
    parameters = ", ".join(["VALUE *results", *map(declared, loop.parameters)])
    return "\n".join(
        [
            '#include "native/vectors.h"',
            f"static {'VECTOR_TARGET ' * is_wide}FLATTENED Word {name}({parameters}) {{",
            *(f"  {line}" for line in [*operands.declarations, f"Word {turn} = 0;", *lines]),
            "done: __attribute__((unused));",
            *["  LEAVE_VECTORS();"] * is_wide,
            f"  return {turn};",
            "}",
        ]
    )
