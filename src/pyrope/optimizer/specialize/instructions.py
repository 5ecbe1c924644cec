"""Translates the instructions of one frame to SSA, in order and each once, merging paths where they meet."""

import struct
from typing import NoReturn

from pyrope.abi import image_format
from pyrope.abi.objects import CALLABLE_STRICT, PROC_REIFIED
from pyrope.analysis.program.classes import Symbol
from pyrope.analysis.program.introspection import needs_vm
from pyrope.optimizer.specialize import (
    arguments,
    calls,
    classes,
    control,
    folds,
    intrinsics,
    loops,
    merging,
    operators,
    primitives,
    unwinding,
    variables,
)
from pyrope.optimizer.specialize.builder import Builder
from pyrope.optimizer.specialize.state import Closure, Frame, SymbolProc, VirtualString
from pyrope.optimizer.ssa import assumptions, constants, operations, types
from pyrope.optimizer.ssa.assumptions import Assumption, Kind
from pyrope.optimizer.ssa.constants import Cache, Constant
from pyrope.optimizer.ssa.graph import Value
from pyrope.optimizer.ssa.types import Representation
from pyrope.vm.instructions.reader import Instruction
from pyrope.vm.primitives import table

# A longer literal is allocated at once, so that it does not swell every exit.
_VIRTUAL_LENGTH_LIMIT = 8

_SPECIALS = [constants.NIL, constants.FALSE, constants.TRUE, constants.UNDEFINED]


def translate(b: Builder, frame: Frame) -> None:
    """From the frame's position and the builder's edge, until every path has left the frame."""
    frame.pending[frame.position] = [b.edge]
    while frame.pending:
        b.frame, frame.position = frame, min(frame.pending)
        b.open_loops = [
            each
            for each in b.open_loops
            if each.frame is not frame or frame.position <= frame.facts.loops[each.position].end
        ]
        edges = frame.pending.pop(frame.position)
        with b.path(edges[0]):
            merging.merge(b, edges)
            _run(b, frame)
    b.open_loops = [each for each in b.open_loops if each.frame is not frame]


def _run(b: Builder, frame: Frame) -> NoReturn:
    while True:
        instruction = frame.instruction
        if frame.only is not None and frame.position not in frame.only:
            control.leave_base_case(b)
        if frame.position in frame.facts.raising:
            _approach_raise(b)
        if needs_vm(frame.code, instruction):
            if name := intrinsics.own_name(b):
                control.finish(b, name)
            b.leave_as_planned(f"{instruction.op} runs on the VM")
        is_unreached = frame.context and frame.position not in frame.context.operands and frame.context.is_called
        if is_unreached and b.program.units:  # the core's own native code must serve every program
            b.leave("code that was predicted not to run")
        result = b.intercept(instruction) or _translate(b, instruction)
        if result:
            b.write(frame.scope, instruction.dst, result)
        following = frame.position + 1
        if following in frame.facts.leaders or (frame.caller is None and following > b.function.end):
            control.go_to(b, following)
        frame.position = following


def _approach_raise(b: Builder) -> None:
    frame = b.frame
    if not b.policy.raises_natively(frame):
        b.leave_as_planned("raise")
    if frame.position in frame.facts.raises:  # a hook may want the frame
        b.guard(b.negation(b.emit(operations.of_primitive("is_tracing"))), "a traced raise")


def _translate(b: Builder, instruction: Instruction) -> Value | None:
    """The result, if the instruction goes straight on."""
    scope = b.frame.scope
    match instruction.op:
        case "move":
            return b.register(instruction.source)
        case "send":
            operators.send(b)
        case "runtime_call" if instruction.name == "append_splat" and arguments.append_splat(b, *instruction.arguments):
            return constants.NIL
        case "runtime_call":
            calls.dispatch(b, arguments.read_call(b))
        case "yield":
            calls.call_block(b, arguments.read_call(b))
        case "super":
            calls.call_super(b, arguments.read_call(b))
        case "primitive":
            predicted = [arguments.predicted_register(b, register) for register in instruction.arguments]
            primitives.translate(
                b, table.load()[instruction.name], [b.register(each) for each in instruction.arguments], predicted
            )
        case "get_outer":
            return b.read(scope.outwards()[instruction.depth].slots[instruction.index])
        case "set_outer":
            b.write(scope.outwards()[instruction.depth], instruction.index, b.register(instruction.source))
        case "get_ivar":
            return classes.get_ivar(
                b, b.register(image_format.SELF_REGISTER), instruction.name, arguments.predicted_self(b)
            )
        case "set_ivar":
            own = b.register(image_format.SELF_REGISTER)
            classes.set_ivar(b, own, instruction.name, b.register(instruction.source), arguments.predicted_self(b))
        case "get_constant":
            return variables.get_constant(b, instruction)
        case "get_scoped_constant":
            return variables.get_scoped_constant(b, instruction)
        case "get_global":
            return variables.get_global(b, instruction.name)
        case "set_global":
            variables.set_global(b, instruction.name, b.register(instruction.source))
        case "get_frame_local":
            return b.emit(operations.GET_FRAME_LOCAL, b.box(scope.outwards()[-1]), constants.number(instruction.which))
        case "set_frame_local":
            operands = (
                b.box(scope.outwards()[-1]),
                constants.number(instruction.which),
                b.box(b.register(instruction.source)),
            )
            b.emit(operations.SET_FRAME_LOCAL, *operands)
        case "lexical_scope":
            return b.emit(operations.LEXICAL_OF, b.box(scope.callee))
        case "switch":
            pass  # the tests that follow it say the same, and the C compiler makes its own table of them
        case "loop":
            loops.open_loop(b)
        case "close_block":
            control.close_block(b, b.register(instruction.block))
        case "store_cached":
            b.emit(
                operations.STORE_CACHED,
                _own_code(b),
                constants.number(instruction.slot),
                b.box(b.register(instruction.source)),
            )
        case _ if instruction.dst >= 0 and not instruction.labels:
            return _make(b, instruction)
        case _:
            _transfer(b, instruction)
    return None


def _own_code(b: Builder) -> Value:
    return constants.link(b.assume(Assumption(Kind.LINK_CODE, code=b.frame.code)))


def _transfer(b: Builder, instruction: Instruction) -> NoReturn:
    match instruction.op:
        case "jump":
            control.go_to(b, instruction.target)
        case "branch_if" | "branch_unless":
            truth = b.truth(b.register(instruction.test))
            _branch(b, truth, instruction.target, jumps_if=instruction.op == "branch_if")
        case "branch_nil" | "branch_defined":
            is_nil = instruction.op == "branch_nil"
            _branch(
                b,
                b.is_kind(b.register(instruction.test), "nil" if is_nil else "undefined"),
                instruction.target,
                jumps_if=is_nil,
            )
        case "load_cached":
            cached = b.emit(operations.LOAD_CACHED, _own_code(b), constants.number(instruction.slot))
            true, false = b.fork(b.emit(operations.IS_DEFINED, cached))
            assert true and false
            with b.path(false):
                control.go_to(b, instruction.position + 1)
            b.resume(true)
            b.write(b.frame.scope, instruction.dst, cached)
            control.go_to(b, instruction.done)
        case "return":
            control.return_value(b, b.register(instruction.source))
        case "break":
            unwinding.break_from_block(b, b.register(instruction.source))
        case "return_from_block":
            unwinding.return_from_block(b, b.register(instruction.source))
        case "rethrow":
            unwinding.rethrow(b, b.register(instruction.source))
    b.leave_as_planned(f"{instruction.op} runs on the VM")


def _branch(b: Builder, condition: Value, target: int, jumps_if: bool) -> NoReturn:
    true, false = b.fork(condition)
    for edge, jumps in ((true, jumps_if), (false, not jumps_if)):
        if edge:
            with b.path(edge):
                control.go_to(b, target if jumps else b.frame.position + 1)
    control.end_path()


def _literal(b: Builder, instruction: Instruction) -> Value:
    assumption = assumptions.string(b.frame.code.unit, instruction.text, instruction.encoding)
    return constants.link(b.assume(assumption), types.boxed("String", b.program.builtin["String"]))


def _make(b: Builder, instruction: Instruction) -> Value:
    match instruction.op:
        case "load_special":
            return _SPECIALS[instruction.which]
        case "load_integer":
            return constants.number(instruction.value)
        case "answer":
            return constants.number(42)
        case "load_float":
            return constants.number(struct.unpack("<d", instruction.bits.data)[0])
        case "load_bignum":
            value = int(instruction.digits.data, 16)
            if constants.fits(value):
                return constants.number(value)
            link = Assumption(
                Kind.LINK_BIGNUM, code=b.frame.code.unit.code(0), text=(instruction.digits, instruction.digits)
            )
            return constants.link(b.assume(link), types.boxed("Integer"))
        case "load_symbol":
            return constants.symbol(instruction.name)
        case "load_frozen_string":
            return _literal(b, instruction)
        case "load_string":
            copy = VirtualString(b.key(), _literal(b, instruction), bool(instruction.is_chilled))
            b.register_virtual(copy)
            return copy
        case "new_array":
            array = arguments.new_array(b, [b.register(each) for each in instruction.items])
            if len(instruction.items) > _VIRTUAL_LENGTH_LIMIT:
                b.box(array)
            return array
        case "new_hash":
            return _hash(b, [b.register(each) for each in instruction.items])
        case "new_range":
            return _range(b, b.register(instruction.first), b.register(instruction.last), instruction)
        case "stringify":
            return _stringify(b, b.register(instruction.source), instruction)
        case "interpolate":
            return _interpolate(b, instruction)
        case "make_block":
            closure = Closure(
                b.key(),
                types.boxed("Proc", b.program.builtin["Proc"]),
                instruction.code,
                b.frame,
                instruction.is_lambda == 1,
            )
            b.register_virtual(closure)
            b.state.slots[closure.slots[0]] = constants.number(CALLABLE_STRICT * instruction.is_lambda)
            return closure
        case "to_block":
            return _to_block(b, b.register(instruction.source))
    return b.leave_as_planned(f"{instruction.op} runs on the VM")


def _hash(b: Builder, items: list[Value]) -> Value:
    names = [key.value.name for key in items[::2] if isinstance(key, Constant) and isinstance(key.value, Symbol)]
    if len(set(names)) * 2 == len(items) and len(names) <= _VIRTUAL_LENGTH_LIMIT:
        return arguments.new_hash(b, dict(zip(names, items[1::2], strict=True)))
    return b.call(
        operations.NEW_HASH, *[b.box(each) for each in items], type_=types.boxed("Hash", b.program.builtin["Hash"])
    )


def _range(b: Builder, first: Value, last: Value, instruction: Instruction) -> Value:
    klass, exclusive = b.program.builtin["Range"], constants.number(instruction.exclusive == 1)
    ends = []
    for value, register in ((first, instruction.first), (last, instruction.last)):
        is_word = b.atoms.expected(classes.refined(b, value, arguments.predicted_register(b, register))) == {
            b.atoms.word
        }
        if is_word or value is constants.NIL:
            ends.append(b.unbox(value, Representation.WORD, "not a word") if is_word else value)
    made = classes.new_object(b, klass) if len(ends) == 2 else None
    if made is None:
        return b.call(operations.NEW_RANGE, b.box(first), b.box(last), exclusive, type_=types.boxed("Object", klass))
    b.state.slots.update(zip(made.slots, [*ends, exclusive, constants.TRUE], strict=True))
    return made


def _stringify(b: Builder, value: Value, instruction: Instruction) -> Value:
    klass = classes.only_class(b, classes.refined(b, value, arguments.predicted_register(b, instruction.source)))
    is_expected_nil = b.atoms.missing in arguments.predicted_register(b, instruction.source) and b.known(value).is_open
    if (
        klass
        and klass.is_core
        and klass.name in ("String", "Integer", "Symbol")
        and b.program.has_core_method(klass, "to_s")
    ):
        if klass.name != "String":
            folds.assume_lookup(b, klass, "to_s")
        is_ready = b.is_kind(value, "fixnum" if klass.name == "Integer" else klass.name)
        if not is_expected_nil or b.frame.loop_depth > 0:
            b.guard(is_ready, f"not of class {klass}")
            return value
    calls.note_dynamic_callees(b)
    return b.call(operations.STRINGIFY, b.box(value), constants.data(Cache("CallCache")))


def _interpolate(b: Builder, instruction: Instruction) -> Value:
    # The encoding's own name, as a literal in that encoding, carries its number to the run time.
    carrier = b.assume(assumptions.string(b.frame.code.unit, instruction.encoding, instruction.encoding))
    parts = [b.box(b.register(each)) for each in instruction.parts]
    made = b.call(
        operations.INTERPOLATE,
        constants.link(carrier),
        *parts,
        type_=types.boxed("String", b.program.builtin["String"]),
    )
    b.state.classes[made] = b.program.builtin["String"]
    return made


def _to_block(b: Builder, value: Value) -> Value:
    if isinstance(value, Closure) and b.state.is_virtual(value):
        control.set_proc_flag(b, value, PROC_REIFIED)
    elif isinstance(value, Closure):
        b.emit(operations.REIFY_PROC, b.box(value))
    elif (
        isinstance(value, Constant)
        and isinstance(value.value, Symbol)
        and b.program.has_core_method(b.program.builtin["Symbol"], "to_proc")
    ):
        folds.assume_lookup(b, b.program.builtin["Symbol"], "to_proc")
        made = SymbolProc(b.key(), types.boxed("Proc", b.program.builtin["Proc"]), value.value.name)
        b.register_virtual(made)
        return made
    elif value is not constants.NIL and not isinstance(value, SymbolProc):
        return b.call(operations.TO_BLOCK, b.box(value))
    return value
