"""Lowers `def`, `class`, `module`, `alias` and `undef`. Each method and each class body becomes a code of its own."""

from __future__ import annotations

from pyrope.abi.image_format import (
    CODE_HIDDEN,
    CODE_IGNORES_BLOCK,
    KIND_CLASS_BODY,
    KIND_METHOD,
    NO_REGISTER,
    OPEN_CLASS,
    OPEN_MODULE,
    OPEN_SINGLETON_CLASS,
    SPECIAL_NIL,
)
from pyrope.frontend.bytecode import events, expressions, jumps, parameters, variables
from pyrope.frontend.bytecode.assembler import Label
from pyrope.frontend.bytecode.builder import RETURN, CodeBuilder
from pyrope.frontend.bytecode.scope import Scope
from pyrope.frontend.syntax import nodes


def lower_def(code: CodeBuilder, node: nodes.DefNode, dst: int) -> None:
    owner = NO_REGISTER if node.receiver is None else expressions.operand(code, node.receiver)
    name = code.unit.mangle(node.name)
    method = CodeBuilder(
        code.unit, Scope(KIND_METHOD, 0 if name == node.name else CODE_HIDDEN, None), name, code.line, code
    )
    parameters.lower(method, node.parameters, node.locals)
    events.start(method, node)
    expressions.lower(method, node.body, RETURN)
    if _ignores_block(method):
        method.scope.flags |= CODE_IGNORES_BLOCK
    code.emit_define_method(code.result(dst), owner, name, method.index)


def _ignores_block(method: CodeBuilder) -> bool:
    if method.unit.core or method.unit.has_inline_c or method.name == b"initialize":
        return False
    return not method.scope.uses_block and method.scope.block_register == NO_REGISTER


def lower_module(code: CodeBuilder, node: nodes.ClassNode | nodes.ModuleNode, dst: int) -> None:
    path = node.constant_path
    scope = variables.constant_scope(code, path.parent) if isinstance(path, nodes.ConstantPathNode) else NO_REGISTER
    superclass = NO_REGISTER
    if isinstance(node, nodes.ClassNode) and node.superclass is not None:
        superclass = expressions.operand(code, node.superclass)
    is_class = isinstance(node, nodes.ClassNode)
    module = code.scratch(dst)
    code.emit_open_module(module, OPEN_CLASS if is_class else OPEN_MODULE, scope, node.name, superclass)
    label = b"<%b:%b>" % (b"class" if is_class else b"module", node.name)
    _run_body(code, node, label, CODE_HIDDEN if code.unit.core and _is_internal(path) else 0, module)
    code.copy(dst, module)


def _is_internal(path: nodes.Node | None) -> bool:
    while isinstance(path, nodes.ConstantPathNode):
        path = path.parent
    return isinstance(path, nodes.ConstantReadNode) and path.name == b"Internal"


def lower_singleton_class(code: CodeBuilder, node: nodes.SingletonClassNode, dst: int) -> None:
    module = code.scratch(dst)
    code.emit_open_module(module, OPEN_SINGLETON_CLASS, expressions.operand(code, node.expression), b"", NO_REGISTER)
    _run_body(code, node, b"singleton class", 0, module)
    code.copy(dst, module)


def _run_body(
    code: CodeBuilder,
    node: nodes.ClassNode | nodes.ModuleNode | nodes.SingletonClassNode,
    label: bytes,
    flags: int,
    module: int,
) -> None:
    body = CodeBuilder(code.unit, Scope(KIND_CLASS_BODY, flags, None), label, code.line, code)
    parameters.lower(body, None, node.locals)
    events.start(body, node)
    expressions.lower(body, node.body, RETURN)
    code.emit_run_body(module, module, body.index)
    if body.has_return:
        finished = Label()
        code.emit_branch_unless(code.runtime(b"wrapped_return?", [module]), finished)
        jumps.return_value(code, code.runtime(b"unwrap_return", [module]))
        code.land(finished)


def lower_alias(code: CodeBuilder, node: nodes.AliasMethodNode, dst: int) -> None:
    operands = [code.lexical_scope(), *expressions.operands(code, [node.new_name, node.old_name])]
    if code.unit.core:  # It must work before the helper has been loaded.
        code.primitive(b"alias_in_scope", operands)
    else:
        code.runtime(b"alias_in_scope", operands)
    code.load(dst, SPECIAL_NIL)


def lower_undef(code: CodeBuilder, node: nodes.UndefNode, dst: int) -> None:
    scope = code.lexical_scope()
    for name in node.names:
        code.runtime(b"undef_in_scope", [scope, expressions.operand(code, name)])
        code.top = scope + 1
    code.load(dst, SPECIAL_NIL)
