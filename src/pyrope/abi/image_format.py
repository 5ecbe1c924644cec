"""The numbers in a unit image, as docs/bytecode.md lays it out."""

from typing import Final

# Part of the core library: its operators ignore redefinition, and it sees the `Internal` namespace.
UNIT_CORE: Final = 1
# From this bit up, the flags hold the index of the string that names the source's encoding, or zero for UTF-8.
UNIT_ENCODING_SHIFT: Final = 8

SELF_REGISTER: Final = 0
BLOCK_REGISTER: Final = 1
FIRST_LOCAL_REGISTER: Final = 2
NO_REGISTER: Final = -1

KIND_FILE: Final = 0
KIND_METHOD: Final = 1
KIND_BLOCK: Final = 2
KIND_CLASS_BODY: Final = 3
KIND_EVAL: Final = 4

# A block whose parameters take a single Array argument apart: `|a, b|`, `|a,|`, but not `|a|` or `|*a|`.
CODE_SPREADS_ARRAY: Final = 1
# Declared `**nil`.
CODE_REFUSES_KEYWORDS: Final = 2
# The body of a `for` whose target is not one local. Reflection shows its parameters as `|*|`, as CRuby's are.
CODE_SHOWN_AS_REST: Final = 4
# Left out of backtraces, like the helpers of the core library.
CODE_HIDDEN: Final = 8
# A block whose one, unnamed parameter is `it`.
CODE_IT_PARAMETER: Final = 16
# A method with `Primitive.attr! :inline`, and one with `:leaf`.
CODE_INLINE: Final = 32
CODE_LEAF: Final = 64
# A method with no `yield`, `super` or block parameter. Giving it a block earns a warning.
CODE_IGNORES_BLOCK: Final = 128

HANDLER_RESCUE: Final = 0
HANDLER_ENSURE: Final = 1
HANDLER_BREAK: Final = 2

# Where TracePoint's events are: a statement, the end of the parameters' defaults, a `rescue` clause that has matched,
# and a `return` that is written out.
MARK_LINE: Final = 0
MARK_START: Final = 1
MARK_RESCUE: Final = 2
MARK_RETURN: Final = 3
MARK_KIND_COUNT: Final = 4

SPECIAL_NIL: Final = 0
SPECIAL_FALSE: Final = 1
SPECIAL_TRUE: Final = 2
SPECIAL_UNDEFINED: Final = 3

# The receiver is implicit or a literal `self`, so private methods can be reached.
CALL_FUNCTIONAL: Final = 1
# A bare name that could have been a variable.
CALL_VARIABLE: Final = 2
# The first argument is an Array of all the positional arguments. The call does not keep or change it.
CALL_SPLAT: Final = 4
# The last argument is a Hash of keywords, dropped if it is empty. The call does not keep or change it.
CALL_KEYWORD_SPLAT: Final = 8
# A `super` with no argument list, which is an error inside `define_method`.
CALL_IMPLICIT_SUPER: Final = 16
# Written in the core, which does not see what users do to the built-in classes.
CALL_FROM_CORE: Final = 32

OPEN_CLASS: Final = 0
OPEN_MODULE: Final = 1
OPEN_SINGLETON_CLASS: Final = 2

FRAME_LAST_MATCH: Final = 0
FRAME_LAST_LINE: Final = 1
FRAME_FLIP_FLOPS: Final = 2
