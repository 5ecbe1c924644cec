"""Intrinsics: core methods, such as `Struct#to_a` and `respond_to?`, that are compiled from the model alone."""

from collections.abc import Callable
from functools import partial

from pyrope.abi import image_format
from pyrope.abi.objects import Visibility
from pyrope.analysis.program import records
from pyrope.analysis.program.classes import ClassModel, Method, Symbol
from pyrope.analysis.program.model import MISSING_METHOD_HOOKS
from pyrope.optimizer.specialize import arguments, classes, folds
from pyrope.optimizer.specialize.arguments import Call
from pyrope.optimizer.specialize.builder import Builder
from pyrope.optimizer.specialize.state import VirtualArray
from pyrope.optimizer.ssa import assumptions, constants, operations
from pyrope.optimizer.ssa.constants import Constant
from pyrope.optimizer.ssa.graph import Value


def find(b: Builder, method: Method, call: Call) -> Callable[[], Value] | None:
    """What emits the call and gives its result."""
    if call.has_splat:
        return None
    if made := records.construction(method, call.count, call.keywords):
        values = [constants.NIL if each is None else call.arguments[each] for each in made.positions]
        return partial(_construct, b, made, values) if classes.layout(b, made.klass) else None
    if not method.code or not method.code.unit.is_core or call.block is not constants.NIL:
        return None
    if method.label == "Kernel#respond_to?":
        return _responds(b, method.receiver, call)
    view = records.view(method, call.count, call.keywords)
    return _record_view(b, view, method.receiver, call) if view and classes.layout(b, method.receiver) else None


def _construct(b: Builder, made: records.Construction, values: list[Value]) -> Value:
    for method in made.relies_on:
        b.assume(assumptions.method(method))
    record = classes.new_object(b, made.klass)
    assert record
    b.state.slots.update(zip(record.slots, values, strict=False))
    if made.is_frozen:
        b.state.slots[record.frozen] = constants.TRUE
    return record


def _symbol_name(value: Value) -> str | None:
    return value.value.name if isinstance(value, Constant) and isinstance(value.value, Symbol) else None


def _responds(b: Builder, klass: ClassModel, call: Call) -> Callable[[], Value] | None:
    name = _symbol_name(call.arguments[0]) if call.count == len(call.arguments) == 1 else None
    if name is None or b.frame.code.unit.is_core or not folds.can_assume(klass, name):
        return None
    found = klass.lookup(name)
    if found.definition.visibility is not Visibility.PUBLIC if found else not b.program.lacks_method(klass, name):
        return None

    def answer() -> Value:
        for each in [name] if found else [name, *MISSING_METHOD_HOOKS]:
            folds.assume_lookup(b, klass, each)
        return constants.number(found is not None)

    return answer


def _record_view(b: Builder, view: records.View, klass: ClassModel, call: Call) -> Callable[[], Value] | None:
    names = records.member_names(klass)

    def read(name: str) -> Value:
        return classes.get_ivar(b, call.receiver, f"@%{name}", call.predicted[0])

    if view is records.View.VALUES:
        return lambda: arguments.new_array(b, [read(name) for name in names], klass)
    if view is records.View.CHANGED:
        made, changes = records.copying(klass), dict(zip(call.keywords, call.arguments, strict=True))
        if made is None:
            return None
        return lambda: _construct(b, made, [changes.get(name) or read(name) for name in names])
    wanted = _wanted_keys(b, call.arguments[0], names) if call.arguments else names
    return None if wanted is None else lambda: arguments.new_hash(b, {name: read(name) for name in wanted}, klass)


def _wanted_keys(b: Builder, keys: Value, names: list[str]) -> list[str] | None:
    """Of `deconstruct_keys`, if they are known, and are all members."""
    if keys is constants.NIL:
        return names
    if not isinstance(keys, VirtualArray) or not b.state.is_virtual(keys) or len(keys.slots) > len(names):
        return None
    wanted = [name for slot in keys.slots if (name := _symbol_name(b.state.slots[slot])) and name in names]
    return wanted if len(wanted) == len(keys.slots) else None


def own_name(b: Builder) -> Value | None:
    """The result of a `__method__` that stands directly in a method."""
    instruction, code = b.frame.instruction, b.frame.code
    is_bare = instruction.op == "send" and not instruction.arguments and instruction.block == image_format.NO_REGISTER
    if not is_bare or instruction.name != "__method__" or instruction.receiver != image_format.SELF_REGISTER:
        return None
    own = b.register(image_format.SELF_REGISTER)
    klass = b.known(own).klass
    found = klass.lookup(instruction.name) if klass and klass.has_id and code.kind == image_format.KIND_METHOD else None
    if not found or found.label != "Kernel#__method__" or not found.code or not found.code.unit.is_core:
        return None
    b.guard(classes.has_class(b, own, found.receiver), f"not of class {found.receiver}")
    b.assume(assumptions.method(found))
    return b.emit(operations.of_primitive("method_name"), b.box(b.frame.scope.callee))
