"""Unwinding through the inlined frames and their handlers, as the VM would.

A `break` or a `return` whose target is inlined too becomes a plain jump. What comes out of a call is only known at run
time. Usually the call then exits to the VM. Where that is expected to be frequent it gets an exceptional edge instead:

    v1 = send :parse, ...
    v2 = succeeded v1
    branch v2, b1, b2
    b2: v3 = pending                 ... tests for each handler in turn, and `unwind` if none takes it
"""

from typing import NoReturn

from pyrope.abi import exit_format, image_format
from pyrope.abi.objects import JumpKind
from pyrope.optimizer.specialize import control, virtuals
from pyrope.optimizer.specialize.builder import Builder
from pyrope.optimizer.specialize.state import Closure, Environment, Frame, VirtualJump
from pyrope.optimizer.ssa import constants, operations
from pyrope.optimizer.ssa.graph import Ending, Op, Role, Value
from pyrope.optimizer.ssa.operations import Failure
from pyrope.optimizer.ssa.types import Representation
from pyrope.vm.instructions.reader import Handler


def break_from_block(b: Builder, value: Value) -> NoReturn:
    frame, callee = b.frame, b.frame.scope.callee
    if frame.is_strict:
        _start_jump(b, frame.scope, value)
    if isinstance(callee, Closure) and _is_at_its_call(callee, frame):
        _start_jump(b, callee, value)
    _leave_root_block(b, frame.scope, JumpKind.BREAK, value)


def _is_at_its_call(closure: Closure, frame: Frame) -> bool:
    creator = closure.creator
    return creator in frame.chain()[:-1] and creator.position == closure.position + 1


def return_from_block(b: Builder, value: Value) -> NoReturn:
    running = {frame.scope: frame for frame in b.frame.chain()}
    last = b.frame.scope
    for scope in b.frame.scope.outwards():
        if scope not in running:
            break
        if running[scope].is_strict:
            _start_jump(b, scope, value)
        last = scope
    _leave_root_block(b, last, JumpKind.RETURN, value)


def _leave_root_block(b: Builder, scope: Environment, kind: JumpKind, value: Value) -> NoReturn:
    """The function's own block may turn out to be a lambda, which both jumps simply leave."""
    if scope is not b.frame.chain()[0].scope or b.function.role is Role.REGION:
        b.leave_as_planned("jump out of a block")
    is_lambda, is_proc = b.fork(b.emit(operations.IS_STRICT, scope.callee))
    assert is_lambda and is_proc
    with b.path(is_lambda):
        _start_jump(b, scope, value)
    b.resume(is_proc)
    target = b.emit(operations.BREAK_TARGET if kind is JumpKind.BREAK else operations.RETURN_TARGET, scope.callee)
    b.guard(b.truth(target), "a jump with nowhere to go")
    jump = b.emit(operations.NEW_JUMP, constants.number(kind), target, b.box(value))
    b.emit(operations.SET_PENDING, jump)
    _unwind_pending(b, jump, is_for_callers=True)


def _start_jump(b: Builder, target: Closure | Environment, value: Value) -> NoReturn:
    if target is b.frame.chain()[0].scope and b.function.result.kind and b.frame.caller:
        value = b.convert(value, b.function.result, "a result of another type")
    jump = VirtualJump(b.key(), target)
    b.register_virtual(jump)
    b.state.slots[jump.slots[0]] = value
    _unwind_virtual(b, jump)


def rethrow(b: Builder, value: Value) -> NoReturn:
    if isinstance(value, VirtualJump) and b.state.is_virtual(value):
        _unwind_virtual(b, value)
    pending = b.box(value)
    b.emit(operations.SET_PENDING, pending)
    _unwind_pending(b, pending, is_for_callers=False)


def _unwind_virtual(b: Builder, jump: VirtualJump) -> NoReturn:
    value = b.state.slots[jump.slots[0]]
    while True:
        frame = b.frame
        for handler in frame.facts.handlers_at(frame.position):
            if handler.kind == image_format.HANDLER_BREAK:
                block = b.register(handler.block_register)
                if block is not jump.target:
                    control.close_block(b, block)
                    continue
            if handler.kind != image_format.HANDLER_RESCUE:
                b.write(frame.scope, handler.register, jump if handler.kind == image_format.HANDLER_ENSURE else value)
                control.go_to(b, handler.target)
        if frame.scope is jump.target:
            control.return_value(b, value)
        control.pop_frame(b)


def catch(b: Builder, call: Op) -> None:
    """Gives the call its exceptional edge, if it is to have one. The builder goes on where the call has returned."""
    can_unwind = call.operation.failure is Failure.DIRECT or call.type.representation is Representation.BOXED
    if not can_unwind or not b.policy.catches(b):
        return
    call.catches = True
    returned, unwinding = b.fork(b.emit(operations.SUCCEEDED, call))
    assert returned and unwinding
    with b.path(unwinding):
        pending = b.emit(operations.PENDING)
        virtuals.flush(b)
        b.forget_across_call()
        _unwind_pending(b, pending, is_for_callers=False)
    b.resume(returned)


def _unwind_pending(b: Builder, pending: Value, is_for_callers: bool) -> NoReturn:
    """`is_for_callers` says that it is a jump, to a target outside this function."""
    while True:
        frame = b.frame
        for handler in frame.facts.handlers_at(frame.position):
            _try_handler(b, handler, pending, is_for_callers)
        if frame.caller is None and b.function.role is Role.REGION:
            _unwind_on_vm(b)
        if frame.scope in b.state.real and not is_for_callers:
            _try_return(b, pending)
        if frame.caller is None:
            control.close_root_frame(b)
            b.emit(operations.FAIL_CALL)
            b.block.end(Ending.UNWIND, [], [], frame.site)
            control.end_path()
        control.pop_frame(b)


def _unwind_on_vm(b: Builder) -> NoReturn:
    b.emit(operations.FAIL_CALL)
    b.leave("unwinding", exit_format.RESUME_AFTER)


def _try_handler(b: Builder, handler: Handler, pending: Value, is_for_callers: bool) -> None:
    """The builder goes on where the handler does not take it."""
    is_taken: Value = constants.TRUE
    if handler.kind == image_format.HANDLER_RESCUE:
        is_taken = constants.FALSE if is_for_callers else b.negation(b.emit(operations.IS_JUMP, pending))
    elif handler.kind == image_format.HANDLER_BREAK:
        block = b.register(handler.block_register)
        control.close_block(b, block)
        is_taken = constants.FALSE
        if not is_for_callers and not b.state.is_virtual(block):
            is_taken = b.emit(operations.JUMPS_TO, pending, constants.number(JumpKind.BREAK), b.box(block))
    taken, passed = b.fork(is_taken)
    if taken:
        with b.path(taken):
            is_break = handler.kind == image_format.HANDLER_BREAK
            b.write(b.frame.scope, handler.register, b.emit(operations.JUMP_VALUE, pending) if is_break else pending)
            b.emit(operations.SET_PENDING, constants.NIL)
            control.go_to(b, handler.target)
    if not passed:
        control.end_path()
    b.resume(passed)


def _try_return(b: Builder, pending: Value) -> None:
    environment = b.box(b.frame.scope)
    taken, passed = b.fork(b.emit(operations.JUMPS_TO, pending, constants.number(JumpKind.RETURN), environment))
    assert taken and passed
    with b.path(taken):
        if b.frame.caller is None and b.function.result.kind:
            _unwind_on_vm(b)  # a guard of the result's type would exit to before the call
        control.return_value(b, b.emit(operations.JUMP_VALUE, pending))
    b.resume(passed)
