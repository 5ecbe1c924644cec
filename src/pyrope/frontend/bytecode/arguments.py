"""Lowers the arguments and the block of a call, a `super` or a `yield`.

Plain arguments and keywords with literal names each get a register. With a `*`, all the positional arguments are
gathered in one Array, and with a `**` all the keywords in one Hash. The instruction's flags say which form it has.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyrope.abi.image_format import (
    CALL_IMPLICIT_SUPER,
    CALL_KEYWORD_SPLAT,
    CALL_SPLAT,
    FIRST_LOCAL_REGISTER,
    KIND_METHOD,
    NO_REGISTER,
)
from pyrope.frontend.bytecode import blocks, containers, expressions, literals
from pyrope.frontend.bytecode.assembler import Label
from pyrope.frontend.syntax import nodes

if TYPE_CHECKING:
    from pyrope.frontend.bytecode.builder import CodeBuilder


class Arguments:
    """The operands of a calling instruction."""

    def __init__(self) -> None:
        self.flags = 0
        self.registers: list[int] = []
        self.keywords: list[bytes] = []
        self.block = NO_REGISTER
        self.block_breaks = False

    def followed_by(self, code: CodeBuilder, value: int) -> list[int]:
        """The registers, with the value of an assignment as one more argument. A splatted Array is extended."""
        if self.flags & CALL_SPLAT == 0:
            return [*self.registers, value]
        code.primitive(b"array_push", [self.registers[0], value])
        return self.registers

    def attach(self, code: CodeBuilder, block: CodeBuilder) -> None:
        self.block = code.temporary()
        self.block_breaks = block.has_break
        code.emit_make_block(self.block, block.index, 0)


def items_of(node: nodes.ArgumentsNode | None) -> list[nodes.Node]:
    return [] if node is None else node.arguments


def is_effect_free_block(block: nodes.Node | None) -> bool:
    return not isinstance(block, nodes.BlockArgumentNode) or block.expression is None


def lower(code: CodeBuilder, items: list[nodes.Node], block: nodes.Node | None, used_at_once: bool = True) -> Arguments:
    """Without `used_at_once` other code may run before the call, so the registers and a splatted Array are copies."""
    result = Arguments()
    in_place = used_at_once and is_effect_free_block(block)
    last = items[-1] if len(items) > 0 else None
    if isinstance(last, nodes.KeywordHashNode):
        shared = used_at_once and _only_reads(block) and _only_reads(last)
        _lower_positionals(code, result, items[:-1], in_place and expressions.is_effect_free(last), shared)
        _lower_keywords(code, result, last.elements, in_place, _only_reads(block))
    else:
        _lower_positionals(code, result, items, in_place, used_at_once and _only_reads(block))
    if isinstance(last, nodes.ForwardingArgumentsNode):
        result.flags |= CALL_KEYWORD_SPLAT
        result.registers.append(containers.double_splatted(code, last))
        result.block = code.read(code.variable(last, b"&", 0))
    if isinstance(block, nodes.BlockNode):
        result.attach(code, blocks.lower_block(code, block, False))
    elif isinstance(block, nodes.BlockArgumentNode):
        result.block = _lower_block_argument(code, block)
    return result


def _only_reads(node: nodes.Node | None) -> bool:
    """Whether a later argument leaves alone an Array or a Hash that was splatted before it."""
    if isinstance(node, nodes.BlockArgumentNode):
        return node.expression is None or expressions.is_effect_free(node.expression)
    if isinstance(node, nodes.KeywordHashNode):
        first = node.elements[0]
        if len(node.elements) == 1 and isinstance(first, nodes.AssocSplatNode):
            return first.value is None or expressions.is_effect_free(first.value)
        return expressions.is_effect_free(node)
    return True


def _lower_positionals(
    code: CodeBuilder, result: Arguments, items: list[nodes.Node], in_place: bool, shared: bool
) -> None:
    if not containers.has_splat(items):
        result.registers = expressions.operands(code, items, in_place)
        return
    array = code.temporary()
    if shared and len(items) == 1:
        _convert(code, array, containers.splatted(code, items[0]), b"array?", b"splat")
    else:
        containers.lower_array(code, items, array)
    code.top = array + 1
    result.flags |= CALL_SPLAT
    result.registers.append(array)


def _convert(code: CodeBuilder, dst: int, source: int, test: bytes, helper: bytes) -> None:
    done = Label()
    code.emit_move(dst, source)
    code.emit_branch_if(code.primitive(test, [dst]), done)
    code.emit_runtime_call(dst, helper, [dst])
    code.land(done)


def _lower_keywords(
    code: CodeBuilder, result: Arguments, elements: list[nodes.Node], in_place: bool, shared: bool
) -> None:
    # Of a repeated name the last counts.
    positions: dict[bytes, int] = {}
    names: list[bytes] = []
    values: list[nodes.Node] = []
    for element in elements:
        if isinstance(element, nodes.AssocNode):
            key = element.key
            if isinstance(key, nodes.SymbolNode) and literals.is_plain_symbol(code, key):
                positions[key.unescaped] = len(names)
                names.append(key.unescaped)
                values.append(element.value)
    if len(names) == len(elements):
        for position, register in enumerate(expressions.operands(code, values, in_place)):
            if positions[names[position]] == position:
                result.keywords.append(names[position])
                result.registers.append(register)
        return
    table = code.temporary()
    if shared and len(elements) == 1 and isinstance(elements[0], nodes.AssocSplatNode):
        _convert(code, table, containers.double_splatted(code, elements[0]), b"hash?", b"double_splat")
    else:
        containers.lower_hash(code, elements, table)
    code.top = table + 1
    result.flags |= CALL_KEYWORD_SPLAT
    result.registers.append(table)


def _lower_block_argument(code: CodeBuilder, node: nodes.BlockArgumentNode) -> int:
    if node.expression is None:
        return code.read(code.variable(node, b"&", 0))
    top = code.top
    source = expressions.operand(code, node.expression)
    code.top = top
    block = code.temporary()
    code.emit_to_block(block, source)
    return block


def of_implicit_super(code: CodeBuilder) -> Arguments:
    """The present values of the method's parameters."""
    result = Arguments()
    result.flags = CALL_IMPLICIT_SUPER
    method = code.scope.home
    if method.kind != KIND_METHOD:
        return result
    leading = method.required + method.optional
    positional = leading + method.rest + method.post
    count = positional + method.keywords + method.keyword_rest
    values = [code.read_home(FIRST_LOCAL_REGISTER + position) for position in range(count)]
    if method.rest == 0:
        result.registers = values[:positional]
    else:
        result.flags |= CALL_SPLAT
        result.registers = [_join(code, values[:leading], values[leading], values[leading + 1 : positional])]
    # The required keywords go first.
    order = [positional + at for wanted in [1, 0] for at, flag in enumerate(method.keywords_required) if flag == wanted]
    names = [method.names[position] for position in order]
    keywords = [values[position] for position in order]
    if method.keyword_rest == 0:
        result.keywords = names
        result.registers.extend(keywords)
    else:
        result.flags |= CALL_KEYWORD_SPLAT
        result.registers.append(_merge(code, values[-1], names, keywords))
    return result


def _join(code: CodeBuilder, leading: list[int], rest: int, trailing: list[int]) -> int:
    array = code.temporary()
    if len(leading) + len(trailing) == 0:
        _convert(code, array, rest, b"array?", b"splat")
        return array
    code.emit_new_array(array, leading)
    code.runtime(b"append_splat", [array, rest])
    for value in trailing:
        code.primitive(b"array_push", [array, value])
    return array


def _merge(code: CodeBuilder, rest: int, names: list[bytes], values: list[int]) -> int:
    table = code.temporary()
    if len(names) == 0:
        _convert(code, table, rest, b"hash?", b"double_splat")
        return table
    pairs: list[int] = []
    for position, name in enumerate(names):
        pairs.extend([code.symbol(name), values[position]])
    named = code.temporary()
    code.emit_new_hash(named, pairs)
    code.emit_new_hash(table, [])
    code.runtime(b"merge_splat", [table, rest])
    code.runtime(b"merge_splat", [table, named])
    return table
