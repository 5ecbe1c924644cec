"""Assumptions: facts that native code relies on without checking, such as which method a call reaches.

The runtime verifies them before a function first runs, and invalidates the function when one stops holding.
runtime/native/native.h says what each kind means.
"""

from dataclasses import dataclass
from enum import Enum, auto

from pyrope.analysis.program.classes import ClassModel, Method, Symbol
from pyrope.vm.instructions.reader import Code, Text, Unit


class Kind(Enum):
    ASSUME_METHOD = auto()
    ASSUME_NO_METHOD = auto()
    ASSUME_CONSTANT = auto()
    ASSUME_LAYOUT = auto()
    ASSUME_ANCESTOR = auto()
    ASSUME_FAST_PATHS = auto()
    ASSUME_NO_READER_ALIAS = auto()
    ASSUME_UNREFINED = auto()
    ASSUME_UNREFINED_SCOPE = auto()
    LINK_CODE = auto()
    LINK_STRING = auto()
    LINK_BIGNUM = auto()
    LINK_GLOBAL = auto()


@dataclass(frozen=True, slots=True)
class Assumption:
    kind: Kind
    name: str = ""
    klass: ClassModel | None = None
    method: Method | None = None
    code: Code | None = None
    expected: ClassModel | Symbol | int | None = None  # a constant's value, as the bits of an immediate; an ancestor
    is_true: bool = True
    text: tuple[Text, Text] | None = None  # a string and its encoding

    def __str__(self) -> str:
        match self.kind:
            case Kind.ASSUME_METHOD:
                call = f"super of {self.name}" if self.method and self.method.after else self.name
                return f"{call} on {self.klass} is {self.method}"
            case Kind.ASSUME_NO_METHOD:
                return f"{self.klass} has no {self.name}"
            case Kind.ASSUME_CONSTANT:
                return f"{f'{self.klass}::' if self.klass else ''}{self.name} is constant"
            case Kind.ASSUME_LAYOUT:
                return f"{self.klass} has its predicted layout"
            case Kind.ASSUME_ANCESTOR:
                return f"{self.klass} {'inherits' if self.is_true else 'does not inherit'} {self.expected}"
            case Kind.ASSUME_FAST_PATHS:
                return f"the built-in {self.name} is not redefined"
            case Kind.ASSUME_NO_READER_ALIAS:
                return "no name in the file is an alias of a frame reader"
            case Kind.ASSUME_UNREFINED | Kind.ASSUME_UNREFINED_SCOPE:
                return f"no refinement reaches {self.code}"
        return repr(self.text[0].data)[1:] if self.text else self.name or repr(self.code)

    @property
    def is_link(self) -> bool:
        return self.kind.name.startswith("LINK")


def method(found: Method) -> Assumption:
    return Assumption(Kind.ASSUME_METHOD, found.called_as, found.receiver, found)


def string(unit: Unit, text: Text, encoding: Text) -> Assumption:
    return Assumption(Kind.LINK_STRING, code=unit.code(0), text=(text, encoding))
