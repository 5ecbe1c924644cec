"""Does one operation of a trace for four turns: all at once if it has a vector form, and otherwise for each."""

from pyrope.optimizer.passes.vectors.lanes import Lanes
from pyrope.optimizer.passes.vectors.setup import NotVectorizableError, arithmetic_of, checked, integer_of, objects_of
from pyrope.optimizer.passes.vectors.traces import ARRAY_LOADS, ARRAY_READS, Trace
from pyrope.optimizer.ssa import operations, vectors
from pyrope.optimizer.ssa.constants import number
from pyrope.optimizer.ssa.graph import Op, Value
from pyrope.optimizer.ssa.vectors import LANE_COUNT, VECTOR_FORMS, VectorForm


def widen(lanes: Lanes, op: Op) -> None:
    if op in lanes.setup.streams:
        lanes.vectors[op] = lanes.emit(vectors.LOAD_LANES, *lanes.place(op))
    elif op.operation is operations.GUARD:
        _guard(lanes, op)
    elif op in lanes.common:
        _repeat(lanes, op)
    elif op in lanes.trace.within and (_try_series(lanes, op) or _try_adjacent_items(lanes, op)):
        return
    elif form := _vector_form(op):
        _apply(lanes, op, form)
    elif not _try_shifting(lanes, op):
        _repeat(lanes, op)


def _vector_form(op: Op) -> VectorForm | None:
    return vectors.choose_form(op.type) if op.operation.name == "choose" else VECTOR_FORMS.get(op.operation.name)


def _apply(lanes: Lanes, op: Op, form: VectorForm) -> None:
    operands = [lanes.vector(each) for each in op.operands]
    if op.operation is operations.UNBOX_FLOAT:
        lanes.require(lanes.apply("is_tagged_float", *operands), op)
    made = lanes.vectors[op] = lanes.emit(form.compute, *operands)
    made.name = op.name
    if form.check and not _is_only_guarded(lanes.trace, op):
        lanes.require(lanes.emit(form.check, *operands), op)


def _is_only_guarded(trace: Trace, op: Op) -> bool:
    """Then `is_float` may as well be false of a Float on the heap."""
    if op.operation.name != "is_float" or op in trace.when.values() or op in trace.passed_on.values():
        return False
    return all(user.operation is operations.GUARD for user in trace.ops if op in user.operands)


def _guard(lanes: Lanes, op: Op) -> None:
    condition = op.operands[0]
    if (condition, 0) in lanes.scalars and op not in lanes.trace.when:
        for lane in range(LANE_COUNT):
            lanes.emit(operations.GUARD, lanes.lane(condition, lane))
    elif isinstance(condition, Op) and condition.operation.name == "is_float":
        lanes.require(lanes.apply("is_tagged_float", lanes.vector(condition.operands[0])), op)
    else:
        lanes.require(lanes.vector(condition), op)


def _try_shifting(lanes: Lanes, op: Op) -> bool:
    """Ruby's division rounds down, as a shift does."""
    name = arithmetic_of(op)
    divisor = integer_of(op.operands[1]) if name in ("divide", "modulo") else None
    if not divisor or divisor < 0 or divisor.bit_count() > 1:
        return False
    operands = lanes.vector(op.operands[0]), lanes.vector(number(divisor.bit_length() - 1))
    lanes.vectors[op] = lanes.emit(vectors.SHIFT_DOWN if name == "divide" else vectors.LOW_BITS, *operands)
    return True


def _try_series(lanes: Lanes, op: Op) -> bool:
    """A sum such as `i + k`, of the outer loop's counter and the inner one's."""
    name = arithmetic_of(op)
    a, b = map(lanes.stride_of, op.operands) if name in ("add", "subtract") else (None, None)
    if a is None or b is None or (a and b) or not (a or b):
        return False
    first = lanes.emit(checked(op.operation), *(lanes.lane(each, 0) for each in op.operands))
    lanes.emit(operations.GUARD, lanes.emit(operations.FITS_FIXNUM, first))
    lanes.series[op] = first, a + b if name == "add" else a - b
    return True


def _try_adjacent_items(lanes: Lanes, op: Op) -> bool:
    """A load such as `rows[k][i]`, whose four items lie side by side."""
    if op.operation.name not in ARRAY_LOADS or not lanes.is_common(op.operands[0]):
        return False
    if (stride := lanes.stride_of(op.operands[1])) not in (1, -1):
        return False
    _prepare_to_look_inside(lanes, op)
    array, first = (lanes.lane(each, 0) for each in op.operands)
    _require_unwritten(lanes, array)
    lanes.emit(operations.GUARD, lanes.emit(vectors.HAS_LANES, array, first, number(stride)))
    start = lanes.emit(vectors.STREAM, array, first)
    lanes.vectors[op] = lanes.emit(vectors.LOAD_LANES, start, number(stride), number(0))
    return True


def _prepare_to_look_inside(lanes: Lanes, op: Op) -> None:
    """It is to run even in lanes where it did not, so its objects must be of the same class there."""
    for each in objects_of(op):
        is_conditional = op in lanes.trace.when or (lanes.active and not lanes.is_common(each))
        if (is_conditional or lanes.setup.is_uniform(each)) and not lanes.setup.may_look_inside(each, op):
            raise NotVectorizableError
    if not all(map(lanes.setup.is_uniform, objects_of(op))):
        lanes.check()  # until then, a lane may hold what only looks like a reference


def _require_unwritten(lanes: Lanes, array: Value) -> None:
    for store in lanes.setup.stores():
        if store.array is array:
            raise NotVectorizableError
        emit = lanes.setup.emit if lanes.setup.has(array) else lanes.emit
        emit(operations.GUARD, emit(operations.of_primitive("is_different"), store.array, array))


def _repeat(lanes: Lanes, op: Op) -> None:
    _prepare_to_look_inside(lanes, op)
    operation = operations.of_primitive("array_at") if op.operation.name in ARRAY_LOADS else checked(op.operation)
    for lane in range(LANE_COUNT):
        operands = [lanes.lane(each, lane) for each in op.operands]
        if op.operation.name in ARRAY_READS:
            _require_unwritten(lanes, operands[0])
        lanes.scalars[op, lane] = lanes.emit(operation, *operands)
