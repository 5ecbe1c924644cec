"""Chooses which loop headers check for interrupts.

An interrupt stays pending while the core is atomic (runtime/vm/interrupt.c). A poll there would exit at every turn and
achieve nothing, so such a loop checks only for a full stack or heap. It gets a full poll once its body turns out to
hold a safe point, which inlining would otherwise have lost.
"""

from pyrope.abi import endless_code
from pyrope.optimizer.specialize.builder import Builder
from pyrope.optimizer.specialize.state import Frame
from pyrope.optimizer.ssa import operations


def _is_endless(frame: Frame) -> bool:
    return endless_code.includes(frame.code.unit.path, frame.code.name)


def _is_used_atomically(frame: Frame) -> bool:
    caller = frame.caller
    while caller and caller.code.unit.is_core:
        if not _is_endless(caller) and "core/enumerable/" not in caller.code.unit.path:
            return True
        caller = caller.caller
    return False


def for_header(b: Builder) -> operations.Operation:
    is_safe = not b.frame.code.unit.is_core or (_is_endless(b.frame) and not _is_used_atomically(b.frame))
    return operations.POLL if is_safe else operations.URGENT_POLL


def note_safe_point(b: Builder) -> None:
    """Users' code, or the call of a Symbol's Proc, is being inlined here."""
    for header in b.open_loops:
        header.poll.operation = operations.POLL
