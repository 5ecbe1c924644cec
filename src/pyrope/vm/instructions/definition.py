"""The schema of the instruction table: an instruction's operands, control flow and meaning in C."""

from dataclasses import dataclass
from enum import Enum, auto


class Kind(Enum):
    """What an operand holds. In an image each is one integer, or for the plural kinds a list of them."""

    OUT = auto()  # a register that is written
    IN = auto()  # a register that is read
    MAYBE_IN = auto()  # the same, or NO_REGISTER, which reads as UNDEFINED
    INS = auto()
    NUMBER = auto()
    INTEGER = auto()  # a value that fits a fixnum
    NAME = auto()  # a string of the unit, as a Symbol
    NAMES = auto()
    TEXT = auto()  # a string of the unit, as bytes
    ENCODING = auto()  # a string of the unit that names an encoding
    PRIMITIVE = auto()  # a string of the unit that names a primitive, as Ruby spells it
    CODE = auto()
    LABEL = auto()

    @property
    def is_list(self) -> bool:
        return self in (Kind.INS, Kind.NAMES)


class Flow(Enum):
    """Where control goes when the instruction does not unwind. A LABEL operand is always a further choice."""

    NEXT = auto()
    STOP = auto()


@dataclass(frozen=True)
class Definition:
    """One instruction.

    `body` is its meaning, in C, inside the VM's loop. There an operand's name stands for its value, `dst` is
    assignable, `insn->cache` has the type `cache`, and the macros of runtime/vm/interpreter.c are at hand.
    `link` runs once, when the loader has filled in the operands of `insn`. The operands named in `link_only` take no
    room there, and `link` has them as the fields of `given`.
    """

    name: str
    summary: str
    operands: dict[str, Kind]
    body: str
    flow: Flow = Flow.NEXT
    unwinds: bool = False
    changes_scope: bool = False  # defines something in the lexical scope, which native code does not keep
    cache: str | None = None
    link: str = ""
    link_only: tuple[str, ...] = ()
    feature: str | None = None
