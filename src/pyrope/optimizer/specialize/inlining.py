"""Inlines a method or a block, by translating its bytecode in a new frame at the call site."""

from typing import NoReturn

from pyrope.abi import image_format
from pyrope.analysis.predict.context import Context
from pyrope.analysis.program.classes import Method, Symbol
from pyrope.analysis.program.facts import facts_of
from pyrope.analysis.program.introspection import codes_around
from pyrope.analysis.program.usage import usage_of
from pyrope.optimizer.specialize import arguments, classes, control, polls
from pyrope.optimizer.specialize.arguments import Call
from pyrope.optimizer.specialize.builder import Builder
from pyrope.optimizer.specialize.state import Closure, Edge, Environment, Frame
from pyrope.optimizer.ssa import assumptions, constants, operations, types
from pyrope.optimizer.ssa.graph import Value
from pyrope.vm.instructions.reader import Code


def start_scope(b: Builder, scope: Environment, registers: list[Value | None]) -> None:
    """`registers` are `self`, the block and the parameters."""
    b.register_virtual(scope)
    b.assume_plain_calls(scope.code)
    if usage_of(b.program).keeps_locals_of(scope.code):
        scope.shared = scope.volatile = scope.facts.named & ~1
    for register in range(scope.code.first_temporary):
        value = registers[register] if register < len(registers) else constants.NIL
        if value:
            b.write(scope, register, value)


def add_outer_scopes(b: Builder, scope: Environment) -> None:
    """Those of a block that runs on its own, or as a method's body, are already on the heap."""
    while scope.code.kind == image_format.KIND_BLOCK and (code := scope.code.parent):
        address = b.emit(operations.OUTER_OF, scope.callee)
        callee = b.emit(operations.CALLEE_OF, address)
        outer = Environment((scope.key, "outer"), code, scope.context.outer if scope.context else None, callee, None)
        outer.is_method_known = False
        outer.shared = outer.facts.named
        outer.volatile = (
            outer.facts.named if may_have_binding(b, outer) else outer.facts.changed_by_calls | outer.facts.assigned
        )
        b.register_virtual(outer)
        b.state.real[outer] = address
        scope.outer, scope = outer, outer


def may_have_binding(b: Builder, scope: Environment) -> bool:
    """TOPLEVEL_BINDING reaches a file's variables unasked, and a Binding keeps those of an `eval`."""
    is_outermost = scope.code.kind in (image_format.KIND_FILE, image_format.KIND_EVAL)
    return usage_of(b.program).keeps_locals_of(scope.code) or scope.facts.is_reflective or is_outermost


def _run(b: Builder, scope: Environment, method: Method | None, is_strict: bool) -> NoReturn:
    if scope.context:
        b.function.inlined[scope.context] = None
    if not scope.code.unit.is_core:
        polls.note_safe_point(b)
    b.inlined_size += b.policy.size(scope.context, scope.code)
    caller = b.frame
    b.translate(b, Frame(scope, caller, method, is_strict))
    b.frame = caller
    control.end_path()


def _method_scope(b: Builder, method: Method, context: Context | None, call: Call) -> Environment:
    assert method.code
    parameters = arguments.bind(b, method.code, call, is_strict=True)
    callee = constants.link(b.assume(assumptions.method(method)), types.boxed("Callable"))
    scope = Environment(b.key(method), method.code, context, callee, None)
    start_scope(b, scope, [classes.as_constant(b, call.receiver), call.block, *parameters])
    return scope


def inline_method(
    b: Builder, method: Method, context: Context | None, call: Call, replacement: Value | None
) -> NoReturn:
    """`replacement` is the call's result in place of the method's."""
    scope = _method_scope(b, method, context, call)
    if replacement:
        b.state.slots[scope.replacement] = replacement
    _run(b, scope, method, is_strict=True)


def keeps_outer_variables_still(b: Builder, body: Code) -> bool:
    """Whether nothing in this function can assign the variables around the body of a `define_method`.

    Each inlined copy takes them for its own, so it would miss an assignment through any other way to them.
    """
    running = {frame.code for frame in b.frame.chain()}
    return not any(
        facts_of(body).outer_used(depth)
        & (facts_of(outer).written_by_blocks | (facts_of(outer).named if outer in running else 0))
        for depth, outer in enumerate(codes_around(body), 1)
    )


def inline_defined_method(
    b: Builder, method: Method, context: Context, call: Call, replacement: Value | None
) -> NoReturn:
    """A Symbol that its block captures is usually a key or a method's name, so it is guarded and then a constant."""
    link = constants.link(b.assume(assumptions.method(method)))
    scope = Environment(b.key(method), context.code, context, b.emit(operations.CURRENT_METHOD, link), None)
    add_outer_scopes(b, scope)
    for (depth, register), value in method.definition.captured or ():
        if isinstance(value, Symbol):
            slot, symbol = scope.outwards()[depth].slots[register], constants.symbol(value.name)
            b.guard(b.emit(operations.of_primitive("is_same"), b.read(slot), symbol), "another method's variable")
            b.state.slots[slot] = symbol
    parameters = arguments.bind(b, context.code, call, is_strict=True)
    start_scope(b, scope, [classes.as_constant(b, call.receiver), call.block, *parameters])
    if replacement:
        b.state.slots[scope.replacement] = replacement
    _run(b, scope, context.method, is_strict=True)


def inline_base_case(b: Builder, method: Method, context: Context, call: Call, only: frozenset[int]) -> list[Edge]:
    """Returns the paths that are not the base case, on which nothing has happened yet."""
    frame = Frame(_method_scope(b, method, context, call), b.frame, method, is_strict=True)
    frame.only = only
    b.translate(b, frame)
    assert frame.caller
    b.frame = frame.caller
    return frame.recursive_paths


def block_context(closure: Closure) -> Context | None:
    creator = closure.scope.context
    block = creator.sites[closure.code].block if creator and closure.code in creator.sites else None
    return block if block and block.is_called else None


def inline_block(b: Builder, closure: Closure, call: Call) -> NoReturn:
    parameters = arguments.bind(b, closure.code, call, closure.is_lambda)
    scope = Environment(b.key(closure.key), closure.code, block_context(closure), closure, closure.scope)
    start_scope(b, scope, [b.read(closure.scope.slots[image_format.SELF_REGISTER]), call.block, *parameters])
    _run(b, scope, closure.creator.method, closure.is_lambda)
