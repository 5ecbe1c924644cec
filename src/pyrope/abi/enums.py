"""Marks the enumerations that C and Ruby share with the compiler."""

from collections.abc import Callable
from enum import IntEnum
from typing import TypeVar

E = TypeVar("E", bound=type[IntEnum])

PREFIXES: dict[type[IntEnum], str] = {}


def shared(prefix: str) -> Callable[[E], E]:
    """C and Ruby have no namespace for the members, so there their names begin with `prefix`."""

    def register(enumeration: E) -> E:
        PREFIXES[enumeration] = prefix
        return enumeration

    return register
