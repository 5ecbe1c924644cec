"""Peephole patterns that avoid an intermediate object.

`[a, b].max` makes no Array, `(a..b).cover?(x)` no Range, and `(a * b + c) % m` no bignum.
"""

from dataclasses import replace

from pyrope.extension.in_place import calls, costs, fast_paths, fragments
from pyrope.extension.in_place.builder import Builder
from pyrope.extension.in_place.listing import Hope
from pyrope.extension.in_place.values import Form, Hint, Value, fixnum
from pyrope.extension.trees import arguments_of
from pyrope.frontend.syntax import nodes

_UNUSUAL = nodes.SplatNode | nodes.KeywordHashNode | nodes.ForwardingArgumentsNode


def translate(b: Builder, node: nodes.CallNode) -> Value | None:
    receiver, arguments = _bare(node.receiver), arguments_of(node)
    if node.is_safe_navigation() or any(isinstance(each, _UNUSUAL) for each in arguments):
        return None
    match node.name, receiver, arguments:
        case b"min" | b"max", nodes.ArrayNode(elements=[_, _, *_] as items), []:
            is_plain = not any(isinstance(each, _UNUSUAL | nodes.StringNode | nodes.SymbolNode) for each in items)
            return _extreme(b, node, items) if is_plain and b.tables.source.text[receiver.start] == ord("[") else None
        case b"include?" | b"cover?", nodes.RangeNode(left=nodes.Node() as first, right=nodes.Node() as last), [item]:
            return _covers(b, node, receiver.is_exclude_end(), [first, last, item])
        case b"%" | b"&", _, [divisor]:
            return _wide(b, node, receiver, divisor)
    return None


def _bare(node: nodes.Node | None) -> nodes.Node | None:
    match node:
        case nodes.ParenthesesNode(body=nodes.StatementsNode(body=[inner])):
            return _bare(inner)
    return node


def _or_in_cruby(
    b: Builder, node: nodes.Node, test: str, evaluated: list[tuple[nodes.Node, Value]], out: Value
) -> Value:
    b.earn(costs.FLOAT_OPERATION)
    with (
        b.unless(test, None if any(each.hint & Hint.OBJECT for _, each in evaluated) else Hope(test, result=out.c)),
        b.weighted(0),
    ):
        b.emit(f"{out.c} = {fragments.around(b, node, evaluated, []).as_form(out.form)};")
    return out


def _extreme(b: Builder, node: nodes.CallNode, items: list[nodes.Node]) -> Value:
    values = [b.expression(each) for each in items]
    hint = fast_paths.arithmetic_hint(values)
    form = Form.NUMBER if hint & (Hint.FLOAT | Hint.COMPUTED) else Form.VALUE
    out = Value(b.temporary(form.value), hint, form)
    b.tables.operators.add("<=>")
    sign, function = 1 if node.name == b"max" else -1, "number_extreme" if form is Form.NUMBER else "value_extreme"
    steps = [f"{function}({sign}, {out.c}, {each.as_form(form)}, &{out.c})" for each in values[1:]]
    test = " && ".join(
        [b.tables.intact((("Array", node.name.decode()),)), f"({out.c} = {values[0].as_form(form)}, true)", *steps]
    )
    return _or_in_cruby(b, node, test, list(zip(items, values, strict=True)), out)


def _covers(b: Builder, node: nodes.CallNode, is_exclusive: bool, operands: list[nodes.Node]) -> Value | None:
    if any(isinstance(each, nodes.StringNode) for each in operands):
        return None
    first, last, item = values = [b.expression(each) for each in operands]
    b.tables.operators.add("<=>")
    out, low, high = Value(b.temporary(), Hint.OBJECT), b.temporary("long"), b.temporary("long")
    first_c, last_c, item_c = (each.as_form(Form.NUMBER) for each in (first, last, item))
    intact = b.tables.intact((("Range", node.name.decode()),))
    test = f"{intact} && number_order({first_c}, {item_c}, &{low}) && number_order({item_c}, {last_c}, &{high})"
    test += f" && ({out.c} = truth({low} <= 0 && {high} {'<' if is_exclusive else '<='} 0), true)"
    return _or_in_cruby(b, node, test, list(zip(operands, values, strict=True)), out)


def _operation(node: nodes.Node | None, name: bytes) -> tuple[nodes.CallNode, nodes.Node, nodes.Node] | None:
    match _bare(node):
        case nodes.CallNode(receiver=nodes.Node() as left, block=None) as call if call.name == name:
            arguments = arguments_of(call)
            is_plain = len(arguments) == 1 and not isinstance(arguments[0], _UNUSUAL) and not call.is_safe_navigation()
            return (call, left, arguments[0]) if is_plain else None
    return None


def _wide(b: Builder, node: nodes.CallNode, receiver: nodes.Node | None, divisor: nodes.Node) -> Value | None:
    """The later operands are evaluated before the product, so they must be ones that the product cannot change."""
    total = _operation(receiver, b"+")
    product = _operation(total[1] if total else receiver, b"*")
    later = [total[2], divisor] if total else [divisor]
    inert = nodes.IntegerNode | nodes.LocalVariableReadNode | nodes.ConstantReadNode
    if product is None or not all(isinstance(each, inert) for each in later):
        return None
    if not all(
        each.name in b.tables.definitions.constants for each in later if isinstance(each, nodes.ConstantReadNode)
    ):
        return None
    left, right, *added, modulus = [b.expression(each) for each in [*product[1:], *later]]
    b.tables.operators |= {"*", "+", node.name.decode()}
    out = Value(b.temporary(), Hint.INTEGER)
    function = "wide_modulo" if node.name == b"%" else "wide_mask"
    operands = ", ".join(each.tag for each in (left, right, added[0] if added else fixnum(0)))
    tests = [f"{function}({operands}, {modulus.tag}, &{out.c})"]
    if modulus.likely is not None:
        likely = fixnum(modulus.likely).c
        tests.insert(0, f"(LIKELY({modulus.c} == {likely}) && {function}({operands}, {likely}, &{out.c}))")
    b.earn(costs.FLOAT_OPERATION)
    test = " || ".join(tests)
    with b.unless(test, Hope(test, result=out.c)), b.weighted(0):
        value = calls.call_on(b, product[0], left, b"*", right)
        value = calls.call_on(b, total[0], value, b"+", added[0]) if total else value
        b.emit(f"{out.c} = {b.box(calls.call_on(b, node, value, node.name, replace(modulus, likely=None)))};")
    return out
