"""The heuristics for inlining and for direct calls. Sizes count the bytecode instructions that are predicted to run."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from pyrope.abi import image_format
from pyrope.analysis.predict.atoms import UNKNOWN, Atom
from pyrope.analysis.predict.context import Context
from pyrope.analysis.predict.heat import HOTTEST, callees_of
from pyrope.analysis.predict.predictor import Predictor
from pyrope.analysis.program.classes import Method
from pyrope.analysis.program.libraries import is_library
from pyrope.analysis.program.observations import CodeCounts
from pyrope.analysis.program.usage import usage_of
from pyrope.optimizer import eligibility
from pyrope.optimizer.specialize import inlining, signatures
from pyrope.optimizer.specialize.arguments import Call
from pyrope.optimizer.specialize.state import Closure, Frame, SymbolProc, Virtual, VirtualObject
from pyrope.optimizer.ssa import constants
from pyrope.optimizer.ssa.graph import Function
from pyrope.vm.instructions.reader import Code
from pyrope.vm.primitives import table
from pyrope.vm.primitives.table import Effect

if TYPE_CHECKING:
    from pyrope.optimizer.specialize.builder import Builder

# No larger than the call that it replaces.
_TINY = 12
_CORE_METHOD = 90  # with the core methods that it calls
_CALLING_CORE_METHOD = 30  # one that would still call out, and so gains less
_USER_METHOD = 110  # with one caller, or with objects to keep virtual
_SHARED_METHOD = 24
_SHARED_METHOD_IN_LOOP = 70
_ITERATOR = 220
# All the copies of a recursive method together.
_RECURSION = 170

# The C compiler's time grows faster than a function's size. Calls outside loops get a part, to leave room for the rest.
_FUNCTION_BUDGET = 900
_BUDGET_OUTSIDE_LOOPS = 300
_LUKEWARM_BUDGET = 40
_TINY_BUDGET = 1500
_HARD_BUDGET = 3000
_DEPTH_LIMIT = 48
_DEEP = 2  # inside this many loops, a small method is inlined past the ordinary budgets

# Of all that a profile counts, a call needs this share for each instruction that is compiled for its sake.
_SHARE_PER_INSTRUCTION = 1e-5
_ITERATOR_GAIN = 4  # inlining one saves a Proc, its frame and a call for each turn
_TURNS = 4  # of a loop that no profile saw

# A profile must have seen this many exceptions or jumps at a place, for native code to handle them there.
_FREQUENT = 16

# The runtime enters these through C that is quicker than their Ruby.
_HAVE_C_ENTRIES = ("Fiber#resume", "Fiber.yield", "Method#call", "Method#[]", "Method#===")

# These may raise or call, but seldom do once their operands are known.
_FOLDED = ("allocate", "hash_lookup", "hash_store", "hash_delete")


def _virtual_operands(b: "Builder", call: Call) -> list[Virtual]:
    return [each for each in (call.receiver, *call.arguments) if isinstance(each, Virtual) and b.state.is_virtual(each)]


def _share_of_calls(context: Context, counts: CodeCounts) -> float:
    is_for_one_class = context.method and not context.outer and not context.has_open_self
    own = counts.receivers[context.method.receiver] if context.method and is_for_one_class else 0
    return own / counts.receivers.total() if own else 1


class Policy:
    def __init__(self, predictor: Predictor, owns: Callable[[Code], bool], may_inline: Callable[[Code], bool]) -> None:
        self.owns = owns
        self.may_inline = may_inline
        self.predictor = predictor
        self.program = predictor.program
        self.functions: dict[Context, Function] = {}
        self._staying: dict[Context, bool] = {}
        self._total_sizes: dict[Context, int] = {}

    def function_for(self, context: Context) -> Function:
        if context not in self.functions:
            self.functions[context] = signatures.function_for(self.predictor, context)
        return self.functions[context]

    @staticmethod
    def note_escape(function: Function, closure: Atom) -> None:
        if closure.block:
            function.reached[closure.block] = None

    @staticmethod
    def size(context: Context | None, code: Code) -> int:
        return len(context.operands) if context else len(code.instructions)

    def _is_entered(self, context: Context) -> bool:
        """Whether it is likely to get a function in any case."""
        classes, _ = self.program.observations.main_receivers(context.code)
        is_first = (
            next(each for each in self.predictor.contexts_of[context.code] if each.method is context.method) is context
        )
        return is_first and context.method is not None and context.method.receiver in classes

    def _repays(self, b: "Builder", size: float) -> bool:
        """Whether this call is frequent enough for so many more instructions, where a profile leads."""
        observations = self.program.observations
        if not b.function.context.follows_profile:
            return True
        runs = 0.0
        for frame in b.frame.chain():
            counts = observations.of(frame.code)
            if frame.caller is None:
                runs = counts.runs(frame.position) * _share_of_calls(b.function.context, counts)
            elif frame.code.kind == image_format.KIND_BLOCK and not frame.code.unit.is_core:
                runs = counts.runs(frame.position)
            elif frame.position in counts.sites:
                runs *= counts.runs(frame.position) / max(counts.calls, 1)
            else:
                runs *= _TURNS ** frame.facts.loop_depths[frame.position]
        return runs >= size * _SHARE_PER_INSTRUCTION * observations.total

    def calls_directly(self, b: "Builder", context: Context | None) -> bool:
        return (
            context is not None
            and (context in self.functions or self._is_entered(context) or self._repays(b, len(context.operands)))
            and not context.is_core
            and self.owns(context.code)
            and not eligibility.is_cold_library_code(self.program, context.code)
            and eligibility.can_be_native(self.program, context.code)
            and self.is_hot(context)
            and not self._may_be_spared(context)
        )

    def _may_be_spared(self, context: Context) -> bool:
        """A direct call would force the planner to compile it, and is a small part of its time."""
        return self.is_lukewarm(context) and (len(context.operands) > _USER_METHOD or self.has_loop(context))

    @cached_property
    def _rescues_often(self) -> bool:
        """Whether the application has a `rescue` that a loop leads to."""
        return any(
            context.heat + context.facts.loop_depths[handler.start] > 0
            for context in self.predictor.contexts.values()
            if context.heat >= 0 and not context.is_core and not is_library(context.code.unit)
            for handler in context.code.handlers
            if handler.kind == image_format.HANDLER_RESCUE
        )

    def _expects_exceptions(self, code: Code) -> bool:
        """Where no profile tells. The core's own native code serves programs that do."""
        if not self.program.units:
            return True
        is_unseen = not self.program.observations.has_seen(code)
        return is_unseen and not code.unit.is_core and not is_library(code.unit) and self._rescues_often

    def raises_natively(self, frame: Frame) -> bool:
        code, position = frame.code, frame.facts.raising[frame.position]
        if code.unit.is_core and not (frame.context and frame.context.follows_profile):
            return False
        return self.program.observations.of(code).runs(position) >= _FREQUENT or self._expects_exceptions(code)

    def _is_seen_to_unwind(self, frame: Frame) -> bool:
        """In the innermost of the user's frames, or the core's own if that is all."""
        own = next((each for each in reversed(frame.chain()) if not each.code.unit.is_core), frame.chain()[0])
        return self.program.observations.unwinds(own.code, own.position) >= _FREQUENT

    def catches(self, b: "Builder") -> bool:
        """Whether the call that was just emitted gets an exceptional edge. With no work on it, an exit is quick."""
        has_work = False
        for frame in b.frame.chain():
            is_real, handlers = frame.scope in b.state.real, frame.facts.handlers_at(frame.position)
            has_work |= is_real or bool(handlers)
            if self.program.observations.has_seen(frame.code) and not frame.code.unit.is_core:
                continue
            blocks = (
                frame.scope.slots[each.block_register] for each in handlers if each.kind == image_format.HANDLER_BREAK
            )
            may_jump_here = (is_real and frame.facts.has_returning_block) or any(
                not b.state.is_virtual(b.read(each)) for each in blocks
            )
            if may_jump_here or (handlers and self._expects_exceptions(frame.code)):
                return True
        return has_work and self._is_seen_to_unwind(b.frame)

    def is_hot(self, context: Context) -> bool:
        return context.heat > 0 or self.has_loop(context) or context.code in self.program.observations.hot

    def is_lukewarm(self, context: Context) -> bool:
        """A large application has much code that nothing shows to run often, and compiling it is most of a build."""
        return usage_of(self.program).is_large_application and context.heat <= 1 and not context.is_seen_hot

    @staticmethod
    def has_loop(context: Context) -> bool:
        """Of its own, or in an iterator that one of its blocks is given to."""
        blocks = (atom.block for atom in context.sites.values() if atom.block)
        return bool(context.facts.loops) or any(
            block.heat > context.heat or block.heat == HOTTEST or Policy.has_loop(block) for block in blocks
        )

    def _total_size(self, context: Context) -> int:
        if context not in self._total_sizes:
            self._total_sizes[context] = _CORE_METHOD + 1  # if it is recursive
            helpers = (
                callee
                for _, callee in callees_of(context)
                if not callee.outer and (callee.is_core or len(callee.operands) <= _TINY)
            )
            self._total_sizes[context] = len(context.operands) + sum(
                min(self._total_size(each), _CORE_METHOD // 3) for each in helpers
            )
        return self._total_sizes[context]

    def _stays_inline(self, context: Context) -> bool:
        """Whether all of a core method's work is seen, and is done by primitives that run no Ruby."""
        if context not in self._staying:
            self._staying[context] = False  # if it is recursive
            reached = (context.facts.instructions[position] for position in context.operands)
            called = (table.load()[each.name] for each in reached if each.op == "primitive")
            calls_out = context.calls_unseen or any(
                each.effect is Effect.CALLS and not each.raises_if and each.name not in _FOLDED for each in called
            )
            self._staying[context] = not calls_out and all(
                self._stays_inline(callee) for _, callee in callees_of(context) if callee.is_core
            )
        return self._staying[context]

    def inlines_method(
        self, b: "Builder", method: Method, context: Context | None, call: Call, case_count: int
    ) -> bool:
        code, chain = method.code, b.frame.chain()
        assert code
        has_room = len(chain) <= _DEPTH_LIMIT and b.inlined_size <= _HARD_BUDGET
        if not has_room or not eligibility.can_be_native(self.program, code) or method.label in _HAVE_C_ENTRIES:
            return False
        if not code.unit.is_core and not self.may_inline(code):
            return False
        if code.unit.is_core and self.program.observations.keeps_exiting(b.frame.code, b.frame.position):
            return False
        if code.unit.is_core and call.block is constants.NIL and self._is_seen_to_unwind(b.frame):
            return False  # its `raise` would be an exit
        size = self.size(context, code)
        copies = sum(frame.code is code for frame in chain)
        if code.flags & image_format.CODE_INLINE and copies == 0:
            return True
        if context is None:
            return self._is_simple_core_method(code) if code.unit.is_core else size <= _TINY and copies == 0
        is_reentered = context.is_recursive or any(frame.context is context for frame in chain)
        size_limit = _CALLING_CORE_METHOD if not self.program.units else _ITERATOR
        if self._takes_literal_block(context, call) and self._yields(context):
            return size <= size_limit and not is_reentered and self._repays(b, size / _ITERATOR_GAIN)
        if not self._repays(b, self._total_size(context) - _TINY) or self._relies_on_other_module(context):
            return False
        if is_reentered or (copies and not context.is_core):
            return UNKNOWN not in call.predicted[0] and self._unrolls(b, context, copies, case_count)
        is_deep_and_small = b.frame.loop_depth >= _DEEP and self._total_size(context) <= _SHARED_METHOD
        if is_deep_and_small and not context.is_core:
            return True
        if b.inlined_size > _TINY_BUDGET and not _virtual_operands(b, call):
            return False
        if context.is_core:
            return size <= size_limit and self._inlines_core_method(b, context, call)
        return self._inlines_users_method(b, context, call, case_count)

    @staticmethod
    def inlines_base_case(b: "Builder", context: Context) -> bool:
        return context.is_recursive or (b.frame.loop_depth > 0 and not context.follows_profile)

    def _relies_on_other_module(self, context: Context) -> bool:
        """Its own module may have inlined its callees, and then they have no native code that a copy could call."""
        if context.is_core or self.owns(context.code) or not context.follows_profile:
            return False
        callees = (callee for _, callee in callees_of(context) if not callee.is_core and not callee.outer)
        return context.calls_unseen or any(
            len(each.operands) > _TINY or each.calls_unseen or not self._is_leaf(each) for each in callees
        )

    @staticmethod
    def _is_leaf(context: Context) -> bool:
        return all(callee.is_core for _, callee in callees_of(context))

    @staticmethod
    def _takes_literal_block(context: Context, call: Call) -> bool:
        uses_block = context.facts.live_before[0] >> image_format.BLOCK_REGISTER & 1
        return isinstance(call.block, Closure | SymbolProc) and bool(uses_block)

    def _can_afford(self, b: "Builder", size: int) -> bool:
        if b.frame.loop_depth > 0:
            return b.inlined_size + size <= _FUNCTION_BUDGET
        budget = _LUKEWARM_BUDGET if self.is_lukewarm(b.function.context) else _BUDGET_OUTSIDE_LOOPS
        return b.function.context.heat > 0 and b.inlined_size + size <= budget

    def _inlines_core_method(self, b: "Builder", context: Context, call: Call) -> bool:
        size, total = len(context.operands), self._total_size(context)
        if not self.program.units:  # compiled once for any arguments, and part of every binary
            is_cheap_in_loop = b.frame.loop_depth > 0 and total <= _CALLING_CORE_METHOD and self._stays_inline(context)
            return is_cheap_in_loop or (size <= _TINY and total <= 2 * _TINY)
        if size <= _TINY and total <= _CALLING_CORE_METHOD:
            return True
        classes = [atom.klass for atom in context.result.types] or [None]
        makes_enumerator = all(klass and klass.name == "Enumerator" for klass in classes)
        uses_enumerator = any(
            each.type.klass and each.type.klass.name == "Enumerator" for each in _virtual_operands(b, call)
        )
        if makes_enumerator or uses_enumerator:
            return b.frame.loop_depth > 0 or b.function.context.heat > 0 or self.has_loop(b.function.context)
        saves_object = b.function.context.heat > 0 and b.state.is_virtual(call.receiver) and self._stays_inline(context)
        if not self._can_afford(b, size) and not (saves_object and b.inlined_size + size <= _FUNCTION_BUDGET):
            return False
        if self._stays_inline(context):
            return total <= _CORE_METHOD or (bool(_virtual_operands(b, call)) and size <= _CORE_METHOD)
        return total <= _CALLING_CORE_METHOD

    def _inlines_users_method(self, b: "Builder", context: Context, call: Call, case_count: int) -> bool:
        size, total = len(context.operands), self._total_size(context)
        if size <= _TINY and total <= _CALLING_CORE_METHOD:
            return True
        if not self._can_afford(b, size * case_count) or eligibility.is_cold_library_code(self.program, context.code):
            return False
        is_free = context.call_site_count == 1 and not self.has_loop(context)
        has_virtual_object = any(isinstance(each, VirtualObject) for each in _virtual_operands(b, call))
        if is_free or has_virtual_object or self._makes_object(context):
            return size <= _USER_METHOD // case_count
        return total <= (_SHARED_METHOD_IN_LOOP if b.frame.loop_depth > 0 else _SHARED_METHOD) // min(case_count, 2)

    @staticmethod
    def _makes_object(context: Context) -> bool:
        """Whether its result may be one that the caller can keep virtual."""
        reached = (context.facts.instructions[position] for position in context.operands)
        made = {each.dst for each in reached if each.op == "new_array" or (each.op == "send" and each.name == "new")}
        return (
            any(each.op == "return" and each.source in made for each in context.facts.instructions)
            or context.code.name == "initialize"
        )

    @staticmethod
    def _is_simple_core_method(code: Code) -> bool:
        """With no prediction to go by, one that calls nothing."""
        calls = ("send", "super", "yield", "runtime_call")
        return (
            code.unit.is_core
            and len(code.instructions) <= _TINY
            and all(each.op not in calls for each in code.instructions)
        )

    @staticmethod
    def _yields(context: Context) -> bool:
        """Whether its block is seen to be called, and not just kept."""
        pending, seen = [context], {context}
        while pending:
            for _, callee in callees_of(pending.pop()):
                if callee.outer and callee.outer not in seen:
                    return True
                if callee not in seen:
                    seen.add(callee)
                    pending.append(callee)
        return any(atom.symbol is not None for atom in context.parameters[image_format.BLOCK_REGISTER].types)

    def _unrolls(self, b: "Builder", context: Context, copies: int, case_count: int) -> bool:
        """A method that calls itself is inlined into itself, to the depth that its size and its fan-out allow."""
        if context is not b.function.context or case_count > 1 or context.facts.loops or context.facts.blocks:
            return False
        fan_out = sum(callee is context for _, callee in callees_of(context))
        return copies <= 3 and len(context.operands) * sum(fan_out**level for level in range(copies + 1)) <= _RECURSION

    def inlines_block(self, b: "Builder", closure: Closure) -> bool:
        chain = b.frame.chain()
        if not eligibility.can_be_native(self.program, closure.code) or len(chain) > _DEPTH_LIMIT + _TINY:
            return False
        if any(frame.scope.callee is closure for frame in chain):
            return False
        return b.inlined_size + self.size(inlining.block_context(closure), closure.code) <= _HARD_BUDGET
