"""Reads a profile into per-call counts and hints, and lays out the counters with which an extension records one.

Calls are identified by name and line, so that a profile of `pyrope run`, which counts bytecode, can be used as well.
"""

import json
from collections import defaultdict
from dataclasses import dataclass, field

from pyrope.analysis.profile import format as profile_format
from pyrope.analysis.profile.guidance import Pairing
from pyrope.extension.in_place.definitions import Definition
from pyrope.extension.in_place.values import Hint
from pyrope.extension.ruby_text import ruby_list, ruby_string
from pyrope.frontend.syntax.source import Source

# What `observe` of c/support.h tells apart, in its order.
_KINDS = {"Integer": Hint.INTEGER, "Float": Hint.FLOAT}
KIND_COUNT = len(_KINDS) + 1

Label = tuple[str, int]  # of a method, its name and line; of a call, its instruction and line


def call_label(name: bytes, line: int) -> Label:
    return (f"send {name.decode(errors='surrogateescape')}" if name else "yield", line)


def method_label(method: Definition, source: Source) -> Label:
    return (method.node.name.decode(errors="surrogateescape"), source.line_at(method.node.start))


@dataclass
class Observations:
    calls: defaultdict[Label, int] = field(default_factory=lambda: defaultdict(int))
    runs: defaultdict[Label, int] = field(default_factory=lambda: defaultdict(int))
    hints: defaultdict[tuple[Label, int], Hint] = field(default_factory=lambda: defaultdict(lambda: Hint.NONE))


def read_observations(pairings: list[Pairing]) -> Observations:
    """Calls that share their name and their line are taken together."""
    found = Observations()
    for pairing in pairings:
        profile, runs = pairing.profile, defaultdict[Label, int](int)
        kinds: dict[int | str, Hint] = {"wide": Hint.INTEGER, "bignum": Hint.INTEGER}
        kinds |= {index: _KINDS[each.name] for index, each in enumerate(profile.modules) if each.name in _KINDS}
        for code in (
            code for index, place in pairing.units.items() if place == 0 for code in profile.units[index].codes
        ):
            found.calls[code.key[:2]] += code.calls
            for site in code.sites:
                runs[site.key[:2]] = max(runs[site.key[:2]], site.runs)
                for position, tallies in enumerate(site.operands):
                    for kind in (kind for kind, count in tallies if count):
                        found.hints[site.key[:2], position] |= kinds.get(kind, Hint.OBJECT)
        for label, count in runs.items():
            found.runs[label] += count
    return found


@dataclass
class _Counted:
    runs: int
    operands: list[int] = field(default_factory=list)  # the first counter of each


class Recorder:
    def __init__(self) -> None:
        self.count = 0
        self.calls: dict[Definition, int] = {}
        self.sites: defaultdict[Definition, dict[tuple[Label, int], _Counted]] = defaultdict(dict)

    def _take(self, count: int) -> int:
        self.count += count
        return self.count - count

    def call_counter(self, method: Definition) -> str:
        if method not in self.calls:
            self.calls[method] = self._take(1)
        return f"tallies[{self.calls[method]}]"

    def _site(self, method: Definition, label: Label, offset: int) -> _Counted:
        if (label, offset) not in self.sites[method]:
            self.sites[method][label, offset] = _Counted(self._take(1))
        return self.sites[method][label, offset]

    def run_counter(self, method: Definition, label: Label, offset: int) -> str:
        return f"tallies[{self._site(method, label, offset).runs}]"

    def operand_counters(self, method: Definition, label: Label, offset: int, position: int) -> str:
        operands = self._site(method, label, offset).operands
        while len(operands) <= position:
            operands.append(self._take(KIND_COUNT))
        return f"&tallies[{operands[position]}]"

    def ruby_tables(self, path: str, original: bytes, source: Source) -> dict[bytes, bytes]:
        """For recorder.rb. What does not depend on the run is JSON already."""

        def text(value: object) -> bytes:
            return ruby_string(json.dumps(value, separators=(",", ":")).encode())

        codes = []
        for method, calls in self.calls.items():
            namesakes, sites = defaultdict[Label, int](int), []
            for (label, _), counted in self.sites[method].items():
                operands = ruby_list(b"%d" % each for each in counted.operands)
                sites.append(b"[%b, %d, %b]" % (text([*label, namesakes[label]]), counted.runs, operands))
                namesakes[label] += 1
            codes.append(b"[%b, %d, %b]" % (text([*method_label(method, source), 0]), calls, ruby_list(sites)))
        plain: dict[str, object] = {"superclass": None, "members": [], "takes_positions": True, "methods": []}
        unit = {"path": source.path.decode(), "checksum": profile_format.checksum(original), "evaluated": None}
        document = {
            "format": profile_format.FORMAT,
            "version": profile_format.VERSION,
            "beside_native_code": False,
            "modules": [{"name": name, "chain": [index], **plain} for index, name in enumerate(_KINDS)],
            "units": [{**unit, "scopes": None, "codes": "CODES"}],
        }
        return {
            b"PROFILE_PATH": ruby_string(profile_format.encoded(path)),
            b"PROFILE": text(document),
            b"COUNTED": ruby_list(codes),
        }
