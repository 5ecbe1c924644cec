"""Lowers the pattern `{a: 1, b:, **rest}`.

It reads the Hash through `key?` and `[]`, in CRuby's order, since a subclass may override those. With `**rest` or
`**nil` it deletes each key from a `dup` instead, and what remains is the rest.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyrope.abi.image_format import SPECIAL_NIL
from pyrope.frontend.bytecode import containers, expressions, places
from pyrope.frontend.bytecode.assembler import Label
from pyrope.frontend.syntax import nodes

if TYPE_CHECKING:
    from pyrope.frontend.bytecode.patterns import Matcher


def match_hash(matcher: Matcher, pattern: nodes.HashPatternNode, value: int, failed: Label) -> None:
    code = matcher.code
    matcher.test_value(pattern.constant, value, failed)
    pairs = [element for element in pattern.elements if isinstance(element, nodes.AssocNode)]
    keys = [pair.key for pair in pairs]
    rest = pattern.rest
    target = rest.value if isinstance(rest, nodes.AssocSplatNode) else None
    has_rest = target is not None or isinstance(rest, nodes.NoKeywordsParameterNode)
    is_empty = rest is None and len(pairs) == 0
    table = _deconstruct(matcher, value, None if has_rest or is_empty else keys, failed)
    if has_rest:
        code.call(table, table, b"dup", [])
    top = code.top
    for key in keys:
        symbol = expressions.operand(code, key)
        matcher.require(code.send(table, b"key?", [symbol]), failed, b"key", [table, symbol])
        code.top = top
    for pair in pairs:
        element = code.send(table, b"delete" if has_rest else b"[]", [expressions.operand(code, pair.key)])
        matcher.test(pair.value, element, failed)
        code.top = top
    if target is not None:
        places.assign(code, target, table)
    elif has_rest or is_empty:
        matcher.require(code.send(table, b"empty?", []), failed, b"empty" if is_empty else b"empty_rest", [table])


def _deconstruct(matcher: Matcher, value: int, keys: list[nodes.Node] | None, failed: Label) -> int:
    """With no `keys`, `deconstruct_keys` is given `nil` and so asked for all."""
    code = matcher.code
    table = code.temporary()
    done = Label()
    matcher.require_method(value, b"deconstruct_keys", failed)
    if keys is None:
        code.load(table, SPECIAL_NIL)
    else:
        containers.lower_array(code, keys, table)
    code.call(table, value, b"deconstruct_keys", [table])
    code.emit_branch_if(code.primitive(b"hash?", [table]), done)
    code.runtime(b"bad_deconstruct_keys", [])
    code.land(done)
    code.top = table + 1
    return table
