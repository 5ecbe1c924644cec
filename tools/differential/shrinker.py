"""Making a program smaller for as long as it goes wrong in the same way."""

from collections.abc import Iterator
from dataclasses import replace

from tools.differential.engines import Comparer, Difference, InvalidProgramError, leading_to
from tools.differential.grammar import Node, Program


class Shrinker:
    def __init__(self, comparer: Comparer, program: Program, difference: Difference, attempts: int) -> None:
        self.comparer = comparer
        self.program = program
        self.difference = difference
        self.attempts = attempts

    def shrink(self) -> None:
        self._drop_cases()
        for number in list(self.program.cases):
            self._simplify(number)

    def _adopt(self, cases: dict[int, Node]) -> bool:
        if self.attempts <= 0:
            return False
        self.attempts -= 1
        candidate = replace(self.program, cases=cases)
        try:
            difference = self.comparer.first_difference(str(candidate), leading_to(self.difference.mode))
        except InvalidProgramError:
            return False
        if not difference or difference.is_failure != self.difference.is_failure:
            return False
        self.program, self.difference = candidate, difference
        return True

    def _drop_cases(self) -> None:
        suspect = self.difference.case
        if suspect in self.program.cases and len(self.program.cases) > 1:
            self._adopt({suspect: self.program.cases[suspect]})
        while len(cases := list(self.program.cases.items())) > 1:
            half = len(cases) // 2
            if not self._adopt(dict(cases[:half])) and not self._adopt(dict(cases[half:])):
                return

    def _simplify(self, number: int) -> None:
        """The largest parts go first, and no part's text is tried twice."""
        tried: set[tuple[str, str]] = set()
        while self.attempts > 0:
            case = self.program.cases[number]
            nodes = [node for node in case.walk() if node.letter and (node.letter, str(node)) not in tried]
            if not nodes:
                return
            node = max(nodes, key=lambda each: len(str(each)))
            variants = ({**self.program.cases, number: case.replacing(node, new)} for new in self._stand_ins(node))
            if not any(map(self._adopt, variants)):
                tried.add((node.letter, str(node)))

    def _stand_ins(self, node: Node) -> Iterator[Node]:
        rule = self.program.grammar.rules[node.letter]
        if not rule.forms and node.parts[1:] and not "".join(p for p in node.parts if isinstance(p, str)):
            return  # It only wraps another node.
        simplest = self.program.grammar.simplest(node.letter)
        if len(str(simplest)) < len(str(node)):
            yield simplest
            yield from self._nearest(node, node.letter)

    def _nearest(self, node: Node, letter: str) -> Iterator[Node]:
        for part in node.parts:
            if isinstance(part, Node):
                yield from [part] if part.letter == letter else self._nearest(part, letter)
