"""Estimates how many nanoseconds a function saves over YJIT, or loses by calling back, to tell whether to enter it."""

from dataclasses import dataclass
from functools import cache

from pyrope.analysis.program.facts import facts_of
from pyrope.analysis.program.observations import Observations
from pyrope.extension import builder
from pyrope.extension.target import Target
from pyrope.optimizer.ssa import operations
from pyrope.optimizer.ssa.graph import Ending, Function, Op, Site
from pyrope.optimizer.ssa.operations import Failure
from pyrope.optimizer.ssa.verifier import callee_of
from pyrope.vm.instructions.reader import Code

ENTRY = 4
# A method without loops is entered only if it seems to repay that several times over, since estimates err.
MARGIN = 3
THUNK = 30
_C_CALL = 15
_YIELD = 18
_NEW_PROC = 200
_OWN_CALL = 2.5
_ITERATION = 4
# By how an operation's name starts.
_SAVINGS = {
    "float": 3,
    "math": 3,
    "real": 1.5,
    "array": 1.5,
    "hash": 1.5,
    "string": 3,
    "word": 0.3,
    "unchecked": 0.3,
    "number": 0.3,
    "load": 0.3,
}

# How often code runs, relative to what is around it.
_TURNS = 16
_BRANCH = 0.4
_MOST_WEIGHT = _TURNS**4
_MOST_GAIN = 10_000  # that a call is credited with


@dataclass
class Estimate:
    gain: float = 0
    repeats: bool = False
    worst: tuple[float, str] = (0, "")  # the dearest call back


@cache
def _frequency(code: Code, position: int) -> float:
    facts = facts_of(code)
    skips = [each for each in code.instructions[:position] if each.labels and each.labels[0] > position]
    ends_loop = [
        any(loop.header <= each.position <= loop.end < each.labels[0] for loop in facts.loops.values())
        for each in skips
    ]
    return float(
        _TURNS ** facts.loop_depths[position] * _BRANCH ** (0 if code.unit.is_core else min(ends_loop.count(False), 2))
    )


class Costs:
    def __init__(self, target: Target, observations: Observations) -> None:
        self.target, self.observations = target, observations
        self._estimates: dict[Function, Estimate] = {}
        self._open: set[Function] = set()

    def _weight(self, function: Function, site: Site) -> float:
        own, calls = site.in_users_code(), self.observations.of(function.code).calls
        if calls and own.code.instructions[own.position].op in ("send", "yield"):
            return self.observations.of(own.code).runs(own.position) / calls
        return min(
            _frequency(site.code, site.position) * (self._weight(function, site.outer) if site.outer else 1),
            _MOST_WEIGHT,
        )

    def _cost(self, op: Op) -> float:
        assert op.site
        instruction = op.site.code.instructions[op.site.position]
        if op.operation is operations.SEND and instruction.op == "send":
            if instruction.name in self.target.value_methods:
                return _C_CALL
            is_attribute = instruction.receiver > 0 and len(instruction.arguments) == instruction.name.endswith("=")
            return 1 if is_attribute or instruction.name in ("==", "!=", "is_a?", "kind_of?", "equal?") else THUNK
        if op.operation is operations.YIELD:
            return _YIELD
        return 0 if instruction.op == "interpolate" or getattr(instruction, "name", "") == "destructure" else THUNK

    def of(self, function: Function) -> Estimate:
        if function in self._estimates:
            self._estimates[function].repeats |= function in self._open
            return self._estimates[function]
        estimate = self._estimates[function] = Estimate()
        self._open.add(function)
        # A call back after a test of the operands is not expected to be made.
        tested = {block.last.site for block in function.blocks if block.ending is Ending.BRANCH}
        savings: dict[Site, float] = {}
        total, is_recursive = 0.0, False
        for op in (op for block in function.blocks for op in block.ops):
            assert op.site
            weight, saving = (
                self._weight(function, op.site),
                _SAVINGS.get(op.operation.name.replace(" ", "_").partition("_")[0], 0),
            )
            if op.operation.failure is Failure.DIRECT:
                callee, saving = self.of(callee_of(op)), _OWN_CALL
                total += weight * min(callee.gain, _MOST_GAIN)
                estimate.repeats |= callee.repeats
                is_recursive |= callee_of(op) in self._open
            elif op.operation is builder.NEW_PROC or (op.operation.failure is Failure.CALL and op.site not in tested):
                cost = weight * (_NEW_PROC if op.operation is builder.NEW_PROC else self._cost(op))
                own = op.site.in_users_code()
                instruction = own.code.instructions[own.position]
                estimate.worst = max(estimate.worst, (cost, getattr(instruction, "name", instruction.op)))
                total -= cost
            elif op.operation.name == "poll":
                estimate.repeats, saving = True, _ITERATION if op.site.code.unit.is_core else 0
            savings[op.site] = max(savings.get(op.site, 0), weight * saving)
            if (call := op.site.outer) and call not in savings and not op.site.code.unit.is_core:
                savings[call] = self._weight(function, call) * _OWN_CALL
        self._open.remove(function)
        estimate.gain = (total + sum(savings.values())) * (_TURNS if is_recursive else 1)
        return estimate
