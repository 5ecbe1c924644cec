"""The builder's abstract state: the inlined frames, the virtual objects, and what is proven about each value.

A virtual object is one whose allocation has been put off by escape analysis. Its fields are slots in the state.
"""

from dataclasses import dataclass, field

from pyrope.abi import image_format
from pyrope.analysis.predict.context import Context
from pyrope.analysis.program.classes import ClassModel, Method
from pyrope.analysis.program.facts import facts_of
from pyrope.optimizer.ssa import types
from pyrope.optimizer.ssa.graph import Block, Site, Value
from pyrope.optimizer.ssa.types import Type
from pyrope.vm.instructions.reader import Code, Instruction


class Slot:
    """A field of a virtual object, or a register of a scope."""

    __slots__ = ("index", "key", "owner")

    def __init__(self, owner: "Virtual", index: int) -> None:
        self.owner = owner
        self.index = index
        self.key = (owner.key, index)


class Virtual(Value):
    """An object that is not allocated until it has to be. From then on `State.real` has its address.

    `key` is the same for it in each attempt at building the function.
    """

    def __init__(self, key: object, type_: Type, size: int) -> None:
        super().__init__(type_)
        self.key = key
        self.slots = [Slot(self, index) for index in range(size)]


class VirtualObject(Virtual):
    """Its first slots are assigned, in order. The extra last one is present once it is frozen."""

    def __init__(self, key: object, klass: ClassModel, names: list[str]) -> None:
        super().__init__(key, types.boxed("Object", klass), len(names) + 1)
        self.klass = klass
        self.names = names
        self.frozen = self.slots[-1]


class VirtualArray(Virtual):
    pass


class VirtualHash(Virtual):
    """With distinct Symbols for keys."""

    def __init__(self, key: object, type_: Type, names: list[str]) -> None:
        super().__init__(key, type_, len(names))
        self.names = names


class VirtualString(Virtual):
    """A copy of a frozen literal."""

    def __init__(self, key: object, literal: Value, is_chilled: bool) -> None:
        super().__init__(key, literal.type, 0)
        self.literal = literal
        self.is_chilled = is_chilled


class SymbolProc(Virtual):
    def __init__(self, key: object, type_: Type, name: str) -> None:
        super().__init__(key, type_, 0)
        self.name = name


class Environment(Virtual):
    """One activation's Environment. The extra last slot holds the object that an `initialize` is for.

    Once it is real, its `shared` registers are in memory where blocks can reach them, and the state only caches them.
    """

    def __init__(
        self, key: object, code: Code, context: Context | None, callee: Value, outer: "Environment | None"
    ) -> None:
        super().__init__(key, types.boxed("Environment"), code.register_count + 1)
        self.code = code
        self.facts = facts_of(code)
        self.context = context
        self.callee = callee
        self.outer = outer
        self.shared = self.facts.captured
        self.volatile = self.facts.changed_by_calls
        self.is_method_known = True  # whether its callee is certainly the Method of its frame, for `super`
        self.replacement = self.slots[-1]

    @property
    def self_slot(self) -> Slot:
        return self.slots[image_format.SELF_REGISTER]

    def is_tested_for_nil(self, register: int) -> bool:
        return bool(self.facts.tested_for_nil >> register & 1)

    def outwards(self) -> "list[Environment]":
        """Itself, then those around it."""
        return [self, *self.outer.outwards()] if self.outer else [self]


class Closure(Virtual):
    """Its one slot holds the flags of its Proc's header."""

    def __init__(self, key: object, type_: Type, code: Code, creator: "Frame", is_lambda: bool) -> None:
        super().__init__(key, type_, 1)
        self.code = code
        self.creator = creator
        self.position = creator.position
        self.scope = creator.scope
        self.is_lambda = is_lambda


class VirtualJump(Virtual):
    """A `break` or a `return` that is passing through an `ensure`. Its one slot holds the value."""

    def __init__(self, key: object, target: Closure | Environment) -> None:
        super().__init__(key, types.boxed("Jump"), 1)
        self.target = target


@dataclass(slots=True)
class State:
    slots: dict[Slot, Value] = field(default_factory=dict)
    real: dict[Virtual, Value] = field(default_factory=dict)
    dirty: dict[Slot, None] = field(default_factory=dict)  # shared registers that memory has not caught up with
    types: dict[Value, Type] = field(default_factory=dict)  # what tests have added to a value's own type
    unboxed: dict[Value, Value] = field(default_factory=dict)
    classes: dict[Value, ClassModel] = field(default_factory=dict)  # checked since the last call
    call_epoch: object = None  # changes at each call

    def copy(self) -> "State":
        dicts = (self.slots.copy(), self.real.copy(), self.dirty.copy())
        return State(*dicts, self.types.copy(), self.unboxed.copy(), self.classes.copy(), self.call_epoch)

    def is_virtual(self, value: Value) -> bool:
        return isinstance(value, Virtual) and value not in self.real


@dataclass(slots=True)
class Edge:
    """A block that has no ending yet, and the state at its end."""

    block: Block
    state: State


class Frame:
    """A code that is being translated: the function's own, or one that is inlined into it."""

    def __init__(self, scope: Environment, caller: "Frame | None", method: Method | None, is_strict: bool) -> None:
        self.scope = scope
        self.code = scope.code
        self.facts = scope.facts
        self.context = scope.context
        self.caller = caller
        self.call_site = caller.site if caller else None
        self.method = method  # its own, or for a block that of the code around it
        self.is_strict = is_strict
        self.position = 0
        self.variant = ""  # tells apart the cases of one instruction
        # When only a base case is inlined: its instructions, and the paths that leave them to make the call after all.
        self.only: frozenset[int] | None = None
        self.recursive_paths: list[Edge] = []
        self.pending: dict[int, list[Edge]] = {}
        self.outer_loop_depth: int = caller.loop_depth if caller else 0

    @property
    def instruction(self) -> Instruction:
        return self.facts.instructions[self.position]

    @property
    def site(self) -> Site:
        return Site(self.code, self.position, self.call_site)

    @property
    def loop_depth(self) -> int:
        return self.outer_loop_depth + self.facts.loop_depths[self.position]

    def chain(self) -> "list[Frame]":
        """From the outermost."""
        return [*self.caller.chain(), self] if self.caller else [self]
