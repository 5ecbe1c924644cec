"""The counts and classes that profiles recorded, by method and instruction. Without a profile there are none."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest

from pyrope.analysis.program.classes import ClassModel
from pyrope.analysis.program.facts import LONGEST_NATIVE
from pyrope.analysis.program.libraries import is_library
from pyrope.vm.instructions.reader import Code

# The kinds of value that are not a class: an Integer a little past the fixnums, a larger one, and anything else.
WIDE, BIGNUM, OTHER = "wide", "bignum", "other"

# Rare features, by the methods that core/runtime/first_uses.rb defines at their first use.
BLOCK_BINDING = "block_binding_was_made"
FRAME_READER = "frame_reader_was_taken"
TRACING = "instructions_are_traced"

Seen = Counter[ClassModel | str]

# Fewer exits than this cost less than doing without the prediction would.
MANY_EXITS = 50

# An estimate is of many codes that turn out to be cold, so even a small program's is spread thinly.
_ESTIMATED_TOTAL = 8_000_000
# Of all that the profiles count.
_RARE_SHARE = 1 / 200_000
_COPY_SHARE = 1 / 400
# Of a method's calls.
_RECEIVER_SHARE = 0.1
_NEARLY_ALL = 0.98


@dataclass(frozen=True, slots=True)
class SiteCounts:
    runs: int
    exits: int
    unwinds: int
    operands: list[Seen]  # for the first few registers that the instruction reads

    @property
    def keeps_exiting(self) -> bool:
        return self.exits >= MANY_EXITS

    def __add__(self, other: "SiteCounts") -> "SiteCounts":
        nothing: Seen = Counter()
        operands = [a + b for a, b in zip_longest(self.operands, other.operands, fillvalue=nothing)]
        return SiteCounts(self.runs + other.runs, self.exits + other.exits, self.unwinds + other.unwinds, operands)


@dataclass
class CodeCounts:
    calls: int = 0
    receivers: Seen = field(default_factory=Counter)
    sites: dict[int, SiteCounts] = field(default_factory=dict)

    @cached_property
    def weight(self) -> int:
        return sum(site.runs for site in self.sites.values())

    def runs(self, position: int) -> int:
        return self.sites[position].runs if position in self.sites else 0


_UNSEEN = CodeCounts()


class Observations:
    def __init__(self) -> None:
        self.codes: dict[Code, CodeCounts] = {}
        self.hot: dict[Code, None] = {}
        self.first_uses: set[str] = set()
        self.is_estimate = False  # no run was seen, and all of this is a guess about the libraries
        self.is_running = False  # the code is for a process that is in the middle of its work
        self.left_on_vm: set[Code] = set()  # hot on the VM, though there was native code

    def of(self, code: Code) -> CodeCounts:
        return self.codes.get(code, _UNSEEN)

    def add(self, code: Code, calls: int, receivers: Seen, sites: dict[int, SiteCounts]) -> None:
        counts = self.codes.setdefault(code, CodeCounts())
        counts.calls += calls
        counts.receivers += receivers
        for position, site in sites.items():
            counts.sites[position] = counts.sites[position] + site if position in counts.sites else site

    def note_hot(self, code: Code, was_left_on_vm: bool) -> None:
        self.hot[code] = None
        if was_left_on_vm:
            self.left_on_vm.add(code)

    def hottest_first(self) -> list[Code]:
        return sorted(self.hot, key=lambda code: -self.of(code).weight)

    def has_seen(self, code: Code) -> bool:
        return code in self.codes and not self.is_estimate

    def is_sole_guide(self, code: Code) -> bool:
        """Given a profile, nothing is predicted of a library but what the profile saw, and what follows locally."""
        return (bool(self.codes) or self.is_estimate) and is_library(code.unit)

    def is_too_long(self, code: Code) -> bool:
        """It is hot but too long to compile whole, so only its loops are."""
        return code in self.hot and len(code.instructions) > LONGEST_NATIVE

    def prunes(self, code: Code, follows_profile: bool) -> bool:
        """Whether only the instructions that were seen to run are compiled."""
        return self.is_too_long(code) or (follows_profile and code in self.hot and self.of(code).calls > 0)

    def first_operand(self, code: Code, position: int) -> Seen:
        site = self.of(code).sites.get(position)
        return site.operands[0] if site and site.operands else Counter()

    @cached_property
    def total(self) -> int:
        return _ESTIMATED_TOTAL if self.is_estimate else sum(counts.weight for counts in self.codes.values())

    @property
    def rare_runs(self) -> float:
        """An instruction that ran less often than this is not worth specializing."""
        return _RARE_SHARE * self.total

    def main_receivers(self, code: Code) -> tuple[list[ClassModel], bool]:
        """The classes of `self` that repay a function of their own, and whether others need one to share."""
        counts = self.of(code)
        calls = counts.receivers.total()
        least = calls * min(max(_RECEIVER_SHARE, _COPY_SHARE * self.total / max(counts.weight, 1)), _NEARLY_ALL)
        main = {
            kind: count for kind, count in counts.receivers.items() if isinstance(kind, ClassModel) and count >= least
        }
        return list(main), sum(main.values()) < _NEARLY_ALL * calls or not main

    def unwinds(self, code: Code, position: int) -> int:
        site = self.of(code).sites.get(position)
        return site.unwinds if site else 0

    def keeps_exiting(self, code: Code, position: int) -> bool:
        site = self.of(code).sites.get(position)
        return site is not None and site.keeps_exiting
