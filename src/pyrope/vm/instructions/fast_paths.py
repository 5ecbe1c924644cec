"""Fast paths: calls such as `Integer#+` and `Array#[]` that run as one primitive, unless the method is redefined.

The VM gets a handler for each name and argument count, which tests the operands against that name's entries in order.
The optimizer picks the entry that fits the operands' types. In both, a primitive that cannot give the result, as on
overflow, falls back to calling the method.
"""

from dataclasses import dataclass
from functools import cache

# An operand is the name of a built-in class, whose direct instances it stands for, or one of these.
WORD = "Integer"  # one that fits a machine word
FLOAT = "Float"
ANY = "any"

# What a WORD goes through when the primitive takes a double.
ROUNDED = "word_to_float"
EXACT = "word_to_exact_float"


@dataclass(frozen=True)
class FastPath:
    name: str
    operands: tuple[str, ...]  # the receiver first
    primitive: str  # its C name
    conversion: str = ROUNDED


def _numeric(name: str, operation: str, conversion: str) -> list[FastPath]:
    mixed = [(FLOAT, FLOAT), (FLOAT, WORD), (WORD, FLOAT)]
    return [
        FastPath(name, (WORD, WORD), f"word_{operation}"),
        *(FastPath(name, operands, f"float_{operation}", conversion) for operands in mixed),
    ]


_ARITHMETIC = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide"}
_COMPARISONS = {
    "<": "less",
    "<=": "less_or_equal",
    ">": "greater",
    ">=": "greater_or_equal",
    "==": "equal",
    "===": "equal",
    "!=": "unequal",
}
_WORD_BINARY = {
    "%": "modulo",
    "&": "and",
    "|": "or",
    "^": "xor",
    "<<": "shift_left",
    ">>": "shift_right",
    "**": "power",
    "<=>": "compare",
}
_WORD_UNARY = {
    "-@": "negate",
    "~": "not",
    "abs": "abs",
    "succ": "successor",
    "zero?": "is_zero",
    "even?": "is_even",
    "odd?": "is_odd",
    "to_f": "to_float",
}
_COMPARED_BY_IDENTITY = ["Symbol", "NilClass", "TrueClass", "FalseClass"]

FAST_PATHS: list[FastPath] = [
    *(path for name, operation in _ARITHMETIC.items() for path in _numeric(name, operation, ROUNDED)),
    *(path for name, operation in _COMPARISONS.items() for path in _numeric(name, operation, EXACT)),
    *(FastPath(name, (WORD, WORD), f"word_{operation}") for name, operation in _WORD_BINARY.items()),
    *(FastPath(name, (WORD,), f"word_{operation}") for name, operation in _WORD_UNARY.items()),
    FastPath("-@", (FLOAT,), "float_negate"),
    FastPath("abs", (FLOAT,), "float_abs"),
    FastPath("to_i", (FLOAT,), "float_to_word"),
    *(FastPath(name, (kind, ANY), "is_same") for name in ("==", "===") for kind in _COMPARED_BY_IDENTITY),
    *(FastPath("!=", (kind, ANY), "is_different") for kind in _COMPARED_BY_IDENTITY),
    *(FastPath(name, ("String", "String"), "string_equal") for name in ("==", "===")),
    FastPath("!", (ANY,), "is_falsy"),
    FastPath("nil?", (ANY,), "is_nil"),
    FastPath("[]", ("Array", WORD), "array_at"),
    FastPath("[]", ("Hash", ANY), "hash_try_get"),
    FastPath("[]", (WORD, WORD), "word_bit"),
    FastPath("[]=", ("Array", WORD, ANY), "array_try_store"),
    FastPath("[]=", ("Hash", ANY, ANY), "hash_try_store"),
    FastPath("<<", ("Array", ANY), "array_try_push"),
    *(FastPath(name, ("Array",), "array_length") for name in ("size", "length")),
    *(FastPath(name, ("Hash",), "hash_size") for name in ("size", "length")),
    FastPath("empty?", ("Array",), "array_is_empty"),
    FastPath("key?", ("Hash", ANY), "hash_try_has_key"),
    FastPath("bytesize", ("String",), "string_bytesize"),
    FastPath("<<", ("String", "String"), "string_try_append"),
    FastPath("<<", ("String", WORD), "string_try_append_code"),
    FastPath("[]", ("String", WORD), "string_at"),
    FastPath("getbyte", ("String", WORD), "string_byte_at"),
    FastPath("setbyte", ("String", WORD, WORD), "string_try_set_byte"),
    *(FastPath(name, ("String",), "string_length") for name in ("size", "length")),
    FastPath("empty?", ("String",), "string_is_empty"),
    FastPath("+", ("String", "String"), "string_try_join"),
    FastPath("!=", ("String", "String"), "string_unequal"),
    FastPath("<=>", ("String", "String"), "string_compare"),
    FastPath("byteslice", ("String", WORD, WORD), "string_bytes_at"),
    FastPath("start_with?", ("String", "String"), "string_try_starts_with"),
    FastPath("end_with?", ("String", "String"), "string_try_ends_with"),
    FastPath("include?", ("String", "String"), "string_try_includes"),
    FastPath("ord", ("String",), "string_try_ord"),
]

# Redefining the first also changes what the second does.
CALLED_BY = {"==": ["!=", "==="], "default": ["[]"]}


@cache
def groups() -> dict[str, list[FastPath]]:
    """The entries by name. A group's position is its bit in the runtime's mask of redefinitions."""
    by_name: dict[str, list[FastPath]] = {}
    for path in FAST_PATHS:
        by_name.setdefault(path.name, []).append(path)
    return by_name
