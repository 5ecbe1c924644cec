"""Interprocedural effect analysis: finds the functions that can never run unknown Ruby code.

Unknown code could redefine a method or change an object's class. After a direct call of a function that runs none,
the caller keeps its class checks and need not test its assumptions again. If the callee takes a side exit and the VM
changes a class, it reports an abnormal return and the caller exits too. A function that calls nothing skips its stack
check.
"""

from pyrope.optimizer.ssa import operations
from pyrope.optimizer.ssa.graph import Function, Role
from pyrope.optimizer.ssa.operations import Failure
from pyrope.optimizer.ssa.verifier import callee_of


def find_effects(functions: list[Function]) -> None:
    calls = {
        function: [op for op in function.ops() if op.operation.failure is Failure.DIRECT] for function in functions
    }
    for function in functions:
        function.runs_ruby = any(op.operation.failure is Failure.CALL or op.catches for op in function.ops())
    spreading = True
    while spreading:
        quiet = [function for function in functions if not function.runs_ruby]
        for function in quiet:
            function.runs_ruby = any(callee_of(op).runs_ruby for op in calls[function])
        spreading = any(function.runs_ruby for function in quiet)
    for function in functions:
        for op in calls[function]:
            if not callee_of(op).runs_ruby:
                op.operation = operations.CALL_RUNNING_NO_RUBY
        if not calls[function] and not function.runs_ruby:
            _drop_entry_poll(function)


def _drop_entry_poll(function: Function) -> None:
    """A function that calls nothing cannot overflow the stack. But a user's block may be a loop's only safe point."""
    needless = [operations.URGENT_POLL_AT_ENTRY] + [operations.POLL_AT_ENTRY] * (function.role is Role.METHOD)
    entry = function.blocks[0]
    entry.ops = [op for op in entry.ops if op.operation not in needless]
