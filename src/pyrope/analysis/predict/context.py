"""A context: one method or block, analyzed for one group of similar calls, with all that was predicted inside it.

The optimizer compiles contexts, so one method may become several specialized functions.
"""

from dataclasses import dataclass, field

from pyrope.abi import image_format
from pyrope.analysis.predict.atoms import NOTHING, Atom, Cell, Prediction
from pyrope.analysis.program.classes import Method
from pyrope.analysis.program.facts import facts_of
from pyrope.vm.instructions.reader import Code


class Context:
    def __init__(self, code: Code, method: Method | None, outer: "Context | None", depth: int) -> None:
        self.code = code
        self.facts = facts_of(code)
        self.method = method  # for a block, that of the code around it
        self.outer = outer
        self.depth = depth  # how many calls into the core it is, from the user's code
        self.trail: tuple[Code, ...] = outer.trail if outer else ()  # those calls
        self.parameters = [Cell() for _ in range(image_format.FIRST_LOCAL_REGISTER + code.parameter_count)]
        self.result = Cell()
        self.broken = Cell()  # what `break` in this block gives
        self.captured: dict[int, Cell] = {}  # by register: all that its blocks may see there
        self.written: dict[int, Cell] = {}  # what its blocks put there
        self.states: dict[int, list[Prediction]] = {}  # the registers at each leader that was reached
        self.operands: dict[int, list[Prediction]] = {}  # for each instruction reached, what it reads
        self.results: dict[int, Prediction] = {}
        self.callees: dict[int, dict[object, Context]] = {}  # by instruction, then by Method or by a block's Atom
        self.sites: dict[object, Atom] = {}
        self.rebound_self = NOTHING  # for a block of `instance_eval` or `define_method`
        # For a block as the body of one method of `define_method`: what the variables around it hold for that one.
        self.given: dict[tuple[int, int], Prediction] | None = None
        self.is_lambda = False
        self.has_open_self = False  # a method that is compiled once for any receiver
        self.calls_unseen = False  # it has a call with an unknown receiver, or one that was not followed
        self.is_queued = False
        self.heat = -1  # roughly, how many loops it runs inside of; -1 if it is never called
        self.is_seen_hot = False  # by a profile; or for the core's, the user's code that calls it was
        self.follows_profile = (
            False  # it is a library's, or the core's as the VM ran it, and only a profile tells of it
        )
        self.is_recursive = False
        self.call_site_count = 0

    @property
    def is_core(self) -> bool:
        return self.code.unit.is_core

    @property
    def is_called(self) -> bool:
        return bool(self.states)

    @property
    def home(self) -> "Context":
        return self.outer.home if self.outer else self

    @property
    def is_for_one_definition(self) -> bool:
        """Then it is only for inlining, since other methods have the same code."""
        return self.given is not None or (self.outer is not None and self.outer.is_for_one_definition)

    def around(self, depth: int) -> "Context | None":
        context: Context | None = self
        for _ in range(depth):
            context = context.outer if context else None
        return context

    def register_at(self, position: int, register: int) -> Prediction:
        """At a leader."""
        own = self.states[position][register] if position in self.states else NOTHING
        return own | self.written[register].types if register in self.written else own

    def __repr__(self) -> str:
        return repr(self.method if self.method and not self.outer else self.code)


@dataclass
class Call:
    """A call's operands. The keywords' values end the arguments."""

    arguments: list[Prediction]
    block: Prediction
    keywords: list[str] = field(default_factory=list)
    splat: Prediction | None = None  # the elements of a splat of unknown length, which stands for all the arguments
    keyword_splat: Prediction | None = None  # the Hash of a `**` that may not be empty
    is_functional: bool = True
