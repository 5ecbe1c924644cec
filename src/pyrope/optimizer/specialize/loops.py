"""Optimistic construction of loops.

A loop's header assumes that most variables do not change in the loop, that the others keep their types, that virtual
objects do not escape, and that the body makes no calls. If a back edge proves one of those wrong, we record a
constraint and build the function again. Constraints only accumulate, so this terminates.
"""

from dataclasses import dataclass, field

from pyrope.abi import exit_format
from pyrope.analysis.program.facts import facts_of, registers_in
from pyrope.optimizer.specialize import merging, polls, retention, virtuals
from pyrope.optimizer.specialize.builder import Builder
from pyrope.optimizer.specialize.state import Closure, Edge, Environment, Frame, Slot, State, Virtual, VirtualObject
from pyrope.optimizer.ssa import constants, types
from pyrope.optimizer.ssa.graph import Block, Ending, Op
from pyrope.optimizer.ssa.types import Representation, Type

SlotKey = tuple[object, int]


@dataclass
class LoopConstraints:
    has_calls: bool = False
    varying: dict[SlotKey, Type | None] = field(default_factory=dict)  # with a type that the back edges need
    escaping: dict[object, None] = field(default_factory=dict)
    loaded: dict[SlotKey, None] = field(default_factory=dict)  # shared variables to read once, before the loop
    retained: set[SlotKey] = field(default_factory=set)  # dead locals that carry an object to the next iteration


ConstraintsByLoop = dict[object, LoopConstraints]


@dataclass
class Header:
    frame: Frame
    position: int
    constraints: LoopConstraints
    block: Block
    state: State
    phis: dict[Slot, Op]
    assumed_virtual: list[Virtual]
    needs: merging.LiveState
    poll: Op = field(init=False)

    def note_load(self, b: Builder, slot: Slot) -> None:
        if (
            b.state.call_epoch is self.state.call_epoch
            and not self.constraints.has_calls
            and slot.owner in self.state.real
            and slot.key not in self.constraints.loaded
        ):
            self.constraints.loaded[slot.key] = None
            b.must_retry = True


def _likely_varying(b: Builder, needs: merging.LiveState) -> set[Slot]:
    """A first guess, which saves an attempt: what the loop assigns, and what the blocks that it may call assign."""
    frame = b.frame
    slots = {frame.scope.slots[register] for register in registers_in(frame.facts.loops[frame.position].assigned)}
    own_blocks = [
        (each.code, frame.scope)
        for each in frame.facts.instructions[frame.position : frame.facts.loops[frame.position].end]
        if each.op == "make_block"
    ]
    for code, scope in own_blocks + [(each.code, each.scope) for each in needs.objects if isinstance(each, Closure)]:
        for depth, outer in enumerate(scope.outwards(), 1):
            written = (outer.slots[register] for register in registers_in(facts_of(code).outer_written(depth)))
            slots.update(slot for slot in written if not isinstance(b.state.slots.get(slot), Virtual))
    return slots


def _prepare(b: Builder, constraints: LoopConstraints) -> tuple[merging.LiveState, list[Slot]]:
    """Allocates what must be real in the loop. Returns the slots that need a phi."""
    for owner_key, index in [] if constraints.has_calls else list(constraints.loaded):
        if b.virtuals.get(owner_key) in b.state.real:
            b.read(b.virtuals[owner_key].slots[index])
    while True:
        needs = merging.reconcile(b, [b.edge], constraints.retained)
        likely = _likely_varying(b, needs) | {slot for slot in needs.dead if slot.key in constraints.retained}
        for slot in needs.dead:
            is_varying = slot in likely or slot.key in constraints.varying
            if is_varying and not retention.holds_object(b.state, b.frame, b.state.slots[slot]):
                b.state.slots[slot] = constants.UNDEFINED
        varying = [
            slot
            for slot in needs.slots
            if slot in b.state.slots and (slot in likely or slot.key in constraints.varying)
        ]
        escaping = [each for each in needs.objects if each.key in constraints.escaping]
        escaping += [value for slot in varying if isinstance(value := b.state.slots[slot], Virtual)]
        is_settled = all(each in b.state.real for each in escaping) and not (constraints.has_calls and b.state.dirty)
        for virtual in escaping:
            virtuals.materialize(b, virtual)
        if constraints.has_calls:
            virtuals.flush(b)
            b.forget_across_call()
        if is_settled:
            return needs, [slot for slot in varying if slot in b.state.slots]


def _phi_type(b: Builder, slot: Slot, constraints: LoopConstraints) -> Type:
    given = merging.natural_type(b, b.state.slots[slot])
    assumed = types.WORD if given.representation is Representation.WORD else given
    if given.kind == "":
        assumed = merging.predicted_representation(b, slot, trusts_missing=True) or given
    needed = constraints.varying.get(slot.key)
    return assumed.join(needed) if needed and not _accepts(b, slot, assumed, needed) else assumed


def _accepts(b: Builder, slot: Slot, phi_type: Type, given: Type) -> bool:
    if given.kind == "" and phi_type.representation is not Representation.BOXED:
        return merging.predicted_representation(b, slot, trusts_missing=True) == phi_type
    return phi_type.join(given) == phi_type


def open_loop(b: Builder) -> None:
    frame = b.frame
    if frame.position not in frame.facts.loops:
        return
    constraints = b.loop_constraints.setdefault(b.key(), LoopConstraints())
    needs, varying = _prepare(b, constraints)
    wanted = {slot: types.NILABLE if slot in needs.dead else _phi_type(b, slot, constraints) for slot in varying}
    entering = {slot: merging.phi_operand(b, b.state.slots[slot], wanted[slot]) for slot in varying}
    block, state = b.new_block(), b.state
    b.block.end(Ending.JUMP, [], [block], None)
    phis = {slot: merging.add_phi(block, [entering[slot]], wanted[slot], slot) for slot in varying}
    state.slots = {slot: phis.get(slot, state.slots[slot]) for slot in needs.slots if slot in state.slots}
    if not constraints.has_calls:
        state.dirty |= {slot: None for slot in phis if needs.is_in_memory(slot)}
    b.resume(Edge(block, state))
    assumed_virtual = [each for each in needs.objects if each not in state.real]
    b.open_loops.append(Header(frame, frame.position, constraints, block, state.copy(), phis, assumed_virtual, needs))
    block.loop_exit = b.exit("loop")
    poll = b.open_loops[-1].poll = b.emit(polls.for_header(b))
    poll.exit = b.exit("interrupt", exit_format.RESUME_INTERRUPTED)


def _retain_dead_locals(b: Builder, header: Header) -> None:
    state = b.state
    for slot in header.needs.dead:
        value = state.slots.get(slot)
        if value is not header.state.slots[slot] and not retention.holds_object(state, b.frame, value):
            state.slots[slot] = constants.UNDEFINED
    for scope in (each for each in header.needs.objects if isinstance(each, Environment)):
        for slot in retention.holding_locals(state, b.frame, scope):
            if slot not in header.state.slots and slot.key not in header.constraints.retained:
                header.constraints.retained.add(slot.key)
                b.must_retry = True


def close_loop(b: Builder) -> None:
    """The frame's position is already the header's."""
    header = next(each for each in b.open_loops if each.frame is b.frame and each.position == b.frame.position)
    constraints, state = header.constraints, b.state
    if state.call_epoch is not header.state.call_epoch and not constraints.has_calls:
        constraints.has_calls = b.must_retry = True
    _retain_dead_locals(b, header)
    values = {
        slot: b.read(slot) for slot in header.state.slots if slot in state.slots or isinstance(slot.owner, Environment)
    }
    for slot in header.phis:
        if isinstance(value := values.get(slot), Virtual):
            virtuals.materialize(b, value)
    while unstored := [slot for slot in state.dirty if slot not in header.state.dirty]:
        virtuals.store_variable(b, unstored[0])
    for virtual in header.assumed_virtual:
        has_grown = isinstance(virtual, VirtualObject) and any(
            (slot in state.slots) != (slot in header.state.slots) for slot in virtual.slots
        )
        if virtual in state.real or has_grown:
            constraints.escaping[virtual.key] = None
            b.must_retry = True
    for slot, value in values.items():
        given = merging.natural_type(b, value)
        if not (
            _accepts(b, slot, header.phis[slot].type, given)
            if slot in header.phis
            else value is header.state.slots[slot]
        ):
            earlier = constraints.varying.get(slot.key)
            constraints.varying[slot.key] = earlier.join(given) if earlier else given
            b.must_retry = True
    if not b.must_retry:
        operands = [
            merging.phi_operand(b, values.get(slot, constants.NIL), phi.type) for slot, phi in header.phis.items()
        ]
        for phi, operand in zip(header.phis.values(), operands, strict=True):
            phi.operands.append(operand)
    b.block.end(Ending.JUMP, [], [header.block], None)
