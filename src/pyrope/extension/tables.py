"""What both sides are told about the file, as Ruby."""

import re
from collections.abc import Iterable
from importlib.resources import files

from pyrope.extension.outline import ModulePath
from pyrope.extension.plan import Plan
from pyrope.extension.target import Target
from pyrope.frontend.syntax.source import Source


def resource(name: str) -> bytes:
    return files("pyrope.extension").joinpath(name).read_bytes()


def bridge_reference(bridge_name: str) -> bytes:
    return b"::PyropeExtensions::" + bridge_name.encode()


def ruby_string(text: bytes) -> bytes:
    return b'"%b"' % re.sub(rb'[^ -~]|["\\#]', lambda match: b"\\x%02x" % match[0][0], text)


def ruby_symbol(name: bytes) -> bytes:
    return b":" + ruby_string(name)


def ruby_list(items: Iterable[bytes]) -> bytes:
    return b"[%b]" % b", ".join(items)


def ruby_symbols(names: Iterable[bytes]) -> bytes:
    return ruby_list(map(ruby_symbol, names))


def used_names(plan: Plan) -> set[bytes]:
    return {name for entry in plan.entries for name in entry.names}


def paired_modules(plan: Plan, target: Target) -> list[ModulePath]:
    """Object and the file's modules, then those of the core that it names."""
    core = [(name,) for name in sorted(used_names(plan) & target.value_classes)]
    return list(dict.fromkeys([*plan.outline.modules, *core]))


def shared_source(plan: Plan, source: Source) -> bytes:
    lines = sorted({source.line_at(call.start) for call in plan.outline.attribute_calls})
    return b"NAMES = %b\nATTRIBUTE_LINES = %b\nLAST_LINE = %d\nOWN_COUNT = %d\n%b" % (
        ruby_symbols(sorted(used_names(plan))),
        ruby_list(b"%d" % line for line in lines),
        source.line_at(len(source.text)),
        len(plan.outline.modules),
        resource("definitions.rb"),
    )
