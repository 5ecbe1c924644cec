"""Regexp literals, and the two ways in which one matches by itself."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyrope.bytecode import expressions, literals, places, variables
from pyrope.bytecode.format import FRAME_LAST_LINE
from pyrope.syntax import nodes

if TYPE_CHECKING:
    from typing import TypeAlias

    from pyrope.bytecode.builder import Builder

    _Literal: TypeAlias = (
        nodes.RegularExpressionNode
        | nodes.InterpolatedRegularExpressionNode
        | nodes.MatchLastLineNode
        | nodes.InterpolatedMatchLastLineNode
    )

# The values of Regexp's constants.
_IGNORECASE: Final = 1
_EXTENDED: Final = 2
_MULTILINE: Final = 4
_FIXEDENCODING: Final = 16
_NOENCODING: Final = 32


def lower_regexp(code: Builder, node: _Literal, dst: int) -> None:
    if isinstance(node, nodes.RegularExpressionNode | nodes.MatchLastLineNode) or node.is_once():
        literals.once(code, dst, lambda register: _compile(code, node, register))
    else:
        _compile(code, node, code.result(dst))


def _compile(code: Builder, node: _Literal, dst: int) -> None:
    encoding = _named_encoding(node)
    options = _options(node) | (_FIXEDENCODING if encoding != b"" else 0)
    if encoding == b"":
        encoding = literals.BINARY if node.is_ascii_8bit() else code.unit.encoding
    if isinstance(node, nodes.RegularExpressionNode | nodes.MatchLastLineNode):
        code.emit_runtime_call(dst, b"regexp_literal", [code.text(node.unescaped, encoding), code.integer(options)])
        return
    parts: list[int] = []
    for part in node.parts:
        if isinstance(part, nodes.StringNode):
            parts.append(code.text(part.unescaped, encoding))
        else:
            parts.extend(literals.lower_parts(code, [part]))
    source = code.temporary()
    code.emit_interpolate(source, encoding, parts)
    code.emit_runtime_call(dst, b"regexp", [source, code.integer(options)])


def _named_encoding(node: _Literal) -> bytes:
    if node.is_utf_8():
        return literals.UTF_8
    if node.is_euc_jp():
        return b"EUC-JP"
    return b"Windows-31J" if node.is_windows_31j() else b""


def _options(node: _Literal) -> int:
    return (
        (_IGNORECASE if node.is_ignore_case() else 0)
        | (_EXTENDED if node.is_extended() else 0)
        | (_MULTILINE if node.is_multi_line() else 0)
        | (_NOENCODING if node.is_ascii_8bit() else 0)
    )


def lower_last_line_match(code: Builder, node: _Literal, dst: int) -> None:
    """`if /x/` matches `$_`."""
    regexp = code.temporary()
    lower_regexp(code, node, regexp)
    line = code.temporary()
    code.emit_get_frame_local(line, FRAME_LAST_LINE)
    code.call(code.result(dst), regexp, b"=~", [line])


def lower_named_captures(code: Builder, node: nodes.MatchWriteNode, dst: int) -> None:
    """`/(?<name>.)/ =~ text` assigns `name`."""
    position = code.scratch(dst)
    expressions.lower(code, node.call, position)
    last_match = variables.last_match(code)
    top = code.top
    for target in node.targets:
        assert isinstance(target, nodes.LocalVariableTargetNode)
        places.assign(code, target, code.runtime(b"named_capture", [last_match, code.symbol(target.name)]))
        code.top = top
    code.copy(dst, position)
