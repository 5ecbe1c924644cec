"""The patterns `[a, *b, c]` and `[*a, b, *c]`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyrope.abi.image_format import NO_REGISTER, SPECIAL_FALSE
from pyrope.frontend.bytecode import places
from pyrope.frontend.bytecode.assembler import Label
from pyrope.frontend.syntax import nodes

if TYPE_CHECKING:
    from pyrope.frontend.bytecode.patterns import Matcher


def match_array(matcher: Matcher, pattern: nodes.ArrayPatternNode, value: int, failed: Label) -> None:
    code = matcher.code
    matcher.test_value(pattern.constant, value, failed)
    array = _deconstruct(matcher, value, failed)
    before = len(pattern.requireds)
    after = len(pattern.posts)
    _require_length(matcher, array, before + after, pattern.rest is None, failed)
    top = code.top
    for position, element in enumerate(pattern.requireds):
        matcher.test(element, code.primitive(b"array_at", [array, code.integer(position)]), failed)
        code.top = top
    if isinstance(pattern.rest, nodes.SplatNode) and pattern.rest.expression is not None:
        middle = code.runtime(b"middle_elements", [array, code.integer(before), code.integer(after)])
        places.assign(code, pattern.rest.expression, middle)
    for position, element in enumerate(pattern.posts):
        code.top = top
        matcher.test(element, code.primitive(b"array_at", [array, code.integer(position - after)]), failed)


def match_find(matcher: Matcher, pattern: nodes.FindPatternNode, value: int, failed: Label) -> None:
    code = matcher.code
    matcher.test_value(pattern.constant, value, failed)
    array = _deconstruct(matcher, value, failed)
    count = len(pattern.requireds)
    _require_length(matcher, array, count, False, failed)
    start = code.integer(0)
    head = code.loop_head()
    end = code.primitive(b"word_add", [start, code.integer(count)])
    has_room = code.primitive(b"word_greater_or_equal", [code.primitive(b"array_length", [array]), end])
    matcher.require(has_room, failed, b"find", [array])
    advance = Label()
    found = Label()
    for position, element in enumerate(pattern.requireds):
        code.top = end + 1
        index = code.primitive(b"word_add", [start, code.integer(position)])
        matcher.test(element, code.primitive(b"array_at", [array, index]), advance)
    code.emit_jump(found)
    code.land(advance)
    code.emit_primitive(start, b"word_successor", [start])
    code.jump_back(head)
    code.land(found)
    if pattern.left.expression is not None:
        places.assign(code, pattern.left.expression, code.runtime(b"leading_elements", [array, start]))
    if isinstance(pattern.right, nodes.SplatNode) and pattern.right.expression is not None:
        places.assign(code, pattern.right.expression, code.runtime(b"middle_elements", [array, end, code.integer(0)]))


def _require_length(matcher: Matcher, array: int, count: int, is_exact: bool, failed: Label) -> None:
    if count == 0 and not is_exact:
        return
    code = matcher.code
    expected = code.integer(count)
    length = code.primitive(b"array_length", [array])
    test = code.primitive(b"word_equal" if is_exact else b"word_greater_or_equal", [length, expected])
    matcher.require(test, failed, b"length" if is_exact else b"minimum_length", [array, expected])
    code.top = expected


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
    responds = Label()
    code.emit_branch_if(code.primitive(b"array?", [value]), responds)
    matcher.require_method(value, b"deconstruct", failed)
    code.land(responds)
    code.call(array, value, b"deconstruct", [])
    code.emit_branch_if(code.primitive(b"array?", [array]), done)
    code.runtime(b"bad_deconstruct", [])
    code.land(done)
    code.top = top
    return array
