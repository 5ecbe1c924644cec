"""What to inline, and what to call directly. Sizes are in reached bytecode instructions."""

from typing import TYPE_CHECKING

from pyrope.bytecode import format as image_format
from pyrope.instructions.reader import Code
from pyrope.predict.atoms import Atom
from pyrope.predict.context import Context
from pyrope.predict.heat import HOTTEST, callees_of
from pyrope.predict.predictor import Predictor
from pyrope.primitives import table
from pyrope.primitives.table import Effect
from pyrope.program.classes import Method
from pyrope.program.model import is_library
from pyrope.specialize import inlining, signatures
from pyrope.specialize.arguments import Call
from pyrope.specialize.state import Closure, SymbolProc, Virtual, VirtualObject
from pyrope.ssa.graph import Function

if TYPE_CHECKING:
    from pyrope.specialize.builder import Builder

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
_TINY_BUDGET = 1500
_HARD_BUDGET = 3000
_DEPTH_LIMIT = 24

# The runtime enters these through C that is quicker than their Ruby.
_HAVE_C_ENTRIES = ("Fiber#resume", "Fiber.yield", "Method#call", "Method#[]", "Method#===")

# These may raise or call, but seldom do once their operands are known.
_FOLDED = ("allocate", "hash_lookup", "hash_store", "hash_delete")


class Policy:
    def __init__(self, predictor: Predictor) -> None:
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

    def calls_directly(self, context: Context | None) -> bool:
        return (
            context is not None
            and not context.is_core
            and not is_library(context.code.unit)
            and self.program.can_be_native(context.code)
            and self.is_hot(context)
        )

    def is_hot(self, context: Context) -> bool:
        return context.heat > 0 or self.has_loop(context)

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
        if not self.program.can_be_native(code) or len(chain) > _DEPTH_LIMIT or b.inlined_size > _HARD_BUDGET:
            return False
        if method.label in _HAVE_C_ENTRIES:
            return False
        size = self.size(context, code)
        copies = sum(frame.code is code for frame in chain)
        if context is None:
            return (size <= _TINY and copies == 0 and not code.unit.is_core) or self._is_simple_core_method(code)
        if b.function.context.is_core and size > _CALLING_CORE_METHOD:
            return False
        if (
            isinstance(call.block, Closure | SymbolProc)
            and context.facts.live_before[0] >> image_format.BLOCK_REGISTER & 1
        ):
            is_recursive = context.is_recursive or any(frame.context is context for frame in chain)
            return size <= _ITERATOR and not is_recursive and self._yields(context)
        if b.inlined_size > _TINY_BUDGET and not any(
            isinstance(each, Virtual) for each in (call.receiver, *call.arguments)
        ):
            return False
        if copies or context.is_recursive:
            return self._unrolls(b, context, copies, case_count)
        is_general = b.function.context.is_core  # compiled once for any arguments, and part of every binary
        if size <= _TINY and self._total_size(context) <= (2 * _TINY if is_general else _CALLING_CORE_METHOD):
            return True
        is_hot = b.frame.loop_depth > 0
        if is_general:
            return is_hot and self._total_size(context) <= _CALLING_CORE_METHOD and self._stays_inline(context)
        if not is_hot and b.function.context.heat <= 0:
            return False
        if b.inlined_size + size * case_count > (_FUNCTION_BUDGET if is_hot else _BUDGET_OUTSIDE_LOOPS):
            return False
        if context.is_core:
            return self._total_size(context) <= (_CORE_METHOD if self._stays_inline(context) else _CALLING_CORE_METHOD)
        has_virtual_operand = any(
            isinstance(each, VirtualObject) and b.state.is_virtual(each) for each in (call.receiver, *call.arguments)
        )
        is_free = context.call_site_count == 1 and not self.has_loop(context)
        if has_virtual_operand or is_free or self._makes_object(context):
            return size <= _USER_METHOD // case_count
        return self._total_size(context) <= (_SHARED_METHOD_IN_LOOP if is_hot else _SHARED_METHOD) // min(case_count, 2)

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
        if not self.program.can_be_native(closure.code) or len(chain) > 2 * _DEPTH_LIMIT:
            return False
        if any(frame.scope.callee is closure for frame in chain):
            return False
        return b.inlined_size + self.size(inlining.block_context(closure), closure.code) <= _HARD_BUDGET
