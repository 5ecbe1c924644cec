"""The types of SSA values: what is proven about a value, and whether C holds it boxed or unboxed."""

from dataclasses import dataclass
from enum import Enum

from pyrope.analysis.program.classes import ClassModel


class Representation(Enum):
    """By its C type."""

    BOXED = "VALUE"
    WORD = "Word"
    FLOAT = "double"
    BOOL = "bool"
    NONE = "void"
    # Only within vector loops.
    LANES = "Lanes"
    FLOAT_LANES = "FloatLanes"


@dataclass(frozen=True, slots=True)
class Type:
    representation: Representation
    # "fixnum", "Integer", "Float", "Symbol", "boolean", "nil", "undefined", a heap type such as "Array"; empty for any.
    # "nilable" is any too, but warns that nil does occur.
    kind: str = ""
    # It has this class's layout. It may have gained a singleton class since, so a call still has to check.
    klass: ClassModel | None = None

    @property
    def is_open(self) -> bool:
        return self.kind in ("", "nilable")

    @property
    def is_heap(self) -> bool:
        return not self.is_open and self.kind not in _NOT_ONLY_HEAP

    @property
    def is_immediate(self) -> bool:
        return self.kind in ("fixnum", "Symbol", "boolean", "nil")

    def boxed(self) -> "Type":
        return Type(Representation.BOXED, self.kind, self.klass)

    def join(self, other: "Type") -> "Type":
        if self == other:
            return self
        kinds = {self.kind, other.kind}
        if len(kinds) == 1 or kinds == {"fixnum", "Integer"}:
            kind = min(kinds)
        else:
            kind = "" if kinds.isdisjoint(("nil", "nilable", "undefined")) else "nilable"
        representation = self.representation if self.representation is other.representation else Representation.BOXED
        return Type(representation, kind, self.klass if self.klass is other.klass else None)

    def __str__(self) -> str:
        if self.representation is not Representation.BOXED:
            return self.representation.name.lower()
        return self.klass.name if self.klass else self.kind or "any"


_NOT_ONLY_HEAP = frozenset(["fixnum", "Integer", "Float", "Symbol", "boolean", "nil", "undefined"])

ANY = Type(Representation.BOXED)
NILABLE = Type(Representation.BOXED, "nilable")
WORD = Type(Representation.WORD, "Integer")
SMALL_WORD = Type(Representation.WORD, "fixnum")
FLOAT = Type(Representation.FLOAT, "Float")
BOOL = Type(Representation.BOOL, "boolean")
NOTHING = Type(Representation.NONE)
LANES = Type(Representation.LANES)
FLOAT_LANES = Type(Representation.FLOAT_LANES)


def boxed(kind: str, klass: ClassModel | None = None) -> Type:
    return Type(Representation.BOXED, kind, klass)


def of_c_type(c_type: str) -> Type:
    """For a primitive's operand or result."""
    raw = {"long": SMALL_WORD, "Word": WORD, "double": FLOAT, "bool": BOOL, "void": NOTHING, "VALUE": ANY}
    return raw.get(c_type) or boxed(c_type.removesuffix(" *"))
