"""Lowers reads of local, global and class variables and of constant paths, and writes of globals."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyrope.abi.image_format import FIRST_LOCAL_REGISTER, FRAME_LAST_LINE, FRAME_LAST_MATCH, NO_REGISTER, SPECIAL_NIL
from pyrope.frontend.bytecode import expressions
from pyrope.frontend.bytecode.scope import Variable
from pyrope.frontend.syntax import nodes

if TYPE_CHECKING:
    from pyrope.frontend.bytecode.builder import CodeBuilder

_BACK_REFERENCES: Final = {b"$`": b"match_before", b"$'": b"match_after", b"$+": b"match_last_group"}


def local_of(code: CodeBuilder, node: nodes.Node) -> Variable | None:
    """The local variable that holds the value of `node` once it has been evaluated, if there is one."""
    if isinstance(node, nodes.LocalVariableReadNode | nodes.LocalVariableWriteNode):
        return code.variable(node, node.name, node.depth)
    if isinstance(node, nodes.ItLocalVariableReadNode):
        scope = code.scope
        while scope.shares_outer_locals and scope.outer is not None:
            scope = scope.outer
        return Variable(code.scope.depth - scope.depth, FIRST_LOCAL_REGISTER)
    return None


def lower_local_read(code: CodeBuilder, node: nodes.Node, dst: int) -> None:
    variable = local_of(code, node)
    assert variable is not None
    read_local(code, variable, dst)


def read_local(code: CodeBuilder, variable: Variable, dst: int) -> None:
    if variable.depth == 0:
        code.copy(dst, variable.register)
    else:
        code.emit_get_outer(dst, variable.depth, variable.register)


def last_match(code: CodeBuilder) -> int:
    register = code.temporary()
    code.emit_get_frame_local(register, FRAME_LAST_MATCH)
    return register


def read_global(code: CodeBuilder, name: bytes, dst: int) -> None:
    helper = _BACK_REFERENCES.get(name)
    if helper is not None:
        code.emit_runtime_call(dst, helper, [last_match(code)])
    elif name == b"$&":
        code.emit_runtime_call(dst, b"match_group", [last_match(code), code.integer(0)])
    elif name == b"$~":
        code.emit_get_frame_local(dst, FRAME_LAST_MATCH)
    elif name == b"$_":
        code.emit_get_frame_local(dst, FRAME_LAST_LINE)
    else:
        code.emit_get_global(dst, name)


def write_global(code: CodeBuilder, name: bytes, source: int) -> None:
    if name == b"$~":
        code.emit_set_frame_local(FRAME_LAST_MATCH, code.runtime(b"check_match", [source]))
    elif name == b"$_":
        code.emit_set_frame_local(FRAME_LAST_LINE, source)
    else:
        code.emit_set_global(name, source)


def read_numbered_reference(code: CodeBuilder, number: int, dst: int) -> None:
    if number == 0:  # The parser's mark for one that is too large.
        code.load(dst, SPECIAL_NIL)
    else:
        code.emit_runtime_call(dst, b"match_group", [last_match(code), code.integer(number)])


def lower_global_alias(code: CodeBuilder, node: nodes.AliasGlobalVariableNode, dst: int) -> None:
    text = code.unit.source.text
    names = [code.symbol(text[name.start : name.start + name.length]) for name in [node.new_name, node.old_name]]
    code.primitive(b"global_alias", names)
    code.load(dst, SPECIAL_NIL)


def read_class_variable(code: CodeBuilder, name: bytes, dst: int) -> None:
    code.emit_runtime_call(dst, b"read_class_variable", [code.lexical_scope(), code.symbol(name)])


def constant_name(code: CodeBuilder, node: nodes.ConstantPathNode | nodes.ConstantPathTargetNode) -> bytes:
    if node.name is None:
        raise code.unit.error(node, b"expected a constant after the `::` path operator")
    return node.name


def constant_scope(code: CodeBuilder, parent: nodes.Node | None) -> int:
    """The module before the `::`, in a register that nothing else writes."""
    if parent is not None:
        return expressions.operand(code, parent, False)
    register = code.temporary()
    code.emit_get_scoped_constant(register, NO_REGISTER, b"Object")
    return register


def lower_constant_path(code: CodeBuilder, node: nodes.ConstantPathNode, dst: int) -> None:
    code.reuse_for_operands(dst)
    scope = NO_REGISTER if node.parent is None else expressions.operand(code, node.parent)
    code.emit_get_scoped_constant(code.result(dst), scope, constant_name(code, node))
