"""Control flow: jumps, returns, and the ends of inlined frames."""

from typing import NoReturn

from pyrope.abi import image_format
from pyrope.abi.objects import PROC_CLOSED
from pyrope.optimizer.specialize import loops, retention, virtuals
from pyrope.optimizer.specialize.builder import Builder, PathEndedError
from pyrope.optimizer.specialize.state import Closure
from pyrope.optimizer.ssa import constants, operations
from pyrope.optimizer.ssa.graph import END_OF_REGION, Ending, Role, Value


def go_to(b: Builder, position: int) -> NoReturn:
    frame, function = b.frame, b.function
    origin, frame.position = frame.position, position
    try:
        if frame.caller is None and function.role is Role.REGION and not function.start <= position <= function.end:
            b.leave_as_planned(END_OF_REGION)
        if position > origin:
            frame.pending.setdefault(position, []).append(b.edge)
        elif any(header.frame is frame and header.position == position for header in b.open_loops):
            loops.close_loop(b)
        else:
            b.leave_as_planned("jump backwards")
    finally:
        frame.position = origin
    raise PathEndedError


def finish(b: Builder, value: Value) -> NoReturn:
    """Ends the instruction with this result."""
    instruction = b.frame.instruction
    if instruction.dst != image_format.NO_REGISTER:
        b.write(b.frame.scope, instruction.dst, value)
    if instruction.position in b.frame.facts.raises:
        b.frame.position += 1
        try:
            b.leave("a `raise` that returned")
        finally:
            b.frame.position -= 1
    go_to(b, instruction.position + 1)


def pop_frame(b: Builder) -> None:
    frame, state = b.frame, b.state
    assert frame.caller
    scope = frame.scope
    kept = scope.shared
    if scope in state.real:
        retention.leave_to_environment(state, frame, scope)
        virtuals.flush(b)
        b.emit(operations.CLOSE_ENVIRONMENT, state.real[scope])
    elif scope.facts.blocks:
        kept |= scope.facts.retaining  # one of its blocks may yet escape
    for slot in scope.slots[1:]:
        if not kept >> slot.index & 1:
            state.slots.pop(slot, None)
    b.frame = frame.caller


def leave_base_case(b: Builder) -> NoReturn:
    """Leaves an inlined base case, which has had no effect, for the caller to make the call."""
    frame = b.frame
    pop_frame(b)
    frame.recursive_paths.append(b.edge)
    raise PathEndedError


def return_value(b: Builder, value: Value) -> NoReturn:
    frame = b.frame
    if frame.caller:
        value = b.state.slots.get(frame.scope.replacement, value)
        pop_frame(b)
        finish(b, value)
    result = b.convert(value, b.function.result, "a result of another type")
    close_root_frame(b)
    b.block.end(Ending.RETURN, [result], [], frame.site)
    raise PathEndedError


def close_root_frame(b: Builder) -> None:
    frame = b.frame
    virtuals.flush(b)
    if frame.scope in b.state.real:
        retention.leave_to_environment(b.state, frame, frame.scope)
        virtuals.flush(b)
    if frame.scope in b.state.real and b.function.role is not Role.REGION:
        b.emit(operations.CLOSE_ENVIRONMENT, b.state.real[frame.scope])


def close_block(b: Builder, block: Value) -> None:
    if isinstance(block, Closure) and block not in b.state.real:
        set_proc_flag(b, block, PROC_CLOSED)
    else:
        b.emit(operations.CLOSE_PROC, b.box(block))


def set_proc_flag(b: Builder, closure: Closure, flag: int) -> None:
    flags = b.state.slots[closure.slots[0]]
    b.state.slots[closure.slots[0]] = b.compute(operations.of_primitive("word_or"), flags, constants.number(flag))


def end_path() -> NoReturn:
    raise PathEndedError
