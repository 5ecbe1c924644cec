"""Binds arguments to parameters at compile time, for a call whose argument count and keywords are known.

It must agree with runtime/vm/arguments.c, which does the same at run time.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from pyrope.abi import image_format
from pyrope.vm.instructions.reader import Code


class Absent(Enum):
    NIL = auto()  # a block's parameter with no argument
    UNDEFINED = auto()  # an optional one


@dataclass(frozen=True, slots=True)
class Rest:
    items: "tuple[Source, ...]"


@dataclass(frozen=True, slots=True)
class KeywordHash:
    positions: dict[str, int]


# An int is a position among the call's arguments, where the keywords' values come last.
Source = int | Absent | Rest | KeywordHash


def takes_keywords(code: Code) -> bool:
    return bool(code.keywords or code.keyword_rest)


def spreads_array(code: Code, count: int, keywords: Sequence[str], is_strict: bool) -> bool:
    return not is_strict and count == 1 and not keywords and bool(code.flags & image_format.CODE_SPREADS_ARRAY)


def bind(code: Code, count: int, keywords: Sequence[str], is_strict: bool) -> list[Source] | None:
    """`count` is of the positional arguments. None if the call would raise."""
    named = {name: count + index for index, name in enumerate(keywords)}
    positional: list[Source] = list(range(count))
    if named and not takes_keywords(code):
        if code.flags & image_format.CODE_REFUSES_KEYWORDS:
            return None
        positional.append(KeywordHash(named))
        named = {}
    spare = len(positional) - code.required - code.post
    if is_strict and (spare < 0 or (spare > code.optional and not code.rest)):
        return None

    given_optional = min(max(spare, 0), code.optional)
    rest_start = code.required + given_optional
    rest_end = rest_start + (max(spare - given_optional, 0) if code.rest else 0)
    padded = positional + [Absent.NIL] * (code.required + code.post)
    sources = padded[:rest_start] + [Absent.UNDEFINED] * (code.optional - given_optional)
    sources += [Rest(tuple(padded[rest_start:rest_end]))] * code.rest + padded[rest_end : rest_end + code.post]

    for name, is_required in zip(code.keywords, code.keywords_required, strict=True):
        if is_required and name not in named:
            return None
        sources.append(named.pop(name, Absent.UNDEFINED))
    if code.keyword_rest:
        return [*sources, KeywordHash(named)]
    return None if named else sources
