"""The numbers in the runtime's own objects: methods, constants, Procs, jumps and frames."""

from enum import IntEnum
from typing import Final

from pyrope.abi.enums import shared


@shared("METHOD_")
class MethodKind(IntEnum):
    RUBY = 0  # from `def`
    BLOCK = 1  # from `define_method`; its data is the Proc, or the Symbol to give to `method_missing`
    READER = 2  # its data is the instance variable's name
    WRITER = 3
    BUILTIN = 4  # an Entry in C; its data is its name, as `method_new_builtin` takes it
    UNDEFINED = 5  # from `undef`: lookup stops here, and fails
    INHERITED = 6  # only changes the visibility of the next method of that name


@shared("VISIBILITY_")
class Visibility(IntEnum):
    PUBLIC = 0
    PROTECTED = 1
    PRIVATE = 2
    MODULE_FUNCTION = 3


@shared("JUMP_")
class JumpKind(IntEnum):
    BREAK = 0
    RETURN = 1
    THROW = 2


CONSTANT_PRIVATE: Final = 1
CONSTANT_DEPRECATED: Final = 2
CONSTANT_CORE_AUTOLOAD: Final = 4
# Added to one of the core's modules, where it must not hide a constant from the core.
CONSTANT_FROM_USER: Final = 8

# In the header of a Callable.
CALLABLE_STRICT: Final = 1  # a method or a lambda: checks its arity, and `return` stops here
PROC_CLOSED: Final = 2  # the call that it was attached to has returned
PROC_REIFIED: Final = 4  # was passed with `&`, so it is not a literal block

# Set at run time, beside the CODE_ flags of the image.
CODE_RUBY2_KEYWORDS: Final = 0x1000

# How many of an object's slots may hold bare doubles.
RAW_SLOT_LIMIT: Final = 62

# Of the innermost frame that is not the core's, a native Frame may hold the Environment that has its `$~`, or its own.
SHOWS_NOTHING: Final = 0
SHOWS_HOME: Final = 1
SHOWS_OWN: Final = 2
