"""Keeps alive the objects in local variables that are never read again.

    lock = File.open(path)    # dead from here on, but collecting the File would release the lock
    lock.flock(File::LOCK_EX)
    long_computation

In CRuby a local holds its object until it is reassigned or its frame is gone, and finalizers and weak references let a
program see that. So a dead local stays in the builder's state if it may hold an object. Every side exit then lists
it, which makes the C compiler keep it, where the collector's scan of the stack finds it. A dead local that holds a
number, or a virtual object made of numbers, is still dropped.
"""

from collections.abc import Iterator

from pyrope.analysis.program.facts import registers_in
from pyrope.optimizer.specialize.state import Closure, Environment, Frame, Slot, State, Virtual
from pyrope.optimizer.ssa import operations
from pyrope.optimizer.ssa.constants import Constant
from pyrope.optimizer.ssa.graph import Op, Value
from pyrope.optimizer.ssa.types import Representation


def unshared_locals(state: State, scope: Environment) -> Iterator[Slot]:
    """The locals that retain their objects, less those that an allocated Environment holds already."""
    in_memory = scope.shared if scope in state.real else 0
    return (scope.slots[register] for register in registers_in(scope.facts.retaining & ~in_memory))


def holding_locals(state: State, frame: Frame, scope: Environment) -> list[Slot]:
    return [slot for slot in unshared_locals(state, scope) if holds_object(state, frame, state.slots.get(slot))]


def holds_object(state: State, frame: Frame, value: Value | None) -> bool:
    """Whether the value may be, or contain, the last reference to an object on the heap."""
    if isinstance(value, Virtual):
        return value in state.real or _contains_object(state, frame, value)
    if value is None or isinstance(value, Constant) or value.type.representation is not Representation.BOXED:
        return False
    if isinstance(value, Op) and value.operation is operations.READ_CONSTANT:
        return False
    is_slot_content = isinstance(value, Op) and value.operation is operations.OR_NIL
    tested = [value, *value.operands] if isinstance(value, Op) and is_slot_content else [value]
    known = (state.types.get(each, each.type) for each in tested)
    return all(each.is_open or each.is_heap for each in known)


def _contains_object(state: State, frame: Frame, virtual: Virtual) -> bool:
    if not isinstance(virtual, Closure):
        return any(holds_object(state, frame, state.slots.get(slot)) for slot in virtual.slots)
    # A closure holds the locals around it, which matters once their frame has returned.
    running = {scope for each in frame.chain() for scope in each.scope.outwards()}
    for scope in virtual.scope.outwards():
        if scope not in running:
            values = (state.slots.get(slot) for slot in [scope.self_slot, *unshared_locals(state, scope)])
            # A virtual object there may refer back to this closure, so it is not searched.
            held = (isinstance(each, Virtual) or holds_object(state, frame, each) for each in values)
            if scope in state.real or any(held):
                return True
    return False


def leave_to_environment(state: State, frame: Frame, scope: Environment) -> None:
    """Marks for storing what an Environment must hold after its frame ends, since a block may outlive the frame."""
    if scope.facts.blocks:
        state.dirty |= dict.fromkeys(holding_locals(state, frame, scope))
