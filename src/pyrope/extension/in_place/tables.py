"""The module-level state of one translation pass.

It numbers the things that become static tables in the extension: literals, thunks, call sites with their inline caches,
and the sets of core methods that fast paths rely on. It also holds what the previous pass inferred, and what this one
has.
"""

from collections import defaultdict
from dataclasses import dataclass, field

from pyrope.extension.in_place.definitions import Definition, Definitions
from pyrope.extension.in_place.profiles import Observations, Recorder
from pyrope.extension.in_place.values import Hint, Key
from pyrope.extension.ruby_text import ruby_symbol
from pyrope.extension.target import Target
from pyrope.frontend.syntax.parser import ParseResult

Need = tuple[tuple[str, str], ...]  # core methods, by class and name, that must be as CRuby defines them


@dataclass(frozen=True)
class Thunk:
    """A Ruby method, to be defined where `method` is written."""

    method: Definition
    line: int
    parameters: tuple[bytes, ...]
    body: bytes


@dataclass(frozen=True)
class Site:
    thunk: int
    name: int = 0  # among the literals
    argument_count: int = 0
    kind: str = "public"  # or functional, super or sent; after "keywords" if it has some
    candidates: tuple[Definition, ...] = ()
    caller: Definition | None = None


@dataclass
class Knowledge:
    """What one pass over the file learns for the next."""

    hints: defaultdict[Key, Hint] = field(default_factory=lambda: defaultdict(lambda: Hint.NONE))
    gains: dict[Definition, float] = field(default_factory=dict)  # in nanoseconds for a call, over YJIT
    burdens: dict[Definition, float] = field(default_factory=dict)  # see Builder
    times: dict[Definition, float] = field(default_factory=dict)
    worst_costs: dict[Definition, tuple[float, str]] = field(default_factory=dict)
    callees: defaultdict[Definition, set[Definition]] = field(default_factory=lambda: defaultdict(set))

    def reach(self, method: Definition) -> set[Definition]:
        found: set[Definition] = set()
        pending = [method]
        while pending:
            fresh = self.callees[pending.pop()] - found
            found |= fresh
            pending += fresh
        return found


@dataclass(frozen=True)
class Job:
    parsed: ParseResult
    target: Target
    bridge: bytes  # how Ruby names the extension's module
    observations: Observations
    is_recording: bool
    is_forced: bool  # everything that can be compiled is, whatever the estimates say


class Tables:
    def __init__(self, job: Job, definitions: Definitions, known: Knowledge) -> None:
        self.parsed = job.parsed
        self.source = job.parsed.source
        self.target = job.target
        self.bridge = job.bridge
        self.is_forced = job.is_forced
        self.observations = job.observations
        self.recorder = Recorder() if job.is_recording else None
        self.definitions = definitions
        self.known = known
        self.learned = Knowledge()
        self.unknown = Hint.NONE  # what a hint that is still empty is taken for
        self.callable: dict[bytes, list[Definition]] = defaultdict(list)  # by name, those that C calls directly
        self.own_names = {each.node.name for each in definitions.methods}
        self.literals: dict[bytes, int] = {b"::TOPLEVEL_BINDING.receiver": 0}
        for method in definitions.methods:
            self.name_index(method.node.name)
        self.thunks: dict[Thunk, int] = {}
        self.sites: list[Site] = []
        self.fields: dict[tuple[object, ...], tuple[int, int]] = {}
        self.needs: dict[Need, int] = {}
        self.operators: set[str] = set()  # taken to be the core's for numbers, Symbols, nil, true and false
        self.helpers: dict[str, str] = {}  # C functions, by name

    def hint(self, key: Key) -> Hint:
        return self.known.hints[key].resolved() or self.unknown

    def note(self, key: Key, hint: Hint) -> None:
        self.learned.hints[key] |= hint

    def literal_index(self, ruby: bytes) -> int:
        return self.literals.setdefault(ruby, len(self.literals))

    def literal(self, ruby: bytes) -> str:
        return f"literals[{self.literal_index(ruby)}]"

    def name_index(self, name: bytes) -> int:
        return self.literal_index(ruby_symbol(name))

    def thunk(self, thunk: Thunk) -> int:
        return self.thunks.setdefault(thunk, len(self.thunks))

    def site(self, site: Site) -> str:
        self.sites.append(site)
        return f"&sites[{len(self.sites) - 1}]"

    def field(self, name: bytes, *sharing: object) -> str:
        """Accesses that give the same `sharing` use one cache."""
        index, _ = self.fields.setdefault((name, *sharing), (len(self.fields), self.name_index(name)))
        return f"&fields[{index}]"

    def intact(self, need: Need) -> str:
        return f"intact[{self.needs.setdefault(need, len(self.needs))}]"

    def is_recursive(self, caller: Definition, callee: Definition) -> bool:
        return callee is caller or caller in self.known.reach(callee)
