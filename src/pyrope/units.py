"""Turning source files into unit images, and finding what an image asks of C."""

import os
import struct
import sys
from collections.abc import Iterator

from pyrope.bytecode.lower import lower_source
from pyrope.bytecode.unit import CompileError, Options
from pyrope.errors import SourceError
from pyrope.instructions.definition import Kind
from pyrope.instructions.table import INSTRUCTIONS


def lower(text: bytes, path: str, options: Options) -> bytes:
    sys.setrecursionlimit(100_000)
    try:
        return lower_source(text, os.fsencode(path), options)
    except CompileError as error:
        raise SourceError(error.message.decode(errors="replace").rstrip()) from None


def lower_core(text: bytes, source: str) -> bytes:
    return lower(text, f"<internal:{source}>", Options(core=True))


def unit_path(image: bytes) -> str:
    start, end = struct.unpack_from("<2I", image, 12)
    return os.fsdecode(image[start:end])


def _numbers(image: bytes, position: int) -> Iterator[int]:
    while True:
        value = shift = 0
        while True:
            byte = image[position]
            position += 1
            value |= (byte & 127) << shift
            shift += 7
            if byte < 128:
                break
        yield (value >> 1) ^ -(value & 1)


def primitive_calls(image: bytes) -> list[tuple[str, int, int]]:
    """The name, the count of operands and the line of each."""
    _, string_count, code_count = struct.unpack_from("<3I", image)
    offsets = struct.unpack_from(f"<{string_count + 1 + code_count}I", image, 12)
    kinds = [list(definition.operands.values()) for definition in INSTRUCTIONS]
    calls = []
    for start in offsets[string_count + 1 :]:
        read = _numbers(image, start).__next__
        head = [read() for _ in range(12)]
        line = head[2]
        for _ in range(head[9]):
            read()
        for _ in range(read() + 1):
            read()
        for _ in range(read()):
            operand_kinds = kinds[read()]
            line += read()
            operands = [[read() for _ in range(read() if kind.is_list else 1)] for kind in operand_kinds]
            if Kind.PRIMITIVE in operand_kinds:
                index = operands[1][0]
                calls.append((os.fsdecode(image[offsets[index] : offsets[index + 1]]), len(operands[2]), line))
    return calls
