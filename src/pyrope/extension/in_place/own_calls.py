"""Calls from one of the file's methods to another, once calls.py has emitted the check of the receiver's class.

Arguments are matched to parameters at compile time. A small callee is inlined, and any other is called as a C function.
"""

from typing import TYPE_CHECKING

from pyrope.extension.in_place import costs, observing
from pyrope.extension.in_place.base_cases import base_case
from pyrope.extension.in_place.builder import Builder, Closure, Frame, Place, Target, Use
from pyrope.extension.in_place.definitions import Definition
from pyrope.extension.in_place.tables import Tables
from pyrope.extension.in_place.values import Form, Hint, Key, Value, c_list, form_for
from pyrope.extension.trees import descendants
from pyrope.frontend.syntax import nodes

if TYPE_CHECKING:
    from pyrope.extension.in_place.calls import Call

MOST_CANDIDATES = 12
# Sizes are in nodes. The C compiler inlines too, but not a method into itself, and not what makes a needless result.
_SMALL = 40
_RECURSIVE = 48
_MOST_INLINED = 400
_MOST_DEPTH = 2

Bound = dict[bytes, Value | list[Value]]  # a parameter that is missing takes its default


def parameter_key(method: Definition, name: bytes) -> Key:
    return ("local", method.node.start, name)


def parameter_form(tables: Tables, method: Definition, name: bytes) -> Form:
    """An optional one that was not passed is Qundef, which in a Number would mean a Float."""
    return Form.VALUE if name in defaults_of(method) else form_for(tables.known.hints[parameter_key(method, name)])


def result_form(tables: Tables, method: Definition) -> Form:
    return form_for(tables.known.hints["return", method.index])


def defaults_of(method: Definition) -> dict[bytes, nodes.Node]:
    written = method.node.parameters
    optional = nodes.OptionalParameterNode | nodes.OptionalKeywordParameterNode
    listed = [*written.optionals, *written.keywords] if written else []
    return {each.name: each.value for each in listed if isinstance(each, optional)}


def candidates(b: Builder, call: "Call") -> list[Definition]:
    is_new = call.name == b"new"
    if is_new and call.kind == "super":
        return []
    found = [each for each in b.tables.callable[b"initialize" if is_new else call.name] if bind(each, call) is not None]
    if call.kind == "super":
        return [each for each in found if each is not b.place.frame.method]
    if call.class_name:
        name = call.class_name.decode(errors="replace")
        named = [each for each in found if each.title.replace("#", ".").split(".")[0].split("::")[-1] == name]
        is_core = call.class_name in b.tables.target.constants
        found = named or ([] if is_core else found)
    return found[:MOST_CANDIDATES]


def bind(method: Definition, call: "Call") -> Bound | None:
    """None if the arguments do not fit, or fit in a way that is left to CRuby."""
    written = method.node.parameters
    if written is None:
        return None if call.arguments else {}
    count = len(call.arguments) - len(call.keywords)
    extra = count - len(written.requireds) - len(written.posts)
    keywords = {getattr(each, "name"): each for each in written.keywords}  # noqa: B009
    required = {name for name, each in keywords.items() if isinstance(each, nodes.RequiredKeywordParameterNode)}
    if extra < 0 or (extra > len(written.optionals) and not written.rest) or written.keyword_rest or written.block:
        return None
    if not required <= set(call.keywords) <= set(keywords):
        return None
    names = iter(method.parameters)
    given = list(call.arguments[:count])
    bound: Bound = {next(names): given.pop(0) for _ in written.requireds}
    for name in [next(names) for _ in written.optionals]:
        if len(given) > len(written.posts):
            bound[name] = given.pop(0)
    if written.rest:
        bound[next(names)] = [given.pop(0) for _ in range(len(given) - len(written.posts))]
    bound.update({next(names): given.pop(0) for _ in written.posts})
    return bound | dict(zip(call.keywords, call.arguments[count:], strict=True))


def call(b: Builder, call: "Call", method: Definition, use: Use, is_only: bool) -> Value:
    is_new = call.name == b"new"
    receiver = b.compute(f"rb_obj_alloc({call.receiver.c})", Hint.OBJECT) if is_new else call.receiver
    b.tables.learned.callees[b.method].add(method)
    b.earn(costs.OWN_CALL)
    b.allocate(is_new)
    if is_only and _inlines(b, method):
        done = b.target(None if use is Use.NONE or is_new else ("return", method.index))
        inline(b, call, method, receiver, done, None)
        result = b.arrive(done)
    else:
        result = _call_function(b, call, method, receiver)
    return receiver if is_new else result


def _inlines(b: Builder, method: Definition) -> bool:
    frame = b.place.frame
    if b.inlined_size + method.size > _MOST_INLINED or method.has_super or b.weight < costs.BRANCH:
        return False
    if b.tables.is_recursive(frame.method, method):
        return method is b.method and frame.depth == 0 and method.size <= _RECURSIVE
    return frame.depth < _MOST_DEPTH and method.size <= _SMALL and b.weight > 1


def _arguments(b: Builder, call: "Call", method: Definition) -> dict[bytes, Value]:
    bound = bind(method, call)
    assert bound is not None
    values = {}
    for name, value in bound.items():
        if isinstance(value, list):
            value = b.compute(f"rb_ary_new_from_values({c_list([b.box(each) for each in value])})", Hint.OBJECT)
        b.tables.note(parameter_key(method, name), value.hint)
        if b.tables.known.hints[parameter_key(method, name)] & Hint.AS_INTEGER:
            b.note_use(value, Hint.AS_INTEGER)
        values[name] = value
    return values


def _is_in_local(argument: Value, call: "Call") -> bool:
    """Whether a local of the caller holds it throughout the call, so that the callee need not keep it alive."""
    kinds = (type(each).__name__ for each in descendants(call.node))
    assigns = any(kind.startswith("LocalVariable") and kind != "LocalVariableReadNode" for kind in kinds)
    return not assigns and argument.variable is not None and argument.variable.keeper is not None


def _call_function(b: Builder, call: "Call", method: Definition, receiver: Value) -> Value:
    values, passed = _arguments(b, call, method), [receiver.c]
    b.keep_receiver(receiver)
    for name in method.parameters:
        if name not in values:
            passed.append("Qundef")
        elif parameter_form(b.tables, method, name) is Form.VALUE:
            passed.append(b.box(values[name]))
        else:
            passed.append(b.copied(values[name]).as_form(Form.NUMBER))
    c, form = f"{method.c_name}({', '.join([*passed, *['Qfalse'] * method.uses_block])})", result_form(b.tables, method)
    if not b.tables.is_recursive(b.method, method):
        b.earn(min(b.tables.known.gains.get(method, 0.0), costs.MOST_GAIN))
        b.spend(min(b.tables.known.times.get(method, 0.0), costs.MOST_GAIN))
        b.burden += b.weight * min(b.tables.known.burdens.get(method, 0.0), costs.MOST_GAIN)
        return b.compute(c, form=form)
    b.earn(costs.OWN_CALL * costs.LOOP)
    result = Value(b.temporary(form.value), form=form)
    if shortcut := base_case(b.tables, method, values):
        b.emit(f"if ({shortcut[0]}) {result.c} = {shortcut[1].as_form(form)};")
    b.emit(f"{'else ' * bool(shortcut)}poll_in_recursion(), {result.c} = {c};")
    return result


def inline(b: Builder, call: "Call", method: Definition, receiver: Value, done: Target, block: Closure | None) -> None:
    b.inlined_size += method.size
    values = _arguments(b, call, method)
    frame = Frame(method, b.variable("self"), done, block, b.place.frame.depth + 1)
    b.keep_receiver(receiver)
    b.store(frame.receiver, receiver.c)
    with b.at(Place(frame, b.scope(method.node, None))):
        observing.enter(b)
        variables = b.place.scope.variables
        for name, value in values.items():
            b.assign(variables[name], value, is_kept=_is_in_local(value, call))
        for name, default in defaults_of(method).items():
            if name not in values:
                b.assign(variables[name], b.expression(default))
        b.finish(done, method.node.body)
