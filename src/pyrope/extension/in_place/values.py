"""Compile-time descriptions of run-time values.

A Value is a C expression with a Form and a Hint. The Form is its representation: a plain VALUE, or a Number, which can
also hold an unboxed Float. The Hint is a prediction of its type, which is never trusted.

A value may be *borrowed*, to save an allocation: a shared, frozen String then stands in for a literal or for a single
character. That is safe while it is only compared. Whatever could keep or change it first takes a copy with `owned`.
"""

from dataclasses import dataclass
from enum import Enum, IntFlag, auto


class UnsupportedError(Exception):
    """The node cannot be compiled as it is, nor be left to CRuby on its own. What surrounds it may yet be."""


class Hint(IntFlag):
    NONE = 0
    INTEGER = auto()
    FLOAT = auto()
    OBJECT = auto()  # not a number
    UNKNOWN = auto()
    COMPUTED = auto()  # by arithmetic on what is unknown
    # How a variable is used: where only an Integer would do, or as a character.
    AS_INTEGER = auto()
    AS_CHARACTER = auto()

    def resolved(self) -> "Hint":
        if self & Hint.AS_INTEGER and not self & (Hint.FLOAT | Hint.OBJECT):
            return Hint.INTEGER
        return self & ~(Hint.AS_INTEGER | Hint.AS_CHARACTER)


class Form(Enum):
    """By its C type."""

    VALUE = "VALUE"
    NUMBER = "Number"


def form_for(hint: Hint) -> Form:
    return Form.NUMBER if hint.resolved() & (Hint.FLOAT | Hint.COMPUTED) else Form.VALUE


Key = tuple[object, ...]  # names something that has a hint


@dataclass(eq=False)
class Variable:
    name: str
    form: Form
    key: Key
    may_be_lent: bool = False
    keeper: str | None = None  # for a Ruby local: the slot that keeps its object alive


@dataclass(frozen=True)
class Value:
    """`c` has no effects, and keeps its value whatever is assigned later."""

    c: str
    hint: Hint = Hint.UNKNOWN
    form: Form = Form.VALUE
    variable: Variable | None = None  # that it was read from
    may_be_lent: bool = False  # see `owned` in c/collections.h
    is_template: bool = False  # a String literal's, of which anything that keeps it needs a copy
    is_literal: bool = False
    is_self: bool = False
    is_heap: bool = False
    likely: int | None = None  # of a constant: the Integer that the file gives it

    @property
    def is_borrowed(self) -> bool:
        return self.may_be_lent or self.is_template

    def as_form(self, form: Form) -> str:
        if form is self.form:
            return self.c
        return f"unboxed({self.c})" if form is Form.NUMBER else f"boxed({self.c})"

    @property
    def tag(self) -> str:
        """A VALUE that is the same in all but being a Float."""
        return f"{self.c}.boxed" if self.form is Form.NUMBER else self.c

    @property
    def truth(self) -> str:
        return f"RTEST({self.tag})"


NIL = Value("Qnil", Hint.NONE, is_literal=True)
TRUE = Value("Qtrue", Hint.OBJECT, is_literal=True)
FALSE = Value("Qfalse", Hint.OBJECT, is_literal=True)


def fixnum(number: int) -> Value:
    return Value(f"tag({number}L)", Hint.INTEGER, is_literal=True)


def c_list(values: list[str]) -> str:
    """As the two arguments of a function that takes a count and an array."""
    return f"{len(values)}, (VALUE[]){{{', '.join(values)}}}" if values else "0, NULL"
