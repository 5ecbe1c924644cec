"""Lowers Array, Hash and Range literals, including `*` and `**` inside them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyrope.frontend.bytecode import encoder, expressions, literals
from pyrope.frontend.syntax import nodes

if TYPE_CHECKING:
    from pyrope.frontend.bytecode.builder import CodeBuilder

# A long literal is built this many elements at a time, to keep its frame small.
_CHUNK: Final = 64
# This many fixnums go into one string, since an instruction for each takes far more time and memory.
_LEAST_PACKED: Final = 512


def is_splat(node: nodes.Node) -> bool:
    return isinstance(node, nodes.SplatNode | nodes.ForwardingArgumentsNode)


def has_splat(items: list[nodes.Node]) -> bool:
    return len([item for item in items if is_splat(item)]) > 0


def splatted(code: CodeBuilder, node: nodes.Node) -> int:
    """The operand of `*`, which may be the anonymous parameter."""
    if isinstance(node, nodes.SplatNode) and node.expression is not None:
        return expressions.operand(code, node.expression)
    return code.read(code.variable(node, b"*", 0))


def double_splatted(code: CodeBuilder, node: nodes.Node) -> int:
    if isinstance(node, nodes.AssocSplatNode) and node.value is not None:
        return expressions.operand(code, node.value)
    return code.read(code.variable(node, b"**", 0))


def _end_of_run(items: list[nodes.Node], start: int) -> int:
    end = start
    while end < len(items) and end - start < _CHUNK:
        if is_splat(items[end]) or isinstance(items[end], nodes.AssocSplatNode):
            break
        end += 1
    return end


def lower_array(code: CodeBuilder, items: list[nodes.Node], dst: int) -> None:
    if len(items) > 0 and _may_be_no_keywords(items[-1]):
        array = code.scratch(dst)
        top = code.top
        lower_array(code, items[:-1], array)
        code.top = top
        code.runtime(b"append_keywords", [array, expressions.operand(code, items[-1])])
        code.copy(dst, array)
    else:
        _lower_elements(code, items, dst)


def _may_be_no_keywords(node: nodes.Node) -> bool:
    return isinstance(node, nodes.KeywordHashNode) and isinstance(node.elements[0], nodes.AssocSplatNode)


def has_fixed_length(items: list[nodes.Node]) -> bool:
    return not has_splat(items) and not (len(items) > 0 and _may_be_no_keywords(items[-1]))


def _is_table_of_fixnums(code: CodeBuilder, items: list[nodes.Node]) -> bool:
    if len(items) < _LEAST_PACKED:
        return False
    for item in items:  # noqa: SIM110 - the translator to Ruby has no generators
        if not (isinstance(item, nodes.IntegerNode) and literals.is_immediate(code, item)):
            return False
    return True


def _lower_table(code: CodeBuilder, items: list[nodes.Node], dst: int) -> None:
    numbers = [len(items)]
    for item in items:
        assert isinstance(item, nodes.IntegerNode)
        numbers.append(item.value)
    packed = code.text(encoder.pack(numbers), literals.BINARY)
    code.copy(dst, code.primitive(b"array_of_packed_integers", [packed]))


def _lower_elements(code: CodeBuilder, items: list[nodes.Node], dst: int) -> None:
    if _is_table_of_fixnums(code, items):
        _lower_table(code, items, dst)
        return
    start = _end_of_run(items, 0)
    if start == len(items):
        code.reuse_for_operands(dst)
        registers = expressions.operands(code, items)
        code.emit_new_array(code.result(dst), registers)
        return
    array = code.scratch(dst)
    top = code.top
    code.emit_new_array(array, expressions.operands(code, items[:start]))
    while start < len(items):
        code.top = top
        end = _end_of_run(items, start)
        if end == start:
            code.runtime(b"append_splat", [array, splatted(code, items[start])])
            end += 1
        elif end == start + 1:
            code.primitive(b"array_push", [array, expressions.operand(code, items[start])])
        else:
            chunk = code.temporary()
            lower_array(code, items[start:end], chunk)
            code.runtime(b"append_splat", [array, chunk])
        start = end
    code.copy(dst, array)


def lower_hash(code: CodeBuilder, elements: list[nodes.Node], dst: int) -> None:
    start = _end_of_run(elements, 0)
    if start == len(elements):
        code.reuse_for_operands(dst)
        registers = _pairs(code, elements)
        code.emit_new_hash(code.result(dst), registers)
        return
    table = code.scratch(dst)
    top = code.top
    code.emit_new_hash(table, _pairs(code, elements[:start]))
    while start < len(elements):
        code.top = top
        end = _end_of_run(elements, start)
        if end == start:
            code.runtime(b"merge_splat", [table, double_splatted(code, elements[start])])
            end += 1
        else:
            chunk = code.temporary()
            lower_hash(code, elements[start:end], chunk)
            code.runtime(b"merge_splat", [table, chunk])
        start = end
    code.copy(dst, table)


def _pairs(code: CodeBuilder, elements: list[nodes.Node]) -> list[int]:
    items: list[nodes.Node] = []
    for element in elements:
        assert isinstance(element, nodes.AssocNode)
        items.extend([element.key, element.value])
    in_place = expressions.are_effect_free(items)
    # A Hash would copy and freeze a String key anyway.
    return [
        literals.frozen_string(code, item)
        if index % 2 == 0 and isinstance(item, nodes.StringNode)
        else expressions.operand(code, item, in_place)
        for index, item in enumerate(items)
    ]


def lower_range(code: CodeBuilder, node: nodes.RangeNode, dst: int) -> None:
    if _has_string_ends(node) or (_is_fixed_end(node.left) and _is_fixed_end(node.right)):
        literals.once(code, dst, lambda register: _new_range(code, node, register))
    else:
        _new_range(code, node, dst)


def uncached_operand(code: CodeBuilder, node: nodes.Node | None, in_place: bool) -> int:
    """A receiver or a pattern. A Range of numbers there is not cached, so that the optimizer sees its ends."""
    node = expressions.unwrap(node)
    if not isinstance(node, nodes.RangeNode) or _has_string_ends(node):
        return expressions.operand(code, node, in_place)
    register = code.temporary()
    _new_range(code, node, register)
    code.top = register + 1
    return register


def _has_string_ends(node: nodes.RangeNode) -> bool:
    return isinstance(node.left, nodes.StringNode) and isinstance(node.right, nodes.StringNode)


def _is_fixed_end(node: nodes.Node | None) -> bool:
    return node is None or isinstance(node, nodes.IntegerNode | nodes.NilNode)


def _new_range(code: CodeBuilder, node: nodes.RangeNode, dst: int) -> None:
    code.reuse_for_operands(dst)
    if isinstance(node.left, nodes.StringNode) and isinstance(node.right, nodes.StringNode):
        first = literals.frozen_string(code, node.left)
        last = literals.frozen_string(code, node.right)
    else:
        first = expressions.operand(code, node.left, node.right is None or expressions.is_effect_free(node.right))
        last = expressions.operand(code, node.right)
    code.emit_new_range(code.result(dst), first, last, 1 if node.is_exclude_end() else 0)
