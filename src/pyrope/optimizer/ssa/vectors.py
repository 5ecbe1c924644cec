"""Vector loops as data: their shape, and their operations on four lanes. runtime/native/vectors.h has the C."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache

from pyrope.optimizer.ssa import operations
from pyrope.optimizer.ssa.constants import Constant
from pyrope.optimizer.ssa.graph import Function, Op, Value
from pyrope.optimizer.ssa.operations import Failure, Operation
from pyrope.optimizer.ssa.types import ANY, BOOL, FLOAT_LANES, LANES, NOTHING, WORD, Representation, Type

LANE_COUNT = 4


def _turn() -> Op:
    op = Op(operations.PARAMETER, [], WORD)
    op.name = "turn"
    return op


@dataclass(eq=False)
class VectorLoop:
    """It gives the number of turns that it did. It stops at the first guard or partial operation that fails."""

    lane_count: int  # LANE_COUNT, or one
    parameters: list[Op] = field(default_factory=list)
    setup: list[Op] = field(default_factory=list)
    turn: Op = field(default_factory=_turn)  # how many are done
    phis: list[Op] = field(default_factory=list)
    body: list[Op] = field(default_factory=list)  # of a turn for each lane: nothing that may fail follows a store
    ending: list[Op] = field(default_factory=list)

    def ops(self) -> list[Op]:
        return [*self.parameters, *self.setup, self.turn, *self.phis, *self.body, *self.ending]


def vector_loops(function: Function) -> list[VectorLoop]:
    given = (op.operands[0] for op in function.ops() if op.operation.name == "vector_loop")
    return [each.value for each in given if isinstance(each, Constant) and isinstance(each.value, VectorLoop)]


def _operation(name: str, c: str, result: Type, operand_count: int) -> Operation:
    return Operation(name, c, (Representation.NONE,) * operand_count, result)


def run(lane_count: int, fewest_turns: int, arguments: list[Value]) -> Operation:
    """Given the loop, its static state, and then these arguments."""
    listed = "".join(f", {{{2 + index}}}" for index in range(len(arguments)))
    c = f"RUN_VECTOR_LOOP({{1}}, {lane_count}, {fewest_turns}, VECTOR_FUNCTION({{0}})(({{1}})->results{listed}))"
    given = (Representation.NONE, Representation.NONE, *(each.type.representation for each in arguments))
    return Operation("vector_loop", c, given, WORD, operations.ALL_DATA, operations.ALL_DATA)


@cache
def result(type_: Type) -> Operation:
    """Given the loop's state, a variable's number, the turns done, and the variable's value before them."""
    conversion = (
        "float_from_bits" if type_.representation is Representation.FLOAT else f"({type_.representation.value})"
    )
    given = (Representation.NONE, Representation.WORD, Representation.WORD, type_.representation)
    c = f"{{2}} ? {conversion}(({{0}})->results[{{1}}]) : {{3}}"
    return Operation("vector_result", c, given, type_, is_volatile=True)


LEAVE_RESULT = _operation("leave_result", "results[{0}] = {1}", NOTHING, 2)
LEAVE_FLOAT_RESULT = replace(LEAVE_RESULT, c="results[{0}] = float_bits({1})")

BOTH = _operation("both", "{0} & {1}", BOOL, 2)
EITHER = _operation("either", "{0} | {1}", BOOL, 2)
ADVANCE = Operation("advance", "{0} + {1} * {2}", (Representation.WORD,) * 3, WORD)

IS_WAITING = Operation("is_waiting", "LIKELY({0} != 0)", (Representation.WORD,), BOOL)

HAS_TURNS_LEFT = _operation("has_turns_left", "{0} + {1} <= {2}", BOOL, 3)
TURNS_WHILE_LESS = _operation("turns_while_less", "turns_while_less({0}, {1}, {2}, {3}, {4})", WORD, 5)
TURNS_WITHIN = _operation("turns_within", "turns_within({0}, (Array *){1}, {2}, {3})", WORD, 4)
TURNS_WITH_ROOM = _operation("turns_with_room", "turns_with_room({0}, (Array *){1})", WORD, 2)
TURNS_BEFORE_ITEM = _operation(
    "turns_before_item", "turns_before_item({0}, (Array *){1}, {2}, {3}, (Array *){4}, {5})", WORD, 6
)
# Given two Arrays, an index in each, and the least and the most by which the first must not be past the second.
ARE_APART = _operation("are_apart", "{0} != {1} || {2} - {3} < {4} || {2} - {3} > {5}", BOOL, 6)
IS_WRITABLE = _operation("is_writable", "array_is_writable((Array *){0})", BOOL, 1)
NEEDS_BARRIER = _operation("needs_barrier", "array_needs_barrier((Array *){0})", BOOL, 1)
GROW = _operation("grow", "array_grow_by((Array *){0}, {1})", NOTHING, 2)

# After STREAM, these take its result, the stride and the turn.
STREAM = _operation("stream", "stream_start((Array *){0}, {1})", WORD, 2)
LOAD_LANES = _operation("load_lanes", "IN_STREAM_ORDER(STREAM_LANES({0}, {1}, {2}), {1})", LANES, 3)
STORE_LANES = _operation("store_lanes", "STREAM_LANES({0}, {1}, {2}) = IN_STREAM_ORDER({3}, {1})", NOTHING, 4)
LOAD_LANE = _operation("load_lane", "STREAM_ITEM({0}, {1}, {2} + {3})", ANY, 4)

# For the items of an Array that an inner loop finds: given it, the first lane's index and the stride.
HAS_LANES = _operation("has_lanes", "has_lanes((Array *){0}, {1}, {2})", BOOL, 3)

# An inner loop is statements among the body's operations. Those between an opening and its END are in a scope of C.
REPEAT = _operation("repeat", "for (Word fuel = INNER_TURNS;; fuel--) {{", NOTHING, 0)
HAS_FUEL = Operation("has_fuel", "fuel", (), failure=Failure.GUARD)
WHEN = _operation("when", "if ({0}) {{", NOTHING, 1)
BREAK = _operation("break", "break", NOTHING, 0)
END = _operation("end", "}}", NOTHING, 0)
VARIABLE = _operation("variable", "{0}", ANY, 1)
READ = _operation("read", "{0}", ANY, 1)
ASSIGN = _operation("assign", "{0} = {1}", NOTHING, 2)
NO_LANE = _operation("no_lane", "NO_LANE({0})", BOOL, 1)

# For a loop of one lane, which goes by the addresses of items.
IS_INDEX = _operation("is_index", "(unsigned long){0} < (unsigned long){1}", BOOL, 2)
LOAD_ITEM = _operation("load_item", "*(VALUE *){0}", ANY, 1)
STORE_ITEM = _operation("store_item", "if ({2}) *(VALUE *){0} = {1}", NOTHING, 3)
SKIPS_BARRIER = _operation("skips_barrier", "!{0} || !is_heap({1})", BOOL, 2)
FITS_TAGGED_FLOAT = _operation("fits_tagged_float", "is_tagged_float(rotated_float({0})) && {0} == {0}", BOOL, 1)
BOX_TAGGED_FLOAT = _operation("box_tagged_float", "rotated_float({0})", ANY, 1)
IS_TAGGED = {
    Representation.WORD: _operation("is_fixnum", "is_fixnum({0})", BOOL, 1),
    Representation.FLOAT: _operation("is_tagged_float", "is_tagged_float({0})", BOOL, 1),
}

GUARD_LANES = replace(_operation("guard_lanes", "ALL_LANES({0})", NOTHING, 1), failure=Failure.GUARD)
IMPLIES = _operation("implies", "~{0} | {1}", LANES, 2)
SERIES = _operation("series", "SPLAT({0} + {1} * {2}) + (Lanes){{0, 1, 2, 3}} * SPLAT({1})", LANES, 3)


@cache
def predicated(operation: Operation, operand_count: int) -> Operation:
    """The same, with a last operand that tells whether to run it."""
    when = f"{{{operand_count}}}"
    c = f"{when} ? ({operation.c}) : 0" if operation.failure is Failure.NONE else f"!{when} || ({operation.c})"
    return replace(operation, name=f"maybe_{operation.name}", c=c, guarded_c="")


def nested(ops: list[Op]) -> Iterator[tuple[Op, list[Operation]]]:
    """Each operation, with the scopes that it is in."""
    scopes: list[Operation] = []
    for op in ops:
        scopes = scopes[:-1] if op.operation is END else scopes
        yield op, scopes
        scopes = [*scopes, op.operation] if op.operation in (REPEAT, WHEN) else scopes


def lanes_of(type_: Type) -> Type:
    return FLOAT_LANES if type_.representation is Representation.FLOAT else LANES


@cache
def pack(representation: Representation) -> Operation:
    lanes = lanes_of(Type(representation))
    lane = "-(unsigned long){%d}" if representation is Representation.BOOL else "{%d}"
    listed = ", ".join(lane % index for index in range(LANE_COUNT))
    return _operation("pack", f"({lanes.representation.value}){{{{{listed}}}}}", lanes, LANE_COUNT)


@cache
def splat(representation: Representation) -> Operation:
    packing = pack(representation)
    return _operation("splat", re.sub(r"\{\d\}", "{0}", packing.c), packing.result, 1)


@cache
def extract(type_: Type) -> Operation:
    return _operation("extract", "{0}[{1}]", type_, 2)


@dataclass(frozen=True, slots=True)
class VectorForm:
    compute: Operation
    check: Operation | None  # of the same operands: the lanes in which the result is right


def _form(name: str, c: str, check: str = "", result: Type = LANES) -> VectorForm:
    count = 1 + max(index for index in range(3) if f"{{{index}}}" in c)
    checking = _operation(f"can_{name}", check, LANES, count) if check else None
    return VectorForm(_operation(f"lanes_{name}", c, result, count), checking)


_COMPARISONS = {
    "equal": "==",
    "unequal": "!=",
    "less": "<",
    "less_or_equal": "<=",
    "greater": ">",
    "greater_or_equal": ">=",
}
_FLOAT_OPERATORS = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/"}
_TO_FLOAT = ("WORDS_TO_FLOATS({0})", "FIT_BITS({0}, 52)", FLOAT_LANES)
_PRODUCT = ("{0} * {1}", "FIT_BITS({0}, 32) & FIT_BITS({1}, 32)")

# A check may be stricter than the scalar operation's, since the scalar loop takes over where it fails.
_FORMS: dict[str, tuple[str] | tuple[str, str] | tuple[str, str, Type]] = {
    "not": ("~{0}",),
    "both": ("{0} & {1}",),
    "either": ("{0} | {1}",),
    "is_tagged_float": ("ARE_TAGGED_FLOATS({0})",),
    "is_float": ("ARE_TAGGED_FLOATS({0})", "(Lanes)(({0} & 7) != 0)"),
    "is_fixnum": ("-({0} & 1)",),
    "is_heap": ("(Lanes)((({0} & 7) == 0) & ({0} != FALSE_VALUE))",),
    "is_nil": ("(Lanes)({0} == NIL)",),
    "is_truthy": ("(Lanes)(({0} & ~NIL) != 0)",),
    "is_same": ("(Lanes)({0} == {1})",),
    "is_different": ("(Lanes)({0} != {1})",),
    "fits_fixnum": ("FIT_BITS({0}, 63)",),
    "box_bool": ("{0} & TRUE_VALUE",),
    "box_fixnum": ("{0} + {0} + 1",),
    "box_word": ("{0} + {0} + 1", "FIT_BITS({0}, 63)"),
    "box_float": ("ROTATED_FLOATS({0})", "ARE_TAGGED_FLOATS(ROTATED_FLOATS({0})) & (Lanes)({0} == {0})"),
    "unbox_fixnum": ("{0} >> 1 | ({0} & 1UL << 63)",),
    "unbox_float": ("UNBOX_FLOATS({0})", "", FLOAT_LANES),
    "word_add": ("{0} + {1}", "~IS_NEGATIVE((({0} + {1}) ^ {0}) & (({0} + {1}) ^ {1}))"),
    "word_subtract": ("{0} - {1}", "~IS_NEGATIVE(({0} ^ {1}) & (({0} - {1}) ^ {0}))"),
    "word_multiply": _PRODUCT,
    "word_negate": ("-{0}", "FIT_BITS({0}, 63)"),
    "word_abs": ("({0} ^ IS_NEGATIVE({0})) - IS_NEGATIVE({0})", "FIT_BITS({0}, 63)"),
    "word_and": ("{0} & {1}",),
    "word_or": ("{0} | {1}",),
    "word_xor": ("{0} ^ {1}",),
    "word_not": ("~{0}",),
    "word_shift_right": ("(Lanes)((SignedLanes){0} >> (SignedLanes)({1} & 63))", "(Lanes)({1} >> 6 == 0)"),
    "word_is_zero": ("(Lanes)({0} == 0)",),
    "word_is_odd": ("-({0} & 1)",),
    "word_is_even": ("({0} & 1) - 1",),
    "word_to_float": _TO_FLOAT,
    "word_to_exact_float": _TO_FLOAT,
    "unchecked_add": ("{0} + {1}",),
    "unchecked_subtract": ("{0} - {1}",),
    "unchecked_multiply": ("{0} * {1}",),
    "unchecked_shift_left": ("{0} << ({1} & 63)",),
    "unchecked_shift_right": ("(Lanes)((SignedLanes){0} >> (SignedLanes)({1} & 63))",),
    "float_negate": ("-{0}", "", FLOAT_LANES),
    "float_abs": ("(FloatLanes)((Lanes){0} & ~(1UL << 63))", "", FLOAT_LANES),
    "math_sqrt": ("LANES_SQRT({0})", "", FLOAT_LANES),
    **{f"float_{name}": (f"{{0}} {sign} {{1}}", "", FLOAT_LANES) for name, sign in _FLOAT_OPERATORS.items()},
    **{f"float_{name}": (f"(Lanes)({{0}} {sign} {{1}})",) for name, sign in _COMPARISONS.items()},
    **{
        f"word_{name}": (f"(Lanes)((SignedLanes){{0}} {sign} (SignedLanes){{1}})",)
        for name, sign in _COMPARISONS.items()
    },
}
VECTOR_FORMS = {name: _form(name, *given) for name, given in _FORMS.items()}

# For a divisor that is a power of two: given the dividend and the exponent.
SHIFT_DOWN = VECTOR_FORMS["unchecked_shift_right"].compute
LOW_BITS = _operation("lanes_low_bits", "{0} & ((SPLAT(1) << {1}) - 1)", LANES, 2)

CHOOSE = _form("choose", "CHOOSE_LANES({0}, {1}, {2})")
_CHOOSE_FLOATS = _form("choose", "(FloatLanes)CHOOSE_LANES({0}, {1}, {2})", "", FLOAT_LANES)


def choose_form(type_: Type) -> VectorForm:
    return _CHOOSE_FLOATS if type_.representation is Representation.FLOAT else CHOOSE
