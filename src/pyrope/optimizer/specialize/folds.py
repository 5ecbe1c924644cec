"""Simplifies primitives whose operands are constants, virtual objects or values of a known class."""

from collections.abc import Callable

from pyrope.analysis.predict.atoms import NOTHING, UNKNOWN, Prediction
from pyrope.analysis.program import records
from pyrope.analysis.program.classes import ClassModel, Symbol
from pyrope.analysis.program.model import MISSING_METHOD_HOOKS
from pyrope.optimizer.specialize import classes, primitives
from pyrope.optimizer.specialize.builder import Builder
from pyrope.optimizer.specialize.state import (
    Closure,
    SymbolProc,
    Virtual,
    VirtualArray,
    VirtualHash,
    VirtualObject,
    VirtualString,
)
from pyrope.optimizer.ssa import assumptions, constants, operations, types
from pyrope.optimizer.ssa.assumptions import Assumption, Kind
from pyrope.optimizer.ssa.constants import Constant
from pyrope.optimizer.ssa.graph import Value
from pyrope.optimizer.ssa.types import Representation
from pyrope.vm.primitives import table

Folder = Callable[[Builder, list[Value], list[Prediction]], Value | None]

FOLDERS: dict[str, Folder] = {}

_CHOICE_LIMIT = 4

# Being of one of these is a matter of an object's type, which is quicker to test than its ancestors.
_STORAGE_KINDS = {
    "Integer": "Integer",
    "Float": "Float",
    "Symbol": "Symbol",
    "NilClass": "nil",
    "String": "String",
    "Array": "Array",
    "Hash": "Hash",
}


def _folds(*names: str) -> Callable[[Folder], Folder]:
    def register(folder: Folder) -> Folder:
        FOLDERS.update(dict.fromkeys(names, folder))
        return folder

    return register


def _constant(value: Value) -> object:
    return value.value if isinstance(value, Constant) else None


@_folds("is_truthy")
def _truthy(b: Builder, operands: list[Value], _: list[Prediction]) -> Value:
    return b.truth(operands[0])


@_folds("is_falsy")
def _falsy(b: Builder, operands: list[Value], _: list[Prediction]) -> Value:
    return b.negation(b.truth(operands[0]))


@_folds("is_same")
def _same(b: Builder, operands: list[Value], _: list[Prediction]) -> Value | None:
    left, right = (classes.as_constant(b, each) for each in operands)
    kinds = [b.known(each).kind.replace("fixnum", "Integer") for each in (left, right)]
    if any(b.state.is_virtual(each) and not isinstance(each, SymbolProc) for each in (left, right)):
        return constants.number(left is right)
    if not any(b.known(each).is_open for each in (left, right)) and kinds[0] != kinds[1]:
        return constants.FALSE
    if all(isinstance(_constant(each), Symbol | ClassModel | bool | constants.Special) for each in (left, right)):
        return constants.number(_constant(left) == _constant(right))
    if right is constants.NIL:
        return b.is_kind(left, "nil")
    if all(b.known(each).kind == "fixnum" for each in (left, right)):
        return b.compute(
            operations.of_primitive("word_equal"), *(b.unbox(each, Representation.WORD, "") for each in (left, right))
        )
    return None


@_folds("is_different")
def _different(b: Builder, operands: list[Value], predicted: list[Prediction]) -> Value | None:
    same = _same(b, operands, predicted)
    return same and b.negation(same)


@_folds("is_frozen")
def _frozen(b: Builder, operands: list[Value], _: list[Prediction]) -> Value | None:
    value, known = operands[0], b.known(operands[0])
    if b.state.is_virtual(value):
        return constants.number(isinstance(value, VirtualObject) and value.frozen in b.state.slots)
    return (
        b.negation(b.emit(operations.IS_UNFROZEN, b.box(value)))
        if known.is_heap
        else None
        if known.is_open
        else constants.TRUE
    )


@_folds("string_is_chilled")
def _chilled(b: Builder, operands: list[Value], _: list[Prediction]) -> Value | None:
    value = operands[0]
    if isinstance(value, VirtualString) and (b.state.is_virtual(value) or not value.is_chilled):
        return constants.number(value.is_chilled)
    return None


@_folds("freeze", "object_freeze")
def _freeze(b: Builder, operands: list[Value], _: list[Prediction]) -> Value | None:
    if isinstance(value := operands[0], VirtualObject) and b.state.is_virtual(value):
        b.state.slots[value.frozen] = constants.TRUE
        return value
    return None


@_folds("is_leaf")
def _leaf(b: Builder, operands: list[Value], _: list[Prediction]) -> Value | None:
    known = b.known(operands[0])
    return None if known.is_open or known.kind == "String" else constants.number(not known.is_heap)


@_folds("is_strict_block", "is_lambda")
def _strict(b: Builder, operands: list[Value], _: list[Prediction]) -> Value | None:
    block = operands[0]
    if isinstance(block, Closure | SymbolProc) or block is constants.NIL:
        return constants.number(block.is_lambda if isinstance(block, Closure) else block is not constants.NIL)
    return None


@_folds("has_open_arity")
def _open_arity(b: Builder, operands: list[Value], _: list[Prediction]) -> Value | None:
    block = operands[0]
    if isinstance(block, Closure):
        return constants.number(bool(block.code.optional or block.code.rest))
    return constants.number(False) if isinstance(block, SymbolProc) or block is constants.NIL else None


@_folds("callable_code")
def _code_of(b: Builder, operands: list[Value], _: list[Prediction]) -> Value | None:
    return constants.NIL if isinstance(operands[0], SymbolProc) else None


@_folds("class_of")
def _class_of(b: Builder, operands: list[Value], predicted: list[Prediction]) -> Value | None:
    klass = b.known(operands[0]).klass or classes.settle_class(b, operands[0], predicted[0])
    return constants.module(b.program.visible_class(klass)) if klass else None


@_folds("is_kind_of")
def _kind_of(b: Builder, operands: list[Value], predicted: list[Prediction]) -> Value | None:
    value, ancestor = operands[0], _constant(classes.as_constant(b, operands[1]))
    if not isinstance(ancestor, ClassModel):
        return None
    if ancestor.is_core and ancestor.name in _STORAGE_KINDS:
        return b.is_kind(value, _STORAGE_KINDS[ancestor.name])
    if isinstance(value, Virtual) and not value.type.klass and b.state.is_virtual(value):
        return None if ancestor.is_module else constants.FALSE
    klass = classes.certain_class(b, value) or (None if ancestor.is_module else b.known(value).klass)
    if klass is None and b.atoms.missing not in predicted[0]:
        klass = classes.settle_class(b, value, predicted[0])
    if klass is None:
        return _is_instance(b, value, ancestor)
    b.assume(Assumption(Kind.ASSUME_ANCESTOR, klass=klass, expected=ancestor, is_true=klass.inherits(ancestor)))
    return constants.number(klass.inherits(ancestor))


def _is_instance(b: Builder, value: Value, klass: ClassModel) -> Value | None:
    """With no subclass in sight, a test of the very class will do, and it teaches what follows."""
    if klass.is_core or klass.is_module or klass.subclasses or klass.storage != "Object" or not b.known(value).is_open:
        return None
    is_exact = classes.has_class(b, value, klass)
    operands = is_exact, b.box(value), constants.module(klass)
    b.guard(b.emit(operations.IS_NOT_SUBCLASS_INSTANCE, *operands), f"an instance of a subclass of {klass}")
    return is_exact


@_folds("hash_lookup")
def _lookup(b: Builder, operands: list[Value], predicted: list[Prediction]) -> Value | None:
    """A Symbol or a fixnum needs no Ruby to be found."""
    if folded := _entry(constants.UNDEFINED)(b, operands, predicted):
        return folded
    expected = {atom.klass for atom in b.atoms.expected(classes.refined(b, operands[1], predicted[1]))}
    is_trusted = bool(b.program.units) and not b.function.context.follows_profile and b.atoms.bignum not in predicted[1]
    if is_trusted and expected in ({b.program.builtin["Symbol"]}, {b.atoms.word.klass}):
        b.guard(b.is_kind(operands[1], "fixnum" if b.atoms.word.klass in expected else "Symbol"), "another kind of key")
    elif b.known(operands[1]).kind not in ("Symbol", "fixnum"):
        return None
    return primitives.apply(b, table.by_c_name()["hash_lookup_by_identity"], operands, predicted, None)


def can_assume(klass: ClassModel, *names: str) -> bool:
    return not any((found := klass.lookup(name)) and found.definition.is_opaque for name in names)


def assume_lookup(b: Builder, klass: ClassModel, name: str) -> None:
    method = klass.lookup(name)
    b.assume(assumptions.method(method) if method else Assumption(Kind.ASSUME_NO_METHOD, name, klass))


@_folds("has_core_method")
def _has_core_method(b: Builder, operands: list[Value], predicted: list[Prediction]) -> Value | None:
    name = _constant(operands[1])
    if not isinstance(name, Symbol) or not (klass := classes.settle_class(b, operands[0], predicted[0])):
        return None
    if not can_assume(klass, name.name):
        return None
    assume_lookup(b, klass, name.name)
    return constants.number(b.program.has_core_method(klass, name.name))


@_folds("lacks_method")
def _lacks_method(b: Builder, operands: list[Value], _: list[Prediction]) -> Value | None:
    name, klass = _constant(operands[1]), classes.certain_class(b, operands[0])
    if not isinstance(name, Symbol) or not klass or not can_assume(klass, name.name, *MISSING_METHOD_HOOKS):
        return None
    for each in (name.name, *MISSING_METHOD_HOOKS):
        assume_lookup(b, klass, each)
    return constants.number(b.program.lacks_method(klass, name.name))


@_folds("allocate")
def allocate(b: Builder, operands: list[Value], _: list[Prediction]) -> Value | None:
    klass = _constant(classes.as_constant(b, operands[0]))
    if not isinstance(klass, ClassModel):
        return None
    if klass is b.program.builtin["Array"] or klass is b.program.builtin["Hash"]:
        primitive = operations.of_primitive(f"{klass.name.lower()}_new").primitive
        assert primitive
        return primitives.apply(b, primitive, [constants.number(0)] * len(primitive.parameters), [], None)
    return classes.new_object(b, klass)


@_folds("record_size")
def _record_size(b: Builder, operands: list[Value], _: list[Prediction]) -> Value | None:
    klass = b.known(operands[0]).klass
    return constants.number(len(records.members(klass))) if klass and classes.layout(b, klass) else None


@_folds("slot_get")
def _slot_get(b: Builder, operands: list[Value], predicted: list[Prediction]) -> Value | None:
    klass, index = b.known(operands[0]).klass, _constant(operands[1])
    names = classes.layout(b, klass) if klass else []
    return (
        classes.get_ivar(b, operands[0], names[index], predicted[0])
        if isinstance(index, int) and 0 <= index < len(names)
        else None
    )


def _virtual_items(b: Builder, value: Value) -> list[Value] | None:
    if isinstance(value, VirtualArray | VirtualHash) and b.state.is_virtual(value):
        return [b.state.slots[slot] for slot in value.slots]
    return None


@_folds("array_length", "hash_size")
def _length(b: Builder, operands: list[Value], _: list[Prediction]) -> Value | None:
    items = _virtual_items(b, operands[0])
    return None if items is None else constants.number(len(items))


@_folds("array_is_empty")
def _is_empty(b: Builder, operands: list[Value], _: list[Prediction]) -> Value | None:
    items = _virtual_items(b, operands[0])
    return None if items is None else constants.number(not items)


@_folds("array_at")
def _element(b: Builder, operands: list[Value], _: list[Prediction]) -> Value | None:
    items, index = _virtual_items(b, operands[0]), _constant(operands[1])
    if items is None or type(index) is not int or not isinstance(operands[0], VirtualArray):
        return None
    return items[index] if -len(items) <= index < len(items) else constants.NIL


@_folds("array_get")
def _chosen_element(b: Builder, operands: list[Value], predicted: list[Prediction]) -> Value | None:
    """A loop over a short literal picks among its items, so that the literal is never allocated."""
    items = _virtual_items(b, operands[0])
    if (
        not items
        or isinstance(operands[1], Constant)
        or len(items) > _CHOICE_LIMIT
        or any(map(b.state.is_virtual, items))
    ):
        return _element(b, operands, predicted)
    index = b.unbox(operands[1], Representation.WORD, "not a word")
    expected = b.atoms.expected(NOTHING.union(*(atom.field("elements").types for atom in predicted[0])))
    wanted = {frozenset([b.atoms.word]): types.WORD, frozenset([b.atoms.float]): types.FLOAT}.get(expected, types.ANY)
    *others, chosen = (b.convert(item, wanted, "an element of another type") for item in items)
    for position, item in enumerate(others):
        is_it = b.emit(operations.of_primitive("word_equal"), index, constants.number(position))
        chosen = b.emit(operations.choose(wanted), is_it, item, chosen)
    return chosen


def _entry(missing: Value, present: Value | None = None) -> Folder:
    def fold(b: Builder, operands: list[Value], _: list[Prediction]) -> Value | None:
        holder, items, key = operands[0], _virtual_items(b, operands[0]), _constant(operands[1])
        if items is None or not isinstance(key, Symbol) or not isinstance(holder, VirtualHash):
            return None
        return present or items[holder.names.index(key.name)] if key.name in holder.names else missing

    return fold


FOLDERS |= {
    "hash_try_get": _entry(constants.NIL),
    "hash_try_has_key": _entry(constants.FALSE, constants.TRUE),
}


@_folds("word_power")
def _square(b: Builder, operands: list[Value], predicted: list[Prediction]) -> Value | None:
    multiply = operations.of_primitive("word_multiply").primitive
    is_square = _constant(operands[1]) == 2 and UNKNOWN not in predicted[0] and not isinstance(operands[0], Constant)
    return primitives.apply(b, multiply, [operands[0]] * 2, predicted, None) if is_square and multiply else None


def _with_floats(name: str, conversion: str) -> Folder:
    """An operator on numbers of several kinds, among which are Floats."""

    def fold(b: Builder, operands: list[Value], predicted: list[Prediction]) -> Value | None:
        atoms, by_name = b.atoms, table.by_c_name()
        kinds = [
            atoms.expected(classes.refined(b, *each)) - {atoms.nil} for each in zip(operands, predicted, strict=False)
        ]
        if not any(atoms.float in each for each in kinds):
            return None
        if {atoms.float} not in kinds or not all(each <= {atoms.word, atoms.float} for each in kinds):
            return primitives.apply(b, by_name[f"real_{name}"], operands, predicted, None)
        floats = [
            value if kind == {atoms.float} else primitives.apply(b, by_name[conversion], [value], [kind], None)
            for value, kind in zip(operands, kinds, strict=True)
        ]
        return primitives.apply(b, by_name[f"float_{name}"], floats, predicted, None)

    return fold


FOLDERS |= {f"number_{name}": _with_floats(name, "real_to_float") for name in ("add", "subtract", "multiply", "divide")}
FOLDERS |= {
    f"number_{name}": _with_floats(name, "real_to_exact_float")
    for name in ("less", "less_or_equal", "greater", "greater_or_equal")
}
