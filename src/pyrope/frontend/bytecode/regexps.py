"""Lowers Regexp literals, `if /x/` (which matches `$_`) and `/(?<name>.)/ =~ text` (which assigns `name`).

A pattern is compiled when its literal is first evaluated, so that is when an invalid one raises SyntaxError.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyrope.abi.image_format import FRAME_LAST_LINE
from pyrope.frontend.bytecode import expressions, literals, places, variables
from pyrope.frontend.bytecode.assembler import Label
from pyrope.frontend.syntax import nodes

if TYPE_CHECKING:
    from typing import TypeAlias

    from pyrope.frontend.bytecode.builder import CodeBuilder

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
# Makes a mistake in the pattern a SyntaxError.
_NOT_INTERPOLATED: Final = 0x80
# How `Runtime.regexp` is told of `/u`, `/e` and `/s`.
_UTF_8: Final = 0x100
_EUC_JP: Final = 0x200
_WINDOWS_31J: Final = 0x300

_MOST_MARKED_PARTS: Final = 30


def lower_regexp(code: CodeBuilder, node: _Literal, dst: int) -> None:
    if isinstance(node, nodes.RegularExpressionNode | nodes.MatchLastLineNode):
        literals.once(code, dst, lambda register: _compile(code, node, register))
    elif node.is_once():
        _compile_once(code, node, dst)
    else:
        _compile(code, node, code.result(dst))


def _compile_once(code: CodeBuilder, node: _Literal, dst: int) -> None:
    """Another thread may evaluate a `/o` literal during its interpolation. The first to finish settles the value."""
    register = code.scratch(dst)
    slot = code.cache_slot()
    done = Label()
    code.emit_load_cached(register, slot, done)
    _compile(code, node, register)
    code.emit_load_cached(register, slot, done)
    code.emit_store_cached(slot, register)
    code.land(done)
    code.copy(dst, register)


def _compile(code: CodeBuilder, node: _Literal, dst: int) -> None:
    options = _options(node) | _encoding_option(node)
    if isinstance(node, nodes.RegularExpressionNode | nodes.MatchLastLineNode):
        options |= _NOT_INTERPOLATED
        source = code.text(node.unescaped, code.unit.encoding)
    else:
        start = code.text(b"", code.unit.encoding)
        parts = literals.list_parts(code, node.parts)
        written = code.integer(_written_parts(node.parts))
        source = code.runtime(b"regexp_source", [start, parts, written, code.integer(options)])
    code.emit_runtime_call(dst, b"regexp", [source, code.integer(options)])


def _written_parts(parts: list[nodes.Node]) -> int:
    """A bit for each of the first parts that is plain text, in which a mistake is a SyntaxError."""
    bits = 0
    for index in range(min(len(parts), _MOST_MARKED_PARTS)):
        if isinstance(parts[index], nodes.StringNode):
            bits |= 1 << index
    return bits


def _encoding_option(node: _Literal) -> int:
    if node.is_utf_8():
        return _FIXEDENCODING | _UTF_8
    if node.is_euc_jp():
        return _FIXEDENCODING | _EUC_JP
    return _FIXEDENCODING | _WINDOWS_31J if node.is_windows_31j() else 0


def _options(node: _Literal) -> int:
    return (
        (_IGNORECASE if node.is_ignore_case() else 0)
        | (_EXTENDED if node.is_extended() else 0)
        | (_MULTILINE if node.is_multi_line() else 0)
        | (_NOENCODING if node.is_ascii_8bit() else 0)
    )


def lower_last_line_match(code: CodeBuilder, node: _Literal, dst: int) -> None:
    """`if /x/` matches `$_`."""
    regexp = code.temporary()
    lower_regexp(code, node, regexp)
    line = code.temporary()
    code.emit_get_frame_local(line, FRAME_LAST_LINE)
    code.call(code.result(dst), regexp, b"=~", [line])


def lower_named_captures(code: CodeBuilder, node: nodes.MatchWriteNode, dst: int) -> None:
    """`/(?<name>.)/ =~ text` assigns `name`."""
    position = code.scratch(dst)
    expressions.lower(code, node.call, position)
    last_match = variables.last_match(code)
    top = code.top
    for target in node.targets:
        assert isinstance(target, nodes.LocalVariableTargetNode)
        places.assign(code, target, code.runtime(b"match_named", [last_match, code.symbol(target.name)]))
        code.top = top
    code.copy(dst, position)
