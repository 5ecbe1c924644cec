"""Assignment targets (lvalues), such as a local, `object.name` or `list[index]`, behind one interface.

Making a `Place` evaluates its receiver and its indexes, so `next_row[0] += 1` calls `next_row` only once.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyrope.abi.image_format import CALL_FUNCTIONAL, NO_REGISTER, SELF_REGISTER
from pyrope.frontend.bytecode import arguments, calls, destructuring, variables
from pyrope.frontend.bytecode.assembler import Label
from pyrope.frontend.syntax import nodes

if TYPE_CHECKING:
    from pyrope.frontend.bytecode.builder import CodeBuilder
    from pyrope.frontend.bytecode.scope import Variable


class Place:
    def read(self, code: CodeBuilder, dst: int) -> None:
        raise NotImplementedError

    def write(self, code: CodeBuilder, source: int) -> None:
        raise NotImplementedError

    def jump_if_undefined(self, code: CodeBuilder, target: Label) -> None:
        """For `||=` on a place that it would be an error to read."""


class Local(Place):
    def __init__(self, variable: Variable) -> None:
        self.variable = variable

    def read(self, code: CodeBuilder, dst: int) -> None:
        variables.read_local(code, self.variable, dst)

    def write(self, code: CodeBuilder, source: int) -> None:
        code.write(self.variable, source)


class InstanceVariable(Place):
    def __init__(self, name: bytes) -> None:
        self.name = name

    def read(self, code: CodeBuilder, dst: int) -> None:
        code.emit_get_ivar(dst, code.unit.mangle(self.name))

    def write(self, code: CodeBuilder, source: int) -> None:
        code.emit_set_ivar(code.unit.mangle(self.name), source)


class Global(Place):
    def __init__(self, name: bytes) -> None:
        self.name = name

    def read(self, code: CodeBuilder, dst: int) -> None:
        variables.read_global(code, self.name, dst)

    def write(self, code: CodeBuilder, source: int) -> None:
        variables.write_global(code, self.name, source)

    def jump_if_undefined(self, code: CodeBuilder, target: Label) -> None:
        if self.name not in (b"$~", b"$_"):
            code.emit_branch_unless(code.primitive(b"global_defined?", [code.symbol(self.name)]), target)


class ClassVariable(Place):
    def __init__(self, name: bytes) -> None:
        self.name = name

    def read(self, code: CodeBuilder, dst: int) -> None:
        variables.read_class_variable(code, self.name, dst)

    def write(self, code: CodeBuilder, source: int) -> None:
        code.runtime(b"write_class_variable", [code.lexical_scope(), code.symbol(self.name), source])

    def jump_if_undefined(self, code: CodeBuilder, target: Label) -> None:
        test = code.runtime(b"class_variable_in_scope?", [code.lexical_scope(), code.symbol(self.name)])
        code.emit_branch_unless(test, target)


class Constant(Place):
    def __init__(self, scope: int, name: bytes) -> None:
        self.scope = scope
        self.name = name

    def read(self, code: CodeBuilder, dst: int) -> None:
        if self.scope == NO_REGISTER:
            code.emit_get_constant(dst, self.name)
        else:
            code.emit_get_scoped_constant(dst, self.scope, self.name)

    def write(self, code: CodeBuilder, source: int) -> None:
        code.emit_set_constant(self.scope, self.name, source)

    def jump_if_undefined(self, code: CodeBuilder, target: Label) -> None:
        if self.scope == NO_REGISTER:
            test = code.runtime(b"constant_in_scope?", [code.lexical_scope(), code.symbol(self.name)])
        else:
            test = code.runtime(b"constant_in_module?", [self.scope, code.symbol(self.name)])
        code.emit_branch_unless(test, target)


class Attribute(Place):
    """`receiver.name` or `receiver[indexes]`."""

    def __init__(self, receiver: int, reader: bytes, writer: bytes, indexes: arguments.Arguments) -> None:
        self.receiver = receiver
        self.reader = reader
        self.writer = writer
        self.indexes = indexes
        self.flags = indexes.flags | (CALL_FUNCTIONAL if receiver == SELF_REGISTER else 0)

    def read(self, code: CodeBuilder, dst: int) -> None:
        code.call(dst, self.receiver, code.unit.mangle(self.reader), self.indexes.registers, self.flags)

    def write(self, code: CodeBuilder, source: int) -> None:
        registers = self.indexes.followed_by(code, source)
        code.call(code.temporary(), self.receiver, code.unit.mangle(self.writer), registers, self.flags)


class SafeAttribute(Attribute):
    """`receiver&.name` as the target of `rescue` or `for`."""

    def write(self, code: CodeBuilder, source: int) -> None:
        done = Label()
        code.emit_branch_nil(self.receiver, done)
        super().write(code, source)
        code.land(done)


class Nested(Place):
    """`(a, *b, c)`."""

    def __init__(self, lefts: list[Place], rest: Place | None, rights: list[Place]) -> None:
        self.lefts = lefts
        self.rest = rest
        self.rights = rights

    def write(self, code: CodeBuilder, source: int) -> None:
        destructuring.spread(code, self, source)


def indexed(code: CodeBuilder, receiver: nodes.Node | None, indexes: nodes.ArgumentsNode | None) -> Attribute:
    register = calls.receiver_of(code, receiver, False)
    return Attribute(register, b"[]", b"[]=", arguments.lower(code, arguments.items_of(indexes), None, False))


def constant_path(code: CodeBuilder, node: nodes.ConstantPathNode | nodes.ConstantPathTargetNode) -> Constant:
    return Constant(variables.constant_scope(code, node.parent), variables.constant_name(code, node))


def nested(code: CodeBuilder, node: nodes.MultiTargetNode | nodes.MultiWriteNode) -> Nested:
    lefts = [of_target(code, target) for target in node.lefts]
    rest: Place | None = None
    if isinstance(node.rest, nodes.SplatNode) and node.rest.expression is not None:
        rest = of_target(code, node.rest.expression)
    return Nested(lefts, rest, [of_target(code, target) for target in node.rights])


def of_target(code: CodeBuilder, node: nodes.Node) -> Place:
    match node:
        case nodes.LocalVariableTargetNode():
            return Local(code.variable(node, node.name, node.depth))
        case nodes.RequiredParameterNode():
            return Local(code.variable(node, node.name, 0))
        case nodes.InstanceVariableTargetNode():
            return InstanceVariable(node.name)
        case nodes.IndexTargetNode():
            return indexed(code, node.receiver, node.arguments)
        case nodes.MultiTargetNode():
            return nested(code, node)
        case nodes.CallTargetNode():
            receiver = calls.receiver_of(code, node.receiver, False)
            if node.is_safe_navigation():
                return SafeAttribute(receiver, b"", node.name, arguments.Arguments())
            return Attribute(receiver, b"", node.name, arguments.Arguments())
        case nodes.GlobalVariableTargetNode():
            return Global(node.name)
        case nodes.ClassVariableTargetNode():
            return ClassVariable(node.name)
        case nodes.ConstantTargetNode():
            return Constant(NO_REGISTER, node.name)
        case nodes.ConstantPathTargetNode():
            return constant_path(code, node)
        case _:
            raise code.unit.error(node, b"unexpected write target")


def assign(code: CodeBuilder, target: nodes.Node, source: int) -> None:
    top = code.top
    of_target(code, target).write(code, source)
    code.top = top
