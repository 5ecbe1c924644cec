"""Struct and Data. Making one is a call whose whole effect the model knows, so it needs no inlining."""

from dataclasses import dataclass

from pyrope.program.classes import ClassModel, Method

_MAKERS = ("Struct", "Data")


@dataclass(frozen=True, slots=True)
class Construction:
    klass: ClassModel
    positions: list[int | None]  # for each member, its argument; None for nil
    is_frozen: bool
    relies_on: list[Method]


def members(klass: ClassModel) -> list[str]:
    """Their instance variables."""
    return [name for each in reversed(klass.ancestors()) for name in each.declared_slots]


def is_record_initializer(method: Method) -> bool:
    return method.definition.owner.name in _MAKERS and method.code is not None and method.code.unit.is_core


def construction(new: Method, count: int, keywords: list[str]) -> Construction | None:
    """What this call makes, if it is the core's `new` of a record with the core's `initialize`, and does not raise."""
    klass = new.receiver.attached
    if not klass or klass.is_core or new.called_as not in ("new", "[]") or (new.code and not new.code.unit.is_core):
        return None
    initialize = klass.lookup("initialize")
    if not initialize or not is_record_initializer(initialize) or (count and keywords):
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
