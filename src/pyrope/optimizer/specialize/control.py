"""Control flow: jumps, returns, and the `break` and `return` that unwind through inlined frames."""

from typing import NoReturn

from pyrope.abi import image_format
from pyrope.abi.objects import PROC_CLOSED
from pyrope.optimizer.specialize import loops, retention, virtuals
from pyrope.optimizer.specialize.builder import Builder, PathEndedError
from pyrope.optimizer.specialize.state import Closure, Environment, Frame, VirtualJump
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
    go_to(b, instruction.position + 1)


def _pop_frame(b: Builder) -> None:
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
    _pop_frame(b)
    frame.recursive_paths.append(b.edge)
    raise PathEndedError


def return_value(b: Builder, value: Value) -> NoReturn:
    frame = b.frame
    if frame.caller:
        value = b.state.slots.get(frame.scope.replacement, value)
        _pop_frame(b)
        finish(b, value)
    result = b.convert(value, b.function.result, "a result of another type")
    virtuals.flush(b)
    if frame.scope in b.state.real:
        retention.leave_to_environment(b.state, frame, frame.scope)
        virtuals.flush(b)
    if frame.scope in b.state.real and b.function.role is not Role.REGION:
        b.emit(operations.CLOSE_ENVIRONMENT, b.state.real[frame.scope])
    b.block.end(Ending.RETURN, [result], [], frame.site)
    raise PathEndedError


def close_block(b: Builder, block: Value) -> None:
    if isinstance(block, Closure) and block not in b.state.real:
        set_proc_flag(b, block, PROC_CLOSED)
    else:
        b.emit(operations.CLOSE_PROC, b.box(block))


def set_proc_flag(b: Builder, closure: Closure, flag: int) -> None:
    flags = b.state.slots[closure.slots[0]]
    b.state.slots[closure.slots[0]] = b.compute(operations.of_primitive("word_or"), flags, constants.number(flag))


def break_from_block(b: Builder, value: Value) -> NoReturn:
    frame, callee = b.frame, b.frame.scope.callee
    if frame.is_strict:
        _start_jump(b, frame.scope, value)
    if isinstance(callee, Closure) and _is_at_its_call(callee, frame):
        _start_jump(b, callee, value)
    _leave_root_block(b, value)


def _is_at_its_call(closure: Closure, frame: Frame) -> bool:
    creator = closure.creator
    return creator in frame.chain()[:-1] and creator.position == closure.position + 1


def return_from_block(b: Builder, value: Value) -> NoReturn:
    running = {frame.scope: frame for frame in b.frame.chain()}
    for scope in b.frame.scope.outwards():
        if scope not in running:
            break
        if running[scope].is_strict:
            _start_jump(b, scope, value)
    _leave_root_block(b, value)


def _leave_root_block(b: Builder, value: Value) -> NoReturn:
    """The function's own block may turn out to be a lambda, which both jumps simply leave."""
    frame = b.frame
    if (
        frame.caller is None
        and frame.context
        and (frame.context.is_lambda or frame.context.rebound_self)
        and not frame.facts.handlers_at(frame.position)
    ):
        b.guard(b.emit(operations.IS_STRICT, frame.scope.callee), "not a lambda")
        return_value(b, value)
    b.leave_as_planned("jump out of a block")


def _start_jump(b: Builder, target: Closure | Environment, value: Value) -> NoReturn:
    if target is b.frame.chain()[0].scope and b.function.result.kind and b.frame.caller:
        value = b.convert(value, b.function.result, "a result of another type")
    jump = VirtualJump(b.key(), target)
    b.register_virtual(jump)
    b.state.slots[jump.slots[0]] = value
    unwind(b, jump)


def unwind(b: Builder, jump: VirtualJump) -> NoReturn:
    """Does what the VM's unwinding would, through the inlined frames' handlers."""
    value = b.state.slots[jump.slots[0]]
    while True:
        frame = b.frame
        for handler in frame.facts.handlers_at(frame.position):
            if handler.kind == image_format.HANDLER_BREAK:
                block = b.register(handler.block_register)
                if block is not jump.target:
                    close_block(b, block)
                    continue
            if handler.kind != image_format.HANDLER_RESCUE:
                b.write(frame.scope, handler.register, jump if handler.kind == image_format.HANDLER_ENSURE else value)
                go_to(b, handler.target)
        if frame.scope is jump.target:
            return_value(b, value)
        _pop_frame(b)


def end_path() -> NoReturn:
    raise PathEndedError
