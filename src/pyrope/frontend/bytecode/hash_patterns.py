"""The pattern `{a: 1, b:, **rest}`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyrope.abi.image_format import SPECIAL_NIL
from pyrope.frontend.bytecode import containers, expressions, literals, places
from pyrope.frontend.bytecode.assembler import Label
from pyrope.frontend.syntax import nodes

if TYPE_CHECKING:
    from pyrope.frontend.bytecode.builder import Builder
    from pyrope.frontend.bytecode.patterns import Matcher


def match_hash(matcher: Matcher, pattern: nodes.HashPatternNode, value: int, failed: Label) -> None:
    code = matcher.code
    matcher.test_value(pattern.constant, value, failed)
    pairs = [element for element in pattern.elements if isinstance(element, nodes.AssocNode)]
    keys = [pair.key for pair in pairs]
    rest = pattern.rest
    target = rest.value if isinstance(rest, nodes.AssocSplatNode) else None
    needs_all = target is not None or isinstance(rest, nodes.NoKeywordsParameterNode)
    table = _deconstruct(matcher, value, [] if needs_all else keys, failed)
    top = code.top
    for pair in pairs:
        key = expressions.operand(code, pair.key)
        element = code.primitive(b"hash_lookup", [table, key])
        present = Label()
        code.emit_branch_defined(element, present)
        matcher.fail(failed, b"key", [table, key])
        code.land(present)
        matcher.test(pair.value, element, failed)
        code.top = top
    if target is not None:
        places.assign(code, target, code.runtime(b"other_pairs", [table, _shared_keys(code, keys)]))
    elif isinstance(rest, nodes.NoKeywordsParameterNode) or (rest is None and len(pairs) == 0):
        test = code.primitive(b"word_equal", [code.primitive(b"hash_size", [table]), code.integer(len(pairs))])
        matcher.require(test, failed, b"other_pairs", [table, _shared_keys(code, keys)])


def _shared_keys(code: Builder, keys: list[nodes.Node]) -> int:
    """One frozen Array for every run of the pattern."""

    def build(register: int) -> None:
        containers.lower_array(code, keys, register)
        code.top = register + 1
        code.primitive(b"freeze", [register])

    array = code.temporary()
    literals.once(code, array, build)
    return array


def _deconstruct(matcher: Matcher, value: int, keys: list[nodes.Node], failed: Label) -> int:
    """`deconstruct_keys` gets `nil` for no keys. Only a Hash is trusted to leave the Array of them alone."""
    code = matcher.code
    table = code.temporary()
    is_hash = Label()
    ready = Label()
    done = Label()
    code.emit_branch_if(code.primitive(b"hash?", [value]), is_hash)
    matcher.require_method(value, b"deconstruct_keys", failed)
    if len(keys) == 0:
        code.land(is_hash)
        code.load(table, SPECIAL_NIL)
    else:
        containers.lower_array(code, keys, table)
        code.emit_jump(ready)
        code.land(is_hash)
        code.copy(table, _shared_keys(code, keys))
        code.land(ready)
    code.call(table, value, b"deconstruct_keys", [table])
    code.emit_branch_if(code.primitive(b"hash?", [table]), done)
    code.runtime(b"bad_deconstruct_keys", [])
    code.land(done)
    code.top = table + 1
    return table
