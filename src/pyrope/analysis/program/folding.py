"""Constant folding of the arithmetic primitives, shared by the analysis and the optimizer."""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

WORD_RANGE = range(-(2**63), 2**63)
FIXNUM_RANGE = range(-(2**62), 2**62)

_LARGEST_SHIFT = 256

_SHARED: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "negate": operator.neg,
    "abs": abs,
    "equal": operator.eq,
    "unequal": operator.ne,
    "less": operator.lt,
    "less_or_equal": operator.le,
    "greater": operator.gt,
    "greater_or_equal": operator.ge,
}

_FOLDS: dict[str, Callable[..., Any]] = {
    **{f"{kind}_{name}": fold for name, fold in _SHARED.items() for kind in ("word", "float")},
    "word_divide": lambda a, b: a // b if b else None,
    "word_modulo": lambda a, b: a % b if b else None,
    "word_and": operator.and_,
    "word_or": operator.or_,
    "word_xor": operator.xor,
    "word_not": operator.invert,
    "word_successor": lambda a: a + 1,
    "word_shift_left": lambda a, count: a << count if 0 <= count <= _LARGEST_SHIFT else None,
    "word_shift_right": lambda a, count: a >> count if count >= 0 else None,
    "word_power": lambda a, exponent: a**exponent if 0 <= exponent <= _LARGEST_SHIFT and a in WORD_RANGE else None,
    "word_compare": lambda a, b: (a > b) - (a < b),
    "word_is_zero": lambda a: a == 0,
    "word_is_even": lambda a: a % 2 == 0,
    "word_is_odd": lambda a: a % 2 == 1,
    "word_to_float": lambda a: float(a) if a in WORD_RANGE else None,
    "word_to_exact_float": lambda a: float(a) if abs(a) <= 2**53 else None,
    "float_divide": lambda a, b: a / b if b else a * math.copysign(math.inf, b) if a and a == a else None,
}


def fold(primitive: str, operands: Sequence[object]) -> int | float | bool | None:
    """None if it is not folded. An integer result may be too large for a word."""
    function = _FOLDS.get(primitive)
    return function(*operands) if function else None
