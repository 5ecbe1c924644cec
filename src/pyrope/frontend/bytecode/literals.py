"""Lowers number, String and Symbol literals, with interpolation, and `__FILE__` and its like."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyrope.abi.image_format import CALL_FUNCTIONAL, SELF_REGISTER
from pyrope.frontend.bytecode import expressions
from pyrope.frontend.bytecode.assembler import Label
from pyrope.frontend.syntax import nodes

if TYPE_CHECKING:
    from collections.abc import Callable

    from pyrope.frontend.bytecode.builder import CodeBuilder

UTF_8: Final = b"UTF-8"
BINARY: Final = b"ASCII-8BIT"
US_ASCII: Final = b"US-ASCII"

_FIXNUM_MAX: Final = 0x3FFF_FFFF_FFFF_FFFF


def _is_fixnum(value: int) -> bool:
    return -_FIXNUM_MAX - 1 <= value <= _FIXNUM_MAX


def is_immediate(code: CodeBuilder, node: nodes.Node) -> bool:
    """Whether it is lowered to one `load_integer` or `load_symbol`."""
    if isinstance(node, nodes.IntegerNode):
        return _is_fixnum(node.value)
    return isinstance(node, nodes.SymbolNode) and is_plain_symbol(code, node)


def load_integer(code: CodeBuilder, value: int, dst: int) -> None:
    if _is_fixnum(value):
        code.emit_load_integer(dst, value)
    else:
        code.emit_load_bignum(dst, b"%x" % value if value > 0 else b"-%x" % -value)


def once(code: CodeBuilder, dst: int, compute: Callable[[int], None]) -> None:
    """Keeps the value that `compute` puts in the register it is given, for every later run of this place."""
    register = code.scratch(dst)
    slot = code.cache_slot()
    done = Label()
    code.emit_load_cached(register, slot, done)
    compute(register)
    code.emit_store_cached(slot, register)
    code.land(done)
    code.copy(dst, register)


def is_ascii(text: bytes) -> bool:
    return len(text) == 0 or max(text) < 128


def encoding_of(code: CodeBuilder, node: nodes.StringNode | nodes.XStringNode | nodes.SymbolNode) -> bytes:
    if node.is_forced_utf8_encoding():
        return UTF_8
    return BINARY if node.is_forced_binary_encoding() else code.unit.encoding


def frozen_string(code: CodeBuilder, node: nodes.StringNode | nodes.XStringNode) -> int:
    return code.text(node.unescaped, encoding_of(code, node))


def lower_string(code: CodeBuilder, node: nodes.StringNode, dst: int) -> None:
    if node.is_frozen():
        code.emit_load_frozen_string(dst, node.unescaped, encoding_of(code, node))
    else:
        code.emit_load_string(dst, node.unescaped, encoding_of(code, node), 0 if node.is_mutable() else 1)


def unchilled_string(code: CodeBuilder, node: nodes.StringNode) -> int:
    """The receiver in `+"text"`, which nothing else can refer to, so `+@` need not copy it again."""
    register = code.temporary()
    code.emit_load_string(register, node.unescaped, encoding_of(code, node), 0)
    return register


def is_plain_symbol(code: CodeBuilder, node: nodes.SymbolNode) -> bool:
    """Whether its bytes alone name it, as a unit's names do: those are in the source's encoding."""
    return encoding_of(code, node) == code.unit.encoding or is_ascii(node.unescaped)


def lower_symbol(code: CodeBuilder, node: nodes.SymbolNode, dst: int) -> None:
    if is_plain_symbol(code, node):
        code.emit_load_symbol(dst, code.unit.mangle(node.unescaped))
    else:
        code.emit_runtime_call(dst, b"symbol", [code.text(node.unescaped, encoding_of(code, node))])


def lower_interpolated_string(code: CodeBuilder, node: nodes.InterpolatedStringNode, dst: int) -> None:
    parts = _flatten(node.parts)
    texts = [
        part.unescaped
        for part in parts
        if isinstance(part, nodes.StringNode) and encoding_of(code, part) == code.unit.encoding
    ]
    if len(texts) != len(parts):
        interpolate(code, parts, code.result(dst))
    elif node.is_frozen():
        code.emit_load_frozen_string(code.result(dst), b"".join(texts), code.unit.encoding)
    else:
        code.emit_load_string(code.result(dst), b"".join(texts), code.unit.encoding, 0 if node.is_mutable() else 1)


def interpolate(code: CodeBuilder, parts: list[nodes.Node], dst: int) -> None:
    code.reuse_for_operands(dst)
    code.emit_interpolate(dst, code.unit.encoding, _lower_parts(code, _flatten(parts)))


def list_parts(code: CodeBuilder, parts: list[nodes.Node]) -> int:
    """An Array of what `interpolate` would join."""
    register = code.temporary()
    code.emit_new_array(register, _lower_parts(code, _flatten(parts)))
    code.top = register + 1
    return register


def _lower_parts(code: CodeBuilder, parts: list[nodes.Node]) -> list[int]:
    registers: list[int] = []
    line = code.line
    for part in parts:
        if isinstance(part, nodes.StringNode):
            registers.append(frozen_string(code, part))
            continue
        if len(registers) > 0 and _embeds_empty_literal(part):
            registers.append(code.text(b"", US_ASCII))  # CRuby drops it, so it must lend the whole no encoding
            continue
        top = code.top
        value = expressions.operand(code, part.statements if isinstance(part, nodes.EmbeddedStatementsNode) else part)
        code.top = top
        register = code.temporary()
        code.locate(part.start)
        code.emit_stringify(register, value)
        registers.append(register)
    code.line = line
    return registers


def _embeds_empty_literal(part: nodes.Node) -> bool:
    if not isinstance(part, nodes.EmbeddedStatementsNode) or part.statements is None or len(part.statements.body) != 1:
        return False
    only = part.statements.body[0]
    return isinstance(only, nodes.StringNode) and len(only.unescaped) == 0


def _flatten(parts: list[nodes.Node]) -> list[nodes.Node]:
    flat: list[nodes.Node] = []
    for part in parts:
        if isinstance(part, nodes.InterpolatedStringNode):
            flat.extend(_flatten(part.parts))
        else:
            flat.append(part)
    return flat


def interpolated(code: CodeBuilder, parts: list[nodes.Node]) -> int:
    register = code.temporary()
    interpolate(code, parts, register)
    code.top = register + 1
    return register


def _lower_rational(code: CodeBuilder, node: nodes.RationalNode, dst: int) -> None:
    denominator = code.temporary()
    load_integer(code, node.numerator, dst)
    load_integer(code, node.denominator, denominator)
    code.emit_runtime_call(dst, b"rational", [dst, denominator])


def _lower_imaginary(code: CodeBuilder, node: nodes.ImaginaryNode, dst: int) -> None:
    code.emit_runtime_call(dst, b"imaginary", [expressions.operand(code, node.numeric)])


def lower_rare(code: CodeBuilder, node: nodes.Node, dst: int) -> None:
    match node:
        case nodes.InterpolatedSymbolNode():
            code.emit_runtime_call(dst, b"symbol", [interpolated(code, node.parts)])
        case nodes.XStringNode():
            code.call(dst, SELF_REGISTER, b"`", [frozen_string(code, node)], CALL_FUNCTIONAL)
        case nodes.InterpolatedXStringNode():
            code.call(dst, SELF_REGISTER, b"`", [interpolated(code, node.parts)], CALL_FUNCTIONAL)
        case nodes.RationalNode():
            rational = node
            once(code, dst, lambda register: _lower_rational(code, rational, register))
        case nodes.ImaginaryNode():
            imaginary = node
            once(code, dst, lambda register: _lower_imaginary(code, imaginary, register))
        case nodes.SourceFileNode():
            code.emit_runtime_call(dst, b"source_file", [code.text(code.unit.source.path, UTF_8)])
            if node.is_frozen():
                code.primitive(b"freeze", [dst])
            elif not node.is_mutable():
                code.primitive(b"string_chill", [dst])
        case nodes.SourceLineNode():
            code.emit_load_integer(dst, code.line)
        case nodes.SourceEncodingNode():
            code.emit_runtime_call(dst, b"encoding_of", [code.text(b"", code.unit.encoding)])
        case _:
            raise code.unit.error(node, b"this syntax is not supported here")
