"""Translates Python calls to Ruby. Keyword arguments become positional ones."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from pyrope.frontend.selfhost import library
from pyrope.frontend.selfhost.namespace import Namespace
from pyrope.frontend.selfhost.program import Class, Function

if TYPE_CHECKING:
    from pyrope.frontend.selfhost.expressions import Expressions


def translate_call(writer: Expressions, node: ast.Call) -> str:
    namespace = writer.namespace
    if (name := namespace.builtin_name(node.func)) is not None:
        return _builtin_function(writer, node, name)
    symbol = namespace.symbol(node.func)
    if isinstance(symbol, Function):
        receiver = "FrontEnd." if namespace.owner else ""
        return f"{receiver}{symbol.ruby_name}({_arguments(writer, node, [symbol])})"
    if isinstance(symbol, Class):
        initializer = symbol.find_method("__init__")
        return f"{symbol.ruby_name}.new({_arguments(writer, node, [initializer] if initializer else [])})"
    if isinstance(node.func, ast.Attribute) and symbol is None and (ruby := _method_call(writer, node, node.func)):
        return ruby
    return f"Primitive.proc_call({writer.translate(node.func)}, [{_arguments(writer, node, [])}], nil, nil)"


def type_test(writer: Expressions, ruby: str, classes: ast.expr) -> str:
    """`ruby` is evaluated once for each class."""
    match classes:
        case ast.Tuple(items):
            return f"({' || '.join(type_test(writer, ruby, item) for item in items)})"
        case ast.BinOp(left, ast.BitOr(), right):
            return f"({type_test(writer, ruby, left)} || {type_test(writer, ruby, right)})"
        case ast.Name(name) if name in library.TYPE_TESTS:
            return library.TYPE_TESTS[name].format(ruby)
    return f"Primitive.kind_of?({ruby}, {writer.class_named(classes).ruby_name})"


def _builtin_function(writer: Expressions, node: ast.Call, name: str) -> str:
    key = (name, len(node.args))
    if key == ("cast", 2):
        return writer.translate(node.args[1])
    if key == ("isinstance", 2):
        first, again = writer.saved(node.args[0])
        test = type_test(writer, again, node.args[1])
        return test if first == again else f"({first}; {test})"
    if key not in library.FUNCTIONS or node.keywords:
        raise writer.refuse(node, f"this call of {name}")
    if key == ("len", 1) and (kind := writer.namespace.type_of(node.args[0]).name) != "unknown":
        return f"{writer.translate(node.args[0])}.{'bytesize' if kind == 'bytes' else 'size'}"
    convert = writer.as_list if key in library.ITERATING else writer.translate
    return library.FUNCTIONS[key].ruby.format(*map(convert, node.args))


def _method_call(writer: Expressions, node: ast.Call, callee: ast.Attribute) -> str | None:
    """None if the callee is an attribute that holds a function."""
    namespace, name = writer.namespace, callee.attr
    if ast.unparse(callee.value) == "super()" and namespace.owner:
        inherited = namespace.owner.base and namespace.owner.base.find_method(name)
        return f"super({_arguments(writer, node, [inherited])})" if inherited else "nil"
    if name in ("to_bytes", "from_bytes"):
        return _byte_conversion(writer, node, callee)
    receiver = namespace.type_of(callee.value)
    methods = namespace.methods_named(receiver, name)
    builtin = library.METHODS.get((name, len(node.args) + 1))
    if builtin and receiver.name in ("unknown", library.RECEIVERS[name]) and not node.keywords:
        if methods:
            raise writer.refuse(node, f"a call of {name} on a value of unknown type: annotate a variable for it")
        operands = [
            writer.as_list(each) if name in ("extend", "join") else writer.translate(each) for each in node.args
        ]
        return builtin.ruby.format(writer.translate(callee.value), *operands)
    if methods:
        return f"{writer.translate(callee.value)}.{name}({_arguments(writer, node, methods)})"
    if namespace.classes_with_attribute(receiver, name):
        return None
    raise writer.refuse(node, f"this call of the method {name} on {receiver.name}")


def _byte_conversion(writer: Expressions, node: ast.Call, callee: ast.Attribute) -> str:
    match node:
        case ast.Call(ast.Attribute(ast.Name("int"), "from_bytes"), [text, ast.Constant("little")], []):
            return f"Primitive.bytes_to_word({writer.translate(text)})"
        case ast.Call(ast.Attribute(number, "to_bytes"), [size, ast.Constant("little")], []):
            return f"Primitive.bytes_from_word({writer.translate(number)}, {writer.translate(size)})"
    raise writer.refuse(node, f'{callee.attr} with anything but a positional "little"')


def _arguments(writer: Expressions, node: ast.Call, callees: list[Function]) -> str:
    parts = [writer.translate(argument) for argument in node.args]
    if not node.keywords:
        return ", ".join(parts)
    if len({tuple(parameter.arg for parameter, _ in callee.parameters) for callee in callees}) != 1:
        raise writer.refuse(node, "keyword arguments to an unknown function")
    pending = list(node.keywords)
    for parameter, default in callees[0].parameters[len(parts) :]:
        if pending and pending[0].arg == parameter.arg:
            parts.append(writer.translate(pending.pop(0).value))
        elif pending and default:
            parts.append(writer.within(Namespace(writer.namespace.program, callees[0].module)).translate(default))
    if pending:
        raise writer.refuse(node, "keyword arguments that are not in the order of their parameters")
    return ", ".join(parts)
