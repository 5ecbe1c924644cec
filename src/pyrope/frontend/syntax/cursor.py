"""A read position in Prism's serialized output, with a method to decode each type of field."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

if TYPE_CHECKING:
    from pyrope.frontend.syntax.nodes import Node

# A string or a name is either a slice of the source or bytes in the serialized data.
_STRING_IN_SOURCE: Final = 1
_NAME_IN_DATA: Final = 0x8000_0000


class Cursor:
    def __init__(self, data: bytes, source: bytes) -> None:
        self.data = data
        self.source = source
        self.position = 0
        self.pool: list[bytes] = []
        # The nodes that corrections.py must look at.
        self.suspects: list[Node] = []

    def suspect(self, node: Node) -> Node:
        self.suspects.append(node)
        return node

    def byte(self) -> int:
        position = self.position
        self.position = position + 1
        return self.data[position]

    def number(self) -> int:
        position = self.position
        byte = self.data[position]
        if byte < 128:
            self.position = position + 1
            return byte
        result = byte & 127
        shift = 7
        while byte > 127:
            position += 1
            byte = self.data[position]
            result |= (byte & 127) << shift
            shift += 7
        self.position = position + 1
        return result

    def signed_number(self) -> int:
        zigzag = self.number()
        return (zigzag >> 1) ^ -(zigzag & 1)

    def word(self) -> int:
        return int.from_bytes(self.take(4), "little")

    def take(self, length: int) -> bytes:
        start = self.position
        self.position = start + length
        return self.data[start : start + length]

    def text(self) -> bytes:
        return self.take(self.number())

    def source_slice(self) -> bytes:
        start = self.number()
        return self.source[start : start + self.number()]

    def string(self) -> bytes:
        return self.source_slice() if self.byte() == _STRING_IN_SOURCE else self.text()

    def location(self) -> int:
        start = self.number()
        position = self.position
        while self.data[position] > 127:
            position += 1
        self.position = position + 1
        return start

    def optional_location(self) -> int:
        position = self.position
        self.position = position + 1
        return -1 if self.data[position] == 0 else self.location()

    def integer(self) -> int:
        is_negative = self.byte() != 0
        count = self.number()
        value = self.number()
        for index in range(1, count):
            value |= self.number() << (index * 32)
        return -value if is_negative else value

    def read_pool(self, offset: int, count: int) -> None:
        resume = self.position
        self.position = offset
        for _ in range(count):
            start = self.word()
            if start < _NAME_IN_DATA:
                self.pool.append(self.source[start : start + self.word()])
            else:
                start -= _NAME_IN_DATA
                self.pool.append(self.data[start : start + self.word()])
        self.position = resume

    def constant(self) -> bytes:
        return self.pool[self.number() - 1]

    def optional_constant(self) -> bytes | None:
        index = self.number()
        return None if index == 0 else self.pool[index - 1]

    def constants(self) -> list[bytes]:
        return [self.constant() for _ in range(self.number())]
