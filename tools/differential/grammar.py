"""Growing programs from forms with holes.

In a form, each lone capital letter is a hole, filled from the rule of that letter. `N` is a name of the form's own,
and `#K` the number of the case. A form that starts with `tag: ` is used only where that tag applies.
A line of a case that ends in `# if word` is left out unless the case has that word, since all code takes time to build.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from random import Random

_HOLE = re.compile(r"\b([A-Z])\b")
_TAGGED = re.compile(r"(?:([a-z]+): )?(.*)", re.DOTALL)
_OPTIONAL = re.compile(r"(.*?)(?: # if (\S+))?")
_WORD = re.compile(r"[@$]?\w+")
_EARLY_LEAF_CHANCE = 0.15


@dataclass(frozen=True)
class Rule:
    """The first leaf is the simplest, and what shrinking tries."""

    leaves: list[str]
    forms: list[str] = field(default_factory=list)
    tag: str | None = None  # applies inside it
    depth: int | None = None  # for what is inside it, in place of what is left


@dataclass(frozen=True)
class Node:
    letter: str
    parts: tuple["str | Node", ...]

    def __str__(self) -> str:
        return "".join(map(str, self.parts))

    def walk(self) -> Iterator["Node"]:
        yield self
        for part in self.parts:
            if isinstance(part, Node):
                yield from part.walk()

    def replacing(self, old: "Node", new: "Node") -> "Node":
        if self is old:
            return new
        return replace(self, parts=tuple(p.replacing(old, new) if isinstance(p, Node) else p for p in self.parts))


@dataclass(frozen=True)
class Grammar:
    """Each line that a case prints starts with its number and a space."""

    prelude: str
    cases: list[str]
    rules: dict[str, Rule]
    program_tags: dict[str, float] = field(default_factory=dict)  # each with the chance that a program has it
    fewest_nodes: int = 12  # in a case

    def without(self, unwanted: re.Pattern[str]) -> "Grammar":
        """A rule keeps its first leaf, so that every hole can be filled."""

        def wanted(forms: list[str]) -> list[str]:
            return [form for form in forms if not unwanted.search(form)]

        rules = {
            letter: replace(rule, leaves=rule.leaves[:1] + wanted(rule.leaves[1:]), forms=wanted(rule.forms))
            for letter, rule in self.rules.items()
        }
        return replace(self, rules=rules)

    def simplest(self, letter: str) -> Node:
        pieces = _HOLE.split(re.sub(r"\bN\b", "n0", self.rules[letter].leaves[0]))
        return Node(letter, tuple(self.simplest(each) if index % 2 else each for index, each in enumerate(pieces)))


@dataclass(frozen=True)
class Program:
    grammar: Grammar
    cases: dict[int, Node]

    def __str__(self) -> str:
        return "".join([self.grammar.prelude, *map(_needed_text, self.cases.values())])

    def case_at_each_line(self) -> dict[int, int]:
        """By line number."""
        owners = [number for number, case in self.cases.items() for _ in _needed_text(case).splitlines()]
        return dict(enumerate(owners, self.grammar.prelude.count("\n") + 1))


def _needed_text(case: Node) -> str:
    lines = [(match[1], match[2]) for match in map(_OPTIONAL.fullmatch, str(case).split("\n")) if match]
    words: set[str | None] = {None}
    while True:
        text = "\n".join(line for line, word in lines if word in words)
        if words.issuperset(found := _WORD.findall(text)):
            return text
        words.update(found)


class Grower:
    def __init__(self, grammar: Grammar, seed: int) -> None:
        self.grammar = grammar
        self.random = Random(seed)
        self.names = 0
        self.number = 0

    def program(self, case_count: int) -> Program:
        tags = frozenset(tag for tag, chance in self.grammar.program_tags.items() if self.random.random() < chance)
        cases = {}
        for number in range(case_count):
            self.number = number
            cases[number] = self._case(tags)
        return Program(self.grammar, cases)

    def _case(self, tags: frozenset[str]) -> Node:
        while True:
            case = self._expand("", self._choose(self.grammar.cases, tags), 0, tags)
            if len(list(case.walk())) >= self.grammar.fewest_nodes:
                return case

    def _expand(self, letter: str, form: str, depth: int, tags: frozenset[str]) -> Node:
        self.names += 1
        name = f"n{self.names}"
        pieces = enumerate(_HOLE.split(form.replace("#K", str(self.number))))
        parts = [
            each if index % 2 == 0 else name if each == "N" else self._fill(each, depth, tags) for index, each in pieces
        ]
        return Node(letter, tuple(parts))

    def _fill(self, letter: str, depth: int, tags: frozenset[str]) -> Node:
        rule = self.grammar.rules[letter]
        if rule.depth is not None:
            depth = self.random.randint(max(rule.depth - 2, 0), rule.depth)
        if rule.tag:
            tags |= {rule.tag}
        if rule.forms and depth > 0 and self.random.random() >= _EARLY_LEAF_CHANCE:
            return self._expand(letter, self._choose(rule.forms, tags), depth - 1, tags)
        return self._expand(letter, self._choose(rule.leaves, tags), 0 if rule.forms else depth, tags)

    def _choose(self, forms: list[str], tags: frozenset[str]) -> str:
        while True:
            match = _TAGGED.fullmatch(self.random.choice(forms))
            if match and (match[1] is None or match[1] in tags):
                return match[2]
