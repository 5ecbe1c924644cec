"""Translates a call: each fast path that its operands may fit, and then the method itself if they may fit none."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NoReturn

from pyrope.analysis.predict.atoms import ANYTHING, UNKNOWN, Prediction
from pyrope.analysis.predict.calls import guessed_classes
from pyrope.extension.fast_paths import ALSO_CALLED, EQUATED
from pyrope.extension.model import is_available
from pyrope.optimizer.specialize import calls, classes, control, merging, operators, primitives
from pyrope.optimizer.specialize.arguments import Call
from pyrope.optimizer.specialize.builder import Builder
from pyrope.optimizer.specialize.state import Edge, VirtualArray, VirtualObject, VirtualString
from pyrope.optimizer.ssa import constants, operations
from pyrope.optimizer.ssa.assumptions import Assumption, Kind
from pyrope.optimizer.ssa.graph import Value
from pyrope.optimizer.ssa.operations import Failure
from pyrope.optimizer.ssa.types import Representation
from pyrope.vm.instructions.fast_paths import ANY, EXACT, FLOAT, WORD, FastPath
from pyrope.vm.primitives import table

_BIGNUM = "bignum"
_NUMBERS = {WORD, FLOAT, _BIGNUM}
_EQUALITIES = ("==", "!=", "===")
_MOST_PATHS = 4

# It is given where to leave the edges for other operands, and those for a primitive that fails. None means an exit.
Attempt = Callable[[list[Edge] | None, list[Edge] | None], NoReturn]


def assume_built_in(b: Builder, methods: list[tuple[str, str]]) -> None:
    for klass, name in methods:
        for called in [name, "=="] if name in _EQUALITIES else [name]:
            b.assume(Assumption(Kind.ASSUME_FAST_PATHS, called, b.program.builtin[klass]))


def send(b: Builder, call: Call) -> NoReturn:
    if call.block is constants.NIL and not call.keywords and not call.has_splat:
        attempts, is_open = _attempts(b, call)
        for attempt in attempts:
            misses: list[Edge] = []
            with b.path(b.edge):
                attempt(misses if is_open or attempt is not attempts[-1] else None, misses if is_open else None)
            if not misses:
                control.end_path()
            merging.merge(b, misses)
    calls.dispatch(b, _narrowed(b, call))


def _narrowed(b: Builder, call: Call) -> Call:
    """A call back for other classes than the file's would make every path allocate the arguments."""
    receiver = call.predicted[0]
    if UNKNOWN in receiver and any(
        isinstance(each, VirtualObject) and not each.klass.is_core for each in call.arguments
    ):
        own = {b.atoms.instance(each) for each in guessed_classes(b.program, b.frame.code, call.name)}
        return replace(call, predicted=[receiver - ANYTHING | own, *call.predicted[1:]]) if own else call
    return call


def _kinds(b: Builder, value: Value, predicted: Prediction, name: str) -> set[str]:
    """As the operands of fast paths are named. Empty text is for any other class."""
    atoms = classes.refined(b, value, predicted)
    kinds = {
        ANY if atom is UNKNOWN else _BIGNUM if atom is b.atoms.bignum else b.atoms.operand_kind(atom)
        for atom in (atoms if name in _EQUALITIES else atoms - b.atoms.nils)
    }
    return kinds or {ANY}


def _attempts(b: Builder, call: Call) -> tuple[list[Attempt], bool]:
    """And whether the method is to be called if they all miss."""
    receiver, name, group = call.receiver, call.name, b.program.fast_paths(call.name, len(call.arguments))
    if b.state.is_virtual(receiver) and not call.arguments:
        if isinstance(receiver, VirtualArray) and receiver.slots and name in ("min", "max"):
            return [partial(_extreme, b, name, receiver)], True
        if isinstance(receiver, VirtualString) and not receiver.is_chilled and name == "+@":
            assume_built_in(b, [("String", name)])
            control.finish(b, receiver)
    kinds = [_kinds(b, *each, name) for each in zip([receiver, *call.arguments], call.predicted, strict=True)]
    paths = [
        path
        for path in group
        if all(
            wanted == ANY or not each.isdisjoint((wanted, ANY))
            for wanted, each in zip(path.operands, kinds, strict=True)
        )
    ]
    attempts: list[Attempt] = []
    covered = [{path.operands[position] for path in paths} for position in range(len(kinds))]
    if on_numbers := _on_numbers(b, call, group, kinds):
        attempts, paths = [on_numbers], [path for path in paths if path.operands[0] not in _NUMBERS]
        covered = [each | _NUMBERS for each in covered]
    elif name in ("==", "!=") and kinds[0] >= {ANY} and kinds[1] >= {ANY}:
        attempts = [partial(_on_immediates, b, call)]
    if ANY in kinds[0]:
        unlikely = name == "[]" or name in _EQUALITIES
        likely = [path for path in paths if not unlikely or path.operands[0] in (*kinds[0], "Array", "Hash", "String")]
        paths = sorted(likely, key=lambda path: path.operands[0] not in kinds[0])[:_MOST_PATHS]
    is_covered = all(ANY in taken or each <= taken for each, taken in zip(kinds, covered, strict=True))
    may_fail = any(
        each.is_partial and not each.overflows for each in (table.by_c_name()[path.primitive] for path in paths)
    )
    is_open = not is_covered or may_fail or (bool(group) and operators.overflows(call, paths))
    return attempts + [partial(_take, b, path, call) for path in paths], is_open


def _take(b: Builder, path: FastPath, call: Call, misses: list[Edge] | None, failures: list[Edge] | None) -> NoReturn:
    assume_built_in(b, [(path.operands[0], path.name), *ALSO_CALLED.get(path.primitive, [])])
    operators.take(b, path, call, misses, failures)


def _exists(name: str) -> bool:
    return is_available(table.by_c_name().get(name))


def _apply(b: Builder, name: str, operands: list[Value], failures: list[Edge] | None) -> Value:
    """With none of the shared folds, which would exit where it fails."""
    operation = operations.of_primitive(name)
    wanted = zip(operands, operation.operands, strict=True)
    made = b.emit(operation, *(b.box(each) if kind is Representation.BOXED else each for each, kind in wanted))
    if operation.failure is Failure.PARTIAL and failures is None:
        made.exit = b.exit("not a number")
    elif operation.failure is Failure.PARTIAL:
        b.require(b.emit(operations.SUCCEEDED, made), failures, "")
    return made


def _on_numbers(b: Builder, call: Call, group: list[FastPath], kinds: list[set[str]]) -> Attempt | None:
    """For operands that may be numbers of several kinds."""
    if len(kinds) != 2 or not group or any(each.isdisjoint({*_NUMBERS, ANY}) for each in kinds):
        return None
    values, operation = [call.receiver, call.arguments[0]], group[0].primitive.removeprefix("word_")
    if call.name == "**" and not operators.overflows(call, group):
        values, kinds, operation = [call.receiver] * 2, [kinds[0]] * 2, "multiply"
    is_uniform = all(each in ({WORD}, {FLOAT}) for each in kinds)
    has_evidence = not kinds[0].isdisjoint(_NUMBERS) or (call.name != "<<" and not kinds[1].isdisjoint(_NUMBERS))
    if is_uniform or not _exists(f"number_{operation}") or (call.name in (*_EQUALITIES, "<<") and not has_evidence):
        return None
    has_floats = any(path.operands[0] == FLOAT for path in group)

    def attempt(_: list[Edge] | None, failures: list[Edge] | None) -> NoReturn:
        assume_built_in(b, [(WORD, call.name), *[(FLOAT, call.name)] * has_floats])
        if {FLOAT} in kinds and has_floats:
            conversion = "real_to_exact_float" if group[1].conversion == EXACT else "real_to_float"
            reals = [
                b.unbox(value, Representation.FLOAT, "not a Float")
                if each == {FLOAT}
                else _apply(b, conversion, [value], failures)
                for value, each in zip(values, kinds, strict=True)
            ]
            control.finish(b, _apply(b, f"float_{operation}", reals, failures))
        expects_floats = _exists(f"real_{operation}") and any(each & {FLOAT, ANY} for each in kinds)
        control.finish(b, _apply(b, f"{'real' if expects_floats else 'number'}_{operation}", values, failures))

    return attempt


def _on_immediates(b: Builder, call: Call, _: list[Edge] | None, failures: list[Edge] | None) -> NoReturn:
    assume_built_in(b, [(klass, call.name) for klass, _ in EQUATED])
    is_equal = _apply(b, "immediate_equal", [call.receiver, *call.arguments], failures)
    control.finish(b, is_equal if call.name == "==" else b.negation(is_equal))


def _extreme(b: Builder, name: str, array: VirtualArray, _: list[Edge] | None, failures: list[Edge] | None) -> NoReturn:
    """`[a, b].min`, with no Array."""
    assume_built_in(b, [("Array", name), *ALSO_CALLED["array_try_min"]])
    result, *others = (b.state.slots[slot] for slot in array.slots)
    for other in others:
        if all(each.type.representation is Representation.WORD for each in (result, other)):
            result = primitives.apply(b, table.by_c_name()[f"word_{name}"], [result, other], [], None)
        else:
            result = _apply(b, f"number_{name}", [result, other], failures)
    control.finish(b, result)
