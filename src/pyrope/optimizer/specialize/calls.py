"""Method dispatch. Each predicted receiver class gets a class check and then an inlined body or a direct call.

Other receivers go through an inline cache, or take a side exit if none is predicted. Every function here ends the path
that it is given.
"""

from dataclasses import replace
from typing import NoReturn

from pyrope.abi import image_format
from pyrope.abi.objects import MethodKind, Visibility
from pyrope.analysis.predict.atoms import NOTHING, UNKNOWN
from pyrope.analysis.predict.base_cases import base_case
from pyrope.analysis.predict.calls import by_class, guessed_classes
from pyrope.analysis.predict.computed_names import guessed_names
from pyrope.analysis.predict.context import Context
from pyrope.analysis.program import introspection
from pyrope.analysis.program.classes import ClassModel, Method, Symbol
from pyrope.optimizer.specialize import (
    arguments,
    classes,
    control,
    folds,
    inlining,
    intrinsics,
    merging,
    polls,
    primitives,
)
from pyrope.optimizer.specialize.arguments import Call
from pyrope.optimizer.specialize.builder import Builder
from pyrope.optimizer.specialize.state import Closure, Edge, SymbolProc
from pyrope.optimizer.ssa import assumptions, constants, operations, types
from pyrope.optimizer.ssa.constants import CallSite, Constant, StandIn
from pyrope.optimizer.ssa.graph import Function, Value
from pyrope.optimizer.ssa.operations import Operation
from pyrope.vm.instructions.queries import query_function

_CASE_LIMIT = 16
_SYMBOL_CASE_LIMIT = 40


def dispatch(b: Builder, call: Call) -> NoReturn:
    if b.frame.only is not None:
        control.leave_base_case(b)
    predicted = classes.refined(b, call.receiver, call.predicted[0])
    groups = by_class(predicted)
    is_open = UNKNOWN in predicted or b.atoms.bignum in predicted
    if UNKNOWN in predicted:
        groups = dict.fromkeys(guessed_classes(b.program, b.frame.code, call.name), NOTHING) | groups
    targets = []
    for klass, atoms in groups.items():
        method = klass.lookup(call.name)
        if method and klass.has_id and _is_worthwhile(b, method, call):
            targets.append(method)
        elif method or not atoms <= b.atoms.nils or len(groups) == 1:
            is_open = True
    if len(targets) > _CASE_LIMIT:
        targets, is_open = [], True
    edge: Edge | None = b.edge
    seen = b.program.observations.first_operand(b.frame.code, b.frame.position)
    for method in sorted(targets, key=lambda each: (-seen[each.receiver], each.receiver.name == "NilClass")):
        misses: list[Edge] | None = [] if is_open or len(targets) > 1 else None
        if edge:
            with b.path(edge):
                b.require(
                    classes.has_class(b, call.receiver, method.receiver), misses, f"not of class {method.receiver}"
                )
                call_method(b, method, call, len(targets))
        edge = misses[0] if misses else None
    if edge:
        b.resume(edge)
        if is_open:
            send_dynamically(b, call)
        b.leave("a receiver of another class")
    control.end_path()


def _is_visible(b: Builder, method: Method, call: Call) -> bool:
    visibility = method.definition.visibility
    if visibility is Visibility.PUBLIC or call.flags & image_format.CALL_FUNCTIONAL:
        return True
    own_class = b.known(b.register(image_format.SELF_REGISTER)).klass
    return visibility is Visibility.PROTECTED and not call.is_public and own_class is method.receiver


def _callee_context(b: Builder, method: Method) -> Context | None:
    context = b.frame.context
    return context.callees.get(b.frame.position, {}).get(method) if context else None


def _may_be_ignored(method: Method) -> bool:
    """Whether it is a user's method that the core's calls may pass over. runtime/object/originals.c decides."""
    owner, receiver = method.definition.owner, method.receiver
    if method.code.unit.is_core if method.code else owner.is_core:
        return False
    ancestors = receiver.ancestors()
    is_patch = any(each.is_core and owner in each.chain for each in ancestors)
    hides_core = any(each.is_core and method.called_as in each.methods for each in ancestors)
    return hides_core and (is_patch or receiver.storage in ("String", "Array", "Hash"))


def _is_worthwhile(b: Builder, method: Method, call: Call, case_count: int = 1) -> bool:
    """Whether knowing the method gives something better than a dynamic call."""
    if not _is_visible(b, method, call) or (call.flags & image_format.CALL_FROM_CORE and _may_be_ignored(method)):
        return False
    if intrinsics.find(b, method, call):
        return True
    match method.definition.kind:
        case MethodKind.READER | MethodKind.WRITER:
            wanted = int(method.definition.kind is MethodKind.WRITER)
            return not call.has_splat and not call.keywords and call.count == wanted
        case MethodKind.BUILTIN:
            return _is_worthwhile_builtin(b, method, call)
        case MethodKind.RUBY:
            assert method.code
            context = _callee_context(b, method)
            is_known = b.policy.inlines_method(b, method, context, call, case_count) or b.policy.calls_directly(
                b, context
            )
            return is_known and arguments.can_bind(b, method.code, call, is_strict=True)
        case MethodKind.BLOCK if context := _callee_context(b, method):
            return (
                inlining.keeps_outer_variables_still(b, context.code)
                and b.policy.inlines_method(b, method, context, call, case_count)
                and arguments.can_bind(b, context.code, call, is_strict=True)
            )
    return False


def _is_worthwhile_builtin(b: Builder, method: Method, call: Call) -> bool:
    match method.definition.data:
        case "new":
            klass = method.receiver.attached
            initialize = klass and klass.lookup("initialize")
            if not klass or not initialize or not (klass.name in ("Array", "Hash") or classes.can_allocate(b, klass)):
                return False
            return _is_worthwhile(b, initialize, replace(call, flags=call.flags | image_format.CALL_FUNCTIONAL))
        case "":  # of a C extension
            return False
        case "call":
            return isinstance(call.receiver, Closure | SymbolProc)
    return not call.has_splat and call.count > 0 and _names_sent(b, call) is not None


def call_method(
    b: Builder, method: Method, call: Call, case_count: int = 1, replacement: Value | None = None
) -> NoReturn:
    """The receiver is known to reach this method."""
    b.assume(assumptions.method(method))
    definition = method.definition
    if intrinsic := intrinsics.find(b, method, call):
        control.finish(b, intrinsic())
    match definition.kind:
        case MethodKind.READER:
            control.finish(b, classes.get_ivar(b, call.receiver, definition.data, NOTHING))
        case MethodKind.WRITER:
            classes.set_ivar(b, call.receiver, definition.data, call.arguments[0], NOTHING)
        case MethodKind.BUILTIN if definition.data == "new":
            _instantiate(b, method, call)
        case MethodKind.BUILTIN if definition.data == "call":
            call_block(b, call)
        case MethodKind.BUILTIN:
            _send_by_name(b, call, is_public=definition.data == "public_send")
    context = _callee_context(b, method)
    if context and definition.kind is MethodKind.BLOCK:
        inlining.inline_defined_method(b, method, context, call, replacement)
    if (
        context is None
        or not b.policy.calls_directly(b, context)
        or b.policy.inlines_method(b, method, context, call, case_count)
    ):
        inlining.inline_method(b, method, context, call, replacement)
    instruction = b.frame.instruction
    is_plain = (
        instruction.op == "send" and instruction.name == method.called_as and not replacement and not call.has_splat
    )
    if is_plain and b.policy.inlines_base_case(b, context) and (only := base_case(context)):
        recursive_paths = inlining.inline_base_case(b, method, context, call, only)
        if not recursive_paths:
            control.end_path()
        call = resume_misses(b, recursive_paths)
    _call_directly(b, b.policy.function_for(context), call, replacement)


def _instantiate(b: Builder, new: Method, call: Call) -> NoReturn:
    klass = new.receiver.attached
    initialize = klass and klass.lookup("initialize")
    made = klass and folds.allocate(b, [constants.module(klass)], [])
    assert made and initialize
    call_method(
        b, initialize, replace(call, receiver=made, flags=call.flags | image_format.CALL_FUNCTIONAL), replacement=made
    )


def _guessed_symbols(b: Builder, call: Call) -> list[str]:
    names = b.atoms.expected(call.predicted[1])
    if not b.frame.context or b.frame.instruction.name not in introspection.SENDS or names == {b.atoms.named("String")}:
        return []
    return guessed_names(b.frame.context, call.predicted[0], names)


def _names_sent(b: Builder, call: Call) -> list[str] | None:
    name = call.arguments[0]
    if isinstance(name, Constant) and isinstance(name.value, Symbol):
        names = [name.value.name]
    else:
        names = classes.symbol_names(b.atoms.expected(call.predicted[1])) or _guessed_symbols(b, call)
    names = [each for each in names if each not in introspection.NEED_CALLER]
    return names if 0 < len(names) <= _SYMBOL_CASE_LIMIT else None


def _send_by_name(b: Builder, call: Call, is_public: bool) -> NoReturn:
    """`send`, as a switch over the names that are predicted."""
    flags = 0 if is_public else image_format.CALL_FUNCTIONAL
    edge: Edge | None = b.edge
    for name in _names_sent(b, call) or []:
        misses: list[Edge] = []
        if edge:
            with b.path(edge):
                same = operations.of_primitive("is_same").primitive
                assert same
                b.require(primitives.apply(b, same, [call.arguments[0], constants.symbol(name)], [], None), misses, "")
                b.frame.variant = name
                dispatch(b, call.shifted(call.receiver, name, flags, call.predicted[0]))
        edge = misses[0] if misses else None
    b.frame.variant = ""
    if edge:
        b.resume(edge)
        # A name that came in as an argument may come from a caller that was not seen.
        is_argument = (
            b.frame.instruction.arguments[0] < image_format.FIRST_LOCAL_REGISTER + b.frame.code.parameter_count
        )
        if is_argument or _guessed_symbols(b, call):
            send_dynamically(b, call)
        b.leave("another method's name")
    control.end_path()


def _call_directly(b: Builder, function: Function, call: Call, replacement: Value | None) -> NoReturn:
    values = [call.receiver, call.block, *arguments.bind(b, function.code, call, is_strict=True)]
    passed = [(value, wanted) for value, wanted in zip(values, function.parameter_types, strict=True) if wanted]
    for value, wanted in passed:
        if wanted.representation is not types.Representation.BOXED:
            b.convert(value, wanted, "an argument of another type")
    operands = [
        b.box(value) if wanted.representation is types.Representation.BOXED else b.convert(value, wanted, "")
        for value, wanted in passed
    ]
    made = b.box(replacement) if replacement else None
    result = b.call(operations.CALL_DIRECT, constants.data(function), *operands, type_=function.result)
    assert result.exit
    if made:
        result.exit.result = len(result.exit.values)
        result.exit.values.append(made)
    control.finish(b, replacement or result)


def note_dynamic_callees(b: Builder) -> None:
    if context := b.frame.context:
        b.function.reached |= dict.fromkeys(context.callees.get(b.frame.position, {}).values())


def _site(call: Call) -> Value:
    return constants.data(CallSite(call.name, call.flags, tuple(call.keywords)))


def send_dynamically(b: Builder, call: Call) -> NoReturn:
    note_dynamic_callees(b)
    if call.name in introspection.SENDS and call.count > 0 and not b.frame.code.unit.is_core:
        needs_caller = b.emit(operations.NEEDS_CALLER, b.box(call.arguments[0]))
        b.guard(b.negation(needs_caller), "the method that is named needs its caller's frame")
    own = b.register(image_format.SELF_REGISTER)
    klass: ClassModel | None = b.known(own).klass
    is_immediate_in_core = b.frame.code.unit.is_core and not (b.known(own).is_open or b.known(own).is_heap)
    if call.is_public:
        own = constants.UNDEFINED
    elif call.flags & image_format.CALL_FUNCTIONAL or is_immediate_in_core:
        own = constants.NIL
    elif klass and b.state.is_virtual(own):
        own = constants.constant(StandIn(klass), types.ANY)
    operands = [b.box(each) for each in (call.receiver, call.block, own, *call.arguments)]
    control.finish(b, b.call(_send_operation(call), _site(call), *operands))


def _send_operation(call: Call) -> Operation:
    is_plain = call.block is constants.NIL and not call.has_splat and not call.keywords
    function = query_function(call.name, call.count) if is_plain else None
    return operations.send_query(function) if function else operations.SEND


def call_block(b: Builder, call: Call) -> NoReturn:
    """`yield`, or `call` on a Proc. The block is the receiver."""
    block = call.receiver
    if isinstance(block, SymbolProc) and call.count > 0 and not call.flags & image_format.CALL_SPLAT:
        polls.note_safe_point(b)
        dispatch(
            b,
            call.shifted(
                call.arguments[0], block.name, call.flags & image_format.CALL_KEYWORD_SPLAT, call.predicted[1]
            ),
        )
    if (
        isinstance(block, Closure)
        and b.policy.inlines_block(b, block)
        and arguments.can_bind(b, block.code, call, block.is_lambda)
    ):
        inlining.inline_block(b, block, call)
    if call.name:
        send_dynamically(b, call)
    note_dynamic_callees(b)
    operands = [b.box(each) for each in (block, *call.arguments)]
    control.finish(b, b.call(operations.YIELD, _site(call), *operands))


def call_super(b: Builder, call: Call) -> NoReturn:
    current = b.frame.method
    is_placed = current is not None and b.frame.scope.outwards()[-1].is_method_known
    method = current.receiver.lookup(current.definition.name, current) if current and is_placed else None
    inner = replace(call, flags=call.flags | image_format.CALL_FUNCTIONAL)
    if method and method.definition.kind is not MethodKind.BUILTIN and _is_worthwhile(b, method, inner):
        b.guard(classes.has_class(b, call.receiver, method.receiver), f"not of class {method.receiver}")
        call_method(b, method, inner)
    if method and method.definition.data == "new" and _is_worthwhile(b, method, inner):
        call_method(b, method, inner)
    note_dynamic_callees(b)
    operands = [b.box(each) for each in (b.frame.scope, call.block, *call.arguments)]
    control.finish(b, b.call(operations.SUPER, _site(call), *operands))


def resume_misses(b: Builder, misses: list[Edge]) -> Call:
    """Joins the paths on which an instruction has done nothing yet."""
    merging.merge(b, misses)
    return arguments.read_call(b)
