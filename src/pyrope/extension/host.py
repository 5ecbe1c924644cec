"""CRuby's side of the methods that run on copies. A method's guard,

    (BRIDGE == (result = BRIDGE.enter0(self, x, y, z)) or return result) if BRIDGE::COPIES0

lets what follows it run whenever the guest declines.
"""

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
from pyrope.frontend.syntax.source import Source


def guard(index: int, entry: Entry, bridge: bytes) -> bytes:
    values = b", ".join([b"self", *(parameter.name for parameter in entry.parameters)])
    offer = b"%b == (pyrope_result = %b.enter%d(%b)) or return pyrope_result" % (bridge, bridge, index, values)
    return b"(%b) if %b::COPIES%d%b; " % (offer, bridge, index, b" && !defined?(yield)" * entry.has_super)


def bridge_source(plan: Plan, source: Source, target: Target, method_indexes: dict[int, int]) -> bytes:
    modules = paired_modules(plan, target)
    holders = [(constant.scope.path, constant.node.name) for constant in plan.outline.constants]
    holders += [(path[:-1], path[-1]) for path in modules if path]
    entries = [
        ruby_list(
            [
                ruby_string(entry.method.title.encode()),
                ruby_symbols(sorted(entry.names)),
                b"true" if entry.uses_module_state else b"false",
                b"%d" % method_indexes[entry.method.node.start],
            ]
        )
        for entry in plan.entries
    ]
    tables = {
        b"MODULE_PATHS": ruby_list(map(ruby_symbols, modules)),
        b"CORE_NAMES": ruby_symbols(sorted(target.value_classes)),
        b"CONSTANTS": ruby_list(
            b"[%d, %b]" % (modules.index(path), ruby_symbol(name)) for path, name in dict.fromkeys(holders)
        ),
        b"ENTRIES": ruby_list(entries),
    }
    assignments = b"".join(b"%b = %b\n" % each for each in tables.items())
    return assignments + shared_source(plan, source) + resource("copying.rb")


def host_source(plan: Plan) -> str:
    lines = [resource("host.c").decode()]
    definitions = []
    for index, entry in enumerate(plan.entries):
        values = [f"value{number}" for number in range(len(entry.parameters) + 1)]
        parameters = ", ".join(f"VALUE {value}" for value in values)
        call = f"call_guest({index}, {len(values)}, (VALUE[]){{{', '.join(values)}}})"
        lines.append(f"static VALUE enter{index}(VALUE self, {parameters}) {{ return {call}; }}")
        definitions.append(f'  rb_define_singleton_method(bridge, "enter{index}", enter{index}, {len(values)});')
    return "\n".join([*lines, "static void define_guest_entries(void) {", *definitions, "}\n"])
