"""Translates Python functions and statements to lines of Ruby."""

import ast

from pyrope.frontend.selfhost.expressions import Expressions
from pyrope.frontend.selfhost.matching import translate_match
from pyrope.frontend.selfhost.program import is_docstring, parameters_of


class Statements:
    def __init__(self, outer: Expressions, node: ast.FunctionDef) -> None:
        if node.decorator_list:
            raise outer.refuse(node, "a decorator")
        self.node = node
        self.writer = outer.within(outer.namespace.enter(node))
        self.namespace = self.writer.namespace

    def method(self, name: str) -> list[str]:
        has_closures = any(isinstance(each, ast.Lambda | ast.FunctionDef) for each in list(ast.walk(self.node))[1:])
        # A Ruby block sees only the variables that are assigned above it.
        declarations = [f"{local} = nil" for local in self._locals()] if has_closures else []
        return [f"def {name}({self.writer.parameters(self.node.args)})", *declarations, *self._body(), "end"]

    def _closure(self) -> list[str]:
        own = f"; {', '.join(names)}" if (names := self._locals()) else ""
        parameters = self.writer.parameters(self.node.args)
        return [f"{self.namespace.ruby_local(self.node.name)} = ->({parameters}{own}) do", *self._body(), "end"]

    def _locals(self) -> list[str]:
        parameters = {parameter.arg for parameter, _ in parameters_of(self.node.args)}
        return [self.namespace.ruby_local(name) for name in self.namespace.bindings if name not in parameters]

    def _body(self) -> list[str]:
        returns_value = self.node.returns is None or ast.unparse(self.node.returns) != "None"
        falls_off = returns_value and not isinstance(self.node.body[-1], ast.Return | ast.Raise)
        return self.block(self.node.body) + (["nil"] if falls_off else [])

    def block(self, nodes: list[ast.stmt]) -> list[str]:
        return [line for node in nodes if not is_docstring(node) for line in self._statement(node)]

    def _statement(self, node: ast.stmt) -> list[str]:
        writer = self.writer
        match node:
            case ast.Pass() | ast.Nonlocal() | ast.AnnAssign(value=None):
                return []
            case ast.Expr(value):
                return [writer.translate(value)]
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                return self._assignment(target, value)
            case ast.AugAssign():
                return self._update(node)
            case ast.Return(value):
                return [f"return {writer.translate(value)}" if value else "return"]
            case ast.Break():
                return ["break"]
            case ast.Continue():
                return ["next"]
            case ast.If():
                return [*self._branches("if", node), "end"]
            case ast.While(test, body, []):
                return [f"while {writer.condition(test)}", *self.block(body), "end"]
            case ast.For(target, iterable, body, []):
                return [*writer.loop_header(iterable, target, writer), *self.block(body), "end"]
            case ast.Match():
                return translate_match(writer, node, self.block)
            case ast.FunctionDef():
                return Statements(writer, node)._closure()
            case ast.Assert(test):
                return [f"Python.fail({self._place(node)}) unless {writer.condition(test)}"]
            case ast.Raise(ast.Name("AssertionError" | "NotImplementedError") | ast.Call(ast.Name("AssertionError"))):
                return [f"Python.fail({self._place(node)})"]
            case ast.Raise(ast.expr() as error):
                return [f"Primitive.throw_exception({writer.translate(error)})"]
            case ast.Try(orelse=[]):
                return self._try(node)
            case ast.Delete([ast.Subscript(items, ast.Slice(ast.expr() as start, None, None))]):
                return [f"Python.truncate({writer.translate(items)}, {writer.translate(start)})"]
        raise writer.refuse(node, f"this {type(node).__name__} statement")

    def _place(self, node: ast.stmt) -> str:
        return f'"{self.namespace.module.name}:{node.lineno}"'

    def _assignment(self, target: ast.expr, value: ast.expr) -> list[str]:
        # Python evaluates the value before the target's parts, and Ruby after them.
        has_calls = any(isinstance(each, ast.Call) for each in ast.walk(value))
        match target:
            case ast.Name() | ast.Attribute(ast.Name()):
                pass
            case _ if has_calls:
                saved = self.writer.temporary()
                return [f"{saved} = {self.writer.translate(value)}", f"{self.writer.target(target)} = {saved}"]
        return [f"{self.writer.target(target)} = {self.writer.translate(value)}"]

    def _update(self, node: ast.AugAssign) -> list[str]:
        writer = self.writer
        if any(isinstance(each, ast.Call) for each in ast.walk(node.target)):
            raise writer.refuse(node, "an augmented assignment whose target holds a call")
        current = writer.translate(node.target)
        kinds = {self.namespace.type_of(node.target).name, self.namespace.type_of(node.value).name}
        if "list" in kinds and isinstance(node.op, ast.Add):
            return [f"Python.extend_list({current}, {writer.as_list(node.value)})"]
        if "list" in kinds or kinds == {"unknown"}:
            raise writer.refuse(node, "an augmented assignment that may change a list")
        return [f"{writer.target(node.target)} = {writer.operation(node.target, current, node.op, node.value)}"]

    def _branches(self, keyword: str, node: ast.If) -> list[str]:
        lines = [f"{keyword} {self.writer.condition(node.test)}", *self.block(node.body)]
        match node.orelse:
            case []:
                return lines
            case [ast.If() as following]:
                return lines + self._branches("elsif", following)
        return [*lines, "else", *self.block(node.orelse)]

    def _try(self, node: ast.Try) -> list[str]:
        lines = ["begin", *self.block(node.body)]
        for handler in node.handlers:
            if handler.type is None:
                raise self.writer.refuse(handler, "an `except` without a class")
            variable = f" => {self.namespace.ruby_local(handler.name)}" if handler.name else ""
            lines += [f"rescue {self.writer.class_named(handler.type).ruby_name}{variable}", *self.block(handler.body)]
        return [*lines, *(["ensure", *self.block(node.finalbody)] if node.finalbody else []), "end"]
