"""Emits a call of a primitive, with its operands guarded and unboxed, unless `folds.py` can simplify it."""

from typing import NoReturn

from pyrope.analysis.predict.atoms import Prediction
from pyrope.optimizer.specialize import classes, control, folds
from pyrope.optimizer.specialize.builder import Builder
from pyrope.optimizer.specialize.state import Edge, VirtualString
from pyrope.optimizer.ssa import constants, operations, types
from pyrope.optimizer.ssa.graph import Value
from pyrope.optimizer.ssa.operations import Failure
from pyrope.optimizer.ssa.types import Representation
from pyrope.vm.primitives.table import Primitive

_FAILURES = {"word": "overflow", "number": "not a number", "real": "not a number"}


def apply(
    b: Builder, primitive: Primitive, operands: list[Value], predicted: list[Prediction], misses: list[Edge] | None
) -> Value:
    """The result. A partial one that fails exits, or with `misses` leaves an edge there."""
    if primitive.tests:
        return _test(b, primitive.tests, operands[0], predicted[0])
    if primitive.raises_if:
        failing = apply(
            b, operations.of_primitive(primitive.raises_if).primitive or primitive, operands, predicted, None
        )
        b.guard(b.negation(failing), primitive.raises_if.removeprefix("is_"))
        if primitive.unchills:
            _unchill(b, operands[0])
        return constants.NIL
    folder = folds.FOLDERS.get(primitive.c_name)
    if folder and (folded := folder(b, operands, predicted)):
        return folded
    operation = operations.of_primitive(primitive.c_name)
    converted = []
    for value, parameter in zip(operands, primitive.parameters, strict=True):
        is_read_only = parameter.name in primitive.borrowed
        operand = (
            value.literal if is_read_only and isinstance(value, VirtualString) and b.state.is_virtual(value) else value
        )
        converted.append(
            b.convert(
                operand,
                types.of_c_type(parameter.type),
                f"{parameter.name} is not a {parameter.type.removesuffix(' *')}",
            )
        )
    if known := b.folded(operation, tuple(converted)):
        return known
    result_type = _result_type(b, primitive, operation.result)
    if operation.failure in (Failure.CALL, Failure.RAISES):
        made = b.call(operation, *converted, type_=result_type)
    else:
        made = b.emit(operation, *converted, type_=result_type)
    if result_type.klass:
        b.state.classes[made] = result_type.klass
    if operation.failure is Failure.PARTIAL:
        if misses is None:
            made.exit = b.exit(_FAILURES.get(primitive.c_name.partition("_")[0], f"{primitive.name} failed"))
        else:
            b.require(b.emit(operations.SUCCEEDED, made), misses, "")
    return _stated_result(primitive, operands) or made


def _unchill(b: Builder, value: Value) -> None:
    """The rest of `check_frozen`, for a value that is not frozen, and so is on the heap."""
    known = b.known(value)
    is_plain_literal = isinstance(value, VirtualString) and not value.is_chilled
    if (known.is_open or known.kind == "String") and not is_plain_literal:
        b.guard(b.emit(operations.ALLOW_CHANGE, b.box(value)), "chilled")


def _result_type(b: Builder, primitive: Primitive, declared: types.Type) -> types.Type:
    return types.boxed(declared.kind, b.program.builtin[declared.kind]) if primitive.is_plain else declared


def _stated_result(primitive: Primitive, operands: list[Value]) -> Value | None:
    """What a primitive gives back if that is one of its operands, or nothing."""
    stated = [flow.source for flow in primitive.flows if flow.target == "result"]
    if primitive.result == "void" or stated == ["nil"]:
        return constants.NIL
    names = [parameter.name for parameter in primitive.parameters]
    return operands[names.index(stated[0])] if len(stated) == 1 and stated[0] in names else None


def translate(b: Builder, primitive: Primitive, operands: list[Value], predicted: list[Prediction]) -> NoReturn:
    """The instruction, for which a failure is `undefined`."""
    misses: list[Edge] = []
    may_fail = primitive.is_partial and not primitive.overflows
    with b.path(b.edge):
        control.finish(b, apply(b, primitive, operands, predicted, misses if may_fail else None))
    for miss in misses:
        with b.path(miss):
            control.finish(b, constants.UNDEFINED)
    control.end_path()


def _test(b: Builder, tested: str, value: Value, predicted: Prediction) -> Value:
    if tested == "Bignum":
        is_word = b.is_kind(value, "fixnum") if b.known(value).kind in ("fixnum", "Integer") else None
        return b.negation(is_word) if is_word else b.emit(operations.of_primitive("is_bignum"), b.box(value))
    kind = {"long": "fixnum", "double": "Float"}.get(tested, tested)
    expected = b.atoms.expected(classes.refined(b, value, predicted))
    is_raw_word = value.type.representation is Representation.WORD
    if kind in ("fixnum", "Integer") and expected == {b.atoms.word} and not (is_raw_word and kind == "Integer"):
        b.guard(b.is_kind(value, "fixnum"), "not a fixnum")
    elif kind not in ("nil", "undefined") and expected == {b.atoms.float}:
        b.guard(b.is_kind(value, "Float"), "not a Float")
    return b.is_kind(value, kind)
