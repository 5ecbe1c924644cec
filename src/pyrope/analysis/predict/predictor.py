"""The worklist solver: analyzes each context again whenever a prediction that it has read grows.

It starts from the program's files. Methods and blocks that no analyzed call reaches are then entered with unknown
arguments, since reflection may call them.
"""

import math
from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count

from pyrope.abi import image_format
from pyrope.abi.objects import MethodKind
from pyrope.analysis.predict import observed
from pyrope.analysis.predict.atoms import ANYTHING, UNDEFINED, UNKNOWN, Atom, Atoms, Cell, Prediction
from pyrope.analysis.predict.context import Call, Context
from pyrope.analysis.program.classes import ClassModel, Method
from pyrope.analysis.program.facts import facts_of
from pyrope.analysis.program.libraries import is_library
from pyrope.analysis.program.model import Program
from pyrope.analysis.program.usage import usage_of
from pyrope.vm.instructions.reader import Code, Instruction

# New contexts are analyzed at once, which saves a second look at their callers, but only to this depth of recursion.
_NESTING_LIMIT = 24

# Past this many instructions analyzed, calls are not followed into new contexts. It grows with the user's own code.
_BUDGET = 60_000
_BUDGET_PER_INSTRUCTION = 25
_OBSERVED_BUDGET = 400_000  # more, for the calls of code that a profile saw to be hot
# Little of what only guesses reach in a large application is compiled. Past this, only code that loops is guessed.
_GUESSING_BUDGET = 200_000

_ATOM_LIMIT = 64
_INLINABLE = 30  # instructions

# Methods that the runtime or the core may call where the analysis does not follow.
_PROTOCOL = frozenset(
    {"==", "!=", "===", "<=>", "eql?", "hash", "succ", "+", "-", "*", "/", "coerce", "call", "each", "initialize"}
    | {"to_s", "inspect", "to_str", "to_a", "to_ary", "to_proc", "method_missing", "respond_to_missing?"}
)

# Given an instruction and what its registers hold, other predictions for some of them.
Guess = Callable[[Instruction, Callable[[int], Prediction]], dict[int, Prediction]]


def every_code(_: Code) -> bool:
    return True


class Predictor:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.atoms = Atoms(program)
        self.contexts: dict[object, Context] = {}
        self.contexts_of: dict[Code, list[Context]] = {}
        self.unpredicted: dict[tuple[Code, int], dict[int, list[ClassModel | str]]] = {}  # by instruction and operand
        self.roots: list[Context] = []
        self.file_count = 0  # of the roots, the first are files and evaluated texts
        self.wanted: Callable[[Code], bool] = every_code
        self.guess: Guess | None = None
        self.blocks: list[Atom] = []
        self.blocks_of: dict[Code | None, list[Atom]] = {}
        self.cells: dict[object, Cell] = {}  # constants and globals
        self.variables: dict[Cell, None] = {}  # the instance variables that are read
        self.postponed: dict[Context, None] = {}  # they have a call that waits for an argument's prediction
        self.is_guessing = False
        self.steps = 0
        self.budget = _BUDGET + _BUDGET_PER_INSTRUCTION * len(usage_of(program).application_instructions)
        self._guessing_limit = math.inf
        self._reached: set[Method | None] = set()
        self._queue: list[tuple[int, Context]] = []
        self._order = count()
        self._nesting = 0
        self._guessed_block_count = 0

    def run(self, guesses_everything: bool, wanted: Callable[[Code], bool] = every_code) -> None:
        """Goes into other codes than the `wanted` only as far as those may inline them."""
        self.wanted = wanted
        for unit in self.program.units:
            root = unit.code(0)
            if not wanted(root) or self.program.observations.is_sole_guide(root):
                continue
            self.file_count += 1
            is_evaluated = root.kind == image_format.KIND_EVAL
            self.roots.append(self.body(root, observed.self_types(self, root) if is_evaluated else self.program.main))
        self.solve()
        self.is_guessing = True
        for context in self.postponed:
            self.enqueue(context)
        self.solve()
        observed.add_unpredicted_classes(self)
        observed.reach_hot_codes(self)
        self._guess_the_rest(guesses_everything)
        observed.add_unpredicted_classes(self)

    def body(self, code: Code, receiver: ClassModel | Prediction) -> Context:
        context = self.context(code, code, None, None, 0)
        self_types = frozenset([self.atoms.instance(receiver)]) if isinstance(receiver, ClassModel) else receiver
        self.enter(context, [self_types, frozenset([self.atoms.nil])])
        return context

    def context(self, key: object, code: Code, method: Method | None, outer: Context | None, depth: int) -> Context:
        if key not in self.contexts:
            context = self.contexts[key] = Context(code, method, outer, depth)
            context.is_seen_hot = code in self.program.observations.hot or bool(outer and outer.is_seen_hot)
            context.follows_profile = outer.follows_profile if outer else self.program.observations.is_sole_guide(code)
            self.contexts_of.setdefault(code, []).append(context)
            self._reached.add(method)
        return self.contexts[key]

    def follows(self, key: object, caller: Context) -> bool:
        return self.steps < self.budget + _OBSERVED_BUDGET * caller.is_seen_hot or key in self.contexts

    def enters(self, code: Code, has_block: bool) -> bool:
        """Whether calls of this method of a user's are worth following."""
        observations = self.program.observations
        if observations.is_sole_guide(code) and code not in observations.hot:
            return False
        return self.wanted(code) or has_block or len(code.instructions) <= _INLINABLE

    def cell(self, key: object) -> Cell:
        if key not in self.cells:
            self.cells[key] = Cell()
        return self.cells[key]

    def enter(self, context: Context, parameters: list[Prediction]) -> None:
        for cell, types in zip(context.parameters, parameters, strict=True):
            self.add(cell, types)
        if context.is_called or context.is_queued:
            return
        if self._nesting < _NESTING_LIMIT:
            self._analyze(context)
        else:
            self.enqueue(context)

    def add(self, cell: Cell, types: Prediction) -> None:
        if types <= cell.types or cell.is_full:
            return
        grown = self.atoms.widened(cell.types | types)
        if len(grown) > _ATOM_LIMIT:
            grown, cell.is_full = cell.types | ANYTHING, True
        if grown != cell.types:
            cell.types = grown
            for reader in cell.readers:
                self.enqueue(reader)

    def store(self, cell: Cell, types: Prediction) -> None:
        """A method that may well be dead does not get to spoil what is known of the heap."""
        self.add(cell, types - ANYTHING if self.is_guessing and cell.types else types)

    def enqueue(self, context: Context) -> None:
        if not context.is_queued:
            context.is_queued = True
            heappush(self._queue, (next(self._order), context))

    def solve(self) -> None:
        while self._queue:
            _, context = heappop(self._queue)
            context.is_queued = False
            self._analyze(context)

    def _analyze(self, context: Context) -> None:
        from pyrope.analysis.predict.analysis import Analysis

        self._nesting += 1
        Analysis(self, context).run()
        self._nesting -= 1

    def open_call(self, context: Context, self_types: Prediction, solves: bool = True) -> None:
        """Enters it as if called from outside, with anything. To solve once after many is quicker."""
        from pyrope.analysis.predict.calls import Calls

        block = (
            ANYTHING if context.facts.live_before[0] >> image_format.BLOCK_REGISTER & 1 else frozenset([self.atoms.nil])
        )
        call = Call([], block, splat=ANYTHING, keyword_splat=ANYTHING)
        parameters = Calls(self, context).parameters(context, call, is_strict=True)
        # The core hands its own helpers `undefined`.
        extra = {UNDEFINED} if context.code.flags & image_format.CODE_HIDDEN else set()
        self.enter(context, [self_types, block, *(each | extra for each in parameters or [])])
        if solves:
            self.solve()

    def open_method(self, method: Method, has_open_self: bool = False, solves: bool = True) -> Context:
        assert method.code
        context = self.context((method, has_open_self), method.code, method, None, 0)
        context.has_open_self = has_open_self
        context.follows_profile |= context.is_core and method.code in self.program.observations.hot
        own = self.atoms.instance(method.receiver)
        receivers = frozenset([own, self.atoms.bignum] if own is self.atoms.word else [own])
        self.open_call(context, ANYTHING if has_open_self else receivers, solves)
        return context

    def _guess_the_rest(self, guesses_everything: bool) -> None:
        mentioned = _PROTOCOL | {
            each.name for each in usage_of(self.program).instructions if each.op in ("send", "load_symbol")
        }
        sends_by_name = not mentioned.isdisjoint(("send", "__send__", "public_send", "method"))
        observations = self.program.observations
        is_sparing = usage_of(self.program).is_large_application and not guesses_everything
        if is_sparing:
            self._guessing_limit = self.steps + _GUESSING_BUDGET
        self.guess_blocks()
        methods = self.user_methods(lambda code: self.wanted(code) and not observations.is_sole_guide(code))
        for method in methods:
            is_wanted = guesses_everything or sends_by_name or method.called_as in mentioned
            assert method.code
            # Most of a library goes unused, so only what loops is worth a guess.
            is_wanted &= not is_library(method.code.unit) or facts_of(method.code).has_own_loop
            # A running program is compiled again if it turns to other methods.
            is_wanted &= not observations.is_running or method.code in observations.codes
            # Each heir would get a copy.
            is_wanted &= not (
                is_sparing and method.code in self.contexts_of and len(method.code.instructions) > _INLINABLE
            )
            if is_wanted and self._may_guess(method.code) and method not in self._reached:
                self.roots.append(self.open_method(method, solves=not is_sparing))
                self.guess_blocks(solves=not is_sparing)
        self.solve()
        self.guess_blocks()
        self.fill_unwritten()

    def _may_guess(self, code: Code) -> bool:
        return self.steps < self.budget and (self.steps < self._guessing_limit or facts_of(code).has_own_loop)

    def fill_unwritten(self) -> None:
        """An instance variable that is read but never seen to be written is written somewhere unseen."""
        for cell in self.variables:
            if not cell.types:
                self.add(cell, ANYTHING)
        self.solve()

    def guess_blocks(self, solves: bool = True) -> None:
        while self._guessed_block_count < len(self.blocks):
            context = self.blocks[self._guessed_block_count].block
            self._guessed_block_count += 1
            is_wanted = context is not None and (
                context.depth == 0 and not context.follows_profile
                if context.is_core
                else self.enters(context.code, False)
            )
            if is_wanted and context and context.outer and not context.is_called and self._may_guess(context.code):
                self.roots.append(context)
                self_types = context.rebound_self or context.outer.parameters[0].types or frozenset([UNKNOWN])
                self.open_call(context, self_types, solves)

    def user_methods(self, is_chosen: Callable[[Code], bool] = every_code) -> list[Method]:
        """Each user's `def`, for the classes that it can run on. A superclass is taken to be abstract."""
        classes = [
            self.program.main,
            *(each for klass in self.program.classes for each in (klass, klass.metaclass) if each),
        ]
        methods = []
        for klass in classes:
            if (
                klass.is_module
                or (klass.subclasses and not klass.attached and not klass.is_core)
                or klass is self.program.object
            ):
                continue
            ancestors = klass.ancestors() if klass is self.program.main or not klass.is_core else klass.chain
            if klass is not self.program.main and self.program.object in ancestors:
                ancestors = ancestors[: ancestors.index(self.program.object)]
            names = (
                name
                for ancestor in ancestors
                for name, each in ancestor.methods.items()
                if each.code and not each.code.unit.is_core and is_chosen(each.code)
            )
            found = (klass.lookup(name) for name in dict.fromkeys(names))
            methods += [
                each
                for each in found
                if each and each.code and not each.code.unit.is_core and each.definition.kind is MethodKind.RUBY
                if is_chosen(each.code)
            ]
        return methods
