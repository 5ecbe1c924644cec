"""Materialization: allocates a virtual object at the point where it escapes, and stores captured variables."""

from typing import TYPE_CHECKING

from pyrope.abi import image_format
from pyrope.analysis.program.facts import registers_in
from pyrope.optimizer.specialize import retention
from pyrope.optimizer.specialize.exits import jump_kind
from pyrope.optimizer.specialize.state import (
    Closure,
    Environment,
    Slot,
    SymbolProc,
    Virtual,
    VirtualArray,
    VirtualHash,
    VirtualJump,
    VirtualObject,
    VirtualString,
)
from pyrope.optimizer.ssa import constants, operations
from pyrope.optimizer.ssa.assumptions import Assumption, Kind
from pyrope.optimizer.ssa.constants import ClassId
from pyrope.optimizer.ssa.graph import Value
from pyrope.optimizer.ssa.types import Representation

if TYPE_CHECKING:
    from pyrope.optimizer.specialize.builder import Builder

_MASKABLE = 2**62 - 1


def materialize(b: "Builder", virtual: Virtual) -> Value:
    """Virtual objects never form a cycle: `would_contain` sees to that, and a scope's variables are stored later."""
    if virtual not in b.state.real:
        address = b.state.real[virtual] = b.allocate(virtual)
        address.type = virtual.type
        if virtual.type.klass:
            b.state.classes[address] = virtual.type.klass
        if isinstance(virtual, Environment):
            _share_variables(b, virtual)
        else:
            for slot in virtual.slots:
                b.state.slots.pop(slot, None)
    return b.state.real[virtual]


def allocate(b: "Builder", virtual: Virtual) -> Value:
    def fields(slots: list[Slot]) -> list[Value]:
        return [b.box(b.state.slots[slot]) for slot in slots if slot in b.state.slots]

    match virtual:
        case VirtualObject():
            return _allocate_object(b, virtual)
        case VirtualArray():
            return b.emit(operations.NEW_ARRAY, *fields(virtual.slots))
        case VirtualHash():
            pairs = zip(map(constants.symbol, virtual.names), fields(virtual.slots), strict=True)
            return b.emit(operations.NEW_PLAIN_HASH, *(each for pair in pairs for each in pair))
        case VirtualString():
            return b.emit(
                operations.NEW_CHILLED_STRING if virtual.is_chilled else operations.NEW_STRING, virtual.literal
            )
        case SymbolProc():
            return b.emit(operations.of_primitive("symbol_proc"), constants.symbol(virtual.name))
        case Environment():
            return _allocate_scope(b, virtual)
        case Closure():
            code = constants.link(b.assume(Assumption(Kind.LINK_CODE, code=virtual.code)))
            if virtual.scope.context and virtual.code in virtual.scope.context.sites:
                b.policy.note_escape(b.function, virtual.scope.context.sites[virtual.code])
            return b.emit(operations.NEW_PROC, b.box(virtual.scope), code, b.state.slots[virtual.slots[0]])
        case VirtualJump():
            return b.emit(
                operations.NEW_JUMP, constants.number(jump_kind(virtual)), b.box(virtual.target), *fields(virtual.slots)
            )
    raise AssertionError(virtual)


def for_raw_slot(b: "Builder", value: Value) -> Value:
    return value if value.type.representation is Representation.FLOAT else b.box(value)


def _allocate_object(b: "Builder", virtual: VirtualObject) -> Value:
    raw, bare, fields = b.program.raw_slots[virtual.klass], 0, []
    for slot in (each for each in virtual.slots[:-1] if each in b.state.slots):
        value = b.state.slots[slot]
        is_bare = bool(raw >> slot.index & 1) and value.type.representation is Representation.FLOAT
        fields.append(b.emit(operations.FLOAT_BITS, value) if is_bare else b.box(value))
        bare |= is_bare << slot.index
    numbers = map(constants.number, (len(virtual.names), virtual.frozen in b.state.slots, raw, bare))
    return b.emit(operations.NEW_OBJECT, constants.data(ClassId(virtual.klass)), *numbers, *fields)


def _allocate_scope(b: "Builder", scope: Environment) -> Value:
    """The locals that will not be stored are `undefined`, which a Binding refuses where nil would be a wrong answer."""
    kept = sum(1 << each for each in registers_in(scope.shared) if scope.slots[each] in b.state.slots)
    locals_ = scope.facts.named >> image_format.FIRST_LOCAL_REGISTER << image_format.FIRST_LOCAL_REGISTER
    dropped = 0 if scope.code.unit.is_core else locals_ & ~kept
    operands = b.box(scope.callee), b.box(b.state.slots[scope.self_slot]), constants.number(dropped & _MASKABLE)
    address = b.emit(operations.NEW_ENVIRONMENT, *operands)
    for register in registers_in(dropped & ~_MASKABLE):
        b.emit(operations.STORE_VARIABLE, address, constants.number(register), constants.UNDEFINED)
    b.hide_variables(scope)
    return address


def _share_variables(b: "Builder", scope: Environment) -> None:
    state = b.state
    for register in registers_in(scope.shared):
        if state.slots.get(scope.slots[register], constants.NIL) is not constants.NIL:
            state.dirty[scope.slots[register]] = None
    if all(frame.scope is not scope for frame in b.frame.chain()):
        retention.leave_to_environment(state, b.frame, scope)
        b.emit(operations.CLOSE_ENVIRONMENT, state.real[scope])


def store_variable(b: "Builder", slot: Slot) -> None:
    del b.state.dirty[slot]
    value = b.box(b.state.slots[slot])
    b.emit(operations.STORE_VARIABLE, b.state.real[slot.owner], constants.number(slot.index), value)


def flush(b: "Builder") -> None:
    """Brings memory up to date with the shared variables. Storing one may share others."""
    while b.state.dirty:
        store_variable(b, next(iter(b.state.dirty)))


def would_contain(b: "Builder", value: Value, holder: Virtual) -> bool:
    """Whether allocating `value` needs the address of `holder`."""
    if not isinstance(value, Virtual) or value in b.state.real:
        return False
    if isinstance(value, Closure | Environment):
        scopes = (value.scope if isinstance(value, Closure) else value).outwards()
        inside = [b.state.slots.get(scope.self_slot) for scope in scopes]
    else:
        inside = [b.state.slots.get(slot) for slot in value.slots]
    return value is holder or any(each and would_contain(b, each, holder) for each in inside)
