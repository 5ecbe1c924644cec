"""Guesses which methods a `send` with a computed name reaches.

A class that has `"visit_#{kind}"` anywhere in its body is taken to send its methods whose names start with `visit_`.
"""

import re
from collections.abc import Iterable
from functools import cache

from pyrope.abi import image_format
from pyrope.analysis.predict.atoms import Prediction
from pyrope.analysis.predict.context import Context
from pyrope.analysis.program.classes import ClassModel
from pyrope.analysis.program.model import enclosing
from pyrope.vm.instructions.reader import Code, Instruction, Unit

_NAME_LIMIT = 40
_PREFIX = re.compile(rb"\w+_")


def _body_around(code: Code) -> Code:
    inner = (image_format.KIND_METHOD, image_format.KIND_BLOCK)
    return next(each for each in enclosing(code) if each.kind not in inner)


def _prefix(code: Code, interpolation: Instruction) -> str:
    before = reversed(code.instructions[: interpolation.position])
    first = next((each for each in before if each.dst in interpolation.reads[:1]), None)
    text = first.text.data if first and first.op == "load_frozen_string" else b""
    return text.decode() if _PREFIX.fullmatch(text) else ""


@cache
def _prefixes_by_body(unit: Unit) -> dict[Code, list[str]]:
    found: dict[Code, list[str]] = {}
    for code in unit.codes():
        for each in code.instructions:
            if each.op == "interpolate" and (prefix := _prefix(code, each)):
                found.setdefault(_body_around(code), []).append(prefix)
    return found


def _users_method_names(classes: Iterable[ClassModel]) -> set[str]:
    ancestors = (ancestor for klass in classes for ancestor in klass.ancestors())
    methods = (each for ancestor in ancestors for each in ancestor.methods.items())
    return {name for name, definition in methods if definition.code and not definition.code.unit.is_core}


def guessed_names(context: Context, receivers: Prediction, names: Prediction) -> list[str]:
    """Empty where the names are all predicted. Others than these may still be sent."""
    if context.is_core or context.follows_profile or all(atom.symbol for atom in names):
        return []
    prefixes = tuple(_prefixes_by_body(context.code.unit).get(_body_around(context.code), ()))
    defined = _users_method_names(atom.klass for atom in receivers if atom.klass) if prefixes else ()
    guesses = sorted(name for name in defined if name.startswith(prefixes))
    return guesses if len(guesses) <= _NAME_LIMIT else []
