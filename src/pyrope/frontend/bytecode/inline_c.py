"""Lowers inline C, which a file that starts with `# primitives: true` may contain.

Each snippet becomes a `primitive` instruction whose name holds the C, so that an image needs nothing beside it:

    KIND LINE LINE_STEP IS_LEAF LOCAL...
    the text
    the unit's path

LINE_STEP is 0 where the lines of the text are all on one line of the source.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyrope.abi.image_format import CODE_INLINE, CODE_LEAF, SELF_REGISTER, SPECIAL_NIL
from pyrope.frontend.bytecode import arguments, branches, containers, expressions
from pyrope.frontend.syntax import nodes

if TYPE_CHECKING:
    from pyrope.frontend.bytecode.builder import CodeBuilder

_PREFIX: Final = b"__builtin_"


def applies(code: CodeBuilder, node: nodes.CallNode) -> bool:
    return code.unit.has_inline_c and form_of(node) is not None


def form_of(node: nodes.CallNode) -> bytes | None:
    """The `name` of `Primitive.name`, `__builtin.name` or `__builtin_name`."""
    receiver = node.receiver
    if receiver is None:
        return node.name[len(_PREFIX) :] if node.name.startswith(_PREFIX) else None
    if isinstance(receiver, nodes.ConstantReadNode) and receiver.name == b"Primitive":
        return node.name
    if isinstance(receiver, nodes.CallNode) and receiver.name == b"__builtin" and receiver.is_variable_call():
        return node.name
    return None


def lower(code: CodeBuilder, node: nodes.CallNode, dst: int) -> None:
    name = form_of(node)
    assert name is not None
    items = arguments.items_of(node.arguments)
    if node.block is not None or containers.has_splat(items):
        raise code.unit.error(node, b"a primitive takes no block and no splat")
    code.locate(node.message_loc)
    if name in (b"cexpr!", b"cstmt!", b"cconst!", b"cinit!"):
        if len(items) != 1:
            raise code.unit.error(node, b"`%b` takes one argument, the C" % name)
        _lower_snippet(code, name[: len(name) - 1], items[0], dst)
    elif name == b"attr!":
        _set_attributes(code, node, items)
        code.load(dst, SPECIAL_NIL)
    elif name == b"block_given_p":
        if len(items) > 0:
            raise code.unit.error(node, b"`block_given_p` takes no argument")
        branches.lower_test(code, node, dst)
    elif _identifiers(name) == [name]:
        heading = b"call %d 0 %d" % (code.line, _is_leaf(code))
        registers = [SELF_REGISTER]
        registers.extend(expressions.operands(code, items))
        code.locate(node.message_loc)
        _emit(code, heading, name, registers, dst)
    else:
        raise code.unit.error(node, b"`%b` is neither a form of inline C nor the name of a C function" % name)


def is_block_test(code: CodeBuilder, node: nodes.CallNode) -> bool:
    is_named = node.name in (b"block_given_p", b"__builtin_block_given_p")
    return is_named and node.arguments is None and applies(code, node)


def _set_attributes(code: CodeBuilder, node: nodes.CallNode, items: list[nodes.Node]) -> None:
    if len(items) == 0:
        raise code.unit.error(node, b"`attr!` takes :inline or :leaf")
    for item in items:
        if not isinstance(item, nodes.SymbolNode | nodes.StringNode):
            raise code.unit.error(item, b"an attribute must be a literal")
        if item.unescaped not in (b"inline", b"leaf"):
            raise code.unit.error(item, b"unknown attribute `%b`; there are :inline and :leaf" % item.unescaped)
        code.scope.home.flags |= CODE_INLINE if item.unescaped == b"inline" else CODE_LEAF


def _is_leaf(code: CodeBuilder) -> int:
    return 1 if code.scope.home.flags & CODE_LEAF != 0 else 0


def _lower_snippet(code: CodeBuilder, kind: bytes, literal: nodes.Node, dst: int) -> None:
    source = code.unit.source
    parts = _literal_parts(code, literal)
    text = b"".join([part.unescaped for part in parts])
    if text.find(b"\0") >= 0:
        raise code.unit.error(literal, b"inline C cannot hold a NUL byte")
    written = source.text[literal.start : literal.start + literal.length]
    line_step = 1 if written.startswith(b"<<") or written.find(b"\n") >= 0 else 0
    line = source.line_at(parts[0].content_loc) if len(parts) > 0 else code.line
    heading = [b"%b %d %d %d" % (kind, line, line_step, _is_leaf(code))]
    registers = [SELF_REGISTER]
    if kind in (b"cexpr", b"cstmt"):
        for name in _identifiers(text):
            variable = code.scope.find(name, 0)
            if variable is not None and name not in heading:
                heading.append(name)
                registers.append(code.read(variable))
    _emit(code, b" ".join(heading), text, registers, dst)


def _emit(code: CodeBuilder, heading: bytes, text: bytes, registers: list[int], dst: int) -> None:
    code.emit_primitive(code.result(dst), b"%b\n%b\n%b" % (heading, text, code.unit.source.path), registers)


def _literal_parts(code: CodeBuilder, node: nodes.Node) -> list[nodes.StringNode]:
    """The parser gives a heredoc's lines, and adjacent literals, as the parts of an interpolation."""
    if isinstance(node, nodes.StringNode):
        return [node]
    if not isinstance(node, nodes.InterpolatedStringNode):
        raise code.unit.error(node, b"inline C must be a string literal, with no interpolation")
    parts: list[nodes.StringNode] = []
    for part in node.parts:
        parts.extend(_literal_parts(code, part))
    return parts


def _identifiers(text: bytes) -> list[bytes]:
    found: list[bytes] = []
    start = 0
    for index in range(len(text) + 1):
        if index == len(text) or not _is_word_byte(text[index]):
            if index > start:
                found.append(text[start:index])
            start = index + 1
    return found


def _is_word_byte(byte: int) -> bool:
    letter = byte | 32
    return byte >= 128 or byte == 95 or (byte >= 48 and byte <= 57) or (letter >= 97 and letter <= 122)
