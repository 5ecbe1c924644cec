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
from heapq import heapify, heappop, heappush

# Its conditions and its results.
Rule = tuple[tuple[str, ...], tuple[str, ...]]
# With the distance that it adds to the sum of its conditions' distances.
Step = tuple[Rule, int]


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


def within(limit: int, steps: Iterable[Step], roots: Iterable[tuple[str, int]]) -> dict[str, int]:
    """All that is no further than the limit, each with its least distance. The roots have distances of their own."""
    waiting: dict[str, list[Step]] = defaultdict(list)
    for step in steps:
        for condition in step[0][0]:
            waiting[condition].append(step)
    nearest: dict[str, int] = {}
    queue = [(distance, fact) for fact, distance in roots]
    heapify(queue)
    while queue and queue[0][0] <= limit:
        distance, fact = heappop(queue)
        if fact not in nearest:
            nearest[fact] = distance
            for (conditions, results), added in waiting.get(fact, ()):
                for result in results if all(each in nearest for each in conditions) else ():
                    heappush(queue, (added + sum(nearest[each] for each in conditions), result))
    return nearest
