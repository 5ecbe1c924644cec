"""The SSA builder and its policy, for code that runs in CRuby. What has no translation here becomes a call back."""

from dataclasses import dataclass, replace
from typing import NoReturn

from pyrope.abi import image_format
from pyrope.analysis.predict.context import Context
from pyrope.analysis.predict.predictor import Predictor
from pyrope.analysis.program.classes import Method, Symbol
from pyrope.analysis.program.usage import usage_of
from pyrope.extension import operators, ruby_code
from pyrope.extension.exits import RubyStepWriter
from pyrope.extension.fast_paths import ALSO_CALLED
from pyrope.extension.guesses import count_jumps
from pyrope.extension.model import HostProgram, is_internal
from pyrope.extension.ruby_code import Literal
from pyrope.optimizer.specialize import arguments, calls, control, variables
from pyrope.optimizer.specialize.arguments import Call
from pyrope.optimizer.specialize.builder import Builder
from pyrope.optimizer.specialize.exits import Snapshot
from pyrope.optimizer.specialize.policy import Policy
from pyrope.optimizer.specialize.state import (
    Closure,
    Environment,
    Frame,
    SymbolProc,
    Virtual,
    VirtualJump,
    VirtualObject,
    VirtualString,
)
from pyrope.optimizer.ssa import constants, operations, types
from pyrope.optimizer.ssa.assumptions import Assumption, Kind
from pyrope.optimizer.ssa.constants import Constant
from pyrope.optimizer.ssa.graph import Op, Value
from pyrope.optimizer.ssa.operations import ALL_DATA, EVERYWHERE, Failure, Operation
from pyrope.optimizer.ssa.types import Representation
from pyrope.vm.instructions.reader import Code, Instruction

_V, _W, _DATA = Representation.BOXED, Representation.WORD, Representation.NONE
# Runs its own instruction in Ruby, given the registers that it reads.
CALL_BACK = Operation("call_back", "", (), types.ANY, EVERYWHERE, EVERYWHERE, Failure.CALL)
SET_IVAR = Operation("set_ivar", "", (_V, _V, _V), writes=ALL_DATA)
NEW_PROC = Operation("new_proc", "", (_DATA, _V), allocates=True)
NEW_ENVIRONMENT = Operation("new_environment", "new_environment({0}, {1}, {2})", (_W, _V, _V), allocates=True)

# These are given all that their instruction reads, in order, and then perhaps more.
_WHOLE_INSTRUCTIONS = (operations.NEW_HASH, operations.NEW_RANGE, operations.TO_BLOCK, operations.GET_SCOPED_CONSTANT)
# Native code only enters an `ensure` for a jump out of a block, which leaves `$!` alone.
_ON_ERROR_INFO = ("error_info", "set_error_info", "enter_ensure")
_JUMP_THROUGH_ENSURE = "it jumps out of a block, through an `ensure` or a Hash's loop"
_NEW_IN_RUBY_3_2 = ("new", "[]")  # a Struct's take keywords for members


@dataclass
class UnsupportedError(Exception):
    """A method turns out to be one for CRuby."""

    code: Code
    reason: str


class HostPolicy(Policy):
    program: HostProgram

    def __init__(self, predictor: Predictor, callable_codes: set[Code], series: tuple[int, ...]) -> None:
        super().__init__(predictor, callable_codes.__contains__, callable_codes.__contains__)
        self.series = series

    def calls_directly(self, b: Builder, context: Context | None) -> bool:
        return context is not None and self.owns(context.code)

    def raises_natively(self, frame: Frame) -> bool:
        return False

    def catches(self, b: Builder) -> bool:
        return False

    def inlines_method(self, b: Builder, method: Method, context: Context | None, call: Call, case_count: int) -> bool:
        assert method.code
        if not method.code.unit.is_core:
            return super().inlines_method(b, method, context, call, case_count)
        block = call.block
        is_literal = isinstance(block, Closure | SymbolProc)
        if call.keywords or call.has_splat or not (is_literal or block is constants.NIL):
            return False
        if self.program.is_helper(method):
            return True
        if self.program.is_borrowed(method.code) and call.count > method.code.required + (method.code.name == "inject"):
            return False
        takes_pair = isinstance(block, Closure) and block.code.flags & image_format.CODE_SPREADS_ARRAY
        if method.receiver.name == "Internal::Indexed" and not (takes_pair or b.frame.code.unit.is_core):
            return False
        return self.program.describes(method, is_literal)


def _linked_path(value: Value) -> Assumption | None:
    """Of a constant whose value the model does not know, such as one of the application's modules."""
    link = value.operands[0] if isinstance(value, Op) and value.operation is operations.READ_CONSTANT else None
    return link.value if isinstance(link, Constant) and isinstance(link.value, Assumption) else None


class HostBuilder(Builder):
    program: HostProgram
    policy: HostPolicy

    def intercept(self, instruction: Instruction) -> Value | None:
        operands = [self.register(each) for each in instruction.reads]
        match instruction.op:
            case "send":
                self._send(arguments.read_call(self))
            case "yield":
                self._yield(arguments.read_call(self))
            case "runtime_call" if instruction.name == "append_splat" and arguments.append_splat(
                self, *instruction.reads
            ):
                return constants.NIL
            case "primitive" | "runtime_call" if instruction.name in _ON_ERROR_INFO:
                return constants.NIL
            case "runtime_call" | "get_global" | "set_global":
                control.finish(self, self.call(CALL_BACK, *map(self.box, operands)))
            case "primitive" if instruction.name.endswith("_in_ruby"):
                return self.call(CALL_BACK, *map(self.box, operands))
            case "primitive" if instruction.name == "strict_block?":
                return constants.FALSE
            case "primitive" if instruction.name == "fixnum":
                return self.convert(operands[0], types.SMALL_WORD, "not a fixnum")
            case "primitive" if instruction.name == "as_real" and self.known(operands[0]).kind == "Float":
                return self.unbox(operands[0], Representation.FLOAT, "not a Float")
            case "primitive":
                operators.assume_built_in(self, ALSO_CALLED.get(instruction.name, []))
            case "get_scoped_constant" if operands and (path := _linked_path(operands[0])):
                return variables.read_constant(self, None, replace(path, name=f"{path.name}::{instruction.name}"))
            case "lexical_scope":
                return constants.NIL
            case "load_cached":
                literal = ruby_code.cached_literal(self.frame.code, instruction)
                self.write(self.frame.scope, instruction.dst, constants.constant(literal, types.boxed("Object")))
                control.go_to(self, instruction.done)
            case "new_range" if all(
                self.known(each).kind == "String" and isinstance(each, Constant) for each in operands
            ):
                return self._literal_range(operands, bool(instruction.exclusive))
            case "stringify":
                is_string = self.known(operands[0]).kind == "String"
                return (
                    operands[0]
                    if is_string
                    else self.call(operations.STRINGIFY, self.box(operands[0]), constants.data(None))
                )
            case "interpolate":
                parts = (
                    each.literal if isinstance(each, VirtualString) and self.state.is_virtual(each) else each
                    for each in operands
                )
                return self._plain(self.call(CALL_BACK, *map(self.box, parts)), "String")
        return None

    def _plain(self, made: Value, name: str) -> Value:
        klass = self.state.classes[made] = self.program.builtin[name]
        made.type = types.boxed(klass.storage, klass)
        return made

    def _literal_range(self, ends: list[Value], is_exclusive: bool) -> Value:
        first, last = (ruby_code.constant_text(each.value) for each in ends if isinstance(each, Constant))
        literal = Literal(f"::Range.new({first}, {last}, {str(is_exclusive).lower()})")
        return constants.constant(literal, types.boxed("Object", self.program.builtin["Range"]))

    def _send(self, call: Call) -> NoReturn:
        is_hidden = call.name.startswith("%") and call.name != "%"
        is_hidden |= isinstance(call.receiver, Constant) and is_internal(call.receiver.value)
        assert not is_hidden or call.name in self.program.helpers, f"prelude.rb lacks the helper `{call.name}`"
        if call.keywords and call.name in _NEW_IN_RUBY_3_2 and self.policy.series < (3, 2):
            calls.send_dynamically(self, call)
        operators.send(self, call)

    def _yield(self, call: Call) -> NoReturn:
        block = call.receiver
        if isinstance(block, SymbolProc) and call.arguments:
            operators.send(self, call.shifted(call.arguments[0], block.name, 0, call.predicted[1]))
        self.guard(self.negation(self.is_kind(block, "nil")), "no block")
        calls.call_block(self, call)

    def call(self, operation: Operation, *operands: Value, type_: types.Type | None = None) -> Op:
        if operation is operations.SET_IVAR:
            self.guard(self.emit(operations.IS_UNFROZEN, operands[0]), "frozen")
            return self.emit(SET_IVAR, *operands[:3])
        if operation.name == operations.SEND.name:
            if ruby_code.literal_extreme_size(self.frame.code, self.frame.instruction):
                return super().call(CALL_BACK, operands[1])
            return super().call(operations.SEND, *operands, type_=type_)  # a query's shortcut is the runtime's own
        if operation in _WHOLE_INSTRUCTIONS:
            return super().call(CALL_BACK, *operands[: len(self.frame.instruction.reads)], type_=type_)
        return super().call(operation, *operands, type_=type_)

    def _show_environment(self, is_direct: bool) -> int:
        return 0

    def register_virtual(self, virtual: Virtual) -> None:
        if isinstance(virtual, VirtualObject) and not virtual.klass.is_core:
            self.assume(Assumption(Kind.ASSUME_LAYOUT, "allocation", virtual.klass))
        super().register_virtual(virtual)

    def allocate(self, virtual: Virtual) -> Value:
        match virtual:
            case Closure() if count_jumps(virtual.code):
                users = (each.code for each in reversed(virtual.creator.chain()) if not each.code.unit.is_core)
                raise UnsupportedError(next(users), "it jumps out of a block that is not inlined")
            case Closure():
                if virtual.scope.context and virtual.code in virtual.scope.context.sites:
                    self.policy.note_escape(self.function, virtual.scope.context.sites[virtual.code])
                return self.emit(NEW_PROC, constants.data(virtual.code), self.box(virtual.scope))
            case VirtualJump():
                raise UnsupportedError(self.function.code, _JUMP_THROUGH_ENSURE)
            case Environment():
                outer, own = virtual.outer or constants.NIL, self.state.slots[virtual.self_slot]
                size = constants.number(virtual.code.register_count)
                return self.emit(NEW_ENVIRONMENT, size, self.box(outer), self.box(own))
            case SymbolProc():
                return constants.constant(
                    Literal(f"{ruby_code.constant_text(Symbol(virtual.name))}.to_proc"), virtual.type
                )
            case VirtualObject() if virtual.klass is self.program.builtin["Range"]:
                *ends, is_exclusive, _ = parts = [self.state.slots[slot] for slot in virtual.slots]
                if all(isinstance(each, Constant) for each in parts):
                    return self._literal_range(ends, is_exclusive is constants.TRUE)
        return super().allocate(virtual)

    def write_steps(self, snapshot: Snapshot) -> None:
        (writer := RubyStepWriter(snapshot)).write(usage_of(self.program))
        if any(isinstance(each, VirtualJump) for each in writer.made):
            raise UnsupportedError(self.function.code, _JUMP_THROUGH_ENSURE)
