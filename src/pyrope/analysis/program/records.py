"""Recognizes calls that construct, copy or destructure a Struct or a Data, whose effect follows from its members."""

from dataclasses import dataclass
from enum import Enum, auto

from pyrope.analysis.program.classes import ClassModel, Method

_MAKERS = ("Struct", "Data")
# With more members than this, a virtual Array or Hash of them would swell every exit.
_VIEW_LIMIT = 8


class View(Enum):
    VALUES = auto()  # an Array of the members
    ENTRIES = auto()  # a Hash of them, or of those that its argument lists
    CHANGED = auto()  # a copy, with the members that its keywords give


# By the method's name and its count of positional arguments.
_VIEWS = {
    ("to_a", 0): View.VALUES,
    ("deconstruct", 0): View.VALUES,
    ("to_h", 0): View.ENTRIES,
    ("deconstruct_keys", 1): View.ENTRIES,
    ("with", 0): View.CHANGED,
}


@dataclass(frozen=True, slots=True)
class Construction:
    klass: ClassModel
    positions: list[int | None]  # for each member, its argument; None for nil
    is_frozen: bool
    relies_on: list[Method]


def members(klass: ClassModel) -> list[str]:
    """Their instance variables."""
    return [name for each in reversed(klass.ancestors()) for name in each.declared_slots]


def member_names(klass: ClassModel) -> list[str]:
    return [each.removeprefix("@%") for each in members(klass)]


def view(method: Method, count: int, keywords: list[str]) -> View | None:
    """What this call of a record's method gives, if it has no block."""
    found = _VIEWS.get((method.definition.name, count))
    if not found or not is_record_method(method) or method.receiver.is_core:
        return None
    names = member_names(method.receiver)
    is_fitting = bool(keywords) == (found is View.CHANGED) and set(keywords) <= set(names)
    return found if is_fitting and 0 < len(names) <= _VIEW_LIMIT else None


def copying(klass: ClassModel) -> Construction | None:
    """How `with` makes a Data, if that is by the core's `initialize`."""
    initialize = klass.lookup("initialize")
    is_plain = initialize is not None and is_record_method(initialize) and not klass.is_singleton
    return Construction(klass, [], True, [initialize]) if initialize and is_plain else None


def is_record_method(method: Method) -> bool:
    return method.definition.owner.name in _MAKERS and method.code is not None and method.code.unit.is_core


def construction(new: Method, count: int, keywords: list[str]) -> Construction | None:
    """What this call makes, if it is the core's `new` of a record with the core's `initialize`, and does not raise."""
    klass = new.receiver.attached
    if not klass or klass.is_core or new.called_as not in ("new", "[]") or (new.code and not new.code.unit.is_core):
        return None
    initialize = klass.lookup("initialize")
    if not initialize or not is_record_method(initialize) or (count and keywords):
        return None
    names = members(klass)
    given = {f"@%{name}": position for position, name in enumerate(keywords)} or dict(
        zip(names, range(count), strict=False)
    )
    if len(given) != count + len(keywords) or not set(given) <= set(names):
        return None
    positions = [given.get(name) for name in names]
    if initialize.definition.owner.name == "Data":
        return None if None in positions else Construction(klass, positions, True, [new, initialize])
    positional = klass.lookup("%positional?")
    if not positional or (count and positional.definition.name != "%positional?"):
        return None
    return Construction(klass, positions, False, [new, initialize, positional])
