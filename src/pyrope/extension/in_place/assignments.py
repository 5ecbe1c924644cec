"""Translates reading and assigning: locals, instance variables, attributes, indexes, `+=`, `||=` and `a, b = list`.

Each target is first turned into a Location (an lvalue), which evaluates its receiver and index once. Every form of
assignment is then written in terms of a Location's `read` and `write`.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from pyrope.extension.in_place import calls, costs
from pyrope.extension.in_place.builder import Builder, Use
from pyrope.extension.in_place.tables import Site, Thunk
from pyrope.extension.in_place.values import NIL, Hint, UnsupportedError, Value, Variable, c_list
from pyrope.frontend.syntax import nodes


@dataclass(frozen=True)
class Location:
    """What can be assigned to, with its receiver and index already evaluated."""

    read: Callable[[], Value]
    write: Callable[[Value], object]
    variable: Variable | None = None


def location_of(b: Builder, node: nodes.Node) -> Location:
    kind = type(node).__name__
    match node:
        case nodes.MultiTargetNode():
            inner = _locations(b, node)
            return Location(lambda: NIL, lambda value: _distribute(b, inner, value))
        case nodes.RequiredParameterNode() if node.is_repeated_parameter():
            return Location(lambda: NIL, lambda value: None)
        case nodes.RequiredParameterNode():
            return _variable(b, b.place.scope.variables[node.name])
        case nodes.IndexOperatorWriteNode() | nodes.IndexOrWriteNode() | nodes.IndexAndWriteNode():
            return _indexed(b, node, node.receiver, node.arguments)
        case nodes.IndexTargetNode():
            return _indexed(b, node, node.receiver, node.arguments)
        case nodes.CallTargetNode() if not node.is_safe_navigation():
            return _called(b, node, b.expression(node.receiver), b"", node.name, [])
        case nodes.CallOperatorWriteNode() | nodes.CallOrWriteNode() | nodes.CallAndWriteNode():
            if not node.is_safe_navigation():
                return _called(b, node, b.expression(node.receiver), node.read_name, node.write_name, [])
    if kind.startswith("LocalVariable"):
        return _variable(b, b.place.scope.at(getattr(node, "depth")).variables[getattr(node, "name")])  # noqa: B009
    if kind.startswith("InstanceVariable"):
        return _field(b, node, getattr(node, "name"))  # noqa: B009 - each of these classes has its own
    raise UnsupportedError(f"it assigns at line {b.line_of(node)}")


def _variable(b: Builder, variable: Variable) -> Location:
    return Location(lambda: b.read(variable), lambda value: b.assign(variable, value), variable)


def _field(b: Builder, node: nodes.Node, name: bytes) -> Location:
    receiver, key, method = b.receiver(), ("field", name), b.place.frame.method
    is_heap = str(receiver.is_heap).lower()
    b.earn(-costs.FIELD)

    def read() -> Value:
        return b.compute(f"read_field({receiver.c}, {b.tables.field(name, method)}, {is_heap})", b.tables.hint(key))

    def write(value: Value) -> None:
        b.tables.note(key, value.hint)
        cache = b.tables.field(name, len(b.tables.fields))
        box, parameter = b.box(value), calls.operand_name(0)
        site = b.tables.site(
            Site(b.tables.thunk(Thunk(method, b.line_of(node), (parameter,), b"%b = %b" % (name, parameter))))
        )
        with b.unless(f"write_field({receiver.c}, {cache}, {box}, {is_heap})"):
            b.emit(f"run_thunk({site}, {receiver.c}, {c_list([box])});")

    return Location(read, write)


def _indexed(b: Builder, node: nodes.Node, holder: nodes.Node | None, written: nodes.ArgumentsNode | None) -> Location:
    receiver = b.expression(holder)
    arguments, keywords = calls.evaluate_arguments(b, written, Use.LOOK)
    if keywords or getattr(node, "block", None):
        raise UnsupportedError("it has keywords in an index")
    arguments = [b.owned(each) if each.is_template else each for each in arguments]  # one object for both calls
    return _called(b, node, receiver, b"[]", b"[]=", arguments)


def _called(
    b: Builder, node: nodes.Node, receiver: Value, reader: bytes, writer: bytes, index: list[Value]
) -> Location:
    return Location(
        lambda: calls.call_on(b, node, receiver, reader, *index),
        lambda value: calls.call_on(b, node, receiver, writer, *index, b.owned(value), use=Use.NONE),
    )


def read(b: Builder, node: nodes.Node, _: Use) -> Value:
    return location_of(b, node).read()


def _store(b: Builder, location: Location, value: Value, use: Use) -> Value:
    if location.variable:
        location.write(value)
        return NIL if use is Use.NONE else location.read()
    value = b.owned(value) if use is Use.NONE else Value(b.box(value), value.hint)
    location.write(value)
    return value


def write(b: Builder, node: nodes.LocalVariableWriteNode | nodes.InstanceVariableWriteNode, use: Use) -> Value:
    location = location_of(b, node)
    may_borrow = location.variable is not None and location.variable.may_be_lent
    return _store(b, location, b.expression(node.value, Use.LOOK if may_borrow else Use.KEEP), use)


def operator_write(b: Builder, node: nodes.LocalVariableOperatorWriteNode, use: Use) -> Value:
    location = location_of(b, node)
    old = location.read()
    return _store(
        b, location, calls.call_on(b, node, old, node.binary_operator, b.expression(node.value, Use.LOOK)), use
    )


def logical_write(b: Builder, node: nodes.LocalVariableOrWriteNode, use: Use) -> Value:
    location, done = location_of(b, node), b.target_for(node, use)
    old = location.read()
    with b.guarded(f"if ({'!' * type(node).__name__.endswith('AndWriteNode')}{old.truth})"):
        b.jump(done, old)
    with b.weighted(costs.ALTERNATIVE):
        b.jump(done, _store(b, location, b.expression(node.value), use))
    return b.arrive(done)


def _locations(b: Builder, node: nodes.MultiWriteNode | nodes.MultiTargetNode) -> list[Location]:
    is_unnamed = isinstance(node.rest, nodes.SplatNode) and node.rest.expression is None
    if node.rights or not (node.rest is None or is_unnamed or isinstance(node.rest, nodes.ImplicitRestNode)):
        raise UnsupportedError("it assigns to a splat")
    return [location_of(b, each) for each in node.lefts]


def spread(b: Builder, value: Value, count: int) -> list[Value]:
    listed = b.temporary("VALUE", f"as_list({b.box(value)})")
    b.earn(costs.CORE_METHOD)
    return [b.compute(f"array_at({listed}, {index})") for index in range(count)]


def assign_each(locations: list[Location], values: list[Value]) -> None:
    for index, location in enumerate(locations):
        location.write(values[index] if index < len(values) else NIL)


def _distribute(b: Builder, locations: list[Location], value: Value) -> None:
    assign_each(locations, spread(b, value, len(locations)))


def multiple_write(b: Builder, node: nodes.MultiWriteNode, use: Use) -> Value:
    locations = _locations(b, node)
    if not isinstance(node.value, nodes.ArrayNode) or node.value.is_contains_splat():
        value = b.expression(node.value)
        _distribute(b, locations, value)
        return value
    # The variables that they come from may be among those assigned.
    values = [replace(b.copied(each), variable=None) for each in [b.expression(item) for item in node.value.elements]]
    if use is not Use.NONE:
        values = [Value(b.box(each), each.hint) for each in values]
    assign_each(locations, values)
    if use is Use.NONE:
        return NIL
    return b.compute(f"rb_ary_new_from_values({c_list([each.c for each in values])})", Hint.OBJECT)
