"""Chooses which functions to compile, within size budgets, and builds them.

Files and class bodies run once, so only their loops and their calls with blocks are compiled, as regions. From those
the plan follows every call that was not inlined. Code that was only inlined is then compiled again on its own, with
less effort, for the VM to call after a side exit.
"""

from collections import deque
from collections.abc import Callable
from functools import cache
from heapq import heappop, heappush
from itertools import count

from pyrope.abi import image_format
from pyrope.analysis.predict.context import Context
from pyrope.analysis.predict.heat import callees_of
from pyrope.analysis.predict.observed import own_contexts
from pyrope.analysis.predict.predictor import Predictor, every_code
from pyrope.analysis.program.classes import ClassModel
from pyrope.analysis.program.facts import facts_of
from pyrope.analysis.program.observations import OTHER, Seen
from pyrope.analysis.program.usage import usage_of
from pyrope.optimizer import eligibility
from pyrope.optimizer.specialize import signatures
from pyrope.optimizer.specialize.coverage import Coverage
from pyrope.optimizer.specialize.function import build
from pyrope.optimizer.specialize.policy import Policy
from pyrope.optimizer.ssa.graph import Function, Role
from pyrope.optimizer.ssa.measures import direct_callees, size
from pyrope.optimizer.ssa.operations import Failure
from pyrope.vm.instructions.reader import Code

# In operations. Past the first, the rest of a program is compiled quickly; past the second, not at all.
_HOT_BUDGET = 60_000
_BUDGET = 70_000
_OBSERVED_BUDGET = 120_000  # for what a profile saw to be hot
_RUNNING_BUDGET = 8_000  # for the rest, if the program is waiting and can be compiled again
_LOW_PRIORITY_BUDGET = 1_500
_LIBRARY_BUDGET = 5_000
# In a large application: for what only guesses reach, and for code that is mostly calls and is not deep in loops.
_GUESSED_BUDGET = 14_000
_CALL_BOUND_BUDGET = 2_000

# An exit leaves the rest of its loop to the VM. For the blocks of loops this far out, that may be the rest of the run.
_OUTER_HEAT = 2
_MANY_CALLS = 12
_OPERATIONS_PER_CALL = 25


def _is_bound_by_calls(function: Function) -> bool:
    """Then the C compiler's best effort would take long and gain little."""
    calls = sum(op.operation.failure is Failure.CALL for op in function.ops())
    return calls >= _MANY_CALLS and size(function) < calls * _OPERATIONS_PER_CALL


def _receiver(context: Context) -> ClassModel | None:
    """The class that its function is for, if that is not for any."""
    return None if context.outer or context.has_open_self or not context.method else context.method.receiver


def _is_seen_receiver(context: Context, receivers: Seen) -> bool:
    classes = {atom.klass for atom in context.parameters[image_format.SELF_REGISTER].types}
    return None in classes or not classes.isdisjoint(receivers) or (OTHER in receivers and bool(context.outer))


def _size_with_blocks(context: Context) -> int:
    """And with the core's iterators, which are inlined too."""
    inner = [atom.block for atom in context.sites.values() if atom.block]
    inner += [callee for _, callee in callees_of(context) if callee.is_core and callee.depth > context.depth]
    return len(context.operands) + sum(_size_with_blocks(each) for each in inner if each.outer or each.facts.loops)


class Planner:
    """Makes functions only for the codes that it `owns`. Others are inlined if allowed, or called dynamically."""

    def __init__(
        self,
        predictor: Predictor,
        owns: Callable[[Code], bool] = every_code,
        may_inline: Callable[[Code], bool] = every_code,
    ) -> None:
        self.owns = owns
        self.predictor = predictor
        self.program = predictor.program
        self.policy = Policy(predictor, owns, may_inline)
        self.coverage = Coverage(self.program.observations)
        self.built: dict[Function, None] = {}
        self.visited: set[Context] = set()
        self.regions: dict[Code, set[int]] = {}  # where they start
        self.pending: deque[Context] = deque()
        self.size = self.library_size = self.call_bound_size = 0
        self.is_sparing = False
        self.is_low_priority = False
        self.is_guessing = False  # no call that was seen leads to what is being planned
        self.bound_by_calls: set[Code] = set()

    def plan_program(self, compiles_everything: bool) -> list[Function]:
        self.is_sparing = usage_of(self.program).is_large_application and not compiles_everything
        self.pending += self.predictor.roots[: self.predictor.file_count]
        self._drain()
        self._cover_hot_codes()
        self._plan_guesses()
        for context in self._user_contexts() if compiles_everything else []:
            self._enter(context)
        self.is_low_priority, limit = True, self.size + _LOW_PRIORITY_BUDGET
        for context in sorted(self._user_contexts(), key=lambda each: each.heat):
            if context.follows_profile:
                continue
            if self.size < limit and context.heat >= 0 and self.policy.has_loop(context):
                self._add_regions(context, loops_only=True)
                if context.heat > 0:
                    self._enter(context)
            elif self.size < limit and context.outer and 0 < context.heat <= _OUTER_HEAT:
                self._enter(context)
        return list(self.built)

    def _plan_guesses(self) -> None:
        """If they may not all fit, the smallest come first: calls by name tend to reach many small methods."""
        self.pending += [each for each in self.predictor.roots[self.predictor.file_count :] if not each.follows_profile]
        self.is_guessing, limit = True, self.size + _GUESSED_BUDGET
        if not self.is_sparing:
            self._drain()
            return
        size_of, order = cache(_size_with_blocks), count()
        smallest: list[tuple[int, int, Context]] = []
        while (self.pending or smallest) and self.size < limit:
            while self.pending:
                context = self.pending.popleft()
                heappush(smallest, (size_of(context), next(order), context))
            self._visit(heappop(smallest)[2])
        self.pending.clear()

    def plan_core(self, contexts: list[Context]) -> list[Function]:
        """These, and the blocks that they do not inline."""
        for context in contexts:
            self._enter(context)
            while self.pending:
                block = self.pending.popleft()
                if block.outer and block.is_called and block.home is context:
                    self._enter(block)
        return list(self.built)

    def _cover_hot_codes(self) -> None:
        """Callers first, since they may inline the others. An estimate may not all fit, so there the hottest are."""
        observations = self.program.observations
        hot = filter(self.owns, observations.hot)
        by_calls = sorted(hot, key=lambda code: (code.unit.is_core, observations.of(code).calls))
        for code in reversed(by_calls) if observations.is_estimate else by_calls:
            contexts = own_contexts(self.predictor, code)
            if code.kind in (image_format.KIND_METHOD, image_format.KIND_BLOCK) and not self.coverage.covers(code):
                self._enter_for_receivers(code, contexts)
            for header in (
                self.coverage.running_loops(code)
                if eligibility.can_have_regions(self.program, code) and not code.unit.is_core
                else []
            ):
                reaching = [each for each in contexts if header in each.operands and self._has_room(each)]
                seen = [each for each in reaching if _is_seen_receiver(each, observations.of(code).receivers)]
                end = facts_of(code).loops[header].end
                fits = observations.is_too_long(code) or facts_of(code).is_manageable(header, end)
                if reaching and fits and header not in self.regions.get(code, ()):
                    self._build(signatures.region((seen or reaching)[0], header, end))
            self._drain()

    def _enter_for_receivers(self, code: Code, contexts: list[Context]) -> None:
        entered = {_receiver(each.context) for each in self.built if each.code is code and each.has_entry}
        for context in contexts:
            if _receiver(context) not in entered and self._is_called_from_outside(context):
                entered.add(_receiver(context))
                self._enter(context)

    def _is_called_from_outside(self, context: Context) -> bool:
        observations = self.program.observations
        if not context.follows_profile or context.outer:
            return _is_seen_receiver(context, observations.of(context.code).receivers)
        return context.has_open_self or _receiver(context) in observations.main_receivers(context.code)[0]

    def _user_contexts(self) -> list[Context]:
        kinds = (image_format.KIND_METHOD, image_format.KIND_BLOCK)
        return [
            each
            for each in self.predictor.contexts.values()
            if each.is_called and not each.is_core and each.code.kind in kinds and self.owns(each.code)
        ]

    def _drain(self) -> None:
        while self.pending:
            self._visit(self.pending.popleft())

    def _visit(self, context: Context) -> None:
        if context in self.visited or not context.is_called:
            return
        self.visited.add(context)
        if context.follows_profile:  # what is hot gets its functions by its counts, but a block may escape
            if context.outer:
                self._enter(context)
            return
        if self._is_needless_copy(context):
            self.pending += [callee for _, callee in callees_of(context)]
            return
        is_body = context.code.kind not in (image_format.KIND_METHOD, image_format.KIND_BLOCK)
        if (
            not is_body
            and not context.is_core
            and self.owns(context.code)
            and eligibility.can_be_native(self.program, context.code)
            and self.policy.is_hot(context)
        ):
            self._enter(context)
            return
        covered = set() if context.is_core else self._add_regions(context, loops_only=False)
        self.pending += [callee for position, callee in callees_of(context) if position not in covered]

    def _is_needless_copy(self, context: Context) -> bool:
        """Code that is mostly calls gains too little to be compiled again for each heir that might run it."""
        return self.is_guessing and context.code in self.bound_by_calls and context.heat <= 1

    def _has_room(self, context: Context) -> bool:
        if not self.owns(context.code):
            return False
        if context.code in self.program.observations.hot:
            return self.size < (_BUDGET if self.program.observations.is_estimate else _OBSERVED_BUDGET)
        if context.follows_profile:
            return False
        is_cold = eligibility.is_cold_library_code(self.program, context.code)
        budget = _RUNNING_BUDGET if self.program.observations.is_running else _BUDGET
        return context.is_core or (self.size < budget and not (is_cold and self.library_size > _LIBRARY_BUDGET))

    def _enter(self, context: Context) -> None:
        """Makes it a function that the VM can call."""
        if context.is_for_one_definition:
            self.pending += self.predictor.contexts_of[context.code]
        elif self._has_room(context) and eligibility.can_be_native(self.program, context.code):
            function = self.policy.function_for(context)
            if self._is_left_to_vm(function):
                self.pending += [callee for _, callee in callees_of(context)]
            else:
                function.has_entry = True
                self._build(function)

    def _is_left_to_vm(self, function: Function) -> bool:
        """The VM makes calls nearly as fast as native code does."""
        context = function.context
        is_hot = context.is_seen_hot or context.heat > _OUTER_HEAT
        if not self.is_sparing or self.is_guessing or is_hot or function in self.built:
            return False
        if not function.blocks:
            build(self.policy, function)
        self.call_bound_size += size(function) * _is_bound_by_calls(function)
        return _is_bound_by_calls(function) and self.call_bound_size > _CALL_BOUND_BUDGET

    def _build(self, first: Function) -> None:
        pending = [first]
        while pending:
            function = pending.pop()
            if function not in self.built:
                if not function.blocks:
                    build(self.policy, function)
                self.built[function] = None
                self.coverage.note(function)
                if function.role is Role.REGION:
                    self.regions.setdefault(function.code, set()).add(function.start)
                is_surplus = self.size > _HOT_BUDGET and function.code not in self.program.observations.hot
                if is_bound_by_calls := _is_bound_by_calls(function):
                    self.bound_by_calls.add(function.code)
                is_plentiful = is_surplus or is_bound_by_calls
                function.is_low_priority = self.is_low_priority or (is_plentiful and bool(self.program.units))
                function.is_estimated = self.program.observations.is_estimate and function.context.follows_profile
                self.size += size(function)
                self.library_size += size(function) * eligibility.is_cold_library_code(self.program, function.code)
                self.pending += function.reached
                for callee in direct_callees(function):
                    callee.has_entry = True
                    pending.append(callee)

    def _add_regions(self, context: Context, loops_only: bool) -> set[int]:
        """For a code that the VM runs. Returns the instructions that they cover."""
        facts = context.facts
        covered: set[int] = set()
        if context.is_for_one_definition or context.code in self.regions:
            return covered
        if not eligibility.can_have_regions(self.program, context.code):
            return covered
        for instruction in facts.instructions:
            start = instruction.position
            if start in covered or start not in context.operands or not self._has_room(context):
                continue
            if start in facts.loops:
                end = facts.loops[start].end
            elif instruction.op == "make_block" and not loops_only and self._is_hot_call(context, start + 1):
                end = start + 1
            else:
                continue
            if not facts.is_manageable(start, end):
                continue
            region = signatures.region(context, start, end)
            build(self.policy, region)
            # The block is compiled on its own in any case, and among many calls one more is not felt.
            if start in facts.loops or (
                any(each.code is instruction.code for each in region.inlined) and not _is_bound_by_calls(region)
            ):
                covered.update(range(start, end + 1))
                self._build(region)
        return covered

    def _is_hot_call(self, context: Context, position: int) -> bool:
        made = context.facts.instructions[position - 1]
        block = context.sites[made.code].block if made.code in context.sites else None
        is_attached = (
            context.facts.instructions[position].op == "send" and context.facts.instructions[position].block == made.dst
        )
        return is_attached and block is not None and block.heat > context.heat
