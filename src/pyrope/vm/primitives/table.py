"""What is known of each primitive. docs/core-library.md gives the meaning of the types, effects and notes."""

import json
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache

from pyrope.abi import artifacts

POINTER_TYPES = (
    "String *",
    "Array *",
    "Hash *",
    "Proc *",
    "Module *",
    "Object *",
    "Method *",
    "Code *",
    "Lexical *",
    "Environment *",
    "Foreign *",
)
OPERAND_TYPES = ("VALUE", "long", "Word", "double", "bool", "Symbol", "Integer", *POINTER_TYPES)
TOUCHED = ("frozen", "globals", "everything")


class Effect(StrEnum):
    PURE = auto()
    READS = auto()
    ALLOCATES = auto()
    WRITES = auto()
    CALLS = auto()


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    type: str  # one of OPERAND_TYPES
    is_const: bool = False


@dataclass(frozen=True, slots=True)
class Flow:
    """A note `target = source`, such as `result = array.elements`."""

    target: str
    source: str


@dataclass(frozen=True, slots=True)
class Primitive:
    c_name: str
    name: str  # as Ruby spells it
    parameters: tuple[Parameter, ...]  # Ruby's operands: without the frame, or the result pointer of a partial one
    result: str  # one of OPERAND_TYPES, or "void"; for a partial one, the type behind its result pointer
    effect: Effect
    file: str  # as an #include spells it
    line: int
    is_inline: bool
    takes_frame: bool = False
    is_partial: bool = False
    tests: str | None = None
    raises_if: str | None = None  # a C name
    flows: tuple[Flow, ...] = ()
    is_speculatable: bool = False
    overflows: bool = False
    is_plain: bool = False
    unchills: bool = False
    touches: str | None = None  # one of TOUCHED
    borrowed: tuple[str, ...] = ()  # names of parameters
    bounds: tuple[int, int] | None = None  # of the result, both included
    is_leaf: bool = False  # of inline C: it may raise and change data, but is promised to run no Ruby

    def prototype(self) -> str:
        """The C declaration, for code that does not include the defining file."""
        parameters = ["Frame *"] * self.takes_frame
        parameters += ["const " * parameter.is_const + parameter.type for parameter in self.parameters]
        if self.is_partial:
            parameters.append(f"{self.result} *")
        return f"{'bool' if self.is_partial else self.result} {self.c_name}({', '.join(parameters) or 'void'});"


def to_json(primitives: list[Primitive]) -> str:
    def fields(record: Primitive | Parameter | Flow) -> dict[str, object]:
        return {name: getattr(record, name) for name in record.__slots__}

    return json.dumps(primitives, default=fields)


@cache
def load() -> dict[str, Primitive]:
    """The runtime's primitives, by their Ruby names."""
    table = {}
    for fields in json.loads(artifacts.PRIMITIVES.read_bytes()):
        fields["parameters"] = tuple(Parameter(**parameter) for parameter in fields["parameters"])
        fields["flows"] = tuple(Flow(**flow) for flow in fields["flows"])
        fields["borrowed"] = tuple(fields["borrowed"])
        fields["bounds"] = fields["bounds"] and tuple(fields["bounds"])
        fields["effect"] = Effect(fields["effect"])
        table[fields["name"]] = Primitive(**fields)
    return table


@cache
def by_c_name() -> dict[str, Primitive]:
    return {primitive.c_name: primitive for primitive in load().values()}


def add(primitives: list[Primitive]) -> None:
    """For the inline C of the program in hand."""
    load().update({primitive.name: primitive for primitive in primitives})
    by_c_name.cache_clear()
