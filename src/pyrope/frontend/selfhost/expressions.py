"""Translates Python expressions to Ruby. Each result can be used as a receiver or an operand with no parentheses."""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass, field
from itertools import count, pairwise
from typing import TYPE_CHECKING

from pyrope.frontend.selfhost import calls
from pyrope.frontend.selfhost.namespace import Comprehension, Namespace, operation_type
from pyrope.frontend.selfhost.program import Class, Constant, Function, parameters_of
from pyrope.frontend.selfhost.types import BOOL, BYTES, INT, UNKNOWN

if TYPE_CHECKING:
    from collections.abc import Iterator

_OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.FloorDiv: "/",
    ast.Mod: "%",
    ast.LShift: "<<",
    ast.RShift: ">>",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.BitXor: "^",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}
_FORMATS = {
    b"%b": "{}",
    b"%s": "{}",
    b"%d": "Primitive.integer_to_string({}, 10)",
    b"%x": "Primitive.integer_to_string({}, 16)",
}
_CONDITION_TYPES = ("bool", "unknown", "instance", "callable")


@dataclass
class SharedDefinitions:
    """What the translated code expects the rest of its file to define."""

    readers: set[str] = field(default_factory=set)
    writers: set[str] = field(default_factory=set)
    tables: list[str] = field(default_factory=list)


def literal(value: int | bytes) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        return str(value) if value >= 0 else f"({value})"
    # The Ruby file is UTF-8, which only ASCII shares with binary strings.
    return f'"{_escape(value)}"' if value.isascii() else f"Primitive.bytes_from_list({list(value)})"


def _escape(text: bytes) -> str:
    return "".join(chr(byte) if 32 <= byte < 127 and byte not in b'"#\\' else f"\\x{byte:02X}" for byte in text)


class Expressions:
    def __init__(self, namespace: Namespace, shared: SharedDefinitions, numbers: Iterator[int] | None = None) -> None:
        self.namespace = namespace
        self.shared = shared
        self._numbers = numbers or count(1)
        self.refuse = namespace.module.refuse

    def within(self, namespace: Namespace) -> Expressions:
        return Expressions(namespace, self.shared, self._numbers)

    def temporary(self) -> str:
        return f"t_{next(self._numbers)}"

    def saved(self, node: ast.expr) -> tuple[str, str]:
        """Ruby that evaluates the expression, and Ruby that gives the same value again."""
        ruby = self.translate(node)
        if isinstance(node, ast.Name) or self.namespace.constant_value(node) is not None:
            return ruby, ruby
        name = self.temporary()
        return f"({name} = {ruby})", name

    def condition(self, node: ast.expr) -> str:
        found = self.namespace.type_of(node).name
        if found not in _CONDITION_TYPES:
            raise self.refuse(node, f"a condition of type {found}: compare it")
        return self.translate(node)

    def translate(self, node: ast.expr) -> str:
        if (known := self.namespace.constant_value(node)) is not None:
            return literal(known)
        match node:
            case ast.Constant(None):
                return "nil"
            case ast.Name(name) if self.namespace.holder(name):
                return self.namespace.ruby_local(name)
            case ast.Name() | ast.Attribute():
                return self._reference(node)
            case ast.NamedExpr(ast.Name(name), value):
                return f"({self.namespace.ruby_local(name)} = {self.translate(value)})"
            case ast.BoolOp(operation, values):
                joiner = " && " if isinstance(operation, ast.And) else " || "
                return f"({joiner.join(self.condition(value) for value in values)})"
            case ast.UnaryOp(ast.Not(), operand):
                return f"(!{self.condition(operand)})"
            case ast.UnaryOp(ast.USub() | ast.Invert() as operation, operand):
                return f"({0 if isinstance(operation, ast.USub) else -1} - {self.translate(operand)})"
            case ast.IfExp(test, first, second):
                return f"({self.condition(test)} ? {self.translate(first)} : {self.translate(second)})"
            case ast.BinOp(left, operation, right):
                return self.operation(left, self.translate(left), operation, right)
            case ast.Compare():
                return self._comparison(node)
            case ast.Subscript(value, index):
                return self.subscript(value, self.translate(value), index)
            case ast.Call():
                return calls.translate_call(self, node)
            case ast.Lambda():
                inner = self.within(self.namespace.enter(node))
                return f"->({inner.parameters(node.args)}) {{ {inner.translate(node.body)} }}"
        return self._display(node)

    def parameters(self, arguments: ast.arguments) -> str:
        if variable := arguments.vararg or arguments.kwarg:
            raise self.refuse(variable, "`*` and `**` parameters")
        parts: list[str] = []
        for parameter, default in parameters_of(arguments):
            if parameter.arg == "self":
                continue
            if default is None and parts and "=" in parts[-1]:
                raise self.refuse(parameter, "a required parameter after an optional one")
            if default and self.namespace.constant_value(default) is None and ast.unparse(default) != "None":
                raise self.refuse(default, "a default that is not a constant")
            parts.append(
                self.namespace.ruby_local(parameter.arg) + (f" = {self.translate(default)}" if default else "")
            )
        return ", ".join(parts)

    def _reference(self, node: ast.Name | ast.Attribute) -> str:
        symbol = self.namespace.symbol(node)
        if isinstance(symbol, Constant):
            return symbol.ruby_name
        if isinstance(symbol, Function):
            return _forwarder(f"FrontEnd.{symbol.ruby_name}", symbol)
        if symbol is not None or isinstance(node, ast.Name):
            raise self.refuse(node, f"{ast.unparse(node)} as a value")
        receiver = self.namespace.type_of(node.value)
        if self.namespace.classes_with_attribute(receiver, node.attr):
            return self.attribute(self.translate(node.value), node.attr)
        methods = self.namespace.methods_named(receiver, node.attr)
        if methods and ast.unparse(node.value) == "self":
            return _forwarder(f"self.{node.attr}", methods[0])
        raise self.refuse(node, f"the attribute {node.attr}")

    def attribute(self, receiver: str, name: str) -> str:
        if receiver == "self":
            return f"@{name}"
        self.shared.readers.add(name)
        return f"{receiver}.{name}"

    def subscript(self, container: ast.expr, ruby: str, index: ast.expr) -> str:
        if isinstance(index, ast.Slice):
            if index.step:
                raise self.refuse(index, "a slice with a step")
            lower = self.translate(index.lower) if index.lower else "0"
            upper = self.translate(index.upper) if index.upper else "nil"
            return f"Python.slice({ruby}, {lower}, {upper})"
        kind = self.namespace.type_of(container).name
        template = {"bytes": "{}.getbyte({})", "unknown": "Python.at({}, {})"}.get(kind, "{}[{}]")
        return template.format(ruby, self.translate(index))

    def operation(self, left: ast.expr, ruby: str, operation: ast.operator, right: ast.expr) -> str:
        left_type, right_type = self.namespace.type_of(left), self.namespace.type_of(right)
        result = operation_type(left_type, operation, right_type)
        if isinstance(operation, ast.Mod) and result == BYTES:
            return self._format(left, right)
        if type(operation) not in _OPERATORS or {left_type.name, right_type.name} & {"bool", "set", "dict"}:
            raise self.refuse(left, f"this operator on {left_type.name} and {right_type.name}")
        if isinstance(operation, ast.Add) and result != INT:
            template = '"#{{{}}}#{{{}}}"' if result == BYTES else "Python.add({}, {})"
            return template.format(ruby, self.translate(right))
        if isinstance(operation, ast.Mult) and result.name in ("bytes", "list"):
            return f"Python.repeat({ruby}, {self.translate(right)})"
        return f"({ruby} {_OPERATORS[type(operation)]} {self.translate(right)})"

    def _format(self, template: ast.expr, operand: ast.expr) -> str:
        text = self.namespace.constant_value(template)
        values = list(operand.elts) if isinstance(operand, ast.Tuple) else [operand]
        if not isinstance(text, bytes) or not text.isascii():
            return f"Python.format({self.translate(template)}, [{', '.join(map(self.translate, values))}])"
        parts = []
        for piece in re.split(rb"(%.)", text):
            if piece == b"%%" or not piece.startswith(b"%"):
                parts.append(_escape(piece.replace(b"%%", b"%")))
            elif piece in _FORMATS and values:
                parts.append("#{" + _FORMATS[piece].format(self.translate(values.pop(0))) + "}")
            else:
                raise self.refuse(template, f"the format {piece.decode()}")
        return f'"{"".join(parts)}"'

    def _comparison(self, node: ast.Compare) -> str:
        operands = [node.left, *node.comparators]
        left = self.translate(node.left)
        tests = []
        for operation, (first, second) in zip(node.ops, pairwise(operands), strict=True):
            if isinstance(operation, ast.In | ast.NotIn):
                if len(node.ops) > 1:
                    raise self.refuse(node, "`in` within a chain of comparisons")
                test = self._membership(first, left, second)
            else:
                right, again = (self.translate(second), "") if second is operands[-1] else self.saved(second)
                test, left = self._compare(first, left, operation, second, right), again
            tests.append(f"(!{test})" if isinstance(operation, ast.NotIn | ast.IsNot) else test)
        return tests[0] if len(tests) == 1 else f"({' && '.join(tests)})"

    def _compare(self, first: ast.expr, left: str, operation: ast.cmpop, second: ast.expr, right: str) -> str:
        types = {self.namespace.type_of(first), self.namespace.type_of(second)}
        if isinstance(operation, ast.Is | ast.IsNot):
            return f"{left}.nil?" if right == "nil" else f"Primitive.same?({left}, {right})"
        if isinstance(operation, ast.Eq | ast.NotEq):
            if types == {INT}:
                return f"({left} {'==' if isinstance(operation, ast.Eq) else '!='} {right})"
            is_simple = any(each in (INT, BOOL, BYTES) or each.name == "instance" for each in types)
            test = f"{'Primitive.same_scalar?' if is_simple else 'Python.same?'}({left}, {right})"
            return test if isinstance(operation, ast.Eq) else f"(!{test})"
        if not types <= {INT, UNKNOWN}:
            raise self.refuse(first, "an ordering of anything but integers")
        return f"({left} {_OPERATORS[type(operation)]} {right})"

    def _membership(self, item: ast.expr, ruby: str, container: ast.expr) -> str:
        if isinstance(container, ast.Tuple | ast.List | ast.Set) and container.elts:
            name = self.temporary()
            tests = [self._compare(item, name, ast.Eq(), each, self.translate(each)) for each in container.elts]
            return f"({name} = {ruby}; {' || '.join(tests)})"
        if self.namespace.type_of(container).name in ("dict", "set") and isinstance(
            container, ast.Name | ast.Attribute
        ):
            return f"{self.translate(container)}.key?({ruby})"
        return f"Python.within?({ruby}, {self.translate(container)})"

    def as_list(self, node: ast.expr) -> str:
        ruby = self.translate(node)
        return ruby if self.namespace.type_of(node).name in ("list", "tuple") else f"Python.elements({ruby})"

    def _display(self, node: ast.expr) -> str:
        match node:
            case ast.List(items) | ast.Tuple(items):
                parts = [
                    f"*{self.as_list(i.value)}" if isinstance(i, ast.Starred) else self.translate(i) for i in items
                ]
                return f"[{', '.join(parts)}]"
            case ast.Set(items):
                return f"({{{', '.join(f'{self.translate(item)} => true' for item in items)}}})"
            case ast.Dict(keys, values) if all(keys):
                pairs = [f"{self.translate(k)} => {self.translate(v)}" for k, v in zip(keys, values, strict=True) if k]
                return f"({{{', '.join(pairs)}}})"
            case ast.ListComp() | ast.GeneratorExp() | ast.SetComp() | ast.DictComp():
                return self._comprehension(node)
            case ast.Constant(value):
                raise self.refuse(node, f"a {type(value).__name__} literal")
        raise self.refuse(node, f"a {type(node).__name__} expression")

    def _comprehension(self, node: Comprehension) -> str:
        inner = self.within(self.namespace.enter_comprehension(node))
        result = self.temporary()
        lines = [f"{result} = {'[]' if isinstance(node, ast.ListComp | ast.GeneratorExp) else '{}'}"]
        for index, loop in enumerate(node.generators):
            lines += (inner if index else self).loop_header(loop.iter, loop.target, inner)
            lines += [f"next unless {inner.condition(test)}" for test in loop.ifs]
        if isinstance(node, ast.DictComp):
            lines.append(f"{result}[{inner.translate(node.key)}] = {inner.translate(node.value)}")
        elif isinstance(node, ast.SetComp):
            lines.append(f"{result}[{inner.translate(node.elt)}] = true")
        else:
            lines.append(f"{result} << {inner.translate(node.elt)}")
        return f"({'; '.join([*lines, *['end'] * len(node.generators), result])})"

    def loop_header(self, iterable: ast.expr, target: ast.expr, inner: Expressions) -> list[str]:
        """Opens a `while` that steps before its test, so that `next` works in it."""
        index, limit = self.temporary(), self.temporary()
        variable = inner.target(target)
        name = self.namespace.builtin_name(iterable.func) if isinstance(iterable, ast.Call) else None
        if name == "range" and isinstance(iterable, ast.Call):
            step = self.namespace.constant_value(iterable.args[2]) if len(iterable.args) == 3 else 1
            if not isinstance(step, int):
                raise self.refuse(iterable, "a range whose step is not a constant")
            start, stop = ["0", *(self.translate(bound) for bound in iterable.args[:2])][-2:]
            first = literal(-step) if start == "0" else f"{start} - {literal(step)}"
            test = f"({index} += {step}) {'<' if step > 0 else '>'} {limit}"
            return [f"{index} = {first}", f"{limit} = {stop}", f"while {test}", f"{variable} = {index}"]
        element = f"{limit}[{index}]"
        if name == "enumerate" and isinstance(iterable, ast.Call) and len(iterable.args) == 1 and not iterable.keywords:
            iterable, element = iterable.args[0], f"{index}, {element}"
        test = f"({index} += 1) < {limit}.size"
        return [f"{limit} = {self.as_list(iterable)}", f"{index} = -1", f"while {test}", f"{variable} = {element}"]

    def target(self, node: ast.expr) -> str:
        match node:
            case ast.Name(name):
                return self.namespace.ruby_local(name)
            case ast.Attribute(ast.Name("self"), name):
                return f"@{name}"
            case ast.Attribute(value, name) if self.namespace.symbol(node) is None:
                self.shared.writers.add(name)
                return f"{self.translate(value)}.{name}"
            case ast.Subscript(value, index) if not isinstance(index, ast.Slice):
                return f"{self.translate(value)}[{self.translate(index)}]"
            case ast.Tuple(items) if len(items) > 1 and not any(isinstance(item, ast.Tuple) for item in items):
                return ", ".join(self.target(item) for item in items)
        raise self.refuse(node, "this target of an assignment")

    def class_named(self, node: ast.expr) -> Class:
        symbol = self.namespace.symbol(node)
        if not isinstance(symbol, Class):
            raise self.refuse(node, f"{ast.unparse(node)} as a class")
        return symbol


def _forwarder(callee: str, function: Function) -> str:
    names = ", ".join(f"argument_{index}" for index, (_, default) in enumerate(function.parameters) if not default)
    return f"->({names}) {{ {callee}({names}) }}"
