"""Lowers the patterns `[a, *b, c]` and `[*a, b, *c]`.

They read the Array through `length` and `[]`, in CRuby's order, since a subclass may override those.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyrope.abi.image_format import NO_REGISTER, SPECIAL_FALSE
from pyrope.frontend.bytecode import places
from pyrope.frontend.bytecode.assembler import Label
from pyrope.frontend.syntax import nodes

if TYPE_CHECKING:
    from pyrope.frontend.bytecode.builder import CodeBuilder
    from pyrope.frontend.bytecode.patterns import Matcher


def match_array(matcher: Matcher, pattern: nodes.ArrayPatternNode, value: int, failed: Label) -> None:
    code = matcher.code
    matcher.test_value(pattern.constant, value, failed)
    array = _deconstruct(matcher, value, failed)
    before = len(pattern.requireds)
    count = before + len(pattern.posts)
    _require_length(matcher, array, count, pattern.rest is None, failed)
    top = code.top
    for position, element in enumerate(pattern.requireds):
        matcher.test(element, code.send(array, b"[]", [code.integer(position)]), failed)
        code.top = top
    rest = _target(pattern.rest)
    if rest is None and count == before:
        return
    surplus = _surplus(code, array, count)
    top = code.top
    if rest is not None:
        places.assign(code, rest, code.send(array, b"[]", [code.integer(before), surplus]))
    for position, element in enumerate(pattern.posts):
        code.top = top
        matcher.test(element, code.send(array, b"[]", [_sum(code, surplus, before + position)]), failed)


def match_find(matcher: Matcher, pattern: nodes.FindPatternNode, value: int, failed: Label) -> None:
    code = matcher.code
    matcher.test_value(pattern.constant, value, failed)
    array = _deconstruct(matcher, value, failed)
    count = len(pattern.requireds)
    _require_length(matcher, array, count, False, failed)
    surplus = _surplus(code, array, count)
    start = code.integer(0)
    head = code.loop_head()
    matcher.require(code.send(start, b"<=", [surplus]), failed, b"find", [array])
    advance = Label()
    found = Label()
    for position, element in enumerate(pattern.requireds):
        code.top = start + 1
        matcher.test(element, code.send(array, b"[]", [_sum(code, start, position)]), advance)
    code.emit_jump(found)
    code.land(advance)
    code.emit_primitive(start, b"word_successor", [start])
    code.jump_back(head)
    code.land(found)
    left = _target(pattern.left)
    if left is not None:
        places.assign(code, left, code.send(array, b"[]", [code.integer(0), start]))
    right = _target(pattern.right)
    if right is not None:
        places.assign(code, right, code.send(array, b"[]", [_sum(code, start, count), surplus]))


def _target(splat: nodes.Node | None) -> nodes.Node | None:
    return splat.expression if isinstance(splat, nodes.SplatNode) else None


def _sum(code: CodeBuilder, index: int, offset: int) -> int:
    return index if offset == 0 else code.send(index, b"+", [code.integer(offset)])


def _surplus(code: CodeBuilder, array: int, count: int) -> int:
    """How many elements are left for the splats, once `count` have been matched."""
    length = code.send(array, b"length", [])
    return code.send(length, b"-", [code.integer(count)])


def _require_length(matcher: Matcher, array: int, count: int, is_exact: bool, failed: Label) -> None:
    code = matcher.code
    length = code.send(array, b"length", [])
    expected = code.integer(count)
    test = code.send(length, b"==" if is_exact else b">=", [expected])
    matcher.require(test, failed, b"length" if is_exact else b"minimum_length", [array, expected])
    code.top = length


def _deconstruct(matcher: Matcher, value: int, failed: Label) -> int:
    code = matcher.code
    done = Label()
    if value == matcher.subject and matcher.deconstructed != NO_REGISTER:
        array = matcher.deconstructed
        unknown = Label()
        code.emit_branch_if(array, done)
        code.emit_branch_nil(array, unknown)
        code.emit_jump(failed)
        code.land(unknown)
        code.load(array, SPECIAL_FALSE)
    else:
        array = code.temporary()
    top = code.top
    matcher.require_method(value, b"deconstruct", failed)
    code.call(array, value, b"deconstruct", [])
    code.emit_branch_if(code.primitive(b"array?", [array]), done)
    code.runtime(b"bad_deconstruct", [])
    code.land(done)
    code.top = top
    return array
