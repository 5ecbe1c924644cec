"""Values that are known at build time, and the static data that operations take."""

import math
import struct
from dataclasses import dataclass
from enum import Enum
from functools import cache

from pyrope.abi.values import FLOAT_OFFSET
from pyrope.analysis.program.classes import ClassModel, Symbol
from pyrope.analysis.program.folding import FIXNUM_RANGE, WORD_RANGE
from pyrope.optimizer.ssa import types
from pyrope.optimizer.ssa.assumptions import Assumption
from pyrope.optimizer.ssa.graph import Value
from pyrope.optimizer.ssa.types import Representation, Type


class Special(Enum):
    """By its C name."""

    NIL = "NIL"
    UNDEFINED = "UNDEFINED"
    MAIN = "main_object_value"
    NOTHING = "UNWIND"


@dataclass(frozen=True, slots=True)
class ClassId:
    klass: ClassModel


@dataclass(frozen=True, slots=True)
class StandIn:
    """Stands for an object of this class, where only the class is looked at."""

    klass: ClassModel


@dataclass(frozen=True, eq=False, slots=True)
class CallSite:
    name: str
    flags: int
    keywords: tuple[str, ...]


@dataclass(frozen=True, eq=False, slots=True)
class Cache:
    c_type: str


class Constant(Value):
    """`value` is an int, float, bool, Special, Symbol or ClassModel; an Assumption, for what it links to; or data."""

    __slots__ = ("value",)

    def __init__(self, value: object, type_: Type) -> None:
        super().__init__(type_)
        self.value = value


@cache
def _interned(_spelling: str, value: object, type_: Type) -> Constant:
    return Constant(value, type_)


def constant(value: object, type_: Type) -> Constant:
    """Equal constants are one object. The spelling keeps 1, 1.0 and true, and the two zeros, apart."""
    return _interned(repr(value) if isinstance(value, int | float) else "", value, type_)


def number(value: int | float | bool) -> Constant:
    if isinstance(value, bool | float):
        return constant(value, types.BOOL if isinstance(value, bool) else types.FLOAT)
    value = int(value)  # a range searches item by item for a subclass, such as an IntEnum
    return constant(value, types.SMALL_WORD if value in FIXNUM_RANGE else types.WORD)


def symbol(name: str) -> Constant:
    return constant(Symbol(name), types.boxed("Symbol"))


def module(klass: ClassModel) -> Constant:
    return constant(klass, types.boxed("Module", klass.metaclass))


def data(value: object) -> Constant:
    return constant(value, types.NOTHING)


def link(assumption: Assumption, type_: Type = types.ANY) -> Constant:
    return constant(assumption, type_)


def float_bits(value: float) -> int:
    return int.from_bytes(struct.pack("<d", value), "little")


def immediate_bits(value: object) -> int | None:
    """The word that holds a number in the runtime, as runtime/value.h encodes it. None if it has an identity."""
    if isinstance(value, float):
        bits = (float_bits(value) + FLOAT_OFFSET) % 2**64
        bits = (bits << 4 | bits >> 60) % 2**64
        return bits if bits & 3 == 2 and not math.isnan(value) else None
    return (2 * value + 1) % 2**64 if isinstance(value, int) and value in FIXNUM_RANGE else None


def boxed(raw: Constant) -> Constant | None:
    is_immediate = raw.type.representation is Representation.BOOL or immediate_bits(raw.value) is not None
    return constant(raw.value, raw.type.boxed()) if is_immediate else None


NIL = constant(Special.NIL, types.boxed("nil"))
UNDEFINED = constant(Special.UNDEFINED, types.boxed("undefined"))
NO_VALUE = constant(Special.NOTHING, types.ANY)
TRUE, FALSE = number(True), number(False)


def fits(value: int | float | bool) -> bool:
    """Whether `number` can hold it."""
    return isinstance(value, float) or value in WORD_RANGE


def class_in(operand: Value) -> ClassModel:
    assert isinstance(operand, Constant) and isinstance(operand.value, ClassId)
    return operand.value.klass
