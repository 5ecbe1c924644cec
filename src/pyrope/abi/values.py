"""How a Ruby value is laid out in a word, and an object's header. runtime/value.h explains the scheme."""

from enum import IntEnum
from typing import Final, NamedTuple

from pyrope.abi.enums import shared

FALSE_BITS: Final = 0x00
NIL_BITS: Final = 0x04
UNWIND_BITS: Final = 0x0C
TRUE_BITS: Final = 0x14
UNDEFINED_BITS: Final = 0x1C
SYMBOL_TAG: Final = 0x24

# Added to a Float's bits before they are rotated into a tag.
FLOAT_OFFSET: Final = 0x280 << 52

FLAG_FROZEN: Final = 1
FLAG_BARRIER: Final = 2  # old, and not yet in the remembered set
FLAG_EXTRAS: Final = 4  # has instance variables outside its slots
FLAG_SHARED: Final = 8  # an Array whose buffer others read too
FLAG_CHILLED: Final = 16  # see runtime/string/chilled.h
FLAG_FROM_SYMBOL: Final = 32  # a String that `Symbol#to_s` made
# An object with a C extension's data after its slots; a String or an Array that an extension may write in place.
FLAG_C_ACCESS: Final = 128


@shared("TYPE_")
class Type(IntEnum):
    NONE = 0  # an Environment that is still on the stack; or, of a class, that it cannot be allocated
    OBJECT = 1
    STRING = 2
    ARRAY = 3
    HASH = 4
    BIGNUM = 5
    FLOAT = 6
    PROC = 7
    MODULE = 8
    METHOD = 9
    CODE = 10
    UNIT = 11
    LEXICAL = 12
    ENVIRONMENT = 13
    JUMP = 14
    FOREIGN = 15


class BuiltinClass(NamedTuple):
    name: str
    superclass: str | None
    allocates: Type


# The classes that exist before any Ruby has run.
BUILTIN_CLASSES: Final = [
    BuiltinClass("BasicObject", None, Type.OBJECT),
    BuiltinClass("Object", "BasicObject", Type.OBJECT),
    BuiltinClass("Module", "Object", Type.MODULE),
    BuiltinClass("Class", "Module", Type.MODULE),
    BuiltinClass("NilClass", "Object", Type.NONE),
    BuiltinClass("TrueClass", "Object", Type.NONE),
    BuiltinClass("FalseClass", "Object", Type.NONE),
    BuiltinClass("Numeric", "Object", Type.OBJECT),
    BuiltinClass("Integer", "Numeric", Type.NONE),
    BuiltinClass("Float", "Numeric", Type.NONE),
    BuiltinClass("Symbol", "Object", Type.NONE),
    BuiltinClass("String", "Object", Type.STRING),
    BuiltinClass("Array", "Object", Type.ARRAY),
    BuiltinClass("Hash", "Object", Type.HASH),
    BuiltinClass("Range", "Object", Type.OBJECT),
    BuiltinClass("Proc", "Object", Type.NONE),
    BuiltinClass("Exception", "Object", Type.OBJECT),
]

# The class ids that every program has, in order. A metaclass's id follows that of its class.
FIXED_CLASS_IDS: Final = [
    "CLASS_None",
    *(f"{kind}_{each.name}" for each in BUILTIN_CLASSES for kind in ("CLASS", "METACLASS")),
    "CLASS_Hidden",  # of the runtime's own objects, and of `undefined`
    "METACLASS_Hidden",
    "CLASS_Internal",
    "CLASS_Runtime",
    "METACLASS_Runtime",
    "CLASS_Main",  # the singleton class of the top level's `self`
]
FIRST_PREDICTED_CLASS: Final = len(FIXED_CLASS_IDS)


def class_id(name: str) -> int:
    return FIXED_CLASS_IDS.index(f"CLASS_{name}")
