"""What a compiled file becomes: its C, the guards in its source, and the tables that bridge.rb reads.

    def self.tarai(x, y, z) = x <= y ? y : ...

becomes, still on one line,

    def self.tarai(x, y, z) = (return BRIDGE.run0(self, x, y, z) if BRIDGE::RUNS0; x <= y ? y : ...)

So CRuby binds the arguments and checks the visibility, and the constant hands the method back to it at no cost.
"""

from pathlib import Path

from pyrope.extension.edits import Edit
from pyrope.extension.in_place.definitions import Body, Definition
from pyrope.extension.in_place.program import Program, entry_function, signature
from pyrope.extension.ruby_text import ruby_list, ruby_string, ruby_symbol, ruby_symbols
from pyrope.frontend.syntax import nodes

C_FOLDER = Path(__file__).parent / "c"
# Runaway recursion must fill the stack. The C compiler must not work out what the library might round otherwise.
_INEXACT = ("pow", "exp", "log", "log2", "log10", "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "tanh", "hypot")
C_FLAGS = ("-fno-plt", "-fno-optimize-sibling-calls", *(f"-fno-builtin-{name}" for name in _INEXACT))


def c_source(program: Program) -> str:
    tables = program.tables
    entries = [entry_function(tables, method, index) for index, method in enumerate(program.entries)]
    counts = [len(tables.sites), len(tables.fields), len(entries), len(tables.literals), len(tables.needs)]
    counts.append(tables.recorder.count if tables.recorder else 0)
    shares = ", ".join(f"{{.share = {program.share_saved(each):.3f}}}" for each in program.entries)
    fields = ", ".join(f"{{.name = {name}}}" for _, name in tables.fields.values())
    registrations = [
        f'  rb_define_singleton_method(module, "run{index}", run{index}, {1 + len(each.parameters) + each.uses_block});'
        for index, each in enumerate(program.entries)
    ]
    parts = [
        '#include "cursors.h"',
        f"Site sites[{counts[0] + 1}];\nField fields[{counts[1] + 1}] = {{{fields}}};",
        f"Entry entries[{counts[2] + 1}] = {{{shares}}};",
        f"long tallies[{counts[5] + 1}];",
        f"VALUE literals[{counts[3]}], intact[{counts[4] + 1}];",
        f"const struct Counts counts = {{{', '.join(map(str, counts))}}};",
        *tables.helpers.values(),
        "\n".join(f"{signature(tables, method)};" for method in program.functions),
        *program.functions.values(),
        *entries,
        "\n".join(["void define_entries(VALUE module) {", *registrations, "}\n"]),
    ]
    return "\n\n".join(parts)


def guard(method: Definition, index: int, bridge: bytes) -> bytes:
    values, block = [b"self", *method.parameters], b""
    if method.uses_block:
        values.append(b"defined?(yield) && true")
    if len(method.yield_counts) == 1:
        listed = b", ".join(b"pyrope_%d" % number for number in range(*method.yield_counts))
        block = b" { |%b| yield(%b) }" % (listed, listed)
    elif method.uses_block:
        block = b" { |*pyrope_all| yield(*pyrope_all) }"
    return b"return %b.run%d(%b)%b if %b::RUNS%d; " % (bridge, index, b", ".join(values), block, bridge, index)


def scope_edits(program: Program, bridge: bytes) -> list[Edit]:
    """Each class body hands its binding over, for the thunks of the methods that are written in it."""
    used = {thunk.method.body_index for thunk in program.tables.thunks}
    starts = {index: _first_statement(program.tables.definitions.bodies[index]) for index in sorted(used)}
    return [
        (start, start, b"%b.keep_scope(%d, ::Kernel.binding); " % (bridge, index)) for index, start in starts.items()
    ]


def _first_statement(body: Body) -> int:
    inside = body.statements if isinstance(body, nodes.ProgramNode) else body.body
    assert inside is not None
    return (inside.statements or inside if isinstance(inside, nodes.BeginNode) else inside).start


def ruby_tables(program: Program) -> dict[bytes, bytes]:
    tables, parsed = program.tables, program.tables.parsed
    frozen = parsed.magic_comment(b"frozen_string_literal")
    header = b"# encoding: %b\n# %b\n" % (parsed.encoding, b"frozen_string_literal: " + frozen if frozen else b"")
    methods = [
        b"[%d, %d, %d, %b]"
        % (
            tables.name_index(each.node.name),
            tables.source.line_at(each.node.start),
            each.body_index,
            b"true" if each.has_super else b"false",
        )
        for each in tables.definitions.methods
    ]
    thunks = [
        b"[%d, %d, %b]"
        % (each.method.index, each.line, ruby_string(b"(%b) %b" % (b", ".join(each.parameters), each.body)))
        for each in tables.thunks
    ]
    sites = [
        b"[%d, %d, %d, %b, %b, %b]"
        % (
            each.thunk,
            each.name,
            each.argument_count,
            ruby_symbols(each.kind.encode().split()),
            ruby_list(b"%d" % method.index for method in each.candidates),
            b"%d" % each.caller.index if each.caller else b"nil",
        )
        for each in tables.sites
    ]
    needs = [
        ruby_list(b"[%b, %b]" % (ruby_string(owner.encode()), ruby_symbol(name.encode())) for owner, name in need)
        for need in tables.needs
    ]
    return {
        b"IS_FORCED": b"true" if tables.is_forced else b"false",
        b"HEADER": ruby_string(header),
        b"LITERALS": ruby_string(b"[%b]" % b",\n".join(tables.literals)),
        b"METHODS": ruby_list(methods),
        b"THUNKS": ruby_list(thunks),
        b"SITES": ruby_list(sites),
        b"NEEDS": ruby_list(needs),
        b"OPERATORS": ruby_symbols(sorted(name.encode() for name in tables.operators)),
        b"IN_PLACE_ENTRIES": ruby_list(b"%d" % each.index for each in program.entries),
    }
