"""The symbols of 64-bit object files. binutils may be missing, and knows only the processor that it was built for."""

import struct
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

_SECTION = struct.Struct("<IIQQQQIIQQ")
_SYMBOL = struct.Struct("<IBBHQQ")
_SYMBOL_TABLE = 2
_LOCAL, _FUNCTION, _UNDEFINED = 0, 2, 0
_ARCHIVE_MAGIC, _MEMBER_HEADER_SIZE = b"!<arch>\n", 60


@dataclass(frozen=True, slots=True)
class Symbol:
    name: str
    is_defined: bool
    is_function: bool
    place: int  # of its entry in the file

    @property
    def is_global_function(self) -> bool:
        return self.is_defined and self.is_function


@dataclass(frozen=True, slots=True)
class _Section:
    place: int  # of its header in the file
    kind: int
    offset: int
    size: int
    link: int


def _tables(content: bytes) -> tuple[_Section, _Section] | None:
    """That of the symbols, and that of their names."""
    (start,) = struct.unpack_from("<Q", content, 0x28)
    count = struct.unpack_from("<H", content, 0x3C)[0] or _SECTION.unpack_from(content, start)[5]
    sections = []
    for place in range(start, start + count * _SECTION.size, _SECTION.size):
        _, kind, _, _, offset, size, link, *_ = _SECTION.unpack_from(content, place)
        sections.append(_Section(place, kind, offset, size, link))
    return next(((each, sections[each.link]) for each in sections if each.kind == _SYMBOL_TABLE), None)


def global_symbols(content: bytes) -> Iterator[Symbol]:
    if not (tables := _tables(content)):
        return
    table, names = tables
    for place in range(table.offset, table.offset + table.size, _SYMBOL.size):
        start, info, _, section, _, _ = _SYMBOL.unpack_from(content, place)
        if info >> 4 != _LOCAL:
            name = content[names.offset + start : content.index(0, names.offset + start)].decode("latin-1")
            yield Symbol(name, section != _UNDEFINED, info & 15 == _FUNCTION, place)


def is_archive(content: bytes) -> bool:
    return content.startswith(_ARCHIVE_MAGIC)


def members(archive: bytes) -> Iterator[bytes]:
    """Those that are objects or archives."""
    place = len(_ARCHIVE_MAGIC)
    while place < len(archive):
        size = int(archive[place + 48 : place + 58])
        place += _MEMBER_HEADER_SIZE
        if archive.startswith((b"\x7fELF", _ARCHIVE_MAGIC), place):
            yield archive[place : place + size]
        place += size + size % 2


def symbols_of_archive(archive: bytes) -> Iterator[Symbol]:
    for member in members(archive):
        yield from symbols_of_archive(member) if is_archive(member) else global_symbols(member)


def renamed(content: bytes, new_names: Mapping[str, str]) -> bytes:
    """The object with other names for its global symbols. A longer table of names is appended."""
    if not (tables := _tables(content)):
        return content
    result, names = bytearray(content), tables[1]
    table = bytearray(content[names.offset : names.offset + names.size])
    for symbol in global_symbols(content):
        if name := new_names.get(symbol.name):
            struct.pack_into("<I", result, symbol.place, len(table))
            table += name.encode("latin-1") + b"\0"
    struct.pack_into("<QQ", result, names.place + 24, len(result), len(table))
    return bytes(result + table)
