"""The stored form of a profile, which docs/profiles.md describes and core/profile/document.rb writes.

It names things by their place in the source, so that it outlives changes to the bytecode.
"""

import json
from functools import cache
from typing import Annotated, Final, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from pyrope.errors import PyropeError

FORMAT: Final = "pyrope profile"
VERSION: Final = 1

_CHECKSUM_MODULUS: Final = 2**62 - 57

Count = Annotated[int, Meta(ge=0, lt=2**62)]
Index = Annotated[int, Meta(ge=0)]
Line = Annotated[int, Meta(ge=-(2**31), lt=2**31)]
# A name, a line, and how many others before it have the same two.
Key = tuple[str, Line, Index]
# A module's index, or a kind of value that has none; and how often it was seen.
Tally = tuple[Index | Literal["wide", "bignum", "other"], Count]


class ProfileError(PyropeError):
    """A profile that cannot be used."""


class Site(Struct):
    key: Key
    runs: Count
    exits: Count
    operands: list[list[Tally]]
    unwinds: Count = 0  # how often an exception or a jump came out of it


class Code(Struct):
    key: Key
    calls: Count = 0
    receivers: list[Tally] = []
    sites: list[Site] = []
    module: Index | None = None  # that a class body ran for


class OuterScope(Struct):
    """As `RunningScope` takes it."""

    kind: Index
    flags: Index
    counts: Annotated[list[Line], Meta(min_length=7, max_length=7)]
    names: list[str]


class Evaluated(Struct):
    source: str
    line: Line
    encoding: str
    frozen_string_literal: Literal[-1, 0, 1]
    outer: Annotated[list[OuterScope], Meta(min_length=1)]  # from the innermost


class Unit(Struct):
    path: str
    checksum: int | None  # of its source; a binary knows none
    evaluated: Evaluated | None
    scopes: list[Index] | None  # of an `eval`, the modules around it
    codes: list[Code]

    @property
    def is_core(self) -> bool:
        return self.checksum is None and self.path.startswith("<internal:")


class Method(Struct):
    name: str
    original: str
    kind: Literal["def", "define_method", "reader", "writer", "builtin", "undef", "inherited"]
    visibility: Literal["public", "protected", "private"]
    code: tuple[Index, Key] | None
    data: str


class Module(Struct):
    name: str
    superclass: Index | None
    chain: list[Index]
    members: list[str]
    takes_positions: bool
    methods: list[Method]
    allocates_in_c: bool = False


class Profile(Struct):
    beside_native_code: bool  # then it only shows what that left to the VM
    units: list[Unit]
    modules: list[Module]
    first_uses: list[str] = []  # of the rare features that native code would assume to be unused


def checksum(data: bytes) -> int:
    return int.from_bytes(data + b"\1", "little") % _CHECKSUM_MODULUS


def encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


Shape = TypeVar("Shape")


def decode(data: bytes, shape: type[Shape]) -> Shape:
    return _shaped(_parsed(data), shape)


def _parsed(data: bytes) -> object:
    """Ruby's names and sources need not be UTF-8, which msgspec's own parser insists on."""
    try:
        value = json.loads(data.decode(errors="surrogateescape"))
        if b"\\ud" in data.lower():
            encoded(json.dumps(value, ensure_ascii=False))  # fails on half a surrogate pair, which stands for no bytes
    except (ValueError, RecursionError) as error:
        raise ProfileError(f"it is damaged: {error}") from None
    return value


def _shaped(value: object, shape: type[Shape]) -> Shape:
    try:
        return msgspec.convert(value, shape)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise ProfileError(f"it is damaged: {error}") from None


class _Heading(Struct):
    format: str = ""
    version: int = 0


@cache
def read(data: bytes) -> Profile:
    """Several steps of a build ask, and share the result."""
    value = _parsed(data)
    heading = _shaped(value, _Heading)
    if heading.format != FORMAT:
        raise ProfileError("it is not a profile")
    if heading.version != VERSION:
        raise ProfileError(f"it has version {heading.version}, and this Pyrope reads version {VERSION}")
    profile = _shaped(value, Profile)
    _check_references(profile)
    return profile


def _check_references(profile: Profile) -> None:
    codes = [code for unit in profile.units for code in unit.codes]
    tallies = [each for code in codes for site in code.sites for operand in site.operands for each in operand]
    tallies += [each for code in codes for each in code.receivers]
    modules: list[object] = [kind for kind, _ in tallies]
    modules += [code.module for code in codes]
    modules += [each for unit in profile.units for each in unit.scopes or []]
    modules += [each for module in profile.modules for each in (module.superclass, *module.chain)]
    units = [method.code[0] for module in profile.modules for method in module.methods if method.code]
    if any(isinstance(each, int) and each >= len(profile.modules) for each in modules):
        raise ProfileError("it is damaged: it refers to a module that it does not list")
    if any(each >= len(profile.units) for each in units):
        raise ProfileError("it is damaged: it refers to a file that it does not list")
