"""Reads a call's operands, expands splats of known length, and binds arguments to parameters at compile time."""

from dataclasses import dataclass, replace

from pyrope.abi import image_format
from pyrope.analysis.predict.atoms import ANYTHING, NOTHING, Prediction
from pyrope.analysis.program import binding
from pyrope.analysis.program.classes import ClassModel
from pyrope.analysis.program.model import MISSING_METHOD_HOOKS
from pyrope.optimizer.specialize import classes
from pyrope.optimizer.specialize.builder import Builder
from pyrope.optimizer.specialize.state import Virtual, VirtualArray, VirtualHash
from pyrope.optimizer.ssa import assumptions, constants, operations, types
from pyrope.optimizer.ssa.assumptions import Assumption, Kind
from pyrope.optimizer.ssa.graph import Value
from pyrope.optimizer.ssa.types import Representation
from pyrope.vm.instructions.reader import Code

_SPLATS = image_format.CALL_SPLAT | image_format.CALL_KEYWORD_SPLAT
_IMMEDIATES = {"Integer", "Float", "Symbol", "NilClass", "TrueClass", "FalseClass"}


@dataclass(frozen=True)
class Call:
    """The keywords' values end the arguments. `flags` keeps a splat only if its contents are not known."""

    receiver: Value
    name: str
    arguments: list[Value]
    block: Value
    keywords: list[str]
    flags: int
    predicted: list[Prediction]  # for the receiver, then each argument
    is_public: bool = False  # it cannot reach a protected method, whatever `self` is

    @property
    def count(self) -> int:
        return len(self.arguments) - len(self.keywords)

    @property
    def has_splat(self) -> bool:
        return bool(self.flags & _SPLATS)

    def shifted(self, receiver: Value, name: str, flags: int, predicted: Prediction) -> "Call":
        """Without the first argument."""
        is_public, rest = not flags & image_format.CALL_FUNCTIONAL, self.predicted[2:]
        return Call(receiver, name, self.arguments[1:], self.block, self.keywords, flags, [predicted, *rest], is_public)


def predicted_register(b: Builder, register: int) -> Prediction:
    """For one that the instruction reads."""
    frame = b.frame
    operands = frame.context.operands.get(frame.position) if frame.context else None
    return operands[frame.instruction.reads.index(register)] if operands else NOTHING


def predicted_self(b: Builder) -> Prediction:
    if b.program.observations.keeps_exiting(b.frame.code, b.frame.position):
        return ANYTHING
    return b.frame.context.parameters[image_format.SELF_REGISTER].types if b.frame.context else NOTHING


def read_call(b: Builder) -> Call:
    instruction = b.frame.instruction
    arguments = [b.register(register) for register in instruction.arguments]
    predicted = [predicted_register(b, register) for register in instruction.arguments]
    if instruction.op == "runtime_call":
        runtime = constants.module(b.program.runtime)
        return Call(
            runtime, instruction.name, arguments, constants.NIL, [], image_format.CALL_FUNCTIONAL, [NOTHING, *predicted]
        )
    target = {"send": getattr(instruction, "receiver", 0), "yield": instruction.block}.get(
        instruction.op, image_format.SELF_REGISTER
    )
    predicted.insert(0, predicted_self(b) if instruction.op == "super" else predicted_register(b, target))
    has_block = instruction.op != "yield" and instruction.block != image_format.NO_REGISTER
    block = b.register(instruction.block) if has_block else constants.NIL
    name = instruction.name if instruction.op == "send" else ""
    return _expanded(
        b, Call(b.register(target), name, arguments, block, instruction.keywords, instruction.flags, predicted)
    )


def _contents(b: Builder, virtual: Virtual) -> list[Value]:
    return [b.state.slots[slot] for slot in virtual.slots]


def _part(holders: Prediction, name: str) -> Prediction:
    return NOTHING.union(*(atom.fields[name].types if name in atom.fields else ANYTHING for atom in holders))


def _may_spread(b: Builder, call: Call) -> bool:
    """Whether it may give one argument to a block, for which even an empty `**` counts."""
    is_block = b.frame.instruction.op == "yield" or call.name in ("call", "yield", "[]", "===")
    return len(call.arguments) == 2 if is_block else call.name in ("send", "__send__") and len(call.arguments) == 3


def _expanded(b: Builder, call: Call) -> Call:
    """Spells out the splats of virtual objects."""
    last = call.arguments[-1] if call.flags & image_format.CALL_KEYWORD_SPLAT else None
    if isinstance(last, VirtualHash) and b.state.is_virtual(last) and (last.names or not _may_spread(b, call)):
        predicted = call.predicted[:-1] + [_part(call.predicted[-1], "values")] * len(last.names)
        flags = call.flags & ~image_format.CALL_KEYWORD_SPLAT
        call = replace(
            call,
            arguments=call.arguments[:-1] + _contents(b, last),
            keywords=last.names,
            flags=flags,
            predicted=predicted,
        )
    first = call.arguments[0] if call.flags & image_format.CALL_SPLAT else None
    if isinstance(first, VirtualArray) and b.state.is_virtual(first):
        items = _contents(b, first)
        if items and not call.keywords and not call.flags & image_format.CALL_KEYWORD_SPLAT:
            _require_positional(b, items[-1])
        return with_items(call, items)
    return call


def _require_positional(b: Builder, last: Value) -> None:
    """A Hash that `ruby2_keywords` has marked gives keywords when it ends a splat."""
    known = b.known(last)
    if (known.is_open or known.kind == "Hash") and not b.state.is_virtual(last):
        b.guard(b.emit(operations.IS_POSITIONAL, b.box(last)), "a Hash that stands for keywords")


def with_items(call: Call, items: list[Value]) -> Call:
    """In place of the splat."""
    predicted = [call.predicted[0], *[_part(call.predicted[1], "elements")] * len(items), *call.predicted[2:]]
    return replace(
        call, arguments=items + call.arguments[1:], flags=call.flags & ~image_format.CALL_SPLAT, predicted=predicted
    )


def elements(b: Builder, array: Value, count: int) -> list[Value]:
    address = b.convert(array, types.boxed("Array"), "not an Array")
    return [b.emit(operations.of_primitive("array_at"), address, constants.number(index)) for index in range(count)]


def _is_plain(code: Code) -> bool:
    return code.parameter_count == code.required


def can_bind(b: Builder, code: Code, call: Call, is_strict: bool) -> bool:
    if call.has_splat:
        is_only_splat = call.flags & _SPLATS == image_format.CALL_SPLAT and not call.keywords
        return is_only_splat and _is_plain(code) and is_strict
    if binding.bind(code, call.count, call.keywords, is_strict) is None:
        return False
    if call.keywords and code.rest and not binding.takes_keywords(code):
        return False  # `ruby2_keywords` may want their Hash marked
    if binding.spreads_array(code, call.count, call.keywords, is_strict):
        value = call.arguments[0]
        if isinstance(value, VirtualArray) and b.state.is_virtual(value):
            return True
        expected = b.atoms.expected(classes.refined(b, value, call.predicted[1]))
        storages = {atom.klass.storage if atom.klass else "Array" for atom in expected}
        if storages == {"Array"}:
            return _is_plain(code)
        return storages <= _IMMEDIATES and all(b.program.lacks_method(each, "to_ary") for each in _immediates(b))
    return True


def bind(b: Builder, code: Code, call: Call, is_strict: bool) -> list[Value]:
    """For a call that `can_bind` accepts. Guards whatever that took on trust."""
    arguments = call.arguments
    if call.has_splat:
        length = b.emit(
            operations.of_primitive("array_length"), b.convert(arguments[0], types.boxed("Array"), "not an Array")
        )
        b.guard(
            b.compute(operations.of_primitive("word_equal"), length, constants.number(code.required)),
            "wrong number of arguments",
        )
        items = elements(b, arguments[0], code.required)
        if items:
            _require_positional(b, items[-1])
        return items
    if binding.spreads_array(code, call.count, call.keywords, is_strict):
        value = arguments[0]
        if isinstance(value, VirtualArray) and b.state.is_virtual(value):
            arguments = _contents(b, value)
        elif any(
            atom.klass is None or atom.klass.storage == "Array" for atom in classes.refined(b, value, call.predicted[1])
        ):
            return elements(b, value, code.required)
        else:
            _require_indivisible(b, value)
    sources = binding.bind(code, len(arguments) - len(call.keywords), call.keywords, is_strict)
    assert sources is not None
    return [_parameter(b, code, source, arguments) for source in sources]


def _immediates(b: Builder) -> list[ClassModel]:
    return [b.program.builtin[name] for name in sorted(_IMMEDIATES)]


def _require_indivisible(b: Builder, value: Value) -> None:
    """That a block with several parameters takes it whole: it is an immediate value, and those have no `to_ary`."""
    for klass in _immediates(b):
        for name in ("to_ary", *MISSING_METHOD_HOOKS):
            method = klass.lookup(name)
            b.assume(assumptions.method(method) if method else Assumption(Kind.ASSUME_NO_METHOD, name, klass))
    if value.type.representation is Representation.BOXED:
        b.guard(b.negation(b.emit(operations.of_primitive("is_heap"), b.box(value))), "an argument to take apart")


def _parameter(b: Builder, code: Code, source: binding.Source, arguments: list[Value]) -> Value:
    match source:
        case int():
            return arguments[source]
        case binding.Rest(items):
            return new_array(b, [_parameter(b, code, each, arguments) for each in items], ("rest", code))
        case binding.KeywordHash(positions):
            return new_hash(b, {name: arguments[each] for name, each in positions.items()}, ("keywords", code))
    return constants.NIL if source is binding.Absent.NIL else constants.UNDEFINED


def _fill(b: Builder, virtual: Virtual, values: list[Value]) -> Virtual:
    b.register_virtual(virtual)
    b.state.slots.update(zip(virtual.slots, values, strict=True))
    return virtual


def new_array(b: Builder, items: list[Value], tag: object = None) -> Virtual:
    return _fill(b, VirtualArray(b.key(tag), types.boxed("Array", b.program.builtin["Array"]), len(items)), items)


def append_splat(b: Builder, target: int, source: int) -> bool:
    """Adds to the Array that is being put together in a register, which nothing else refers to, if both are virtual."""
    arrays = [
        each
        for each in map(b.register, (target, source))
        if isinstance(each, VirtualArray) and b.state.is_virtual(each)
    ]
    if len(arrays) == 2:
        b.write(b.frame.scope, target, new_array(b, [item for each in arrays for item in _contents(b, each)]))
    return len(arrays) == 2


def new_hash(b: Builder, entries: dict[str, Value], tag: object = None) -> Virtual:
    return _fill(
        b,
        VirtualHash(b.key(tag), types.boxed("Hash", b.program.builtin["Hash"]), list(entries)),
        list(entries.values()),
    )
