"""Class guards, object layouts, and loads and stores of instance variables."""

from typing import NoReturn

from pyrope.abi.objects import RAW_SLOT_LIMIT
from pyrope.analysis.predict.atoms import ANYTHING, UNKNOWN, Atom, Prediction
from pyrope.analysis.program.classes import ClassModel
from pyrope.optimizer.specialize import control, virtuals
from pyrope.optimizer.specialize.builder import Builder
from pyrope.optimizer.specialize.state import Virtual, VirtualObject
from pyrope.optimizer.ssa import constants, operations
from pyrope.optimizer.ssa.assumptions import Assumption, Kind
from pyrope.optimizer.ssa.constants import Cache, ClassId, Constant, Special
from pyrope.optimizer.ssa.graph import Value
from pyrope.optimizer.ssa.types import Representation

_IMMEDIATE_KINDS = {"Integer": "word", "Float": "Float", "Symbol": "Symbol", "NilClass": "nil"}
_CLASS_NAMES = {"fixnum": "Integer", "Integer": "Integer", "Float": "Float", "Symbol": "Symbol", "nil": "NilClass"}


def certain_class(b: Builder, value: Value) -> ClassModel | None:
    """The class that a call would dispatch on right now, if that needs no check."""
    known = b.known(value)
    if known.kind in _CLASS_NAMES:
        return b.program.builtin[_CLASS_NAMES[known.kind]]
    if isinstance(value, Constant):
        if isinstance(value.value, bool):
            return b.program.builtin["TrueClass" if value.value else "FalseClass"]
        if isinstance(value.value, ClassModel) or value.value is Special.MAIN or known.kind == "String":
            return known.klass
    if known.klass and (b.state.is_virtual(value) or known.klass.attached or known.klass is b.program.main):
        return known.klass
    return b.state.classes.get(b.subject(value))


def refined(b: Builder, value: Value, predicted: Prediction) -> Prediction:
    """A prediction, cut down to what is proven."""
    atoms, known = b.atoms, b.known(value)
    if known.kind == "fixnum" or value.type.representation is Representation.WORD:
        return frozenset([atoms.word])
    if known.kind == "Integer":
        is_huge = isinstance(value, Constant) or atoms.word not in predicted or atoms.bignum in predicted
        return frozenset([atoms.word, atoms.bignum] if is_huge else [atoms.word])
    if klass := certain_class(b, value) or known.klass:
        return frozenset(atom for atom in predicted if atom.klass is klass) or frozenset([atoms.instance(klass)])
    if known.kind == "boolean":
        return atoms.booleans
    if known.kind in ("String", "Array", "Hash", "Proc"):
        fitting = frozenset(atom for atom in predicted if atom.klass and atom.klass.storage == known.kind)
        return fitting if fitting and UNKNOWN not in predicted else fitting | {atoms.named(known.kind), UNKNOWN}
    return predicted or ANYTHING


def has_class(b: Builder, value: Value, klass: ClassModel) -> Value:
    """A condition. For Integer it asks for a word."""
    if klass.name in _IMMEDIATE_KINDS and klass.is_core:
        return b.is_kind(value, _IMMEDIATE_KINDS[klass.name])
    if certain := certain_class(b, value):
        return constants.number(certain is klass)
    known = b.known(value)
    if klass.storage in ("TrueClass", "FalseClass"):
        wanted = klass.storage == "TrueClass"
        if value.type.representation is Representation.BOOL:
            return value if wanted else b.negation(value)
        return b.emit(operations.of_primitive("is_same"), b.box(value), b.box(constants.number(wanted)))
    if (not known.is_open and known.kind != klass.storage) or (known.klass and known.klass is not klass):
        return constants.FALSE
    test = (
        operations.IS_MODULE
        if klass.attached
        else operations.STILL_HAS_CLASS
        if known.is_heap
        else operations.HAS_CLASS
    )
    return b.emit(test, b.subject(value), constants.data(ClassId(klass)))


def only_class(b: Builder, predicted: Prediction) -> ClassModel | None:
    expected = b.atoms.expected(predicted)
    classes = {atom.klass for atom in expected}
    klass = classes.pop() if len(classes) == 1 else None
    return klass if klass and klass.has_id and b.atoms.bignum not in expected else None


def settle_class(b: Builder, value: Value, predicted: Prediction) -> ClassModel | None:
    """Guards for the one class that is predicted, if there is just one."""
    if klass := certain_class(b, value):
        return klass
    if klass := only_class(b, refined(b, value, predicted)):
        b.guard(has_class(b, value, klass), f"not of class {klass}")
    return klass


def as_constant(b: Builder, value: Value) -> Value:
    """A class, or `main`, is the only instance of its own class."""
    klass = b.known(value).klass
    if klass and klass.attached:
        return constants.module(klass.attached)
    return constants.constant(Special.MAIN, b.known(value)) if klass is b.program.main else value


def layout(b: Builder, klass: ClassModel) -> list[str]:
    """Empty for a class whose instances have no slots."""
    if (
        klass.storage != "Object"
        or not klass.has_id
        or (klass.is_core and klass.name in ("Object", "BasicObject", "Numeric", "Exception"))
    ):
        return []
    if klass is not b.program.builtin["Range"]:
        b.assume(Assumption(Kind.ASSUME_LAYOUT, klass=klass, expected=1 if klass.has_own_allocator else None))
    if klass not in b.program.raw_slots:
        b.program.raw_slots[klass] = _choose_raw_slots(b, klass)
    return b.program.slots(klass)


def _choose_raw_slots(b: Builder, klass: ClassModel) -> int:
    """Those that are only ever predicted to hold a Float. A running process has its layouts already."""
    program, instances = b.program, b.atoms.instance(klass)
    if klass.is_singleton and klass.superclass:
        return program.raw_slots.setdefault(klass.superclass, _choose_raw_slots(b, klass.superclass))
    if klass.name in program.live_layouts:
        return program.live_layouts[klass.name][1]
    if klass.is_core:
        return 0
    return sum(
        1 << slot
        for slot, name in enumerate(program.slots(klass)[:RAW_SLOT_LIMIT])
        if instances.field(name).types == {b.atoms.float}
        and instances.field("slots").types <= {b.atoms.float}
        and program.is_initialized(klass, name)
    )


def _is_raw(b: Builder, holder: Value, slot: int) -> bool:
    klass = b.known(holder).klass
    assert klass
    return bool(b.program.raw_slots[klass] >> slot & 1)


def can_allocate(b: Builder, klass: ClassModel) -> bool:
    return not klass.has_own_allocator and bool(layout(b, klass))


def new_object(b: Builder, klass: ClassModel) -> VirtualObject | None:
    if not can_allocate(b, klass):
        return None
    made = VirtualObject(b.key(klass), klass, layout(b, klass))
    b.register_virtual(made)
    return made


def _slot(b: Builder, holder: Value, name: str, predicted: Prediction) -> int | None:
    klass = b.known(holder).klass
    if klass is None and (klass := only_class(b, predicted)) and name in layout(b, klass):
        b.guard(has_class(b, holder, klass), f"not of class {klass}")
    names = layout(b, klass) if klass else []
    return names.index(name) if name in names else None


def _is_number(b: Builder, content: Value) -> Value:
    return b.emit(operations.of_primitive("float_equal"), content, content)


def get_ivar(b: Builder, holder: Value, name: str, predicted: Prediction) -> Value:
    slot = _slot(b, holder, name, predicted)
    if b.state.is_virtual(holder) and isinstance(holder, Virtual):
        return constants.NIL if slot is None else b.state.slots.get(holder.slots[slot], constants.NIL)
    if slot is None:
        return b.emit(operations.GET_IVAR, b.box(holder), constants.symbol(name), constants.data(Cache("SlotCache")))
    is_raw = _is_raw(b, holder, slot)
    load = operations.load_raw_slot(name) if is_raw else operations.load_slot(name)
    loaded = b.emit(load, b.box(holder), constants.number(slot))
    loaded.name = name.lstrip("@%")
    if not is_raw:
        return b.emit(operations.OR_NIL, loaded)
    b.guard(_is_number(b, loaded), f"{name} is not a Float, or is NaN")
    return loaded


def set_ivar(b: Builder, holder: Value, name: str, value: Value, predicted: Prediction) -> NoReturn:
    """Finishes the instruction."""
    slot = _slot(b, holder, name, predicted)
    if slot is None:
        operands = (b.box(holder), constants.symbol(name), b.box(value), constants.data(Cache("SlotCache")))
        b.call(operations.SET_IVAR, *operands)
    elif _stays_virtual(b, holder, slot, value):
        assert isinstance(holder, VirtualObject)
        b.state.slots[holder.slots[slot]] = value
    elif _is_raw(b, holder, slot):
        address, stored, index = b.box(holder), virtuals.for_raw_slot(b, value), constants.number(slot)
        b.guard(b.emit(operations.IS_UNFROZEN, address), "frozen")
        content = b.emit(operations.load_raw_slot(name), address, index)
        b.emit(operations.PREPARE_RAW_SLOT, address, index, _is_number(b, content))
        b.emit(operations.store_raw_slot(name, stored.type.representation), address, index, stored)
    else:
        address, stored, index = b.box(holder), b.box(value), constants.number(slot)
        b.guard(b.emit(operations.IS_UNFROZEN, address), "frozen")
        b.emit(operations.PREPARE_SLOT, address, index, b.emit(operations.load_slot(name), address, index))
        b.emit(operations.store_slot(name), address, index, stored)
    control.finish(b, value)


def _stays_virtual(b: Builder, holder: Value, slot: int, value: Value) -> bool:
    if not isinstance(holder, VirtualObject) or holder in b.state.real or holder.frozen in b.state.slots:
        return False
    is_in_order = slot == 0 or holder.slots[slot - 1] in b.state.slots
    return is_in_order and not virtuals.would_contain(b, value, holder)


def symbol_names(predicted: frozenset[Atom]) -> list[str] | None:
    names = [atom.symbol for atom in sorted(predicted) if atom.symbol is not None]
    return names if names and len(names) == len(predicted) else None
