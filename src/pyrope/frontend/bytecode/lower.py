"""The entry point of lowering: takes a source text or its syntax tree, and returns a unit image."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyrope.abi.image_format import KIND_EVAL, KIND_FILE
from pyrope.frontend.bytecode import encoder, expressions
from pyrope.frontend.bytecode.builder import DISCARD, RETURN, CodeBuilder
from pyrope.frontend.bytecode.scope import Scope
from pyrope.frontend.bytecode.unit import CompileError, UnitBuilder
from pyrope.frontend.syntax import nodes
from pyrope.frontend.syntax.options import ParseOptions
from pyrope.frontend.syntax.parser import parse
from pyrope.frontend.syntax.source import WARNING_VERBOSE

if TYPE_CHECKING:
    from pyrope.frontend.bytecode.unit import Options
    from pyrope.frontend.syntax.parser import ParseResult


def lower_source(source: bytes, path: bytes, options: Options) -> bytes:
    parse_options = ParseOptions(path)
    parse_options.is_main_script = options.main_script
    if options.core:
        parse_options.frozen_string_literal = 1
    return lower_parsed(parse(source, parse_options), options)


def lower_parsed(parsed: ParseResult, options: Options) -> bytes:
    program = parsed.program
    if program is None:
        raise CompileError(parsed.source, parsed.errors)
    unit = UnitBuilder(parsed, options)
    if options.coverage is not None:
        options.coverage.plan(parsed.source, program)
    _lower_program(unit, parsed, program)
    return encoder.encode(unit)


def _lower_program(unit: UnitBuilder, parsed: ParseResult, program: nodes.ProgramNode) -> None:
    options = unit.options
    scope = Scope(KIND_FILE if options.outer is None else KIND_EVAL, 0, options.outer)
    scope.declare_missing(program.locals)
    code = CodeBuilder(unit, scope, _label(options), parsed.source.first_line, None)
    code.finish_locals()
    if not options.core:
        _report_warnings(code, parsed)
    if options.main_script and parsed.data_offset >= 0:
        path = code.text(parsed.source.path, b"UTF-8")
        contents = code.text(parsed.original_text[parsed.data_offset :], parsed.encoding)
        code.runtime(b"define_data", [path, code.integer(parsed.data_offset), contents])
        code.top = code.first_temporary
    _lower_begin_blocks(code, program.statements)
    expressions.lower(code, program.statements, RETURN)


def _lower_begin_blocks(code: CodeBuilder, statements: nodes.StatementsNode | None) -> None:
    for statement in [] if statements is None else statements.body:
        if isinstance(statement, nodes.PreExecutionNode):
            _lower_begin_blocks(code, statement.statements)
            expressions.lower(code, statement.statements, DISCARD)
        elif isinstance(statement, nodes.WhileNode):  # Under -n and -p the parser wraps the program in one.
            _lower_begin_blocks(code, statement.statements)


def _label(options: Options) -> bytes:
    if options.outer is not None:
        return b""
    return b"<main>" if options.main_script else b"<top (required)>"


def _report_warnings(code: CodeBuilder, parsed: ParseResult) -> None:
    """Whether the parser's warnings show depends on `$VERBOSE` at the time the unit runs.

    The path stays a string of its own, so that images of one text differ in nothing else.
    """
    for warning in parsed.warnings:
        code.locate(warning.start)
        message = parsed.source.warning(warning)
        helper = b"verbose_parser_warning" if warning.level == WARNING_VERBOSE else b"parser_warning"
        code.runtime(helper, [code.text(parsed.source.path, parsed.encoding), code.text(message, parsed.encoding)])
        code.top = code.first_temporary
