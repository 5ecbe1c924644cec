"""Merges the builder's states where control flow joins.

Variables that differ between the paths get phis. An object stays virtual only if it is the same one on every path.
"""

from collections.abc import Container

from pyrope.analysis.predict.atoms import NOTHING, Prediction
from pyrope.analysis.program.usage import usage_of
from pyrope.optimizer.specialize import retention, virtuals
from pyrope.optimizer.specialize.builder import Builder
from pyrope.optimizer.specialize.reachability import frame_slots, parts
from pyrope.optimizer.specialize.state import Closure, Edge, Environment, Frame, Slot, State, Virtual, VirtualObject
from pyrope.optimizer.ssa import constants, operations, types
from pyrope.optimizer.ssa.graph import Block, Ending, Op, Value
from pyrope.optimizer.ssa.types import Representation, Type


class LiveState:
    """The slots and objects that are needed at the frame's position, on any of these edges."""

    def __init__(self, b: Builder, edges: list[Edge], retained: Container[object]) -> None:
        self.states = [edge.state for edge in edges]
        self.slots: dict[Slot, None] = {}
        self.objects: dict[Virtual, None] = {}
        self.escaping: dict[Virtual, None] = {}  # they cannot stay virtual across the merge
        self.unmatched: list[list[Virtual]] = [[] for _ in edges]  # on each edge, those that meet some other value
        frame = b.frame
        for each in frame.chain():
            self._add_object(each.scope)
        for slot in frame_slots(frame, frame.facts.live_before[frame.position], usage_of(b.program)):
            self._add_slot(slot)
        self.dead: set[Slot] = set()  # needed only to keep an object alive
        searched: set[Virtual] = set()
        while scopes := [each for each in self.objects if isinstance(each, Environment) and each not in searched]:
            searched.update(scopes)
            for slot in (slot for scope in scopes for slot in retention.unshared_locals(self.states[0], scope)):
                if slot not in self.slots:
                    self._retain(slot, frame, is_forced=slot.key in retained)

    def _retain(self, slot: Slot, frame: Frame, is_forced: bool) -> None:
        """On an edge where a dead local holds no object, it becomes `undefined`, which needs no boxing."""
        values = [state.slots.get(slot) for state in self.states]
        holding = [
            retention.holds_object(state, frame, value) for state, value in zip(self.states, values, strict=True)
        ]
        # A virtual object that is still in use may yet be given a reference.
        is_in_use = values[0] in self.objects and all(value is values[0] for value in values)
        if any(holding) or is_forced:
            for state, is_holding in zip(self.states, holding, strict=True):
                if not is_holding:
                    state.slots[slot] = constants.UNDEFINED
        elif not is_in_use:
            return
        self.dead.add(slot)
        self._add_slot(slot)

    def is_in_memory(self, slot: Slot) -> bool:
        owner = slot.owner
        return isinstance(owner, Environment) and bool(owner.shared >> slot.index & 1) and owner in self.states[0].real

    def _add_slot(self, slot: Slot) -> None:
        if slot in self.slots:
            return
        self.slots[slot] = None
        self._add_object(slot.owner)
        values = [state.slots.get(slot) for state in self.states]
        if all(value is values[0] for value in values):
            if isinstance(values[0], Virtual):
                self._add_object(values[0])
            return
        if None in values and self.is_in_memory(slot):
            return
        if None in values and isinstance(slot.owner, VirtualObject):
            self.escaping[slot.owner] = None
        for unmatched, value in zip(self.unmatched, values, strict=True):
            if isinstance(value, Virtual):
                unmatched.append(value)

    def _add_object(self, virtual: Virtual) -> None:
        if virtual in self.objects:
            return
        self.objects[virtual] = None
        real_count = sum(virtual in state.real for state in self.states)
        if 0 < real_count < len(self.states):
            self.escaping[virtual] = None
        slots, others = parts(virtual) if real_count == 0 else ([], [])
        if isinstance(virtual, Environment):
            others = [*others, *virtual.outwards()[1:2]]
            if real_count:
                slots = [
                    slot
                    for slot in virtual.slots
                    if self.is_in_memory(slot) and all(slot in each.slots for each in self.states)
                ]
                slots.append(virtual.self_slot)
        elif isinstance(virtual, Closure):
            # Its block can still be inlined once it is real, and then needs `self` and its scope's address.
            slots, others = [*slots, virtual.scope.self_slot], [virtual.scope]
        for slot in slots:
            self._add_slot(slot)
        for other in others:
            if isinstance(other, Virtual):
                self._add_object(other)


def reconcile(b: Builder, edges: list[Edge], retained: Container[object] = ()) -> LiveState:
    """Allocates and stores on each edge until they all agree on what is virtual and what is cached."""
    while True:
        needs = LiveState(b, edges, retained)
        is_settled = True
        for edge, unmatched in zip(edges, needs.unmatched, strict=True):
            b.resume(edge)
            for virtual in [*needs.escaping, *unmatched]:
                is_settled &= virtual in edge.state.real
                virtuals.materialize(b, virtual)
        for edge in edges if is_settled else []:
            b.resume(edge)
            for slot in list(edge.state.dirty):
                if slot not in needs.slots or any(slot not in other.state.slots for other in edges):
                    is_settled = False
                    virtuals.store_variable(b, slot)
        if is_settled:
            return needs


def predicted(b: Builder, slot: Slot) -> Prediction:
    """At the frame's position."""
    owner, frame = slot.owner, b.frame
    if isinstance(owner, VirtualObject) and slot is not owner.frozen:
        return b.atoms.instance(owner.klass).field(owner.names[slot.index]).types
    if not isinstance(owner, Environment) or not owner.context:
        return NOTHING
    context = owner.context
    if owner is frame.scope and frame.position in context.states and slot is not owner.replacement:
        return context.register_at(frame.position, slot.index)
    if owner is frame.scope and frame.position > 0 and frame.facts.instructions[frame.position - 1].dst == slot.index:
        return context.results.get(frame.position - 1, NOTHING)
    return context.captured[slot.index].types if slot.index in context.captured else NOTHING


def predicted_representation(b: Builder, slot: Slot, trusts_missing: bool) -> Type | None:
    """The unboxed type to guard this slot for."""
    expected = predicted(b, slot)
    is_tested = isinstance(slot.owner, Environment) and slot.owner.is_tested_for_nil(slot.index)
    if trusts_missing and not is_tested:
        expected = b.atoms.expected(expected)
    return {frozenset([b.atoms.word]): types.WORD, frozenset([b.atoms.float]): types.FLOAT}.get(expected)


def natural_type(b: Builder, value: Value) -> Type:
    """Unboxed, if it can be with no guard."""
    known = b.known(value)
    if known.kind == "fixnum":
        return types.SMALL_WORD
    if known.kind == "Float" or (known.kind == "boolean" and isinstance(value, constants.Constant)):
        return types.FLOAT if known.kind == "Float" else types.BOOL
    return known


def can_convert(given: Type, wanted: Type) -> bool:
    """Perhaps with a guard."""
    if wanted.representation in (Representation.WORD, Representation.FLOAT) and given.kind == "":
        return True
    return wanted.join(given) == wanted


def _phi_type(b: Builder, slot: Slot, edges: list[Edge]) -> Type:
    given = []
    for edge in edges:
        b.resume(edge)
        given.append(natural_type(b, edge.state.slots.get(slot, constants.NIL)))
    joined = given[0]
    for each in given[1:]:
        joined = joined.join(each)
    guessed = predicted_representation(b, slot, trusts_missing=False) if joined.kind == "" else None
    is_worthwhile = guessed and any(each.representation is guessed.representation for each in given)
    return guessed if guessed and is_worthwhile and all(can_convert(each, guessed) for each in given) else joined


def phi_operand(b: Builder, value: Value, wanted: Type) -> Value:
    if wanted.representation is Representation.BOXED:
        return b.box(value)
    return b.convert(value, wanted, "a variable of another type")


def add_phi(block: Block, operands: list[Value], type_: Type, slot: Slot | None) -> Op:
    phi = Op(operations.PHI, operands, type_)
    if slot and isinstance(slot.owner, Environment):
        phi.name = slot.owner.code.register_name(slot.index) or ""
    block.phis.append(phi)
    return phi


def merge(b: Builder, edges: list[Edge]) -> None:
    """Leaves the builder after the edges, which are all at the frame's position."""
    if len(edges) == 1:
        b.resume(edges[0])
        return
    needs = reconcile(b, edges)
    first, others = edges[0].state, [edge.state for edge in edges[1:]]
    merged = State(
        call_epoch=first.call_epoch if all(state.call_epoch is first.call_epoch for state in others) else object()
    )
    varying: dict[Slot, Type] = {}
    for slot in needs.slots:
        values = [edge.state.slots.get(slot) for edge in edges]
        if values[0] and all(value is values[0] for value in values):
            merged.slots[slot] = values[0]
        elif None not in values or (any(values) and not needs.is_in_memory(slot)):
            varying[slot] = types.NILABLE if slot in needs.dead else _phi_type(b, slot, edges)
    columns = []
    for edge in edges:
        b.resume(edge)
        columns.append(
            [phi_operand(b, edge.state.slots.get(slot, constants.NIL), wanted) for slot, wanted in varying.items()]
        )

    block = b.new_block()
    phis: dict[tuple[Value, ...], Op] = {}

    def phi_of(operands: tuple[Value, ...], type_: Type, slot: Slot | None) -> Op:
        if operands not in phis:
            phis[operands] = add_phi(block, list(operands), type_, slot)
        return phis[operands]

    for (slot, wanted), operands in zip(varying.items(), zip(*columns, strict=True), strict=True):
        merged.slots[slot] = phi_of(operands, wanted, slot)
    for virtual in needs.objects:
        addresses = tuple(edge.state.real[virtual] for edge in edges if virtual in edge.state.real)
        if len(addresses) == len(edges):
            merged.real[virtual] = addresses[0] if len(set(addresses)) == 1 else phi_of(addresses, virtual.type, None)
    merged.dirty = {slot: None for edge in edges for slot in edge.state.dirty}
    merged.types = {
        value: known for value, known in first.types.items() if all(state.types.get(value) == known for state in others)
    }
    merged.unboxed = {
        value: raw for value, raw in first.unboxed.items() if all(state.unboxed.get(value) is raw for state in others)
    }
    merged.classes = {
        value: klass
        for value, klass in first.classes.items()
        if all(state.classes.get(value) is klass for state in others)
    }
    for edge in edges:
        edge.block.end(Ending.JUMP, [], [block], None)
    b.resume(Edge(block, merged))
