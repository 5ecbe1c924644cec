"""Connects the translation to profiles.

With `--record-profile` it emits counters for calls and for the types of their operands. With `--profile` it replaces
the estimated frequencies and hints by those that were counted. profiles.py has the file format.
"""

from dataclasses import replace

from pyrope.extension.in_place import costs
from pyrope.extension.in_place.builder import Builder
from pyrope.extension.in_place.profiles import Label, call_label, method_label
from pyrope.extension.in_place.values import Value
from pyrope.frontend.syntax import nodes


def _label(b: Builder, node: nodes.Node, name: bytes) -> Label:
    return call_label(name, b.tables.source.line_at(max(getattr(node, "message_loc", -1), node.start)))


def enter(b: Builder) -> None:
    if b.tables.recorder:
        b.emit(f"{b.tables.recorder.call_counter(b.place.frame.method)}++;")


def frequency(b: Builder, node: nodes.Node) -> float:
    """How much more often a call runs than was estimated."""
    if not isinstance(node, nodes.CallNode | nodes.YieldNode):
        return 1.0
    label, method, seen = _label(b, node, getattr(node, "name", b"")), b.place.frame.method, b.tables.observations
    if b.tables.recorder:
        b.emit(f"{b.tables.recorder.run_counter(method, label, node.start)}++;")
    calls = seen.calls[method_label(method, b.tables.source)]
    if not calls or method is not b.method or b.place.frame.depth or not b.weight:
        return 1.0
    return max(seen.runs[label] / calls, costs.NEVER) / b.weight


def operands(b: Builder, node: nodes.Node, name: bytes, values: list[Value]) -> list[Value]:
    label, observed = _label(b, node, name), []
    for position, value in enumerate(values):
        if b.tables.recorder:
            counters = b.tables.recorder.operand_counters(b.place.frame.method, label, node.start, position)
            b.emit(f"observe({counters}, {value.tag});")
        hint = b.tables.observations.hints[label, position]
        if hint and not value.is_literal and not value.is_template:
            b.note_use(value, hint)
            value = replace(value, hint=hint)
        observed.append(value)
    return observed
