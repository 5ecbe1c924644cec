"""Liveness of the builder's state: the slots and virtual objects that a merge must join, or a side exit rebuild."""

from collections.abc import Iterator

from pyrope.analysis.program.facts import facts_of, registers_in
from pyrope.analysis.program.usage import Usage
from pyrope.optimizer.specialize.state import Closure, Environment, Frame, Slot, Virtual, VirtualJump
from pyrope.optimizer.ssa.graph import Value


def frame_slots(frame: Frame, live: int, usage: Usage) -> Iterator[Slot]:
    """Of this frame, given its live registers, and of the frames that it is inlined in."""
    while True:
        kept = frame.facts.named if usage.keeps_locals_of(frame.code) else 0
        for register in registers_in(live | kept):
            yield frame.scope.slots[register]
        yield frame.scope.replacement
        if frame.caller is None or frame.call_site is None:
            return
        facts, position = frame.caller.facts, frame.call_site.position
        # A path that leaves an inlined base case still has the call to make.
        live = facts.live_during(position) if frame.only is None else facts.live_before[position]
        frame = frame.caller


def parts(virtual: Virtual) -> tuple[list[Slot], list[Value]]:
    """The slots and the other values that an object needs while it is virtual."""
    if isinstance(virtual, Closure):
        slots = [*virtual.slots, virtual.scope.self_slot]
        for depth, scope in enumerate(virtual.scope.outwards(), 1):
            slots += [scope.slots[register] for register in registers_in(facts_of(virtual.code).outer_used(depth))]
        return slots, [virtual.scope]
    if isinstance(virtual, Environment):
        return [virtual.self_slot], [virtual.callee]
    return virtual.slots, [virtual.target] if isinstance(virtual, VirtualJump) else []
