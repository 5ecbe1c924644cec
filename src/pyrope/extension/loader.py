"""What CRuby loads: the file itself, with a guard at the start of each compiled method, and the bridge behind them."""

import os

from pyrope.extension.edits import Edit, edited
from pyrope.extension.in_place import output
from pyrope.extension.in_place.program import Program
from pyrope.extension.ruby_text import resource, ruby_string
from pyrope.frontend.syntax import nodes
from pyrope.toolchain.inline_c.sources import c_string


def _guard_edits(node: nodes.DefNode, guard: bytes) -> list[Edit]:
    """The guard comes before any `rescue` of the method's own, which the compiled code has too."""
    body = node.body
    if body is None:
        return []
    if isinstance(body, nodes.BeginNode) and body.begin_keyword_loc < 0:
        start = min(each.start for each in body.child_nodes())
        return [(start, start, guard + b"begin "), (node.end_keyword_loc, node.end_keyword_loc, b"end ")]
    if node.equal_loc < 0:
        return [(body.start, body.start, guard)]
    end = body.start + body.length
    return [(body.start, body.start, b"(" + guard), (end, end, b")")]


def _guards(program: Program, bridge: bytes) -> list[Edit]:
    return [
        edit
        for index, method in enumerate(program.entries)
        for edit in _guard_edits(method.node, output.guard(method, index, bridge))
    ]


def bridge_source(original: bytes, program: Program, snippet_edits: list[Edit], profile_path: str) -> bytes:
    source, bridge, recorder = program.tables.source, program.tables.bridge, program.tables.recorder
    edits = [*output.scope_edits(program, bridge), *_guards(program, bridge), *snippet_edits]
    tables = {
        b"FILE_NAME": ruby_string(os.path.basename(source.path)),
        b"SOURCE": ruby_string(original) + b".b",
        b"GUARDED_SOURCE": ruby_string(edited(source.text, edits)),
        **output.ruby_tables(program),
        **(recorder.ruby_tables(profile_path, original, source) if recorder else {}),
    }
    parts = [b"%b = %b\n" % each for each in tables.items()]
    parts += [resource(name) for name in ("bridge.rb", "hooks.rb", "in_place/bridge.rb", "in_place/resolver.rb")]
    if recorder:
        parts.append(resource("in_place/recorder.rb"))
    return b"".join(parts)


def init_source(name: str, bridge_name: str, bridge: bytes) -> str:
    symbol = c_string(f'"Init_{name}"')
    lines = [
        f"#define INIT_SYMBOL {symbol}",
        resource("init.c").decode(),
        f'const char bridge_name[] = "{bridge_name}";',
        "const char bridge_source[] =",
        *(c_string(os.fsdecode(line)) for line in bridge.splitlines(keepends=True)),
    ]
    return "\n".join([*lines, ";\n"])
