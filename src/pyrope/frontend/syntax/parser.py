"""Parses a source text: `parse(b"1 + 2", ParseOptions(b"app.rb")).program`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyrope.frontend.syntax import corrections, nodes, prism
from pyrope.frontend.syntax.cursor import Cursor
from pyrope.frontend.syntax.options import RUBY_3_4, RUBY_4_0
from pyrope.frontend.syntax.source import ERROR_SYNTAX, Diagnostic, Source

if TYPE_CHECKING:
    from pyrope.frontend.syntax.options import ParseOptions

# Prism is WebAssembly, so the text and its tree have to share 4 GB.
_MOST_MEGABYTES: Final = 256

_SIGNATURE_LENGTH: Final = 9


class MagicComment:
    def __init__(self, key: bytes, value: bytes) -> None:
        self.key = key
        self.value = value


class ParseResult:
    def __init__(self, source: Source, encoding: bytes) -> None:
        # Its text may have gained parentheses: see corrections.py. The nodes' offsets refer to that text.
        self.source = source
        self.original_text = source.text
        self.encoding = encoding
        self.magic_comments: list[MagicComment] = []
        # Where what follows the `__END__` line starts in the original text, or -1.
        self.data_offset = -1
        self.errors: list[Diagnostic] = []
        self.warnings: list[Diagnostic] = []
        # None exactly when there are errors.
        self.program: nodes.ProgramNode | None = None

    def magic_comment(self, key: bytes) -> bytes | None:
        for comment in self.magic_comments:
            if comment.key == key:
                return comment.value
        return None


def parse(text: bytes, options: ParseOptions) -> ParseResult:
    if len(text) > _MOST_MEGABYTES << 20:
        return _refusal(text, options, b"the source is larger than %d MB" % _MOST_MEGABYTES)
    if corrections.may_start_line_with_logical_name(text):
        result = _parse(text, options, RUBY_3_4)
        if result.program is not None:
            return result
    return _parse(text, options, RUBY_4_0)


def _parse(text: bytes, options: ParseOptions, version: int) -> ParseResult:
    data = prism.serialize_parse(text, options.serialize(version))
    if data is None:
        return _refusal(text, options, b"the source is nested too deeply, or too large for the parser's memory")
    cursor = Cursor(data, text)
    cursor.position = _SIGNATURE_LENGTH
    encoding = cursor.text()
    first_line = cursor.signed_number()
    line_starts = [cursor.number() for _ in range(cursor.number())]
    result = ParseResult(Source(options.path, text, first_line, line_starts), encoding)
    _skip_comments(cursor)
    for _ in range(cursor.number()):
        result.magic_comments.append(MagicComment(cursor.source_slice(), cursor.source_slice()))
    marker = cursor.optional_location()
    if marker >= 0:
        newline = text.find(b"\n", marker)
        result.data_offset = len(text) if newline < 0 else newline + 1
    result.errors = _read_diagnostics(cursor)
    result.warnings = _read_diagnostics(cursor)
    program = _read_program(cursor)
    corrected = corrections.with_parentheses(text, program, cursor.suspects)
    if corrected is not None:
        result = _parse(corrected, options, version)
        result.original_text = text
        if result.data_offset >= 0:
            result.data_offset -= len(corrected) - len(text)
    elif len(result.errors) == 0:
        corrections.scale_rationals(text, cursor.suspects)
        result.program = program
    return result


def _refusal(text: bytes, options: ParseOptions, reason: bytes) -> ParseResult:
    result = ParseResult(Source(options.path, text[: max(text.find(b"\n"), 0)], options.line, [0]), b"UTF-8")
    result.errors.append(Diagnostic(reason, 0, 0, ERROR_SYNTAX))
    return result


def _skip_comments(cursor: Cursor) -> None:
    for _ in range(cursor.number()):
        cursor.number()
        cursor.location()


def _read_diagnostics(cursor: Cursor) -> list[Diagnostic]:
    diagnostics: list[Diagnostic] = []
    for _ in range(cursor.number()):
        cursor.number()
        diagnostics.append(Diagnostic(cursor.text(), cursor.number(), cursor.number(), cursor.byte()))
    return diagnostics


def _read_program(cursor: Cursor) -> nodes.ProgramNode:
    cursor.read_pool(cursor.word(), cursor.number())
    program: nodes.ProgramNode = nodes.read_node(cursor)
    return program
