"""Deoptimization metadata: turns the builder's state at a side exit into the steps that rebuild the VM's frames.

The steps allocate each virtual object that is still needed, store the live values, and list the inlined frames.
"""

from dataclasses import dataclass

from pyrope.abi import exit_format
from pyrope.abi.objects import JumpKind
from pyrope.analysis.program.facts import facts_of
from pyrope.analysis.program.usage import Usage
from pyrope.optimizer.specialize import retention
from pyrope.optimizer.specialize.reachability import frame_slots, parts
from pyrope.optimizer.specialize.state import (
    Closure,
    Environment,
    Frame,
    Slot,
    State,
    SymbolProc,
    Virtual,
    VirtualArray,
    VirtualHash,
    VirtualJump,
    VirtualObject,
    VirtualString,
)
from pyrope.optimizer.ssa import constants
from pyrope.optimizer.ssa.constants import ClassId
from pyrope.optimizer.ssa.graph import Exit, Live, Made, Value


@dataclass(slots=True)
class Snapshot:
    """Enough to write an exit later, which only the last attempt at a function needs to do."""

    exit: Exit
    frame: Frame
    position: int
    state: State


class StepWriter:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.steps = snapshot.exit.steps
        self.values = snapshot.exit.values
        self.references: dict[Value, Live | Made] = {}
        self.made: list[Virtual] = []
        self.needed: list[Slot] = []
        self.stored: set[Slot] = set()

    def write(self, usage: Usage) -> None:
        snapshot = self.snapshot
        frames, facts = snapshot.frame.chain(), snapshot.frame.facts
        is_after = snapshot.exit.resumption == exit_format.RESUME_AFTER
        live = facts.live_during(snapshot.position) if is_after else facts.live_before[snapshot.position]
        self.needed += [*frame_slots(snapshot.frame, live, usage), *snapshot.state.dirty]
        for frame, inner in zip(frames, [*frames[1:], None], strict=True):
            position = inner.call_site.position if inner and inner.call_site else snapshot.position
            replacement = snapshot.state.slots.get(inner.scope.replacement) if inner else None
            result_register = frame.facts.instructions[position].dst
            environment = self.refer(frame.scope)
            self.steps.append(
                (
                    exit_format.STEP_FRAME,
                    environment,
                    position,
                    result_register,
                    self.refer(replacement or constants.NO_VALUE),
                )
            )
        self._store_needed()
        for frame in frames:
            self.needed += self._retained(frame.scope)
        self._store_needed()
        for virtual in self.made:  # which grows meanwhile
            self.needed += self._retained(virtual) if isinstance(virtual, Environment) else []
            self._store_needed()
        sites = [frame.call_site for frame in frames[1:] if frame.call_site]
        has_handler = facts.handlers_at(snapshot.position) or any(
            facts_of(site.code).handlers_at(site.position) for site in sites
        )
        has_environment = snapshot.state.dirty or any(frame.scope in snapshot.state.real for frame in frames)
        snapshot.exit.unwinds_plainly = is_after and not has_handler and not has_environment
        running = [frame.scope for frame in frames]
        self.steps += [
            (exit_format.STEP_CLOSE, self.refer(each))
            for each in self.made
            if isinstance(each, Environment) and each not in running
        ]

    def _retained(self, scope: Environment) -> list[Slot]:
        """The dead locals that hold an object, or a virtual one that the VM goes on using."""
        state, frame = self.snapshot.state, self.snapshot.frame
        return [
            slot
            for slot in retention.unshared_locals(state, scope)
            if (value := state.slots.get(slot)) in self.made or retention.holds_object(state, frame, value)
        ]

    def _store_needed(self) -> None:
        while self.needed:
            slot = self.needed.pop()
            if slot not in self.stored and self._needs_storing(slot):
                self.stored.add(slot)
                value = self.snapshot.state.slots[slot]
                self.steps.append((exit_format.STEP_STORE, self.refer(slot.owner), slot.index, self.refer(value)))

    def _needs_storing(self, slot: Slot) -> bool:
        owner, snapshot = slot.owner, self.snapshot
        if slot not in snapshot.state.slots or isinstance(owner, Closure):
            return False
        if isinstance(owner, VirtualObject):
            return slot is not owner.frozen
        if not isinstance(owner, Environment):
            return True
        if slot is owner.replacement or slot is owner.self_slot:
            return False
        return slot in snapshot.state.dirty or owner not in snapshot.state.real or not owner.shared >> slot.index & 1

    def refer(self, value: Value) -> Live | Made:
        if isinstance(value, Virtual):
            value = self.snapshot.state.real.get(value, value)
        if value not in self.references:
            if isinstance(value, Virtual):
                self._make(value)
            else:
                self.references[value] = Live(len(self.values))
                self.values.append(value)
        return self.references[value]

    def _make(self, virtual: Virtual) -> None:
        slots = self.snapshot.state.slots
        step: tuple[object, ...]
        match virtual:
            case VirtualObject():
                assigned = sum(slot in slots for slot in virtual.slots[:-1])
                step = (exit_format.STEP_OBJECT, ClassId(virtual.klass), assigned, int(virtual.frozen in slots))
            case VirtualArray():
                step = (exit_format.STEP_ARRAY, len(virtual.slots))
            case VirtualHash():
                step = (
                    exit_format.STEP_HASH,
                    len(virtual.names),
                    *(self.refer(constants.symbol(name)) for name in virtual.names),
                )
            case VirtualString():
                step = (exit_format.STEP_STRING, self.refer(virtual.literal), int(virtual.is_chilled))
            case SymbolProc():
                step = (exit_format.STEP_SYMBOL_PROC, self.refer(constants.symbol(virtual.name)))
            case Environment():
                step = (exit_format.STEP_ENVIRONMENT, self.refer(virtual.callee), self.refer(slots[virtual.self_slot]))
            case Closure():
                step = (
                    exit_format.STEP_PROC,
                    self.refer(virtual.scope),
                    virtual.code,
                    self.refer(slots[virtual.slots[0]]),
                )
            case VirtualJump():
                step = (exit_format.STEP_JUMP, jump_kind(virtual), self.refer(virtual.target))
            case _:
                raise AssertionError(virtual)
        self.steps.append(step)
        self.references[virtual] = Made(len(self.made))
        self.made.append(virtual)
        self.needed += parts(virtual)[0]


def jump_kind(jump: VirtualJump) -> int:
    return JumpKind.BREAK if isinstance(jump.target, Closure) else JumpKind.RETURN
