"""The translator's model of Python types: just enough to tell bytes, lists, dicts and classes apart."""

from __future__ import annotations

import ast
from dataclasses import dataclass

from pyrope.frontend.selfhost.program import Class, Module, TypeAlias


@dataclass(frozen=True)
class Type:
    """`X | None` counts as X. `items` are a container's arguments, or a callable's result."""

    name: str
    items: tuple[Type, ...] = ()
    owner: Class | None = None

    def item(self, index: int) -> Type:
        return self.items[index] if index < len(self.items) else UNKNOWN

    def element(self) -> Type:
        """What a loop over it yields."""
        if self.name == "bytes":
            return INT
        return join(list(self.items)) if self.name == "tuple" else self.item(0)


UNKNOWN = Type("unknown")
INT = Type("int")
BOOL = Type("bool")
BYTES = Type("bytes")
NONE = Type("None")

_NAMES = {
    **{name: name for name in ("int", "bool", "bytes", "list", "dict", "set", "tuple")},
    "frozenset": "set",
    "Sequence": "list",
}


def list_of(element: Type) -> Type:
    return Type("list", (element,))


def instance_of(owner: Class | None) -> Type:
    return Type("instance", owner=owner)


def join(types: list[Type]) -> Type:
    present = [each for each in types if each != NONE]
    if not present or any(each.name != present[0].name for each in present):
        return UNKNOWN
    first = present[0]
    if first.owner is not None:
        lineages = [each.owner.ancestors() if each.owner else [] for each in present]
        return instance_of(next((c for c in lineages[0] if all(c in lineage for lineage in lineages)), None))
    return Type(first.name, tuple(join([each.item(i) for each in present]) for i in range(len(first.items))))


def from_annotation(module: Module, node: ast.expr | None) -> Type:
    match node:
        case ast.Constant(None):
            return NONE
        case ast.Constant(str(text)):
            return from_annotation(module, ast.parse(text, mode="eval").body)
        case ast.BinOp(left, ast.BitOr(), right):
            return join([from_annotation(module, left), from_annotation(module, right)])
        case ast.Subscript(ast.Name("Callable"), ast.Tuple([_, result])):
            return Type("callable", (from_annotation(module, result),))
        case ast.Subscript(ast.Name("tuple"), ast.Tuple([element, ast.Constant(value)])) if value is Ellipsis:
            return list_of(from_annotation(module, element))
        case ast.Subscript(ast.Name(name), index) if name in _NAMES:
            arguments = index.elts if isinstance(index, ast.Tuple) else [index]
            return Type(_NAMES[name], tuple(from_annotation(module, argument) for argument in arguments))
        case ast.Name(name) if name in _NAMES:
            return Type(_NAMES[name])
        case ast.Name() | ast.Attribute():
            symbol = module.resolve(node)
            if isinstance(symbol, Class):
                return instance_of(symbol)
            if isinstance(symbol, TypeAlias):
                return from_annotation(symbol.module, symbol.value)
    return UNKNOWN
