"""The SSA graph: functions, basic blocks, operations and side exits."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from pyrope.analysis.predict.context import Context
from pyrope.optimizer.ssa import types
from pyrope.optimizer.ssa.assumptions import Assumption
from pyrope.optimizer.ssa.operations import Failure, Operation
from pyrope.optimizer.ssa.types import Type
from pyrope.vm.instructions.reader import Code


class Value:
    __slots__ = ("type",)

    def __init__(self, type_: Type) -> None:
        self.type = type_


@dataclass(frozen=True, slots=True)
class Site:
    """An instruction, inside the calls that it was inlined through."""

    code: Code
    position: int
    outer: "Site | None"

    @property
    def line(self) -> int:
        return self.code.instructions[self.position].line

    def in_users_code(self) -> "Site":
        """The innermost that is a user's, if any is."""
        site: Site | None = self
        while site and site.code.unit.is_core:
            site = site.outer
        return site or self


@dataclass(frozen=True, slots=True)
class Live:
    """In an exit's step: the value at this position of `Exit.values`."""

    index: int


@dataclass(frozen=True, slots=True)
class Made:
    """In an exit's step: the object that an earlier step made."""

    index: int


END_OF_REGION = "end of region"  # the reason of the exit by which a region normally ends

Step = tuple[int | Live | Made | Code | object, ...]


@dataclass(eq=False, slots=True)
class Exit:
    """How the VM takes over. The steps are those of abi/exit_format.py."""

    reason: str
    resumption: int
    steps: list[Step] = field(default_factory=list)
    values: list[Value] = field(default_factory=list)
    # After a call of `initialize`: the position among the values of the object, which is the instruction's result.
    result: int | None = None
    unwinds_plainly: bool = False  # after a call: no frame has a handler there, or an Environment to close
    slot_contents: frozenset[int] = frozenset()  # the positions of the values that are nil if they are `undefined`

    def copy(self, reason: str) -> "Exit":
        return Exit(reason, self.resumption, self.steps, self.values.copy())


class Op(Value):
    __slots__ = ("catches", "exit", "name", "operands", "operation", "shows_environment", "site")

    def __init__(self, operation: Operation, operands: list[Value], type_: Type, site: Site | None = None) -> None:
        super().__init__(type_)
        self.operation = operation
        self.operands = operands  # of a phi, one for each predecessor
        self.site = site
        self.exit: Exit | None = None
        self.catches = False  # for a call: if it unwinds it does not exit, and `succeeded` tells
        self.name = ""  # the Ruby variable that it was first put in
        self.shows_environment = 0  # for a call: the `environment` of its NativeSite

    @property
    def has_effect(self) -> bool:
        """Whether it must stay even if its result is not used."""
        if self.operation.failure is Failure.PARTIAL and self.exit is None:
            return bool(self.operation.writes)
        return bool(self.operation.writes) or self.exit is not None

    def uses(self) -> list[Value]:
        return self.operands + self.exit.values if self.exit else self.operands

    def replace_uses(self, replacement: Callable[[Value], Value]) -> None:
        self.operands = [replacement(each) for each in self.operands]
        if self.exit:
            self.exit.values = [replacement(each) for each in self.exit.values]


class Ending(Enum):
    JUMP = auto()
    BRANCH = auto()  # to the first successor if its operand is true
    RETURN = auto()
    UNWIND = auto()  # returns to a caller that is to go on unwinding
    EXIT = auto()


_ENDINGS = {ending: Operation(ending.name.lower(), "", (), writes=frozenset(["control"])) for ending in Ending}


class Block:
    def __init__(self) -> None:
        self.phis: list[Op] = []
        self.ops: list[Op] = []
        self.ending = Ending.EXIT
        self.last = Op(_ENDINGS[Ending.EXIT], [], types.NOTHING)  # holds the ending's operand or exit
        self.predecessors: list[Block] = []
        self.successors: list[Block] = []
        # Of a loop's header: an exit to the start of the loop, whose values may be the header's phis.
        self.loop_exit: Exit | None = None

    def end(self, ending: Ending, operands: list[Value], successors: "list[Block]", site: Site | None) -> None:
        self.ending = ending
        self.last = Op(_ENDINGS[ending], operands, types.NOTHING, site)
        self.successors = successors
        for successor in successors:
            successor.predecessors.append(self)

    def remove_predecessor(self, predecessor: "Block") -> None:
        index = self.predecessors.index(predecessor)
        del self.predecessors[index]
        for phi in self.phis:
            del phi.operands[index]

    def all_ops(self) -> list[Op]:
        return [*self.phis, *self.ops, self.last]


class Role(Enum):
    METHOD = auto()  # for one receiver class; callers bind its parameters and know its Method
    GENERIC = auto()  # a block, or a method for any receiver; it is passed its Callable
    REGION = auto()  # takes a VM frame over, for one loop or one call with a block


@dataclass(eq=False)
class Function:
    context: Context
    role: Role
    start: int = 0  # the instructions that it covers
    end: int = 0
    # By register; None for one that is not passed. Without a type for `self`, that is a constant.
    parameter_types: list[Type | None] = field(default_factory=list)
    result: Type = types.ANY
    parameters: list[Op] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)  # each after its predecessors, but for loops' back edges
    assumptions: dict[Assumption, None] = field(default_factory=dict)
    reached: dict[Context, None] = field(default_factory=dict)  # what its dynamic calls are expected to run
    inlined: dict[Context, None] = field(default_factory=dict)
    runs_ruby: bool = True  # whether anything can change while it is called, short of an exit
    has_entry: bool = False
    is_low_priority: bool = False
    is_estimated: bool = False  # it is a library's, and only an estimate says that it is hot

    @property
    def code(self) -> Code:
        return self.context.code

    @property
    def label(self) -> str:
        method, code = self.context.method, self.code
        home = method.label if method else self.context.home.code.name if self.context.home.has_open_self else "<main>"
        if self.role is Role.REGION:
            return f"{home} at line {code.instructions[self.start].line}"
        return f"block in {home} at line {code.line}" if self.context.outer else home

    def ops(self) -> Iterator[Op]:
        for block in self.blocks:
            yield from block.all_ops()

    def replace_uses(self, replacements: dict[Value, Value]) -> None:
        def final(value: Value) -> Value:
            while value in replacements:
                value = replacements[value]
            return value

        for block in self.blocks if replacements else []:
            for op in block.all_ops():
                op.replace_uses(final)
            if block.loop_exit:
                block.loop_exit.values = [final(each) for each in block.loop_exit.values]
