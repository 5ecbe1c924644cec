"""Partial inlining of a recursive method's base case.

Given `def fib(n) = n < 2 ? n : ...`, a recursive call `fib(x)` becomes `x < 2 ? x : fib(x)`, which saves the calls at
the leaves. Only a first test that compares parameters and Integer literals is recognized.
"""

from pyrope.extension.in_place.definitions import Definition
from pyrope.extension.in_place.tables import Tables
from pyrope.extension.in_place.values import NIL, Value, fixnum
from pyrope.extension.trees import arguments_of
from pyrope.frontend.syntax import nodes

_COMPARISONS = (b"<", b"<=", b">", b">=", b"==")


def base_case(tables: Tables, method: Definition, given: dict[bytes, Value]) -> tuple[str, Value] | None:
    """A C condition on the arguments, and the method's result if it holds."""
    body = method.node.body
    first = body.body[0] if isinstance(body, nodes.StatementsNode) else None
    if not isinstance(first, nodes.IfNode) or first.statements is None or len(given) < len(method.parameters):
        return None
    match first.statements.body:
        case [nodes.ReturnNode(arguments=nodes.ArgumentsNode(arguments=[leaf]))]:
            result = _simple(leaf, given)
        case [nodes.ReturnNode(arguments=None)]:
            result = NIL
        case [leaf] if isinstance(body, nodes.StatementsNode) and len(body.body) == 1:
            result = _simple(leaf, given)
        case _:
            return None
    test = _test(tables, first.predicate, given)
    return (test, result) if test and result else None


def _simple(node: nodes.Node | None, given: dict[bytes, Value]) -> Value | None:
    match node:
        case nodes.LocalVariableReadNode():
            return given.get(node.name)
        case nodes.IntegerNode() if abs(node.value) < 2**62:
            return fixnum(node.value)
    return None


def _test(tables: Tables, node: nodes.Node, given: dict[bytes, Value]) -> str | None:
    """It may be false where the Ruby is true, but never the reverse."""
    if not isinstance(node, nodes.CallNode) or node.block or (left := _simple(node.receiver, given)) is None:
        return None
    match node.name, [_simple(each, given) for each in arguments_of(node)]:
        case b"nil?", [] if not node.is_safe_navigation():
            tables.operators.add("nil?")
            return f"NIL_P({left.tag})"
        case name, [Value() as right] if name in _COMPARISONS:
            tables.operators.add(name.decode())
            return f"are_fixnums({left.tag}, {right.tag}) && (long){left.tag} {name.decode()} (long){right.tag}"
    return None
