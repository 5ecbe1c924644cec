"""`python -m tools.fuzz [TOPIC...]`: compares generated calls of the core library and its parsers with CRuby.

It shows the shortest cases of each template that differs, and the exit status is then 1.
"""

import argparse
import shutil
import sys
from collections import Counter, defaultdict
from itertools import zip_longest

from tools.fuzz.comparison import TOPICS, Difference, Kind, compare, grow

KINDS = [kind.name.lower() for kind in Kind]
_WIDTH = 120


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m tools.fuzz", description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=f"by default all: {', '.join(TOPICS)}")
    parser.add_argument("-s", "--seed", type=int, default=1)
    parser.add_argument("-n", "--cases", type=int, default=2000, help="for each topic")
    parser.add_argument("-e", "--examples", type=int, default=1, help="to show for each template")
    parser.add_argument("-k", "--kind", choices=KINDS, default=KINDS[-1], help="the mildest difference to show")
    options = parser.parse_args()
    if unknown := [topic for topic in options.topics if topic not in TOPICS]:
        parser.error(f"unknown topic: {', '.join(unknown)}")
    if not shutil.which("ruby"):
        parser.error("CRuby is not on the PATH")
    return options


def excerpts(difference: Difference) -> tuple[str, str]:
    """The parts of the two outcomes around where they first differ."""
    expected, actual = difference.expected, difference.actual
    if difference.kind == Kind.CRASH:
        return expected[:_WIDTH], actual
    first = next(index for index, (left, right) in enumerate(zip_longest(expected, actual)) if left != right)
    start = max(0, first - _WIDTH // 2)
    return expected[start : start + _WIDTH], actual[start : start + _WIDTH]


def show(differences: list[Difference], examples: int) -> None:
    groups: dict[tuple[Kind, str], list[Difference]] = defaultdict(list)
    for difference in differences:
        groups[difference.kind, difference.case.template].append(difference)
    for (kind, _), group in sorted(groups.items()):
        for difference in sorted(group, key=lambda each: len(each.case.source))[:examples]:
            expected, actual = excerpts(difference)
            print(f"{KINDS[kind]}, 1 of {len(group)}: {difference.case.source}")
            print(f"  CRuby:  {expected}\n  Pyrope: {actual}")


def main() -> int:
    options = parse_arguments()
    mildest = Kind[options.kind.upper()]
    status = 0
    for topic in options.topics or TOPICS:
        differences = compare(grow(topic, options.seed, options.cases), "ruby")
        shown = [difference for difference in differences if difference.kind <= mildest]
        show(shown, options.examples)
        counts = Counter(difference.kind for difference in differences)
        print(
            f"{topic}: of {options.cases} cases,",
            ", ".join(f"{KINDS[kind]} {counts[kind]}" for kind in Kind),
            flush=True,
        )
        status |= bool(shown)
    return status


if __name__ == "__main__":
    sys.exit(main())
