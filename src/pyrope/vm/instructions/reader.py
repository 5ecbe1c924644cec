"""Decodes a unit image into Python objects, for the optimizer and the disassembler. Each code is decoded on demand."""

import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise

from pyrope.abi import image_format
from pyrope.vm.instructions.definition import Definition, Flow, Kind
from pyrope.vm.instructions.table import INSTRUCTIONS

_HEADER_WORDS = 3
_SMALL_INTEGERS = [(bits >> 1) ^ -(bits & 1) for bits in range(0x80)]


@dataclass(frozen=True, slots=True)
class Text:
    """A string of the unit, with its index there."""

    index: int
    data: bytes


class Instruction:
    """Its operands are attributes, under their names in the table. An absent register is NO_REGISTER."""

    dst: int = image_format.NO_REGISTER
    source: int
    receiver: int
    block: int
    test: int
    scope: int
    owner: int
    superclass: int
    module: int
    first: int
    last: int
    arguments: list[int]
    items: list[int]
    parts: list[int]
    name: str
    keywords: list[str]
    flags: int
    which: int
    value: int
    depth: int
    index: int
    slot: int
    exclusive: int
    is_chilled: int
    is_lambda: int
    target: int
    done: int
    text: Text
    digits: Text
    bits: Text
    encoding: Text
    code: "Code"

    def __init__(self, definition: Definition, position: int, line: int) -> None:
        self.definition = definition
        self.op = definition.name
        self.position = position
        self.line = line
        self.reads: list[int] = []
        self.labels: list[int] = []

    @property
    def successors(self) -> list[int]:
        return [self.position + 1, *self.labels] if self.definition.flow is Flow.NEXT else self.labels


@dataclass(frozen=True, slots=True)
class Handler:
    kind: int
    start: int
    end: int
    target: int
    register: int
    block_register: int


def _integers(image: bytes, offset: int) -> Iterator[int]:
    bits = shift = 0
    for byte in memoryview(image)[offset:]:
        if byte >= 0x80:
            bits |= (byte & 0x7F) << shift
            shift += 7
        elif shift:
            bits |= byte << shift
            yield (bits >> 1) ^ -(bits & 1)
            bits = shift = 0
        else:
            yield _SMALL_INTEGERS[byte]


class Code:
    def __init__(self, unit: "Unit", index: int, offset: int) -> None:
        self.unit = unit
        self.index = index
        self._rest: Iterator[int] = _integers(unit.image, offset)
        take = self._rest.__next__
        self.kind, self.name, self.line, self._parent, self.flags = take(), unit.name(take()), take(), take(), take()
        self.required, self.optional, self.rest, self.post = take(), take(), take(), take()
        keyword_count, self.keyword_rest, self.block_register = take(), take(), take()
        self.keywords_required = [take() == 1 for _ in range(keyword_count)]
        self.locals = [unit.name(take()) for _ in range(take())]
        self.register_count = take()
        self.positional_count = self.required + self.optional + self.rest + self.post
        self.parameter_count = self.positional_count + keyword_count + self.keyword_rest
        self.keywords = self.locals[self.positional_count : self.positional_count + keyword_count]
        self.first_temporary = image_format.FIRST_LOCAL_REGISTER + len(self.locals)

    @property
    def parent(self) -> "Code | None":
        return None if self._parent < 0 else self.unit.code(self._parent)

    @property
    def instructions(self) -> list[Instruction]:
        return self._body[0]

    @property
    def handlers(self) -> list[Handler]:
        return self._body[1]

    def register_name(self, register: int) -> str | None:
        if register == image_format.SELF_REGISTER:
            return "self"
        local = register - image_format.FIRST_LOCAL_REGISTER
        return self.locals[local] or None if 0 <= local < len(self.locals) else None

    @cached_property
    def _body(self) -> tuple[list[Instruction], list[Handler]]:
        take = self._rest.__next__
        instructions = []
        line = self.line
        for position in range(take()):
            definition, operands = _LAYOUTS[take()]
            line += take()
            instruction = Instruction(definition, position, line)
            for name, decode in operands:
                setattr(instruction, name, decode(self, instruction, take()) if decode else take())
            instructions.append(instruction)
        return instructions, [Handler(take(), take(), take(), take(), take(), take()) for _ in range(take())]

    def _register(self, instruction: Instruction, number: int) -> int:
        if number != image_format.NO_REGISTER:
            instruction.reads.append(number)
        return number

    def _registers(self, instruction: Instruction, count: int) -> list[int]:
        registers = list(islice(self._rest, count))
        instruction.reads += registers
        return registers

    def _label(self, instruction: Instruction, number: int) -> int:
        instruction.labels.append(number)
        return number

    def __repr__(self) -> str:
        return f"<{self.name or 'block'} {self.unit.path}:{self.line}>"


# An operand of any other kind is the number itself.
_DECODERS: dict[Kind, Callable[[Code, Instruction, int], object]] = {
    Kind.IN: Code._register,
    Kind.MAYBE_IN: Code._register,
    Kind.INS: Code._registers,
    Kind.LABEL: Code._label,
    Kind.NAME: lambda code, _, index: code.unit.name(index),
    Kind.PRIMITIVE: lambda code, _, index: code.unit.name(index),
    Kind.NAMES: lambda code, _, count: list(map(code.unit.name, islice(code._rest, count))),
    Kind.TEXT: lambda code, _, index: Text(index, code.unit.string(index)),
    Kind.ENCODING: lambda code, _, index: Text(index, code.unit.string(index)),
    Kind.CODE: lambda code, _, index: code.unit.code(index),
}
_LAYOUTS = [(each, [(name, _DECODERS.get(kind)) for name, kind in each.operands.items()]) for each in INSTRUCTIONS]


class Unit:
    def __init__(self, image: bytes, number: int = -1) -> None:
        """`number` is its place among the units of a binary."""
        self.image = image
        self.number = number
        flags, string_count, self.code_count = struct.unpack_from(f"<{_HEADER_WORDS}I", image)
        offsets = struct.unpack_from(f"<{string_count + 1 + self.code_count}I", image, 4 * _HEADER_WORDS)
        self._string_offsets: tuple[int, ...] = offsets[: string_count + 1]
        self._code_offsets: tuple[int, ...] = offsets[string_count + 1 :]
        self._codes: dict[int, Code] = {}
        self.is_core = bool(flags & image_format.UNIT_CORE)
        self.is_utf8 = flags >> image_format.UNIT_ENCODING_SHIFT == 0
        self.path = self.name(0)

    @cached_property
    def has_legacy_text(self) -> bool:
        """Then it may have names that are not UTF-8, which native code's tables cannot hold."""
        return not self.is_utf8 and not all(name.isascii() for name in self.names()[1:])

    def string_offset(self, index: int) -> int:
        return self._string_offsets[index]

    def string(self, index: int) -> bytes:
        return self.image[self._string_offsets[index] : self._string_offsets[index + 1]]

    def strings(self) -> list[bytes]:
        return [self.image[start:end] for start, end in pairwise(self._string_offsets)]

    def name(self, index: int) -> str:
        offsets = self._string_offsets
        return self.image[offsets[index] : offsets[index + 1]].decode("utf-8", "surrogateescape")

    def names(self) -> list[str]:
        return [text.decode("utf-8", "surrogateescape") for text in self.strings()]

    def code(self, index: int) -> Code:
        if index not in self._codes:
            self._codes[index] = Code(self, index, self._code_offsets[index])
        return self._codes[index]

    def codes(self) -> list[Code]:
        return [self.code(index) for index in range(self.code_count)]
