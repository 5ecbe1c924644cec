"""The calls on CRuby's built-in classes that are one primitive of c/primitives.h. A new one is a new row."""

from pyrope.vm.instructions import fast_paths
from pyrope.vm.instructions.fast_paths import ANY, FLOAT, WORD, FastPath

_BY_IDENTITY = ("Symbol", "NilClass", "TrueClass", "FalseClass")

# By the classes of the receiver and the arguments: each primitive, after the names of its methods.
_ROWS = {
    ("Array",): "size length:array_length, empty?:array_is_empty, first:array_first, last:array_last, "
    "pop:array_try_pop, shift:array_try_shift, min:array_try_min, max:array_try_max, dup:array_try_copy",
    ("Array", WORD): "[]:array_at, fetch:array_try_fetch",
    ("Array", WORD, WORD): "[]:array_try_slice",
    ("Array", WORD, ANY): "[]=:array_try_store",
    ("Array", "Array"): "+:array_plus",
    ("Array", ANY): "<< push:array_try_push, unshift:array_try_unshift, include?:array_try_includes",
    ("Hash",): "size length:hash_size, empty?:hash_is_empty",
    ("Hash", ANY): "[]:hash_try_get, fetch:hash_try_fetch, key? has_key? include?:hash_try_has_key, "
    "delete:hash_try_delete",
    ("Hash", ANY, ANY): "[]=:hash_try_store, fetch:hash_try_fetch_or",
    ("String",): "size length:string_length, bytesize:string_bytesize, empty?:string_is_empty, ord:string_try_ord, "
    "+@:string_try_thaw, to_i:string_try_to_i, to_sym:string_try_intern",
    ("String", WORD): "[]:string_lends_character, getbyte:string_try_byte, <<:string_try_append_code",
    ("String", WORD, WORD): "[]:string_slice, setbyte:string_try_set_byte",
    ("String", "String"): "== ===:string_equal, !=:string_unequal, <=>:string_compare, <:string_less, "
    "<=:string_less_or_equal, >:string_greater, >=:string_greater_or_equal, +:string_try_join, <<:string_try_append, "
    "include?:string_try_includes, start_with?:string_try_starts_with, end_with?:string_try_ends_with",
    ("String", "String", "String"): "between?:string_is_between",
    ("Range", ANY): "=== cover?:range_try_cover",
    ("Range", WORD): "include?:range_try_include",
    (WORD,): "to_i floor ceil round:word_itself, pred:word_predecessor, positive?:word_is_positive, "
    "negative?:word_is_negative, bit_length:word_bit_length, to_s:word_to_s, chr:word_lends_character",
    (WORD, WORD): "gcd:word_gcd, fdiv:word_fdiv, divmod:word_divmod",
    (WORD, WORD, WORD): "between?:word_is_between, clamp:word_clamp",
    (FLOAT,): "to_f:float_itself, zero?:float_is_zero, positive?:float_is_positive, negative?:float_is_negative, "
    "nan?:float_is_nan, floor:float_floor_to_word, ceil:float_ceil_to_word, round:float_round_to_word",
    (FLOAT, WORD): "**:float_power, %:float_try_modulo, fdiv:float_divide",
    (FLOAT, FLOAT): "**:float_try_power, %:float_try_modulo, <=>:float_compare, fdiv:float_divide",
    (WORD, FLOAT): "**:float_try_power, %:float_try_modulo",
    (FLOAT, FLOAT, FLOAT): "clamp:float_clamp",
}

_PATHS = [
    *(path for path in fast_paths.FAST_PATHS if path.operands[0] in (WORD, FLOAT, *_BY_IDENTITY)),
    *(
        FastPath(name, operands, entry.partition(":")[2])
        for operands, row in _ROWS.items()
        for entry in row.split(", ")
        for name in entry.partition(":")[0].split()
    ),
]
FAST_PATHS = {name: [path for path in _PATHS if path.name == name] for name in {path.name for path in _PATHS}}

_ORDERED = [(WORD, "<=>"), (FLOAT, "<=>"), ("String", "<=>")]
EQUATED = [(klass, "==") for klass in (WORD, *_BY_IDENTITY)]

# The other methods that CRuby's own would call, by the primitive or the prelude's method that stands for it.
ALSO_CALLED = {
    **dict.fromkeys(["array_try_min", "array_try_max", "range_try_cover", "range_try_include"], _ORDERED),
    **dict.fromkeys(["try_compare", "word_is_between", "word_clamp", "float_clamp", "string_is_between"], _ORDERED),
    **dict.fromkeys(["string_less", "string_less_or_equal", "string_greater", "string_greater_or_equal"], _ORDERED),
    "array_try_includes": [*EQUATED, ("String", "==")],
    "array_try_copy": [("Array", "initialize_dup"), ("Array", "initialize_copy")],
    "hash_try_get": [("Hash", "default")],
    "word_is_positive": [(WORD, ">")],
    "word_is_negative": [(WORD, "<")],
    "Array.new": [("Array", "initialize")],
    "Hash.new": [("Hash", "initialize")],
}
