"""Name resolution and type inference within a Python function.

Types choose between translations: `x[0]` is `x.getbyte(0)` for bytes and `x[0]` for a list. The sources pass strict
mypy, so a variable's first binding gives its type. `isinstance` does not narrow it: an attribute that a class lacks
has the type that its subclasses agree on. Where a type stays unknown, the Ruby tests the value at run time.
"""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from pyrope.frontend.selfhost import library
from pyrope.frontend.selfhost.program import Class, Constant, Function, Module, Program, Symbol, parameters_of
from pyrope.frontend.selfhost.types import (
    BOOL,
    BYTES,
    INT,
    NONE,
    UNKNOWN,
    Type,
    from_annotation,
    instance_of,
    join,
    list_of,
)

Comprehension = ast.ListComp | ast.GeneratorExp | ast.DictComp | ast.SetComp

_FOLDS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.LShift: operator.lshift,
    ast.BitOr: operator.or_,
    ast.USub: operator.neg,
}
_RESERVED_WORDS = (
    "alias begin case defined do elsif end ensure false it module next nil redo rescue retry super then true undef "
    "undefined unless until when"
)
_RESERVED = set(_RESERVED_WORDS.split())


class Namespace:
    """A module's top level, a function, a lambda or a comprehension."""

    def __init__(
        self, program: Program, module: Module, owner: Class | None = None, parent: Namespace | None = None
    ) -> None:
        self.program = program
        self.module = module
        self.owner = owner
        self.parent = parent
        # Tells a comprehension's variables from those of the Ruby method that they share.
        self.suffix = ""
        self.bindings: dict[str, Callable[[], Type]] = {}
        self._types: dict[str, Type] = {}

    def enter(self, node: ast.FunctionDef | ast.Lambda) -> Namespace:
        inner = Namespace(self.program, self.module, self.owner, self)
        for parameter, _ in parameters_of(node.args):
            inner.bindings[parameter.arg] = partial(from_annotation, self.module, parameter.annotation)
        if "self" in inner.bindings:
            inner.bindings["self"] = partial(instance_of, self.owner)
        nodes = list(_own_nodes(node))
        for each in nodes:
            inner._bind_statement(each)
        for name in [name for each in nodes if isinstance(each, ast.Nonlocal) for name in each.names]:
            inner.bindings.pop(name, None)
        return inner

    def enter_comprehension(self, node: Comprehension) -> Namespace:
        inner = Namespace(self.program, self.module, self.owner, self)
        inner.suffix = f"_{node.lineno}_{node.col_offset}"
        for index, loop in enumerate(node.generators):
            inner._bind(loop.target, partial((inner if index else self).element_type, loop.iter))
        return inner

    def _bind_statement(self, node: ast.AST) -> None:
        match node:
            case ast.AnnAssign(ast.Name(name), annotation):
                self.bindings[name] = partial(from_annotation, self.module, annotation)
            case ast.Assign([target], value) | ast.NamedExpr(target, value):
                self._bind(target, partial(self.type_of, value))
            case ast.For(target, iterable):
                self._bind(target, partial(self.element_type, iterable))
            case ast.FunctionDef(name):
                self.bindings[name] = lambda: Type("callable", (from_annotation(self.module, node.returns),))
            case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)):
                self.bindings.setdefault(name, lambda: UNKNOWN)

    def _bind(self, target: ast.expr, find_type: Callable[[], Type]) -> None:
        if isinstance(target, ast.Name):
            self.bindings.setdefault(target.id, find_type)
        elif isinstance(target, ast.Tuple):
            for index, item in enumerate(target.elts):
                self._bind(item, partial(lambda at: _subscript_type(find_type(), at), index))

    def holder(self, name: str) -> Namespace | None:
        return self if name in self.bindings else self.parent and self.parent.holder(name)

    def ruby_local(self, name: str) -> str:
        holder = self.holder(name)
        is_reserved = name in _RESERVED or name.lstrip("_").isdigit()
        spelled = f"_{name}" if name[0].isupper() else f"{name}_" if is_reserved else name
        return spelled + (holder.suffix if holder else "")

    def symbol(self, node: ast.expr) -> Symbol | None:
        """The top-level definition that the expression names, unless a variable hides it."""
        root = node
        while isinstance(root, ast.Attribute):
            root = root.value
        return self.module.resolve(node) if isinstance(root, ast.Name) and not self.holder(root.id) else None

    def builtin_name(self, node: ast.expr) -> str | None:
        is_builtin = isinstance(node, ast.Name) and not self.holder(node.id) and node.id not in self.module.symbols
        return node.id if is_builtin and isinstance(node, ast.Name) else None

    def constant_value(self, node: ast.expr) -> int | bytes | None:
        """The value of an integer or bytes expression that is known now."""
        match node:
            case ast.Constant(int(value) | bytes(value)):
                return value
            case ast.Call(ast.Name("ord"), [ast.Constant(bytes(character) | str(character))]):
                return ord(character)
            case ast.BinOp(left, operation, right) if type(operation) in _FOLDS:
                operands = [self.constant_value(left), self.constant_value(right)]
                return None if None in operands else _FOLDS[type(operation)](*operands)
            case ast.UnaryOp(ast.USub(), operand) if isinstance(number := self.constant_value(operand), int):
                return -number
        symbol = self.symbol(node)
        return (
            Namespace(self.program, symbol.module).constant_value(symbol.value)
            if isinstance(symbol, Constant)
            else None
        )

    def methods_named(self, receiver: Type, name: str) -> list[Function]:
        return [owner.methods[name] for owner in self._classes(receiver) if name in owner.methods]

    def classes_with_attribute(self, receiver: Type, name: str) -> list[Class]:
        return [owner for owner in self._classes(receiver) if name in owner.attributes]

    def _classes(self, receiver: Type) -> list[Class]:
        if receiver.owner:
            return receiver.owner.ancestors() + receiver.owner.descendants()
        return self.program.classes if receiver.name in ("instance", "unknown") else []

    def element_type(self, iterable: ast.expr) -> Type:
        return self.type_of(iterable).element()

    def type_of(self, node: ast.expr) -> Type:
        match node:
            case ast.Constant(value):
                return {bool: BOOL, int: INT, bytes: BYTES, type(None): NONE}.get(type(value), UNKNOWN)
            case ast.Name(name) if holder := self.holder(name):
                return holder._variable_type(name)
            case ast.Name() | ast.Attribute() if symbol := self.symbol(node):
                return self._symbol_type(symbol)
            case ast.Attribute(value, name):
                owners = self.classes_with_attribute(self.type_of(value), name)
                return join([self._attribute_type(owner, name) for owner in owners])
            case ast.Compare() | ast.UnaryOp(ast.Not()):
                return BOOL
            case ast.UnaryOp():
                return INT
            case ast.BoolOp(_, values):
                return join([self.type_of(value) for value in values])
            case ast.IfExp(_, first, second):
                return join([self.type_of(first), self.type_of(second)])
            case ast.NamedExpr(_, value):
                return self.type_of(value)
            case ast.BinOp(left, operation, right):
                return operation_type(self.type_of(left), operation, self.type_of(right))
            case ast.Subscript(value, ast.Slice()):
                return self.type_of(value)
            case ast.Subscript(value, index):
                return _subscript_type(self.type_of(value), self.constant_value(index))
            case ast.Call():
                return self._call_type(node)
        return self._display_type(node)

    def _display_type(self, node: ast.expr) -> Type:
        match node:
            case ast.Starred(value):
                return self.element_type(value)
            case ast.List(items):
                return list_of(join([self.type_of(item) for item in items]))
            case ast.Set(items):
                return Type("set", (join([self.type_of(item) for item in items]),))
            case ast.Tuple(items):
                return Type("tuple", tuple(self.type_of(item) for item in items))
            case ast.Dict(keys, values):
                columns = ([key for key in keys if key], values)
                return Type("dict", tuple(join([self.type_of(each) for each in column]) for column in columns))
            case ast.ListComp(element) | ast.GeneratorExp(element):
                return list_of(self.enter_comprehension(node).type_of(element))
            case ast.SetComp(element):
                return Type("set", (self.enter_comprehension(node).type_of(element),))
            case ast.DictComp(key, value):
                inner = self.enter_comprehension(node)
                return Type("dict", (inner.type_of(key), inner.type_of(value)))
            case ast.Lambda():
                return Type("callable")
        return UNKNOWN

    def _variable_type(self, name: str) -> Type:
        if name not in self._types:
            self._types[name] = UNKNOWN
            self._types[name] = join([self.bindings[name]()])
        return self._types[name]

    def _symbol_type(self, symbol: Symbol) -> Type:
        if isinstance(symbol, Function):
            return Type("callable", (from_annotation(symbol.module, symbol.node.returns),))
        if isinstance(symbol, Class):
            return Type("callable", (instance_of(symbol),))
        if not isinstance(symbol, Constant):
            return UNKNOWN
        if symbol.annotation:
            return from_annotation(symbol.module, symbol.annotation)
        return Namespace(self.program, symbol.module).type_of(symbol.value)

    def _attribute_type(self, owner: Class, name: str) -> Type:
        source = owner.attributes[name]
        if isinstance(source, ast.expr):
            return from_annotation(owner.module, source)
        known = self.program.attribute_types
        if (owner, name) not in known:
            value, method = source
            known[owner, name] = UNKNOWN
            known[owner, name] = join([Namespace(self.program, owner.module, owner).enter(method.node).type_of(value)])
        return known[owner, name]

    def _call_type(self, node: ast.Call) -> Type:
        name = self.builtin_name(node.func)
        if name == "cast":
            return from_annotation(self.module, node.args[0])
        if name == "range":
            return list_of(INT)
        if name == "enumerate":
            return list_of(Type("tuple", (INT, self.element_type(node.args[0]))))
        if name is not None:
            builtin = library.FUNCTIONS.get((name, len(node.args)))
            fallback = {"isinstance": BOOL, "ord": INT}.get(name, UNKNOWN)
            return _result(builtin, self.type_of(node.args[0]) if node.args else UNKNOWN) if builtin else fallback
        if isinstance(node.func, ast.Attribute) and node.func.attr in ("to_bytes", "from_bytes"):
            return BYTES if node.func.attr == "to_bytes" else INT
        if isinstance(node.func, ast.Attribute) and not self.symbol(node.func):
            receiver = self.type_of(node.func.value)
            if methods := self.methods_named(receiver, node.func.attr):
                return join([from_annotation(method.module, method.node.returns) for method in methods])
            builtin = library.METHODS.get((node.func.attr, len(node.args) + 1))
            if builtin and receiver.name != "instance":
                return _result(builtin, receiver)
        return self.type_of(node.func).item(0)


def operation_type(left: Type, operation: ast.operator, right: Type) -> Type:
    if not isinstance(operation, ast.Add | ast.Mult | ast.Mod):
        return INT
    if isinstance(operation, ast.Add):
        return right if left == UNKNOWN else left if right == UNKNOWN else join([left, right])
    return left


def _result(builtin: library.Builtin, operand: Type) -> Type:
    return builtin.result if isinstance(builtin.result, Type) else builtin.result(operand)


def _subscript_type(container: Type, index: int | bytes | None) -> Type:
    if container.name == "tuple" and isinstance(index, int):
        return container.item(index)
    return container.item(1) if container.name == "dict" else container.element()


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes of a function in source order, without those of the functions inside it."""
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, ast.FunctionDef | ast.Lambda):
            yield from _own_nodes(child)
