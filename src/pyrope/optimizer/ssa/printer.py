"""The listing of `--dump=ssa`.

function Object#double(n_0: word) -> word
b0:
  v1: word = word_add n_0, n_0  else exit "overflow"
  return v1
"""

from pyrope.analysis.program.classes import Symbol
from pyrope.optimizer.ssa.assumptions import Assumption
from pyrope.optimizer.ssa.constants import Cache, CallSite, ClassId, Constant, Special, StandIn
from pyrope.optimizer.ssa.graph import Function, Op, Value
from pyrope.optimizer.ssa.types import Representation
from pyrope.optimizer.ssa.vectors import VectorLoop, nested, vector_loops


def _constant(value: object) -> str:
    match value:
        case bool():
            return str(value).lower()
        case Special():
            return value.name.lower()
        case Symbol() | CallSite():
            return f":{value.name}"
        case ClassId() | StandIn():
            return value.klass.name
        case Function():
            return value.label
        case Assumption():
            return f"<{value.method or value.name or value}>"
        case Cache():
            return "<cache>"
        case VectorLoop():
            return "<loop>"
    return str(value)


def listing(function: Function) -> str:
    loops = vector_loops(function)
    ops = [*function.ops(), *(op for loop in loops for op in loop.ops())]
    results = (op for op in ops if op.type.representation is not Representation.NONE)
    names: dict[Value, str] = {
        op: f"{op.name}_{n}" if op.name else f"v{n}" for n, op in enumerate([*function.parameters, *results])
    }
    labels = {block: f"b{number}" for number, block in enumerate(function.blocks)}

    def show(value: Value) -> str:
        return _constant(value.value) if isinstance(value, Constant) else names.get(value, "?")

    def line(op: Op, targets: list[str]) -> str:
        result = f"{names[op]}: {op.type} = " if op in names else ""
        text = f"  {result}{op.operation.name} {', '.join([*map(show, op.operands), *targets])}".rstrip()
        if op.exit is None:
            return text
        kept = ", ".join(dict.fromkeys(show(value) for value in op.exit.values if not isinstance(value, Constant)))
        return f'{text}{"" if op.operation.name == "exit" else "  else exit"} "{op.exit.reason}" [{kept}]'

    parameters = ", ".join(f"{names[each]}: {each.type}" for each in function.parameters)
    lines = [f"function {function.label}({parameters}) -> {function.result}"]
    lines += [f"  assumes {each}" for each in function.assumptions if not each.is_link]
    for block in function.blocks:
        lines.append(f"{labels[block]}:")
        lines += [line(op, []) for op in [*block.phis, *block.ops]]
        lines.append(line(block.last, [labels[each] for each in block.successors]))
    for loop in loops:
        lines.append(f"vector loop({', '.join(f'{names[each]}: {each.type}' for each in loop.parameters)}):")
        lines += [line(op, []) for op in loop.setup]
        lines.append(f"at every {'fourth ' * (loop.lane_count > 1)}{names[loop.turn]}:")
        lines += ["  " * len(scopes) + line(op, []) for op, scopes in nested([*loop.phis, *loop.body])]
        lines += ["at the end:", *(line(op, []) for op in loop.ending)] if loop.ending else []
    return "\n".join(lines) + "\n"
