"""Operators with built-in fast paths: tries each predicted fast path in turn, and then calls the method."""

from dataclasses import replace
from typing import NoReturn

from pyrope.analysis.predict import fast_paths
from pyrope.analysis.predict.atoms import ANYTHING, NOTHING, UNKNOWN
from pyrope.analysis.program.usage import usage_of
from pyrope.optimizer.specialize import arguments, calls, classes, control, primitives, switches
from pyrope.optimizer.specialize.arguments import Call
from pyrope.optimizer.specialize.builder import Builder
from pyrope.optimizer.specialize.state import Edge
from pyrope.optimizer.ssa import constants, operations, types
from pyrope.optimizer.ssa.assumptions import Assumption, Kind
from pyrope.optimizer.ssa.constants import Constant
from pyrope.optimizer.ssa.graph import Value
from pyrope.optimizer.ssa.operations import Operation
from pyrope.vm.instructions.fast_paths import ANY, WORD, FastPath
from pyrope.vm.instructions.queries import UNIVERSAL
from pyrope.vm.primitives import table

_COMPARISONS = ("==", "!=", "===")
_ON_NUMBERS = ("+", "-", "<", "<=", ">", ">=")
_LONG_SHIFT = 56

# Where a dynamic call is needed anyway, it can serve all but the likeliest operands.
_OPEN_PATH_LIMIT = 2

_IS_INTEGER_OR_FLOAT = Operation(
    "is_integer_or_float", "MOSTLY(is_integer({0}) || is_float({0}))", (types.Representation.BOXED,), types.BOOL
)


def send(b: Builder) -> NoReturn:
    call, is_core = arguments.read_call(b), b.frame.code.unit.is_core
    group = fast_paths.group_for(b.program, b.frame.instruction, is_core)
    if not group:
        is_test = call.name in UNIVERSAL and not call.arguments and call.block is constants.NIL and not is_core
        if is_test and not classes.certain_class(b, call.receiver):
            _test_unless_overridden(b, call)
        calls.dispatch(b, call)
    switches.guard_subject(b, call)
    values = [call.receiver, *call.arguments]
    receiver, *rest = (
        classes.refined(b, value, predicted) for value, predicted in zip(values, call.predicted, strict=True)
    )
    if (
        not is_core
        and not overflows(call, group)
        and (name := fast_paths.number_primitive(b.atoms, group, receiver, rest, _path_limit(b)))
    ):
        _operate_on_numbers(b, name, call, is_open=any(UNKNOWN in each for each in (receiver, *rest)))
    if receiver == ANYTHING and group[0].operands[0] != ANY and call.name not in _ON_NUMBERS and _is_estimated(b):
        calls.dispatch(b, call)
    choice = fast_paths.choose(b.atoms, group, receiver, rest)
    if _is_estimated(b) and receiver > ANYTHING:
        choice = replace(fast_paths.choose(b.atoms, group, receiver - ANYTHING, rest), is_open=choice.is_open)
    others = frozenset(
        atom
        for atom in choice.other_receivers
        if atom.klass and (atom.klass.lookup(call.name) or atom not in b.atoms.nils)
    )
    paths = choice.paths
    if choice.is_open or others - b.atoms.nils:
        paths = paths[: _path_limit(b)]
    elif paths and call.name not in _COMPARISONS:
        others = NOTHING
    if call.name in _COMPARISONS and len(paths) > 1 and b.atoms.nil not in receiver:
        paths, others = (
            [path for path in paths if path.operands[0] != "NilClass"],
            others | (receiver & {b.atoms.missing}),
        )
    # A profile does not show a Hash's default or a String's encoding, for which their fast paths may fail.
    is_fallible = bool(b.frame.context and b.frame.context.follows_profile) and any(map(_may_need_method, paths))
    is_open = choice.is_open or bool(others) or is_fallible or overflows(call, paths)
    if paths and not is_core:
        b.assume(Assumption(Kind.ASSUME_FAST_PATHS, call.name))
    for path in paths:
        misses: list[Edge] = []
        with b.path(b.edge):
            take(b, path, call, misses if is_open or path is not paths[-1] else None, misses if is_open else None)
        if not misses:
            control.end_path()
        call = calls.resume_misses(b, misses)
    if paths and call.name in _COMPARISONS and not choice.is_open and others == {b.atoms.missing}:
        b.guard(b.is_kind(call.receiver, "nil"), "a receiver of another class")
        take(b, next(path for path in group if path.operands[0] == "NilClass"), call, None, None)
    if paths:
        remaining = others | (ANYTHING if choice.is_open or b.atoms.bignum in receiver else NOTHING)
        if all(atom.klass and atom.klass.is_core for atom in others) and (others or is_core or UNKNOWN not in receiver):
            calls.send_dynamically(b, call)
        call = replace(call, predicted=[remaining, *call.predicted[1:]])
    calls.dispatch(b, call)


def _operate_on_numbers(b: Builder, primitive: str, call: Call, is_open: bool) -> NoReturn:
    """An unknown operand is taken for an Integer or a Float, unless the program has Rationals or the like."""
    b.assume(Assumption(Kind.ASSUME_FAST_PATHS, call.name))
    values = [call.receiver, *call.arguments]
    misses: list[Edge] = []
    with b.path(b.edge):
        if is_open and usage_of(b.program).has_other_numbers and not b.function.context.follows_profile:
            for value in values:
                if b.known(value).kind not in ("fixnum", "Integer", "Float"):
                    b.require(b.emit(_IS_INTEGER_OR_FLOAT, b.box(value)), misses, "")
        control.finish(b, primitives.apply(b, table.by_c_name()[primitive], values, call.predicted, None))
    if misses:
        calls.send_dynamically(b, calls.resume_misses(b, misses))
    control.end_path()


def _path_limit(b: Builder) -> int:
    return 1 if _is_estimated(b) else _OPEN_PATH_LIMIT


def _is_estimated(b: Builder) -> bool:
    """Then there is much code, and a guess at each operator would double it."""
    return b.program.observations.is_estimate and b.function.context.follows_profile


def _test_unless_overridden(b: Builder, call: Call) -> NoReturn:
    """For a program in which some class has its own `nil?` or `!`, or has none."""
    misses: list[Edge] = []
    with b.path(b.edge):
        b.require(b.emit(operations.has_plain(UNIVERSAL[call.name]), b.box(call.receiver)), misses, "")
        control.finish(
            b, b.is_kind(call.receiver, "nil") if call.name == "nil?" else b.negation(b.truth(call.receiver))
        )
    calls.send_dynamically(b, calls.resume_misses(b, misses))


def _may_need_method(path: FastPath) -> bool:
    return path.operands[0] in ("Hash", "String") and table.by_c_name()[path.primitive].is_partial


def overflows(call: Call, paths: list[FastPath]) -> bool:
    """Powers and long shifts are how programs ask for a bignum."""
    if call.name == "**":
        return not (isinstance(exponent := call.arguments[0], Constant) and exponent.value == 2)
    count = call.arguments[0] if call.name == "<<" and any(path.operands[0] == WORD for path in paths) else None
    return isinstance(count, Constant) and isinstance(count.value, int) and count.value > _LONG_SHIFT


def take(b: Builder, path: FastPath, call: Call, misses: list[Edge] | None, failures: list[Edge] | None) -> NoReturn:
    primitive = table.by_c_name()[path.primitive]
    operands: list[Value] = [call.receiver, *call.arguments]
    for value, kind in zip(operands, path.operands, strict=True):
        if kind != ANY:
            b.require(
                classes.has_class(b, value, b.program.builtin[kind]),
                misses,
                f"not {'a word' if kind == WORD else f'of class {kind}'}",
            )
    for position, (kind, parameter) in enumerate(zip(path.operands, primitive.parameters, strict=True)):
        if kind == WORD and parameter.type == "double":
            operands[position] = primitives.apply(
                b, table.by_c_name()[path.conversion], [operands[position]], [], failures
            )
    if path.operands[0] == "NilClass":
        operands = [operands[1], constants.NIL]
    control.finish(b, primitives.apply(b, primitive, operands, call.predicted, failures))
