"""The calling convention of a context's function: which parameters it takes, and which of them are unboxed."""

from pyrope.abi import image_format
from pyrope.analysis.predict.atoms import Prediction
from pyrope.analysis.predict.context import Context
from pyrope.analysis.predict.predictor import Predictor
from pyrope.analysis.program.usage import usage_of
from pyrope.optimizer.ssa import types
from pyrope.optimizer.ssa.graph import Function, Role
from pyrope.optimizer.ssa.types import Type


def _unboxed(predictor: Predictor, predicted: Prediction) -> Type:
    atoms = predictor.atoms
    return {frozenset([atoms.word]): types.WORD, frozenset([atoms.float]): types.FLOAT}.get(predicted, types.ANY)


def function_for(predictor: Predictor, context: Context) -> Function:
    code, facts, method = context.code, context.facts, context.method
    knows_receiver = method is not None and context.outer is None and not context.has_open_self
    function = Function(context, Role.METHOD if knows_receiver else Role.GENERIC, 0, len(code.instructions))
    self_type: Type | None = types.ANY
    if method and knows_receiver:
        klass = method.receiver
        kind = {"NilClass": "nil", "TrueClass": "boolean", "FalseClass": "boolean"}.get(klass.storage, klass.storage)
        is_constant = klass.attached is not None or klass is predictor.program.main
        self_type = None if is_constant else types.boxed(kind, klass if types.boxed(kind).is_heap else None)
    uses_block = (facts.live_before[0] | facts.captured) >> image_format.BLOCK_REGISTER & 1 or usage_of(
        predictor.program
    ).keeps_locals_of(code)
    function.parameter_types = [self_type, types.ANY if uses_block else None]
    for register, cell in enumerate(
        context.parameters[image_format.FIRST_LOCAL_REGISTER :], image_format.FIRST_LOCAL_REGISTER
    ):
        # A block checks its arguments where it uses them, since it has no caller to exit for it.
        expected = cell.types if facts.tested_for_nil >> register & 1 else predictor.atoms.expected(cell.types)
        function.parameter_types.append(_unboxed(predictor, expected) if knows_receiver else types.ANY)
    # In the core's own native code, a result that was predicted to be a word would cost an exit for each bignum.
    is_result_trusted = knows_receiver and bool(predictor.program.units)
    function.result = _unboxed(predictor, context.result.types) if is_result_trusted else types.ANY
    return function


def region(context: Context, start: int, end: int) -> Function:
    return Function(context, Role.REGION, start, end)
