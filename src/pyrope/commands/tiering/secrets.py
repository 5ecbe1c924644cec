"""Keeps evaluated text, which may hold secrets, out of the native code and the profiles that go into the cache.

What also stands in one of the program's files is public. Of an evaluated unit:

- Other strings are blanked in its image. Native code takes them from the unit that really runs, so it needs none.
- Native code would hold its names, Symbols and numbers. If one of those is not public, the unit stays on the VM.

A script that comes from `-e` or standard input has its strings blanked too, and is always compiled.
"""

import hashlib
import re
from collections.abc import Iterator

from msgspec.structs import replace

from pyrope.analysis.profile import format as profile_format
from pyrope.analysis.profile.format import Profile, encoded
from pyrope.backend.text import zigzag
from pyrope.vm import core_library
from pyrope.vm.instructions.definition import Kind
from pyrope.vm.instructions.reader import Text, Unit

_SMALL_INTEGERS = range(-1024, 1025)
_WORD = re.compile(rb"[A-Za-z0-9\x80-\xff]+")
_COUNTED = re.compile(rb"(.*?)(\d{1,4})")
_SIGILS = b"@$?!="
_STRING_LITERALS = ("load_string", "load_frozen_string")


def _integers(unit: Unit) -> Iterator[int]:
    return (each.value for code in unit.codes() for each in code.instructions if each.op == "load_integer")


class Vocabulary:
    """The names and literals of the core library and the program's files."""

    def __init__(self, files: list[Unit]) -> None:
        core = [Unit(each.image()) for each in core_library.load()]
        self._files = files
        self._strings = {text.strip(_SIGILS) for unit in [*core, *files] for text in unit.strings()} | {b""}
        self._words = set(_WORD.findall(b" ".join(self._strings)))

    def add_names(self, unit: Unit) -> None:
        names, literals = _compiled_in(unit)
        self._words.update(word for text in [*map(encoded, names), *literals] for word in _WORD.findall(text))

    def has_literal(self, text: bytes) -> bool:
        return text.strip(_SIGILS) in self._strings

    def has_integer(self, number: int) -> bool:
        """Only the files that have its bytes are decoded."""
        return number in _SMALL_INTEGERS or any(
            zigzag(number) in unit.image and number in _integers(unit) for unit in self._files
        )

    def has_name(self, name: str) -> bool:
        """Generated names are put together from known words and counters, as in `_render_posts_index_42`."""
        return all(word in self._words or word.isdigit() for word in _WORD.findall(encoded(name)))

    def has_words(self, text: bytes) -> bool:
        """A small number counts, alone or after a word."""
        unknown = (_COUNTED.fullmatch(word) for word in set(_WORD.findall(text)) - self._words)
        return all(
            each and (not each[1] or each[1] in self._words) and int(each[2]) in _SMALL_INTEGERS for each in unknown
        )

    def admits(self, unit: Unit) -> bool:
        """Whether native code for this evaluated unit would hold nothing but what is public."""
        names, literals = _compiled_in(unit)
        return (
            not unit.has_legacy_text
            and all(map(self.has_name, names))
            and all(map(self.has_literal, literals))
            and all(map(self.has_integer, _integers(unit)))
        )

    def blanked(self, unit: Unit) -> tuple[bytes, tuple[int, ...]]:
        """The image with zeros for each string that is neither public nor compiled in, and those strings' indexes."""
        names, literals = _compiled_in(unit)
        kept, strings = literals | set(map(encoded, names)), unit.strings()
        hidden = tuple(
            index for index, text in enumerate(strings) if index and text not in kept and not self.has_literal(text)
        )
        image = bytearray(unit.image)
        for index in hidden:
            start = unit.string_offset(index)
            image[start : start + len(strings[index])] = bytes(len(strings[index]))
        return bytes(image), hidden


def _compiled_in(unit: Unit) -> tuple[set[str], set[bytes]]:
    """The names, and the literals other than Strings and fixnums, that native code for the unit depends on."""
    names: set[str] = set()
    literals: set[bytes] = set()
    for code in unit.codes():
        names.update([code.name, *code.keywords])
        for instruction in code.instructions:
            for operand, kind in instruction.definition.operands.items():
                value = getattr(instruction, operand)
                if instruction.op == "load_symbol" and kind is Kind.NAME:
                    literals.add(encoded(value))
                elif kind in (Kind.NAME, Kind.PRIMITIVE, Kind.NAMES):
                    names.update(value if kind is Kind.NAMES else [value])
                elif kind is Kind.ENCODING:
                    names.add(value.data.decode())
                elif isinstance(value, Text) and instruction.op not in _STRING_LITERALS:
                    literals.add(value.data)
    return names, literals


def redacted(profile: Profile, withheld: set[int], vocabulary: Vocabulary) -> Profile:
    """Without the units at these indexes, and without any name that is not public."""

    def unit(index: int, seen: profile_format.Unit) -> profile_format.Unit:
        if index in withheld:
            return replace(seen, path="", checksum=None, codes=[])
        # The checksum is linear, so a short secret could be solved for.
        scrambled = int.from_bytes(hashlib.sha256(repr(seen.checksum).encode()).digest()[:7], "little")
        return seen if seen.scopes is None else replace(seen, checksum=scrambled)

    def module(seen: profile_format.Module) -> profile_format.Module:
        methods = [
            each
            for each in seen.methods
            if all(map(vocabulary.has_name, (each.name, each.original, each.data)))
            and not (each.code and each.code[0] in withheld)
        ]
        is_public = all(map(vocabulary.has_name, [seen.name.replace("#<Singleton:", ""), *seen.members]))
        return replace(seen, methods=methods) if is_public else replace(seen, name="", members=[], methods=[])

    units = [unit(index, each) for index, each in enumerate(profile.units)]
    return replace(profile, units=units, modules=list(map(module, profile.modules)))
