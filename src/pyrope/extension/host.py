"""What CRuby loads: the file itself, with a guard at the start of each entry, and the C that the guards call.

    def self.tarai(x, y, z) = x <= y ? y : ...

becomes, still on one line,

    def self.tarai(x, y, z) = (BRIDGE == (result = BRIDGE.enter0(self, x, y, z)) or return result; x <= y ? y : ...)

So CRuby binds the arguments and checks the visibility, and runs the method's own body whenever the guest declines.
"""

import os

from pyrope.extension.plan import Entry, Plan
from pyrope.extension.tables import (
    paired_modules,
    resource,
    ruby_list,
    ruby_string,
    ruby_symbol,
    ruby_symbols,
    shared_source,
)
from pyrope.extension.target import Target
from pyrope.inline_c.sources import c_string
from pyrope.syntax import nodes
from pyrope.syntax.source import Source

# From one offset to another, and what replaces that.
Edit = tuple[int, int, bytes]


def bridge_reference(bridge_name: str) -> bytes:
    return b"::PyropeExtensions::" + bridge_name.encode()


def guards(plan: Plan, bridge_name: str) -> list[Edit]:
    return [edit for index, entry in enumerate(plan.entries) for edit in _guard(index, entry, bridge_name)]


def _guard(index: int, entry: Entry, bridge_name: str) -> list[Edit]:
    bridge, node = bridge_reference(bridge_name), entry.method.node
    values = b", ".join([b"self", *(parameter.name for parameter in entry.parameters)])
    guard = b"%b == (pyrope_result = %b.enter%d(%b)) or return pyrope_result; " % (bridge, bridge, index, values)
    if entry.has_super:
        guard = b"defined?(yield) or " + guard
    body = node.body.statements if isinstance(node.body, nodes.BeginNode) else node.body
    if body is None:
        return []
    if node.equal_loc < 0:
        return [(body.start, body.start, guard)]
    end = body.start + body.length
    return [(body.start, body.start, b"(" + guard), (end, end, b")")]


def edited(text: bytes, edits: list[Edit]) -> bytes:
    parts, position = [], 0
    for start, end, replacement in sorted(edits, key=lambda edit: edit[:2]):
        parts += [text[position:start], replacement]
        position = end
    return b"".join([*parts, text[position:]])


def bridge_source(plan: Plan, source: Source, target: Target, edits: list[Edit]) -> bytes:
    modules = paired_modules(plan, target)
    holders = [(constant.scope.path, constant.node.name) for constant in plan.outline.constants]
    holders += [(path[:-1], path[-1]) for path in modules if path]
    entries = [
        ruby_list(
            [
                ruby_string(entry.method.title.encode()),
                ruby_symbols(sorted(entry.names)),
                b"true" if entry.uses_module_state else b"false",
            ]
        )
        for entry in plan.entries
    ]
    tables = {
        b"FILE_NAME": ruby_string(os.path.basename(source.path)),
        b"SOURCE": ruby_string(source.text) + b".b",
        b"GUARDED_SOURCE": ruby_string(edited(source.text, edits)),
        b"MODULE_PATHS": ruby_list(map(ruby_symbols, modules)),
        b"CORE_NAMES": ruby_symbols(sorted(target.value_classes)),
        b"CONSTANTS": ruby_list(
            b"[%d, %b]" % (modules.index(path), ruby_symbol(name)) for path, name in dict.fromkeys(holders)
        ),
        b"ENTRIES": ruby_list(entries),
    }
    assignments = b"".join(b"%b = %b\n" % each for each in tables.items())
    return assignments + shared_source(plan, source) + resource("bridge.rb")


def host_source(plan: Plan, name: str, bridge_name: str, bridge: bytes) -> str:
    symbol = c_string(f'"Init_{name}"')
    lines = [
        f"#define INIT_SYMBOL {symbol}",
        resource("host.c").decode(),
        f'const char bridge_name[] = "{bridge_name}";',
        "const char bridge_source[] =",
        *(c_string(os.fsdecode(line)) for line in bridge.splitlines(keepends=True)),
        ";",
    ]
    definitions = []
    for index, entry in enumerate(plan.entries):
        values = [f"value{number}" for number in range(len(entry.parameters) + 1)]
        parameters = ", ".join(f"VALUE {value}" for value in values)
        call = f"call_guest({index}, {len(values)}, (VALUE[]){{{', '.join(values)}}})"
        lines.append(f"static VALUE enter{index}(VALUE self, {parameters}) {{ return {call}; }}")
        definitions.append(f'  rb_define_singleton_method(bridge, "enter{index}", enter{index}, {len(values)});')
    return "\n".join([*lines, "static void define_entries(void) {", *definitions, "}\n"])
