"""The table of supported Python built-ins, with the Ruby text and the result type of each.

`Python` in that text is the module of core/front_end/python.rb.
"""

from collections.abc import Callable
from dataclasses import dataclass

from pyrope.frontend.selfhost.types import BOOL, BYTES, INT, NONE, Type, list_of


@dataclass(frozen=True)
class Builtin:
    """`ruby` is a format whose fields are the operands, a method's receiver first. `result` sees the first's type."""

    ruby: str
    result: Type | Callable[[Type], Type]


def _same(operand: Type) -> Type:
    return operand


def _elements(operand: Type) -> Type:
    return list_of(operand.element())


def _set(operand: Type) -> Type:
    return Type("set", (operand.element(),))


def _value(operand: Type) -> Type:
    return operand.item(1)


# By name and count of operands. Those in ITERATING get any iterable as a list.
FUNCTIONS = {
    ("len", 1): Builtin("Python.length({})", INT),
    ("abs", 1): Builtin("{}.abs", INT),
    ("int", 1): Builtin("Python.int({})", INT),
    ("min", 2): Builtin("Python.min({}, {})", INT),
    ("max", 2): Builtin("Python.max({}, {})", INT),
    ("min", 1): Builtin("Python.least({})", INT),
    ("max", 1): Builtin("Python.greatest({})", INT),
    ("sum", 1): Builtin("Python.sum({})", INT),
    ("any", 1): Builtin("Python.contains?({}, true)", BOOL),
    ("all", 1): Builtin("(!Python.contains?({}, false))", BOOL),
    ("bytes", 1): Builtin("Primitive.bytes_from_list({})", BYTES),
    ("list", 1): Builtin("Python.slice({}, 0, nil)", _elements),
    ("reversed", 1): Builtin("Python.reversed({})", _elements),
    ("set", 0): Builtin("{{}}", Type("set")),
    ("set", 1): Builtin("Python.set({})", _set),
    ("frozenset", 1): Builtin("Python.set({})", _set),
}
ITERATING = {(name, 1) for name in ("min", "max", "sum", "any", "all", "bytes", "list", "reversed", "set", "frozenset")}

# By name and count of operands, the receiver included.
METHODS = {
    ("append", 2): Builtin("({} << {})", NONE),
    ("extend", 2): Builtin("Python.extend_list({}, {})", NONE),
    ("insert", 3): Builtin("Python.insert({}, {}, {})", NONE),
    ("pop", 1): Builtin("Primitive.array_pop({})", Type.element),
    ("index", 2): Builtin("Python.index({}, {})", INT),
    ("copy", 1): Builtin("Python.slice({}, 0, nil)", _same),
    ("clear", 1): Builtin("Primitive.array_resize({}, 0)", NONE),
    ("get", 2): Builtin("{}[{}]", _value),
    ("get", 3): Builtin("Python.get({}, {}, {})", _value),
    ("keys", 1): Builtin("Python.elements({})", _elements),
    ("values", 1): Builtin("Python.values({})", lambda table: list_of(table.item(1))),
    ("items", 1): Builtin("Python.items({})", lambda table: list_of(Type("tuple", table.items))),
    ("add", 2): Builtin("({}[{}] = true)", NONE),
    ("join", 2): Builtin("Primitive.bytes_join({}, {})", BYTES),
    ("startswith", 2): Builtin("Primitive.string_has_bytes_at({}, 0, {})", BOOL),
    ("endswith", 2): Builtin("Python.ends_with?({}, {})", BOOL),
    ("find", 2): Builtin("Python.find({}, {}, 0)", INT),
    ("find", 3): Builtin("Python.find({}, {}, {})", INT),
    ("replace", 3): Builtin("Python.replace({}, {}, {})", BYTES),
    ("lower", 1): Builtin("Python.lower({})", BYTES),
    ("upper", 1): Builtin("Python.upper({})", BYTES),
    ("isascii", 1): Builtin("Python.ascii?({})", BOOL),
}

# The kind of receiver that each of METHODS is translated for.
RECEIVERS = {
    **dict.fromkeys(("append", "extend", "insert", "pop", "index", "copy", "clear"), "list"),
    **dict.fromkeys(("get", "keys", "values", "items"), "dict"),
    "add": "set",
    **dict.fromkeys(("join", "startswith", "endswith", "find", "replace", "lower", "upper", "isascii"), "bytes"),
}

# For `isinstance` and class patterns.
TYPE_TESTS = {"bytes": "Primitive.string?({})", "list": "Primitive.array?({})", "dict": "Primitive.hash?({})"}
