"""Loop versioning: puts a vector loop in front of a counted loop, to do as many of its turns as it can.

    b0:                                        b0:
      jump b1                                    v1 = vector_loop <loop>, n_0, xs_1
    b1:                                          v2 = advance 0, 1, v1
      i = phi 0, next_i                  =>      jump b1
      ...                                      b1:
      array_try_store xs_1, i, doubled           i = phi v2, next_i
                                                 ...

The vector loop checks bounds, frozenness and aliases once, and works on tagged values, so Arrays have one
representation. It has no exits. Where anything is unusual it just stops, and the loop itself goes on from that turn.
"""

from pyrope.optimizer.passes.vectors.body import Body
from pyrope.optimizer.passes.vectors.setup import NotVectorizableError, Setup
from pyrope.optimizer.passes.vectors.traces import Trace, trace_of
from pyrope.optimizer.ssa import constants, vectors
from pyrope.optimizer.ssa.constants import Cache
from pyrope.optimizer.ssa.control_flow import ControlFlow, Loop
from pyrope.optimizer.ssa.graph import Function, Op, Value
from pyrope.optimizer.ssa.operations import Failure, Operation
from pyrope.optimizer.ssa.types import Representation
from pyrope.optimizer.ssa.vectors import LANE_COUNT, VectorLoop

_LONGEST_TRACE = 150
_WORTHWHILE_SHARE = 0.7  # of the scalar loop's cost

# Roughly in instructions. Any other operation counts as one.
_COSTS = {
    **dict.fromkeys(["array_at", "has_class", "lanes_unbox_float", "lanes_box_float", "can_box_float"], 4),
    **dict.fromkeys(["unbox_float", "lanes_choose", "lanes_unbox_fixnum", "guard_lanes", "series", "box_word"], 3),
    **dict.fromkeys(["can_word_add", "can_word_subtract", "box_float", "pack"], 6),
    **dict.fromkeys(["array_try_store", "array_set", "array_push", "array_push_at", "can_word_multiply"], 8),
    **dict.fromkeys(["lanes_word_multiply", "lanes_unchecked_multiply", "word_modulo", "word_divide"], 8),
    **dict.fromkeys(["float_divide", "math_sqrt", "lanes_float_divide", "lanes_math_sqrt"], 16),
    **dict.fromkeys(["extract", "choose", "word_add", "word_subtract", "word_multiply", "is_float"], 2),
    **dict.fromkeys(["advance", "not"], 0),
}


def vectorize_loops(function: Function) -> None:
    loops = ControlFlow(function).loops() if _deserves_vectors(function) else []
    headers = {loop.header for loop in loops}
    for loop in loops:
        if headers.isdisjoint(loop.blocks[1:]) and (trace := trace_of(loop)) and len(trace.ops) <= _LONGEST_TRACE:
            try:
                _version(loop, trace)
            except NotVectorizableError:
                continue


def _deserves_vectors(function: Function) -> bool:
    """The core's own functions are left out: they run as the heap is saved, on a processor that is not the user's."""
    return not (function.context.is_core or function.is_low_priority or function.is_estimated)


def _version(loop: Loop, trace: Trace) -> None:
    setup = Setup(trace)
    setup.build()
    body = Body(setup)
    computes = setup.stores() or any(phi.type.representation is not Representation.BOXED for phi in body.carried)
    if not computes or not setup.streams:
        return
    body.build()
    _remove_unused(setup.loop)
    if _cost(setup.loop.body) > _WORTHWHILE_SHARE * LANE_COUNT * _cost(trace.ops):
        return
    before = loop.header.predecessors[0]

    def emit(operation: Operation, *operands: Value) -> Op:
        before.ops.append(Op(operation, list(operands), operation.result, loop.header.last.site))
        return before.ops[-1]

    arguments, state = list(setup.arguments), constants.data(Cache(f"VECTOR_LOOP_STATE({len(body.carried)})"))
    turns = emit(vectors.run(arguments), constants.data(setup.loop), state, *arguments)
    for index, phi in enumerate(body.carried):
        phi.operands[0] = emit(vectors.result(phi.type), state, constants.number(index), turns, phi.operands[0])
    for phi in loop.header.phis:
        if linear := setup.linear.get(phi):
            phi.operands[0] = emit(vectors.ADVANCE, phi.operands[0], constants.number(linear.stride), turns)


def _cost(ops: list[Op]) -> int:
    return sum(_COSTS.get(op.operation.name, 1) for op in ops)


def _remove_unused(loop: VectorLoop) -> None:
    needed: set[Value] = {each for op in [*loop.phis, *loop.ending] for each in op.operands}
    for ops in (loop.body, loop.setup):
        for op in reversed(ops):
            if op in needed or op.operation.failure is not Failure.NONE or op.operation is vectors.STORE_LANES:
                needed.update([op, *op.operands])
        ops[:] = [op for op in ops if op in needed]
