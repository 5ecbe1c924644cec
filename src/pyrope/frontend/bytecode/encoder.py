"""Serializes a lowered unit as an image, in the format of docs/bytecode.md."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyrope.abi.image_format import MARK_KIND_COUNT, UNIT_CORE, UNIT_ENCODING_SHIFT

if TYPE_CHECKING:
    from pyrope.frontend.bytecode.builder import CodeBuilder
    from pyrope.frontend.bytecode.unit import UnitBuilder

_WORD_SIZE: Final = 4


def encode(unit: UnitBuilder) -> bytes:
    records = [pack(_record(code)) for code in unit.codes]
    encoding = 0 if unit.encoding == b"UTF-8" else unit.strings.index_of(unit.encoding)
    strings = unit.strings.items
    header = [(UNIT_CORE if unit.core else 0) | encoding << UNIT_ENCODING_SHIFT, len(strings), len(records)]
    offset = _WORD_SIZE * (len(header) + len(strings) + 1 + len(records))
    for text in strings:
        header.append(offset)
        offset += len(text)
    header.append(offset)
    for record in records:
        header.append(offset)
        offset += len(record)
    return b"".join([word.to_bytes(_WORD_SIZE, "little") for word in header] + strings + records)


def _record(code: CodeBuilder) -> list[int]:
    scope = code.scope
    parent = -1 if code.parent is None else code.parent.index
    numbers = [scope.kind, code.strings.index_of(code.name), code.first_line, parent, scope.flags]
    numbers.extend([scope.required, scope.optional, scope.rest, scope.post, scope.keywords, scope.keyword_rest])
    numbers.append(scope.block_register)
    numbers.extend(scope.keywords_required)
    numbers.append(len(scope.names))
    numbers.extend([code.strings.index_of(name) for name in scope.names])
    numbers.append(code.register_count)
    indexes = _final_indexes(code)
    _add_instructions(numbers, code, indexes)
    _add_handlers(numbers, code, indexes)
    if not code.unit.core:
        _add_marks(numbers, code, indexes)
    return numbers


def _final_indexes(code: CodeBuilder) -> list[int]:
    """Where each instruction, and the end, is once the empty ones are left out."""
    indexes = [0]
    count = 0
    for words in code.instructions:
        if len(words) > 0:
            count += 1
        indexes.append(count)
    return indexes


def _add_instructions(numbers: list[int], code: CodeBuilder, indexes: list[int]) -> None:
    numbers.append(indexes[-1])
    previous_line = code.first_line
    for position, words in enumerate(code.instructions):
        if len(words) == 0:
            continue
        line = words[1]
        words[1] = line - previous_line
        previous_line = line
        numbers.extend(words)
        target = code.targets.get(position)
        if target is not None:
            numbers.append(indexes[target.position])


def _add_handlers(numbers: list[int], code: CodeBuilder, indexes: list[int]) -> None:
    count_position = len(numbers)
    numbers.append(0)
    for handler in code.handlers:
        for pair in range(len(handler.ranges) // 2):
            start = indexes[handler.ranges[2 * pair]]
            end = indexes[handler.ranges[2 * pair + 1]]
            if start < end:
                target = indexes[handler.target.position]
                numbers.extend([handler.kind, start, end, target, handler.register, handler.block_register])
                numbers[count_position] += 1


def _add_marks(numbers: list[int], code: CodeBuilder, indexes: list[int]) -> None:
    numbers.append(code.last_line - code.first_line)
    numbers.append(len(code.marks))
    index = 0
    line = code.first_line
    for mark in code.marks:
        numbers.append((indexes[mark.position] - index) * MARK_KIND_COUNT + mark.kind)
        numbers.append(mark.line - line)
        index = indexes[mark.position]
        line = mark.line


def pack(numbers: list[int]) -> bytes:
    """Zigzag LEB128."""
    output: list[int] = []
    for number in numbers:
        rest = number * 2 if number >= 0 else -1 - number * 2
        while rest > 127:
            output.append(rest & 127 | 128)
            rest >>= 7
        output.append(rest)
    return bytes(output)
