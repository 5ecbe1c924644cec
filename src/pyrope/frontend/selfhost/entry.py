"""The interface that core/front_end/compiler.rb calls to compile a text at run time.

It is the root of the translation: this module and all that it imports become Ruby.
"""

from __future__ import annotations

from pyrope.frontend.bytecode.coverage import Instrumentation
from pyrope.frontend.bytecode.lower import lower_parsed
from pyrope.frontend.bytecode.scope import Scope
from pyrope.frontend.bytecode.unit import CompileError, Options
from pyrope.frontend.syntax import options
from pyrope.frontend.syntax.options import ParseOptions, VisibleLocals
from pyrope.frontend.syntax.parser import ParseResult, parse
from pyrope.frontend.syntax.source import WARNING_VERBOSE


class Job:
    """One text to compile. `run` leaves either an image or an error."""

    def __init__(self, path: bytes, line: int, encoding: bytes, frozen_string_literal: int, joke: bool) -> None:
        self.parsing = ParseOptions(path)
        self.parsing.line = line
        self.parsing.encoding = encoding
        self.parsing.frozen_string_literal = frozen_string_literal
        self.lowering = Options(joke=joke)
        self.error: CompileError | None = None
        self.uses_primitives = False
        self.parsed: ParseResult | None = None

    def as_main_script(self, command_line: int) -> Job:
        self.parsing.command_line = command_line
        self.parsing.is_main_script = command_line & options.FLAG_E == 0
        self.lowering.main_script = True
        return self

    def as_core(self) -> Job:
        self.parsing.frozen_string_literal = 1
        self.lowering.core = True
        return self

    def as_eval(self, around: RunningScope) -> Job:
        self.lowering.outer = around.scope
        self.parsing.scopes = around.for_parser
        return self

    def with_coverage(
        self, table: int, line_count: int, next_counter: int, lines: bool, oneshot_lines: bool, branches: bool
    ) -> Job:
        coverage = Instrumentation(table, line_count, next_counter)
        coverage.measures_lines = lines or oneshot_lines
        coverage.counts_statements = oneshot_lines
        coverage.measures_branches = branches
        self.lowering.coverage = coverage
        return self

    def coverage_numbers(self) -> list[int]:
        assert self.lowering.coverage is not None
        return self.lowering.coverage.numbers()

    def run(self, text: bytes) -> bytes | None:
        parsed = parse(text, self.parsing)
        self.uses_primitives = parsed.magic_comment(b"primitives") == b"true" and not self.lowering.core
        try:
            return lower_parsed(parsed, self.lowering)
        except CompileError as error:
            self.error = error
            self.parsed = parsed
            return None

    def declaration(self, name: bytes) -> bytes:
        """The image of a code that only has this variable, whose name may be a keyword."""
        parsed = parse(b"", self.parsing)
        assert parsed.program is not None
        parsed.program.locals = [name]
        return lower_parsed(parsed, self.lowering)

    def has_inline_c(self) -> bool:
        return self.uses_primitives

    def warnings(self, is_verbose: bool) -> list[bytes]:
        """Those of a text that has errors too, and so no image to report them."""
        parsed = self.parsed
        assert parsed is not None
        return [parsed.source.warning(each) for each in parsed.warnings if is_verbose or each.level != WARNING_VERBOSE]

    def error_message(self) -> bytes:
        assert self.error is not None
        return self.error.message

    def first_problem(self) -> bytes:
        assert self.error is not None
        return self.error.diagnostics[0].message

    def error_level(self) -> int:
        assert self.error is not None
        return self.error.diagnostics[0].level


class RunningScope:
    """The scope of a code that is loaded. `counts` run from its required parameters to its block's register."""

    def __init__(
        self, kind: int, flags: int, counts: list[int], names: list[bytes], outer: RunningScope | None
    ) -> None:
        scope = Scope(kind, flags, None if outer is None else outer.scope)
        scope.required = counts[0]
        scope.optional = counts[1]
        scope.rest = counts[2]
        scope.post = counts[3]
        scope.keywords = counts[4]
        scope.keywords_required = [1] * counts[4]  # `super` passes on all of them
        scope.keyword_rest = counts[5]
        scope.block_register = counts[6]
        for name in names:
            scope.declare(name)
        self.scope: Scope = scope
        self.for_parser: list[VisibleLocals] = [] if outer is None else outer.for_parser.copy()
        self.for_parser.append(_for_parser(scope))


def _for_parser(scope: Scope) -> VisibleLocals:
    forwarding = options.FORWARDS_POSITIONALS if b"*" in scope.registers else 0
    forwarding += options.FORWARDS_KEYWORDS if b"**" in scope.registers else 0
    forwarding += options.FORWARDS_BLOCK if b"&" in scope.registers else 0
    if forwarding == options.FORWARDS_POSITIONALS + options.FORWARDS_KEYWORDS + options.FORWARDS_BLOCK:
        forwarding += options.FORWARDS_ALL
    return VisibleLocals(
        [name for name in scope.names if len(name) > 0 and not _is_numbered_parameter(name)], forwarding
    )


def _is_numbered_parameter(name: bytes) -> bool:
    return len(name) == 2 and name[0] == ord("_") and ord("1") <= name[1] <= ord("9")
