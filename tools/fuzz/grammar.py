"""Grows lines of Ruby from templates.

In a template `$name` stands for one of that rule's alternatives. `f($a,$b?)` may leave out `,$b` and what follows it,
and `$name!` is now and then a value of the wrong kind.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

Rule = Sequence[str] | Callable[["Grower"], str]
Rules = dict[str, Rule]

_PLACEHOLDER = re.compile(r"\$([a-z_]+)(!?)")
_OPTIONAL = re.compile(r",?(?:\w+:)?\$[a-z_]+!?\?")
_WRONG_KIND_RATE = 0.05


def words(text: str) -> list[str]:
    return text.split()


def lines(text: str) -> list[str]:
    return [line.strip() for line in text.strip().splitlines()]


def calls(receiver: str, text: str) -> list[str]:
    """`a|b(x)` is short for `a(x) b(x)`, and may go on in the next line. The method `|` is written `¦`."""
    templates = []
    for word in words(re.sub(r"\|\n\s*", "|", text)):
        names, bracket, rest = word.partition("(")
        templates += [f"{receiver}.{name.replace('¦', '|')}{bracket}{rest}" for name in names.split("|")]
    return templates


def steps(text: str) -> list[str]:
    """Lambdas for `steps` in cases.rb."""
    return [f"->(x){{{call}}}" for call in calls("x", text)]


def quote(data: bytes) -> str:
    return '"' + "".join(map(_escape, data.decode(errors="surrogateescape"))) + '"'


def _escape(character: str) -> str:
    if character.isprintable():
        return f"\\{character}" if character in '"\\#' else character
    return (
        "\\n" if character == "\n" else "".join(f"\\x{byte:02X}" for byte in character.encode(errors="surrogateescape"))
    )


def joined(pieces: Sequence[str], most: int, least: int = 0) -> Callable[["Grower"], str]:
    """A String literal made of some of the pieces. A lone surrogate stands for a byte."""

    def grow(grower: Grower) -> str:
        text = "".join(grower.random.choices(pieces, k=grower.random.randint(least, most)))
        return quote(text.encode(errors="surrogateescape"))

    return grow


def listed(template: str, most: int, brackets: str = "[]") -> Callable[["Grower"], str]:
    def grow(grower: Grower) -> str:
        items = (grower.expand(template) for _ in range(grower.random.randint(0, most)))
        return f"{brackets[0]}{', '.join(items)}{brackets[1]}"

    return grow


def damaged(samples: Sequence[bytes], insertions: Sequence[bytes], most: int = 3) -> Callable[["Grower"], str]:
    """A String literal: one of the samples with a few parts cut, replaced, repeated or added."""

    def grow(grower: Grower) -> str:
        random = grower.random
        data = random.choice(samples)
        for _ in range(random.randint(0, most)):
            start = random.randint(0, len(data))
            end = min(len(data), start + random.choice([0, 0, 1, 1, 1, 2, 4, 99]))
            data = (
                data[:start] + random.choice([b"", data[start:end] * 2, *random.choices(insertions, k=3)]) + data[end:]
            )
        return quote(data)

    return grow


@dataclass(frozen=True)
class Case:
    template: str
    source: str


class Grower:
    def __init__(self, rules: Rules, seed: str) -> None:
        self.rules = rules
        self.random = Random(seed)

    def cases(self, templates: Sequence[str], count: int) -> list[Case]:
        return [Case(template, self.expand(template)) for template in self.random.choices(templates, k=count)]

    def expand(self, template: str) -> str:
        kept = self.random.randint(0, len(_OPTIONAL.findall(template)))

        def settle(optional: re.Match[str]) -> str:
            nonlocal kept
            kept -= 1
            return optional[0][:-1] if kept >= 0 else ""

        return _PLACEHOLDER.sub(self._fill, _OPTIONAL.sub(settle, template).replace("(,", "(").replace(":$", ": $"))

    def _fill(self, placeholder: re.Match[str]) -> str:
        is_wrong = placeholder[2] and self.random.random() < _WRONG_KIND_RATE
        rule = self.rules["any" if is_wrong else placeholder[1]]
        return rule(self) if callable(rule) else self.expand(self.random.choice(rule))
