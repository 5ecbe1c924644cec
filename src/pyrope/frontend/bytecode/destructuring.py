"""Lowers multiple assignment, such as `a, (b, *c) = values`.

The targets' receivers are evaluated first, then the values, and then the targets are assigned from left to right.
`a, b = b, a` makes no Array unless its result is used.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyrope.frontend.bytecode import containers, expressions, places
from pyrope.frontend.bytecode.assembler import Label
from pyrope.frontend.bytecode.builder import DISCARD
from pyrope.frontend.syntax import nodes

if TYPE_CHECKING:
    from pyrope.frontend.bytecode.builder import CodeBuilder


def lower_multiple_assignment(code: CodeBuilder, node: nodes.MultiWriteNode, dst: int) -> None:
    targets = places.nested(code, node)
    value = node.value
    if dst == DISCARD and isinstance(value, nodes.ArrayNode) and containers.has_fixed_length(value.elements):
        _distribute(code, targets, expressions.operands(code, value.elements, False))
    else:
        source = expressions.operand(code, value, dst == DISCARD)
        spread(code, targets, source)
        code.copy(dst, source)


def _distribute(code: CodeBuilder, targets: places.Nested, values: list[int]) -> None:
    """Assigns values that are in registers already, with no Array."""
    while len(values) < len(targets.lefts) + len(targets.rights):
        values.append(code.nil())
    start = len(targets.lefts)
    end = len(values) - len(targets.rights)
    arranged = values[:start]
    if targets.rest is not None:
        rest = code.temporary()
        code.emit_new_array(rest, values[start:end])
        arranged.append(rest)
    _write_all(code, _in_order(targets), arranged + values[end:])


def spread(code: CodeBuilder, targets: places.Nested, source: int) -> None:
    array = code.temporary()
    top = code.top
    converted = Label()
    code.emit_move(array, source)
    code.emit_branch_if(code.primitive(b"array?", [array]), converted)
    code.emit_runtime_call(array, b"destructure_in_core" if code.unit.core else b"destructure", [array])
    code.land(converted)
    code.top = top
    ordered = _in_order(targets)
    # Assigning anything but a local may change the Array, so then every element is read first.
    direct = len([place for place in ordered if _register_of(place) == DISCARD]) == 0
    values = [_register_of(place) if direct else code.temporary() for place in ordered]
    _read_elements(code, targets, array, values)
    _write_all(code, ordered, values)


def _read_elements(code: CodeBuilder, targets: places.Nested, array: int, values: list[int]) -> None:
    before = len(targets.lefts)
    after = len(targets.rights)
    index = code.temporary()
    for position in range(before):
        code.emit_load_integer(index, position)
        code.emit_primitive(values[position], b"array_at", [array, index])
    if targets.rest is None and after == 0:
        return
    bounds = [array, code.integer(before), code.integer(after)]
    if targets.rest is not None:
        code.emit_runtime_call(values[before], b"middle_elements", bounds)
    for position in range(after):
        code.emit_load_integer(index, position)
        code.emit_runtime_call(values[len(values) - after + position], b"trailing_element", [*bounds, index])


def _register_of(place: places.Place) -> int:
    return place.variable.register if isinstance(place, places.Local) and place.variable.depth == 0 else DISCARD


def _in_order(targets: places.Nested) -> list[places.Place]:
    return targets.lefts + ([] if targets.rest is None else [targets.rest]) + targets.rights


def _write_all(code: CodeBuilder, targets: list[places.Place], values: list[int]) -> None:
    top = code.top
    for position, place in enumerate(targets):
        place.write(code, values[position])
        code.top = top
