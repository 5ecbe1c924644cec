"""Builds one function's SSA: sets up its entry state, and repeats the translation until its loop headers are right."""

from pyrope.abi import exit_format, image_format
from pyrope.analysis.program.facts import registers_in
from pyrope.analysis.program.observations import FRAME_READER, TRACING
from pyrope.analysis.program.usage import usage_of
from pyrope.optimizer.specialize import inlining, instructions, merging, unwinding
from pyrope.optimizer.specialize.builder import Builder
from pyrope.optimizer.specialize.loops import ConstraintsByLoop
from pyrope.optimizer.specialize.policy import Policy
from pyrope.optimizer.specialize.state import Environment, Frame
from pyrope.optimizer.ssa import assumptions, constants, operations, types
from pyrope.optimizer.ssa.constants import Special
from pyrope.optimizer.ssa.graph import Function, Op, Role, Value

_ATTEMPT_LIMIT = 16


def build(policy: Policy, function: Function, builder: type[Builder] = Builder) -> None:
    loop_constraints: ConstraintsByLoop = {}
    for attempt in range(_ATTEMPT_LIMIT + 1):
        function.blocks, function.parameters = [], []
        function.assumptions, function.reached, function.inlined = {}, {}, {}
        b = builder(policy.predictor, function, policy, loop_constraints, instructions.translate, unwinding.catch)
        frame = _enter_region(b) if function.role is Role.REGION else _enter(b)
        b.assume_unused(TRACING)
        if not usage_of(b.program).calls_reflection_indirectly:
            b.assume_unused(FRAME_READER)
        if attempt == _ATTEMPT_LIMIT:
            with b.path(b.edge):
                b.leave("a function that could not be compiled")
        else:
            instructions.translate(b, frame)
        if not b.must_retry:
            break
    for snapshot in b.snapshots:
        b.write_steps(snapshot)


def _parameter(b: Builder, type_: types.Type, name: str) -> Op:
    parameter = Op(operations.PARAMETER, [], type_)
    parameter.name = name
    b.function.parameters.append(parameter)
    return parameter


def _begin(b: Builder, scope: Environment) -> Frame:
    method = b.function.context.method
    b.frame = Frame(scope, None, method, is_strict=scope.code.kind == image_format.KIND_METHOD)
    b.frame.position = b.function.start
    return b.frame


def _enter(b: Builder) -> Frame:
    function, code = b.function, b.function.code
    method = function.context.method
    if function.role is Role.METHOD:
        assert method
        callee: Value = constants.link(b.assume(assumptions.method(method)), types.boxed("Callable"))
    else:
        callee = _parameter(b, types.boxed("Callable"), "callee")
    scope = Environment("root", code, function.context, callee, None)
    scope.is_method_known = function.role is Role.METHOD
    frame = _begin(b, scope)
    registers: list[Value | None] = [
        _parameter(b, type_, "block" if register == image_format.BLOCK_REGISTER else code.register_name(register) or "")
        if type_
        else None
        for register, type_ in enumerate(function.parameter_types)
    ]
    if method and function.role is Role.METHOD:
        klass = method.receiver
        if registers[0] is None:
            registers[0] = (
                constants.module(klass.attached)
                if klass.attached
                else constants.constant(Special.MAIN, types.boxed("Object", klass))
            )
        elif registers[0].type.klass:
            b.state.classes[registers[0]] = klass
    inlining.start_scope(b, scope, registers)
    inlining.add_outer_scopes(b, scope)
    poll = operations.URGENT_POLL_AT_ENTRY if code.unit.is_core else operations.POLL_AT_ENTRY
    b.emit(poll).exit = b.exit("interrupt", exit_format.RESUME_INTERRUPTED)
    return frame


def _enter_region(b: Builder) -> Frame:
    function = b.function
    scope = Environment("root", function.code, function.context, constants.NIL, None)
    scope.is_method_known = False
    frame = _begin(b, scope)
    b.register_virtual(scope)
    b.assume_plain_calls(scope.code)
    address = b.state.real[scope] = b.emit(operations.CAPTURE)
    scope.callee = b.emit(operations.CALLEE_OF, address)
    if inlining.may_have_binding(b, scope):
        scope.shared = scope.volatile = scope.facts.named & ~1
    live = scope.facts.live_before[function.start]
    taken = live | scope.facts.assigned_between(function.start, function.end)
    for register in registers_in((live | taken & scope.facts.retaining) & ~scope.shared):
        loaded = b.read(scope.slots[register])
        if not live >> register & 1 or b.atoms.missing in merging.predicted(b, scope.slots[register]):
            loaded.type = types.NILABLE
    # Until an exit stores them, a Binding must refuse these and not take what is left in memory for their values.
    for register in registers_in(taken & scope.facts.named & ~scope.shared):
        if register >= image_format.FIRST_LOCAL_REGISTER:
            b.emit(operations.STORE_VARIABLE, address, constants.number(register), constants.UNDEFINED)
    inlining.add_outer_scopes(b, scope)
    return frame
