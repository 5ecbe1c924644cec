"""The abstract domain. An atom is an abstract value, and a prediction is a set of atoms.

Most atoms stand for all the instances of one class. Containers get an atom for each allocation site, and Symbols and
blocks one each, so that what is stored in them or called through them can be told apart.
"""

from collections.abc import Callable, Iterable
from itertools import count
from typing import TYPE_CHECKING, Self

from pyrope.analysis.program.classes import ClassModel, Symbol
from pyrope.analysis.program.folding import FIXNUM_RANGE
from pyrope.analysis.program.model import Program
from pyrope.vm.instructions.fast_paths import FLOAT, WORD

if TYPE_CHECKING:
    from pyrope.analysis.predict.context import Context

_serial_numbers = count(1)

# More symbols than this in one prediction are taken for any Symbol.
_SYMBOL_LIMIT = 40


class Atom(int):
    """The instances of a class; or only those from one allocation site, one Symbol, or one block.

    It is an int so that sets of atoms are quick, and go in the same order in every build.
    """

    label: str
    klass: ClassModel | None
    fields: "dict[str, Cell]"  # instance variables, and a container's parts
    is_site: bool = False
    length: int | None = None  # of an Array literal or a rest parameter, whose positions are fields too
    symbol: str | None = None  # for a Proc, that of `&:name`
    block: "Context | None" = None

    def __new__(cls, label: str, klass: ClassModel | None) -> Self:
        atom = super().__new__(cls, next(_serial_numbers))
        atom.label, atom.klass, atom.fields = label, klass, {}
        return atom

    def field(self, name: str) -> "Cell":
        if name not in self.fields:
            self.fields[name] = Cell()
        return self.fields[name]

    def __repr__(self) -> str:
        return self.label


Prediction = frozenset[Atom]

NOTHING: Prediction = frozenset()
UNKNOWN = Atom("unknown", None)
UNDEFINED = Atom("undefined", None)
ANYTHING: Prediction = frozenset([UNKNOWN])


class Cell:
    """A prediction that only grows, and the contexts to analyze again when it does."""

    __slots__ = ("is_full", "readers", "types")

    def __init__(self) -> None:
        self.types = NOTHING
        self.is_full = False  # it has given up, and says "unknown" for whatever else comes
        self.readers: dict[Context, None] = {}


def union(predictions: Iterable[Prediction]) -> Prediction:
    return NOTHING.union(*predictions)


class Atoms:
    """The atoms of one program."""

    def __init__(self, program: Program) -> None:
        self.builtin = program.builtin
        self._instances: dict[ClassModel, Atom] = {}
        self._symbols: dict[tuple[str, str], Atom] = {}
        self.word, self.float, self.nil = self.named("Integer"), self.named("Float"), self.named("NilClass")
        self.true, self.false = self.named("TrueClass"), self.named("FalseClass")
        self.bignum = Atom("bignum", self.builtin["Integer"])
        # The nil of an unassigned variable or an index out of range, which is not expected unless code tests for it.
        self.missing = Atom("missing", self.builtin["NilClass"])
        self.booleans: Prediction = frozenset([self.true, self.false])
        self.nils: Prediction = frozenset([self.nil, self.missing])
        self.falsy = self.nils | {self.false}

    def instance(self, klass: ClassModel) -> Atom:
        if klass not in self._instances:
            self._instances[klass] = Atom(klass.name, klass)
        return self._instances[klass]

    def named(self, builtin: str) -> Atom:
        return self.instance(self.builtin[builtin])

    def symbol(self, name: str, builtin: str = "Symbol") -> Atom:
        if (name, builtin) not in self._symbols:
            atom = self._symbols[name, builtin] = Atom(f":{name}", self.builtin[builtin])
            atom.symbol = name
        return self._symbols[name, builtin]

    def literal(self, value: object) -> Atom:
        """For a Symbol, a String, an Integer, true, false or nil of the model's."""
        match value:
            case Symbol(name):
                return self.symbol(name)
            case bool():
                return self.true if value else self.false
            case int():
                return self.word if value in FIXNUM_RANGE else self.bignum
        return self.nil if value is None else self.named("String")

    def widened(self, types: Prediction) -> Prediction:
        any_symbol = self.named("Symbol")
        if len(types) <= _SYMBOL_LIMIT and any_symbol not in types:
            return types
        symbols = {atom for atom in types if atom.klass is any_symbol.klass}
        return types - symbols | {any_symbol} if len(symbols) > _SYMBOL_LIMIT or any_symbol in symbols else types

    def expected(self, types: Prediction) -> Prediction:
        return types - {self.missing} if self.missing in types else types

    def operand_kind(self, atom: Atom) -> str:
        """Its name among the operands of fast paths; empty if it has none."""
        if atom is self.word or atom is self.float:
            return WORD if atom is self.word else FLOAT
        is_builtin = (
            atom.klass is not None and atom is not self.bignum and self.builtin.get(atom.klass.name) is atom.klass
        )
        return atom.klass.name if is_builtin and atom.klass else ""

    def type_test(self, tested: str) -> Callable[[Atom], bool]:
        """For the note `tests = ...` of a primitive."""
        match tested:
            case "undefined":
                return lambda atom: atom is UNDEFINED
            case "long" | "Word":
                return lambda atom: atom is self.word
            case "Bignum":
                return lambda atom: atom is self.bignum
        storage = {"nil": "NilClass", "double": "Float"}.get(tested, tested)
        return lambda atom: atom.klass is not None and atom.klass.storage == storage
