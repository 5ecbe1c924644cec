"""Rules of the form "once all of these are reached, so are those", and their closure.

What can be reached is a string:

| `each`, `Set`, `$stdout`  | A name: of any method, constant or global          |
| `Convert.to_int`          | A singleton method, where the receiver is certain  |
| `value Convert`           | That module as a value, which any call may then be made on |
| `unit 12`, `code 12 3`    | A unit of the core, and a method of it             |
| `primitive array_get`     | A primitive                                        |
"""

from collections import defaultdict
from collections.abc import Iterable

# Its conditions and its results.
Rule = tuple[tuple[str, ...], tuple[str, ...]]


def closure(rules: Iterable[Rule], roots: Iterable[str]) -> dict[str, str | None]:
    """All that is reached, each with the last condition of the rule that reached it first."""
    waiting: dict[str, list[Rule]] = defaultdict(list)
    for rule in rules:
        for condition in rule[0]:
            waiting[condition].append(rule)
    reached: dict[str, str | None] = dict.fromkeys(roots)
    queue, done = list(reached), set()
    for fact in queue:
        done.add(fact)
        for conditions, results in waiting.get(fact, ()):
            if done.issuperset(conditions):
                new = [each for each in results if each not in reached]
                reached.update(dict.fromkeys(new, fact))
                queue += new
    return reached
