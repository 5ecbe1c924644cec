"""Keeps a failed assumption from costing a function's callers their native code.

A directly called function that can run Ruby checks its own assumptions, and takes a detour through the VM if they
fail. One that cannot is small and is spared the check: its callers list its assumptions among their own.
"""

from pyrope.backend.function import OUTCOMES, FunctionWriter
from pyrope.backend.operands import box
from pyrope.optimizer.ssa import assumptions
from pyrope.optimizer.ssa.assumptions import Assumption
from pyrope.optimizer.ssa.graph import Function, Role
from pyrope.optimizer.ssa.measures import direct_callees


def _checks_itself(function: Function) -> bool:
    return function.role is Role.METHOD and function.runs_ruby


def _own_method(function: Function) -> Assumption:
    assert function.context.method
    return assumptions.method(function.context.method)


def relied_on(function: Function) -> tuple[list[Assumption], list[Function]]:
    """All that must hold for it to run, and the functions that are then valid too."""
    assumed, covered = dict(function.assumptions), [function]
    for caller in covered:
        for callee in direct_callees(caller):
            if _checks_itself(callee):
                assumed[_own_method(callee)] = None
            elif callee not in covered:
                covered.append(callee)
                assumed |= callee.assumptions
    return list(assumed), covered


class CheckingWriter(FunctionWriter):
    def _prologue(self) -> list[str]:
        if not _checks_itself(self.function):
            return super()._prologue()
        check = f"  if (!native_may_enter(&{self.numbering.record(self.function)})) return {self._detour()};"
        return [*super()._prologue(), check]

    def _detour(self) -> str:
        function, code = self.function, self.function.code
        passed = (box(each.type.representation, self.names[each]) for each in function.parameters)
        receiver, block, *parameters = (next(passed) if wanted else "" for wanted in function.parameter_types)
        arguments = [
            "caller",
            self.numbering.link(_own_method(function)),
            receiver or self._constant_receiver(),
            block or "NIL",
            str(code.required == code.parameter_count).lower(),
            str(len(parameters)),
            f"(const VALUE[]){{{', '.join(parameters)}}}" if parameters else "NULL",
        ]
        return f"native_detour_{OUTCOMES[function.result.representation].lower()}({', '.join(arguments)})"

    def _constant_receiver(self) -> str:
        assert self.function.context.method
        module = self.function.context.method.receiver.attached
        return f"(VALUE)class_table[{self.numbering.class_id(module)}]" if module else "main_object()"
