"""Grows a topic's cases, and sorts out those on which two Rubies differ."""

import re
from dataclasses import dataclass
from enum import IntEnum

from pyrope.abi import artifacts
from tools.fuzz import containers, formats, libraries, mutations, objects, quantities, text, values
from tools.fuzz.engine import FATAL, outcomes
from tools.fuzz.grammar import Case, Grower, Rules
from tools.fuzz.tolerated import is_tolerated

_AREAS = [text, containers, mutations, quantities, formats, objects, libraries]
RULES: Rules = values.RULES | {name: rule for area in _AREAS for name, rule in area.RULES.items()}
TOPICS: dict[str, list[str]] = {name: templates for area in _AREAS for name, templates in area.TOPICS.items()}

_REFERENCE_SECONDS = 0.2
_PYROPE_SECONDS = 3
_ERROR = re.compile(r"!([A-Z][\w:]*): [^\t]*")


class Kind(IntEnum):
    """The worst comes first."""

    CRASH = 0  # or a hang
    VALUE = 1  # at least one of the two raises nothing
    ERROR = 2  # they raise different classes
    MESSAGE = 3


@dataclass(frozen=True)
class Difference:
    case: Case
    expected: str
    actual: str

    @property
    def kind(self) -> Kind:
        if self.actual.startswith(FATAL):
            return Kind.CRASH
        if _ERROR.sub("!", self.expected) != _ERROR.sub("!", self.actual):
            return Kind.VALUE
        return Kind.MESSAGE if _ERROR.findall(self.expected) == _ERROR.findall(self.actual) else Kind.ERROR


def grow(topic: str, seed: int, count: int) -> list[Case]:
    return Grower(RULES, f"{topic} {seed}").cases(TOPICS[topic], count)


def in_pyrope(cases: list[Case]) -> list[str]:
    return outcomes(str(artifacts.INTERPRETER), [case.source for case in cases], _PYROPE_SECONDS)


def compare(cases: list[Case], reference: str) -> list[Difference]:
    """Leaves out the cases that are too much for the reference."""
    expected = outcomes(reference, [case.source for case in cases], _REFERENCE_SECONDS)
    kept = [(case, wanted) for case, wanted in zip(cases, expected, strict=True) if not wanted.startswith(FATAL)]
    actual = in_pyrope([case for case, _ in kept])
    differences = [Difference(*pair, found) for pair, found in zip(kept, actual, strict=True) if pair[1] != found]
    return [
        each
        for each in differences
        if each.kind == Kind.CRASH or not is_tolerated(each.case.source, each.expected, each.actual)
    ]
