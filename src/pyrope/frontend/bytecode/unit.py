"""The state shared by all the codes of one source file while it is lowered: options, strings and the list of codes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyrope.frontend.bytecode.assembler import StringTable
from pyrope.frontend.syntax.error_listing import describe
from pyrope.frontend.syntax.source import ERROR_SYNTAX, Diagnostic

if TYPE_CHECKING:
    from pyrope.frontend.bytecode.builder import CodeBuilder
    from pyrope.frontend.bytecode.coverage import Instrumentation
    from pyrope.frontend.bytecode.scope import Scope
    from pyrope.frontend.syntax.nodes import Node
    from pyrope.frontend.syntax.parser import ParseResult
    from pyrope.frontend.syntax.source import Source


class Options:
    def __init__(
        self, core: bool = False, joke: bool = False, main_script: bool = False, outer: Scope | None = None
    ) -> None:
        """`outer` makes the source the text of an `eval` in that scope."""
        self.core = core
        self.joke = joke
        self.main_script = main_script
        self.outer = outer
        self.coverage: Instrumentation | None = None


class CompileError(Exception):
    """The source is not valid Ruby. `message` is that of the SyntaxError, with the lines and their carets."""

    def __init__(self, source: Source, diagnostics: list[Diagnostic]) -> None:
        self.path = source.path
        self.line = source.line_at(diagnostics[0].start)
        self.message = describe(source, diagnostics)
        self.diagnostics = diagnostics


def _defines_block_given(text: bytes) -> bool:
    return text.find(b"def block_given?") >= 0 or text.find(b"def self.block_given?") >= 0


class UnitBuilder:
    def __init__(self, parsed: ParseResult, options: Options) -> None:
        self.source = parsed.source
        self.encoding = parsed.encoding
        self.options = options
        self.core = options.core
        self.has_inline_c = not options.core and parsed.magic_comment(b"primitives") == b"true"
        # Then `block_given?` is a call like any other, and not a test of the block's register.
        self.defines_block_given = not options.core and _defines_block_given(parsed.source.text)
        self.strings = StringTable()
        self.strings.index_of(parsed.source.path)
        self.codes: list[CodeBuilder] = []

    def error(self, node: Node, message: bytes) -> CompileError:
        return CompileError(self.source, [Diagnostic(message, node.start, node.length, ERROR_SYNTAX)])

    def mangle(self, name: bytes) -> bytes:
        """The name of a method, an instance variable or a Symbol: in the core, `__name` is the hidden `%name`."""
        if not self.core or name.endswith(b"__"):
            return name
        if name.startswith(b"__"):
            return b"%" + name[2:]
        if name.startswith(b"@__"):
            return b"@%" + name[3:]
        return name
