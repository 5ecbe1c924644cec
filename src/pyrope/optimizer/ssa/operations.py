"""Every SSA operation as data: its C template, its operand types, its effects and how it can fail.

Primitives are operations too, derived from their declarations. Passes decide what is safe from these properties.
"""

from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache

from pyrope.analysis.program.introspection import NEED_CALLER
from pyrope.optimizer.ssa import types
from pyrope.optimizer.ssa.types import ANY, BOOL, FLOAT, NOTHING, SMALL_WORD, WORD, Representation, Type
from pyrope.vm.primitives import table
from pyrope.vm.primitives.table import Effect, Primitive


class Failure(Enum):
    NONE = auto()
    GUARD = auto()  # the C is a condition, and it exits if that is false
    PARTIAL = auto()  # the C is a condition that sets `{out}`. It exits if that is false, or else `succeeded` tells.
    RAISES = auto()  # it exits if the C gives UNWIND
    CALL = auto()  # it runs Ruby code: it also exits if the function's assumptions have broken meanwhile
    DIRECT = auto()  # a call of another native function, which gives an outcome


# Parts of the heap. The slots of one name, such as "@x", are a part too.
Locations = frozenset[str]
NOWHERE: Locations = frozenset()
CLASSES: Locations = frozenset(["class"])
ALL_DATA: Locations = frozenset(["*"])  # everything but the classes
EVERYWHERE: Locations = ALL_DATA | CLASSES
FROZEN: Locations = frozenset(["frozen"])
CHILLED: Locations = frozenset(["chilled"])
VARIABLES: Locations = frozenset(["variables"])
GLOBALS: Locations = frozenset(["globals"])


def overlap(a: Locations, b: Locations) -> bool:
    return not a.isdisjoint(b) or ("*" in a and not b <= CLASSES) or ("*" in b and not a <= CLASSES)


@dataclass(frozen=True, eq=False, slots=True)
class Operation:
    """In `c`, `{0}` is an operand, and `{frame}` the Frame.

    The operands after the declared ones are `{rest}`, an array of `{count}`; or `{arguments}`, each after a comma.
    """

    name: str
    c: str
    operands: tuple[Representation, ...]
    result: Type = NOTHING
    reads: Locations = NOWHERE
    writes: Locations = NOWHERE
    failure: Failure = Failure.NONE
    allocates: bool = False
    is_volatile: bool = False
    proves: Type | None = None  # of its first operand, when it is true
    loaded_by: "Operation | None" = None  # of a store: what gives its last operand back, from its others
    primitive: Primitive | None = None
    guarded_c: str = ""  # of a condition with several steps: the same, where each is all but sure to pass

    @property
    def is_repeatable(self) -> bool:
        """Whether doing it again gives the same result and nothing else, while what it reads is unchanged."""
        return not (self.writes or self.allocates or self.is_volatile) and self.failure in (
            Failure.NONE,
            Failure.GUARD,
            Failure.PARTIAL,
        )

    def __repr__(self) -> str:
        return self.name


_V, _W, _F, _B, _DATA = (
    Representation.BOXED,
    Representation.WORD,
    Representation.FLOAT,
    Representation.BOOL,
    Representation.NONE,
)


def _call(name: str, c: str, *operands: Representation, result: Type = ANY) -> Operation:
    return Operation(name, c, operands, result, EVERYWHERE, EVERYWHERE, Failure.CALL)


def _new(name: str, c: str, kind: str, *operands: Representation) -> Operation:
    return Operation(name, f"(VALUE){c}", operands, types.boxed(kind), allocates=True)


PARAMETER = Operation("parameter", "", ())
PHI = Operation("phi", "", ())
GUARD = Operation("guard", "{0}", (_B,), failure=Failure.GUARD)
POLL = Operation("poll", "!must_attend()", (), failure=Failure.GUARD, is_volatile=True)
# Where the core is atomic. It fails only for a full stack or heap, so other interrupts wait at no cost.
URGENT_POLL = Operation("urgent_poll", "!must_attend_urgently()", (), failure=Failure.GUARD, is_volatile=True)
POLL_AT_ENTRY = Operation("poll_at_entry", POLL.c, (), failure=Failure.GUARD, is_volatile=True)
URGENT_POLL_AT_ENTRY = Operation("urgent_poll_at_entry", URGENT_POLL.c, (), failure=Failure.GUARD, is_volatile=True)
SUCCEEDED = Operation("succeeded", "", (), BOOL)
NOT = Operation("not", "!{0}", (_B,), BOOL)

BOX_FIXNUM = Operation("box_fixnum", "box_fixnum({0})", (_W,), types.boxed("fixnum"))
BOX_WORD = Operation("box_word", "box_word({0})", (_W,), types.boxed("Integer"))
BOX_FLOAT = Operation("box_float", "box_float({0})", (_F,), types.boxed("Float"))
BOX_BOOL = Operation("box_bool", "box_bool({0})", (_B,), types.boxed("boolean"))
BOXINGS = (BOX_FIXNUM, BOX_WORD, BOX_FLOAT, BOX_BOOL)
UNBOX_FIXNUM = Operation("unbox_fixnum", "unbox_fixnum({0})", (_V,), SMALL_WORD)
UNBOX_FLOAT = Operation("unbox_float", "unbox_float({0})", (_V,), FLOAT)
FITS_FIXNUM = Operation("fits_fixnum", "fits_fixnum({0})", (_W,), BOOL, proves=SMALL_WORD)


def _header_test(name: str, c: str, *more: Representation) -> Operation:
    """Unless it is told, the C compiler takes few values for objects, and so what follows a few tests for cold."""
    guarded = f"LIKELY(!({{0}} & 7)) && LIKELY({{0}} != FALSE_VALUE) && LIKELY({c})"
    return Operation(name, f"USUALLY(is_heap({{0}})) && {c}", (_V, *more), BOOL, guarded_c=guarded)


HAS_CLASS = replace(_header_test("has_class", "header_of({0})->class_id == {1}", _DATA), reads=CLASSES)
STILL_HAS_CLASS = Operation("has_class", "header_of({0})->class_id == {1}", (_V, _DATA), BOOL, reads=CLASSES)
# An instance's singleton class has its class's metaclass in its header too, so only identity tells a class.
IS_MODULE = Operation("is_the_module_of", "{0} == (VALUE)class_table[{1} - 1]", (_V, _DATA), BOOL)
# Given whether it is a direct instance of a class, and then the value and that class.
IS_NOT_SUBCLASS_INSTANCE = Operation(
    "is_not_subclass_instance", "{0} || !is_subclass_instance({1}, (Module *){2})", (_B, _V, _V), BOOL, reads=CLASSES
)
IS_UNFROZEN = Operation("is_unfrozen", "!(header_of({0})->flags & FLAG_FROZEN)", (_V,), BOOL, reads=FROZEN)
# Clears the flag of a chilled String. False if that needs a warning.
ALLOW_CHANGE = Operation("allow_change", "try_allow_change(header_of({0}))", (_V,), BOOL, reads=FROZEN, writes=CHILLED)
IS_POSITIONAL = Operation("is_positional", "!stands_for_keywords({0})", (_V,), BOOL, reads=ALL_DATA)
IS_DEFINED = Operation("is_defined", "{0} != UNDEFINED", (_V,), BOOL)
OR_NIL = Operation("or_nil", "or_nil({0})", (_V,), ANY)
READ_CONSTANT = Operation("constant", "{0}", (_V,), ANY)

NEW_OBJECT = _new(
    "new_object", "object_from({0}, {1}, {2}, {3}, {4}, {rest}, {count})", "Object", _DATA, _W, _B, _W, _W
)
FLOAT_BITS = Operation("float_bits", "float_bits({0})", (_F,), ANY)  # no value: only for a raw slot of NEW_OBJECT
NEW_ARRAY = _new("new_array", "array_from({rest}, {count})", "Array")
NEW_PLAIN_HASH = _new("new_hash", "hash_from_symbols({rest}, {count})", "Hash")
NEW_STRING = _new("new_string", "string_from_literal((String *){0}, false)", "String", _V)
NEW_CHILLED_STRING = _new("new_chilled_string", "string_from_literal((String *){0}, true)", "String", _V)
NEW_PROC = _new("new_proc", "proc_with((Environment *){0}, (Code *){1}, {2})", "Proc", _V, _V, _W)
NEW_ENVIRONMENT = _new("new_environment", "environment_without((Callable *){0}, {1}, {2})", "Environment", _V, _V, _W)
NEW_JUMP = _new("new_jump", "jump_new({0}, {1}, {2})", "Jump", _W, _V, _V)

# What is unwinding: an exception or a Jump. Raising may have run any Ruby.
PENDING = Operation("pending", "context.pending", (), ANY, EVERYWHERE, EVERYWHERE)
SET_PENDING = Operation("set_pending", "context.pending = {0}", (_V,), writes=frozenset(["pending"]))
FAIL_CALL = Operation("fail_call", "native_boxed_result = UNWIND", (), writes=frozenset(["pending"]))
IS_JUMP = Operation("is_jump", "has_type({0}, TYPE_JUMP)", (_V,), BOOL)
JUMPS_TO = Operation("jumps_to", "jumps_to({0}, {1}, {2})", (_V, _W, _V), BOOL)
JUMP_VALUE = Operation("jump_value", "((Jump *){0})->value", (_V,), ANY, is_volatile=True)
# Given the function's own block. They are nil where the jump is a LocalJumpError.
BREAK_TARGET = Operation("break_target", "break_target(caller, (Callable *){0})", (_V,), ANY, is_volatile=True)
RETURN_TARGET = Operation("return_target", "return_target(caller, (Callable *){0})", (_V,), ANY, is_volatile=True)

CAPTURE = Operation("capture", "(VALUE)frame_capture(vm_frame)", (), types.boxed("Environment"))
# Given its link. A method that is defined again from the same block keeps its assumption, but has other variables.
CURRENT_METHOD = Operation("current_method", "{0}", (_V,), types.boxed("Callable"), is_volatile=True)
CALLEE_OF = Operation("callee_of", "(VALUE)((Environment *){0})->callee", (_V,), types.boxed("Callable"))
OUTER_OF = Operation("outer_of", "(VALUE)((Callable *){0})->outer", (_V,), types.boxed("Environment"))
LEXICAL_OF = Operation("lexical_of", "(VALUE)((Callable *){0})->lexical", (_V,), types.boxed("Lexical"))
LOAD_VARIABLE = Operation("load_variable", "((Environment *){0})->registers[{1}]", (_V, _W), ANY, reads=VARIABLES)
STORE_VARIABLE = Operation(
    "store_variable", "environment_set((Environment *){0}, {1}, {2})", (_V, _W, _V), writes=VARIABLES
)
CLOSE_ENVIRONMENT = Operation("close_environment", "environment_close((Environment *){0})", (_V,), writes=VARIABLES)
CLOSE_PROC = Operation("close_proc", "proc_close((Proc *){0})", (_V,), writes=VARIABLES)
REIFY_PROC = Operation("reify_proc", "header_of({0})->detail |= PROC_REIFIED", (_V,), writes=VARIABLES)
IS_STRICT = Operation("is_strict", "header_of({0})->detail & CALLABLE_STRICT", (_V,), BOOL)
GET_FRAME_LOCAL = Operation(
    "get_frame_local", "frame_local_get((Environment *){0}, {1})", (_V, _W), ANY, reads=VARIABLES
)
SET_FRAME_LOCAL = Operation(
    "set_frame_local", "frame_local_set((Environment *){0}, {1}, {2})", (_V, _W, _V), writes=VARIABLES
)
SHOW_ENVIRONMENT = Operation("show_environment", "frame.environment = (Environment *){0}", (_V,), writes=VARIABLES)

IS_PLAIN_GLOBAL = Operation(
    "is_plain_global", "global_is_plain((Global *){0})", (_V,), BOOL, reads=frozenset(["hooks"])
)
LOAD_GLOBAL = Operation("load_global", "((Global *){0})->cell->value", (_V,), ANY, reads=GLOBALS)
STORE_GLOBAL = Operation(
    "store_global", "((Global *){0})->cell->value = {1}", (_V, _V), writes=GLOBALS, loaded_by=LOAD_GLOBAL
)
LOAD_CACHED = Operation("load_cached", "code_cached((Code *){0}, {1})", (_V, _W), ANY, reads=GLOBALS)
STORE_CACHED = Operation("store_cached", "code_cache((Code *){0}, {1}, {2})", (_V, _W, _V), writes=GLOBALS)
GET_IVAR = Operation("get_ivar", "ivar_get_cached({0}, {1}, {2})", (_V, _V, _DATA), ANY, reads=EVERYWHERE)
SET_IVAR = Operation(
    "set_ivar",
    "ivar_set_cached({frame}, {0}, {1}, {2}, {3})",
    (_V, _V, _V, _DATA),
    ANY,
    EVERYWHERE,
    ALL_DATA,
    Failure.RAISES,
)
INTERPOLATE = Operation(
    "interpolate",
    "string_interpolate({frame}, string_encoding((String *){0}), {rest}, {count})",
    (_V,),
    types.boxed("String"),
    reads=frozenset(["String"]),
    failure=Failure.RAISES,
    allocates=True,
)

NEEDS_CALLER = Operation(
    "needs_caller", f'names_frame_reader({{0}}, " {" ".join(sorted(NEED_CALLER))} ")', (_V,), BOOL, reads=ALL_DATA
)
SEND = _call("send", "call_site({frame}, {0}, {1}, {count}, {rest}, {2}, {3})", _DATA, _V, _V, _V)
SUPER = _call("super", "call_super({frame}, (Environment *){1}, {0}, {count}, {rest}, {2})", _DATA, _V, _V)
YIELD = _call("yield", "yield_site({frame}, {0}, {1}, {count}, {rest})", _DATA, _V)
TO_BLOCK = _call("to_block", "to_block({frame}, {0})", _V)
STRINGIFY = _call("stringify", "stringify({frame}, {0}, {1})", _V, _DATA)
NEW_HASH = _call("new_hash", "hash_from({frame}, {rest}, {count})", result=types.boxed("Hash"))
NEW_RANGE = _call("new_range", "range_new({frame}, {0}, {1}, {2})", _V, _V, _B, result=types.boxed("Object"))
GET_GLOBAL = _call("get_global", "global_get({frame}, (Global *){0})", _V)
SET_GLOBAL = _call("set_global", "global_set({frame}, (Global *){0}, {1})", _V, _V)
GET_SCOPED_CONSTANT = _call("get_scoped_constant", "scoped_constant_get_cached({frame}, {0}, {1}, {2})", _V, _V, _DATA)
CALL_DIRECT = Operation("call", "", (_DATA,), ANY, EVERYWHERE, EVERYWHERE, Failure.DIRECT)
CALL_RUNNING_NO_RUBY = Operation("call", "", (_DATA,), ANY, EVERYWHERE, ALL_DATA, Failure.DIRECT)


@cache
def has_type(kind: str) -> Operation:
    test = _header_test(f"is_{kind.lower()}", f"header_of({{0}})->type == TYPE_{kind.upper()}")
    return replace(test, proves=types.boxed(kind))


@cache
def has_plain(method: str) -> Operation:
    """`method` is one of runtime/object/plain_methods.h."""
    return Operation(f"has_{method.lower()}", f"has_plain({{0}}, {method})", (_V,), BOOL, reads=EVERYWHERE)


@cache
def send_query(function: str) -> Operation:
    """A send that first tries a function of runtime/vm/queries.h."""
    return replace(SEND, c=f"ANSWER_OR({function}({{1}}{{arguments}}), {SEND.c})")


@cache
def choose(result: Type) -> Operation:
    return Operation("choose", "{0} ? {1} : {2}", (_B, result.representation, result.representation), result)


@cache
def load_slot(name: str) -> Operation:
    """Gives `undefined` for a slot that was never assigned."""
    return Operation(f"load {name}", "((Object *){0})->slots[{1}]", (_V, _W), ANY, reads=frozenset([name]))


@cache
def store_slot(name: str) -> Operation:
    return Operation(
        f"store {name}",
        "store_reference((Object *){0}, &((Object *){0})->slots[{1}], {2})",
        (_V, _W, _V),
        writes=frozenset([name]),
        loaded_by=load_slot(name),
    )


# Given what the slot holds now. It only touches the object's shape, which no other operation here looks at.
PREPARE_SLOT = Operation(
    "prepare_slot",
    "slot_prepare_if_unassigned((Object *){0}, {1}, {2})",
    (_V, _W, _V),
    writes=frozenset(["shape"]),
)
# Given whether the slot holds a number.
PREPARE_RAW_SLOT = replace(
    PREPARE_SLOT, c="if (UNLIKELY(!{2})) slot_assign_first((Object *){0}, {1})", operands=(_V, _W, _B)
)


@cache
def load_raw_slot(name: str) -> Operation:
    """Gives a NaN unless the slot holds some other Float."""
    return replace(load_slot(name), c=f"float_from_bits({load_slot(name).c})", result=FLOAT)


@cache
def store_raw_slot(name: str, representation: Representation) -> Operation:
    is_bare = representation is _F
    return replace(
        store_slot(name),
        c=f"raw_slot_store{'_float' * is_bare}((Object *){{0}}, {{1}}, {{2}})",
        operands=(_V, _W, representation),
        loaded_by=load_raw_slot(name) if is_bare else None,
    )


_CONTAINERS = ("Array *", "String *", "Hash *")
_NUMBERS = ("long", "Word", "double", "bool")
# With one of these a primitive may change what assumptions rest on, or a frame's variables.
_SENSITIVE = ("Module *", "Method *", "Code *", "Lexical *", "Environment *")
_TOUCHED = {"frozen": FROZEN, "globals": GLOBALS, "everything": EVERYWHERE}


def _locations(primitive: Primitive) -> Locations:
    if primitive.touches:
        return _TOUCHED[primitive.touches]
    given = [parameter.type for parameter in primitive.parameters]
    containers = frozenset(each.removesuffix(" *") for each in given if each in _CONTAINERS)
    if primitive.effect is Effect.WRITES:
        return (
            containers | (NOWHERE if primitive.is_inline else FROZEN)
            if containers and given[0] in _CONTAINERS
            else ALL_DATA
        )
    return containers if containers and all(each in _CONTAINERS + _NUMBERS for each in given) else EVERYWHERE


def _result_type(primitive: Primitive) -> Type:
    stated = {flow.source for flow in primitive.flows if flow.target == "result"}
    if primitive.result == "VALUE" and stated in ({"long"}, {"bool"}):
        return types.boxed("fixnum" if "long" in stated else "boolean")
    return types.of_c_type(primitive.result)


@cache
def of_primitive(c_name: str) -> Operation:
    primitive = table.by_c_name()[c_name]
    given = [parameter.type for parameter in primitive.parameters]
    arguments = ["{frame}"] * primitive.takes_frame
    arguments += [
        f"({c_type}){{{index}}}" if c_type.endswith("*") else f"{{{index}}}" for index, c_type in enumerate(given)
    ]
    c = f"{c_name}({', '.join(arguments + ['{out}'] * primitive.is_partial)})"
    if primitive.result.endswith("*") and not primitive.is_partial:
        c = f"or_unwind({c})" if primitive.takes_frame else f"(VALUE){c}"
    operands = tuple(types.of_c_type(each).representation for each in given)
    result, effect = _result_type(primitive), primitive.effect
    is_sensitive = "Environment *" in given or (effect is Effect.WRITES and any(each in _SENSITIVE for each in given))
    if primitive.is_leaf:
        return Operation(c_name, c, operands, result, EVERYWHERE, ALL_DATA, Failure.RAISES, primitive=primitive)
    if effect is Effect.CALLS or is_sensitive:
        return Operation(c_name, c, operands, result, EVERYWHERE, EVERYWHERE, Failure.CALL, primitive=primitive)
    locations = NOWHERE if effect is Effect.PURE else _locations(primitive)
    tested = primitive.tests and {"long": "fixnum", "double": "Float", "Bignum": "Integer"}.get(
        primitive.tests, primitive.tests
    )
    return Operation(
        c_name,
        c,
        operands,
        result,
        reads=locations,
        writes=locations if effect is Effect.WRITES else NOWHERE,
        failure=Failure.PARTIAL if primitive.is_partial else Failure.NONE,
        allocates=effect is Effect.ALLOCATES,
        proves=types.boxed(tested) if tested else None,
        primitive=primitive,
    )


# What a `word_` primitive comes to when it cannot fail, and its operands have no sign to correct for.
UNCHECKED = {
    name: Operation(f"unchecked_{name}", c, (_W, _W), WORD)
    for name, c in {
        "add": "{0} + {1}",
        "subtract": "{0} - {1}",
        "multiply": "{0} * {1}",
        "divide": "(unsigned long){0} / {1}",
        "modulo": "(unsigned long){0} % {1}",
        "shift_left": "(unsigned long){0} << {1}",
        "shift_right": "{0} >> {1}",
    }.items()
}

# (a * b + c) % m in 128 bits; and arithmetic of which only the low bits are wanted.
MULTIPLY_MODULO = Operation(
    "multiply_modulo", "word_multiply_modulo({0}, {1}, {2}, {3}, {out})", (_W,) * 4, WORD, failure=Failure.PARTIAL
)
WRAPPING = {
    name: replace(UNCHECKED[name], name=f"wrapping_{name}") for name in ("add", "subtract", "multiply", "shift_left")
}
