"""The table of intrinsics: core methods that have a fast path in C. fast_paths.py turns its rows into code.

A row's `c` is a C condition that does the work if it can. `{0}` is the receiver, `{1}` the first argument, and `{out}`
takes the result. If the condition is false it has had no effect, and the next row is tried, and at last the real
method. `{lent}` is true if an operand may be borrowed, which values.py explains.
"""

from collections import defaultdict
from dataclasses import dataclass

from pyrope.extension.in_place.values import Form, Hint

# As an owner: any immediate value. The method is not checked at each call, but for the whole file.
OPERATOR = "operator"
ARITHMETIC = Hint.NONE  # as a hint: whatever the operands are


@dataclass(frozen=True)
class Row:
    owner: str  # a class, or with a dot at its end a module's own methods; `Object` for any that inherits the method
    c: str
    hint: Hint
    takes: Form = Form.VALUE
    gives: Form = Form.VALUE
    also_needs: tuple[tuple[str, str], ...] = ()
    borrows: tuple[int, ...] = ()  # the operands that it only looks at
    lends: bool = False
    wants_integers: tuple[int, ...] = ()
    since: tuple[int, int] = (3, 1)


ROWS: defaultdict[tuple[str, int], list[Row]] = defaultdict(list)

_I, _F, _O, _ANY = Hint.INTEGER, Hint.FLOAT, Hint.OBJECT, Hint.UNKNOWN
_NUMBER = Form.NUMBER


def _add(names: str, count: int, row: Row) -> None:
    for name in names.split():
        ROWS[name, count].append(row)


def _is(result: str, when: str = "true") -> str:
    return f"{when} && ({{out}} = {result}, true)"


def _test(condition: str, when: str = "true") -> str:
    return _is(f"truth({condition})", when)


def _numbers() -> None:
    arithmetic = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "%": "modulo", "**": "power"}
    comparisons = {"<": "less", "<=": "at_most", ">": "greater", ">=": "at_least", "==": "equal", "===": "equal"}
    for name, c in {**arithmetic, **comparisons, "!=": "unequal"}.items():
        hint, gives = (ARITHMETIC, _NUMBER) if name in arithmetic else (_O, Form.VALUE)
        if name in ("==", "===", "!="):
            same = f"{{0}} {name[:2]} {{1}}"
            _add(name, 1, Row(OPERATOR, _test(same, "compare_by_bits({0}, {1})"), _O, borrows=(0, 1)))
        else:
            _add(name, 1, Row(OPERATOR, f"fixnum_{c}({{0}}, {{1}}, &{{out}})", hint))
        _add(name, 1, Row(OPERATOR, f"number_{c}({{0}}, {{1}}, &{{out}})", hint, _NUMBER, gives))
    for name in ("==", "===", "!="):
        same = _test(f"{{0}} {name[:2]} {{1}}", "(RB_SYMBOL_P({0}) || NIL_P({0}))")
        _add(name, 1, Row(OPERATOR, same, _O, borrows=(0, 1)))
    bits = {"&": "{0} & {1}", "|": "{0} | {1}", "^": "({0} ^ {1}) | 1"}
    for name, c in bits.items():
        _add(name, 1, Row(OPERATOR, _is(c, "are_fixnums({0}, {1})"), _I, wants_integers=(0, 1)))
    _add(">>", 1, Row(OPERATOR, "fixnum_shift_right({0}, {1}, &{out})", _I, wants_integers=(0, 1)))
    _add("<<", 1, Row(OPERATOR, "fixnum_shift_left({0}, {1}, &{out})", ARITHMETIC))
    wide = {"+": "plus", "-": "minus", "*": "mul", "/": "div", "%": "modulo", "&": "and", "|": "or", "^": "xor"}
    for name, c in {**wide, ">>": "rshift", "<<": "lshift"}.items():
        when = "is_bignum({0}) && is_integer({1}) && {1} != tag(0)"
        _add(name, 1, Row(OPERATOR, _is(f"rb_big_{c}({{0}}, {{1}})", when), _I))
    for name in "+*&|^":
        swapped = _is(f"rb_big_{wide[name]}(as_bignum({{1}}), {{0}})", "FIXNUM_P({0}) && is_integer({1})")
        _add(name, 1, Row(OPERATOR, swapped, _I))
    _add("<=>", 1, Row(OPERATOR, "number_compare({0}, {1}, &{out})", _I, _NUMBER))
    _add("-@", 0, Row(OPERATOR, "fixnum_subtract(tag(0), {0}, &{out})", ARITHMETIC))
    _add("-@", 0, Row(OPERATOR, _is("real(-{0}.real)", "is_real({0})"), ARITHMETIC, _NUMBER, _NUMBER))
    _add("!", 0, Row(OPERATOR, _test("!RTEST({0})", "!is_heap({0})"), _O, borrows=(0,)))
    _add("nil?", 0, Row(OPERATOR, _test("NIL_P({0})", "!is_heap({0})"), _O, borrows=(0,)))


def _integers() -> None:
    tests = {"even?": "!({0} & 2)", "odd?": "{0} & 2", "zero?": "{0} == tag(0)"}
    for name, c in tests.items():
        _add(name, 0, Row("Integer", _test(c), _O, wants_integers=(0,) * (name != "zero?")))
    for name, operator in {"positive?": ">", "negative?": "<"}.items():
        _add(name, 0, Row("Integer", _test(f"untag({{0}}) {operator} 0"), _O, also_needs=(("Integer", operator),)))
        _add(name, 0, Row("Float", _test(f"{{0}}.real {operator} 0"), _O, _NUMBER))
    _add("abs", 0, Row("Integer", "tag_if_small(labs(untag({0})), &{out})", ARITHMETIC))
    for name, c in {"anybits?": "!= 1", "nobits?": "== 1", "allbits?": "== {1}"}.items():
        _add(name, 1, Row("Integer", _test(f"({{0}} & {{1}}) {c}", "FIXNUM_P({1})"), _O, wants_integers=(0, 1)))
    _add("succ", 0, Row("Integer", "fixnum_add({0}, tag(1), &{out})", _I))
    _add("pred", 0, Row("Integer", "fixnum_subtract({0}, tag(1), &{out})", _I))
    _add("~", 0, Row("Integer", _is("~{0} | 1"), _I, wants_integers=(0,)))
    _add("to_i floor ceil round truncate", 0, Row("Integer", _is("{0}"), _I))
    _add("to_f", 0, Row("Integer", _is("real(untag({0}))"), _F, gives=_NUMBER))
    _add("bit_length", 0, Row("Integer", _is("tag(63 - __builtin_clrsbl(untag({0})))"), _I))
    _add("div", 1, Row("Integer", "fixnum_divide({0}, {1}, &{out})", _I))
    quotient = "as_real({0}, &x) && as_real({1}, &y) && y != 0 && ({out} = real(x / y), true)"
    for owner in ("Integer", "Float"):
        needs = (("Float", "/"),)
        _add("fdiv", 1, Row(owner, f"({{{{ double x, y; {quotient}; }}}})", _F, _NUMBER, _NUMBER, needs))
    _add("to_s", 0, Row("Integer", _is("rb_fix2str({0}, 10)"), _O))
    _add("pow", 1, Row("Integer", "fixnum_power({0}, {1}, &{out})", _I))
    gcd = "tag_if_small(greatest_common_divisor(untag({0}), untag({1})), &{out})"
    _add("gcd", 1, Row("Integer", f"FIXNUM_P({{1}}) && {gcd}", _I, wants_integers=(0, 1)))
    _add("divmod", 1, Row("Integer", "fixnum_divmod({0}, {1}, &{out})", _O))
    _add("chr", 0, Row("Integer", "ascii_character(untag({0}), &{out})", _O, lends=True))
    for owner in ("Integer", "Float"):
        orders = (("Integer", "<=>"), ("Float", "<=>"))
        clamp = "number_clamp({0}, {1}, {2}, &{out})"
        _add("clamp", 2, Row(owner, clamp, ARITHMETIC, _NUMBER, _NUMBER, orders))
        _add("between?", 2, Row(owner, "number_between({0}, {1}, {2}, &{out})", _O, _NUMBER, also_needs=orders))


def _floats() -> None:
    wholes = {
        "to_i truncate": "fixnum_of({0}.real, &{out})",
        "floor": "real_floor({0}.real, &{out})",
        "ceil": "real_ceil({0}.real, &{out})",
        "round": "fixnum_of({0}.real + copysign(0x1.fffffffffffffp-2, {0}.real), &{out})",
    }
    for names, c in wholes.items():
        _add(names, 0, Row("Float", c, _I, _NUMBER))
    for name, c in {"zero?": "{0}.real == 0", "nan?": "isnan({0}.real)", "finite?": "isfinite({0}.real)"}.items():
        _add(name, 0, Row("Float", _test(c), _O, _NUMBER))
    _add("abs", 0, Row("Float", _is("real(fabs({0}.real))"), ARITHMETIC, _NUMBER, _NUMBER))
    _add("to_f", 0, Row("Float", _is("{0}", "isnormal({0}.real) | ({0}.real == 0)"), _F, _NUMBER, _NUMBER))
    # An Integer is converted by its `to_f`, if that is redefined.
    converts = (("Integer", "to_f"),)
    domains = {"sqrt log log2 log10": "x > 0", "sin cos tan atan exp tanh": "true", "asin acos": "fabs(x) <= 1"}
    for names, domain in domains.items():
        for name in names.split():
            c = f"({{{{ double x; as_real({{1}}, &x) && {_is(f'real({name}(x))', domain)}; }}}})"
            _add(name, 1, Row("Math.", c, _F, _NUMBER, _NUMBER, converts))
    for name in ("atan2", "hypot"):
        result = _is(f"real({name}(x, y))", "(x != 0 || y != 0)")
        c = f"({{{{ double x, y; as_real({{1}}, &x) && as_real({{2}}, &y) && {result}; }}}})"
        _add(name, 2, Row("Math.", c, _F, _NUMBER, _NUMBER, converts))


def _arrays() -> None:
    index = "FIXNUM_P({1})"
    _add("[] at", 1, Row("Array", _is("array_at({0}, untag({1}))", index), _ANY, wants_integers=(1,)))
    _add("fetch", 1, Row("Array", f"{index} && array_fetch({{0}}, untag({{1}}), &{{out}})", _ANY))
    stores = f"{index} && array_store({{0}}, untag({{1}}), {{2}})"
    _add("[]=", 2, Row("Array", _is("{2}", stores), _ANY, wants_integers=(1,)))
    grows = f"{index} && is_thawed({{0}}) && untag({{1}}) >= -RARRAY_LEN({{0}})"
    _add("[]=", 2, Row("Array", _is("(rb_ary_store({0}, untag({1}), {2}), {2})", grows), _ANY))
    _add("size length", 0, Row("Array", _is("tag(items_of({0}).length)"), _I))
    _add("empty?", 0, Row("Array", _test("items_of({0}).length == 0"), _O))
    _add("first", 0, Row("Array", _is("array_at({0}, 0)"), _ANY))
    _add("last", 0, Row("Array", _is("array_at({0}, -1)"), _ANY))
    _add("<< push", 1, Row("Array", _is("rb_ary_push({0}, {1})", "is_thawed({0})"), _O))
    _add("unshift", 1, Row("Array", _is("rb_ary_unshift({0}, {1})", "is_thawed({0})"), _O))
    for name in ("pop", "shift", "clear"):
        _add(name, 0, Row("Array", _is(f"rb_ary_{name}({{0}})", "is_thawed({0})"), _ANY))
    _add("+", 1, Row("Array", _is("rb_ary_plus({0}, {1})", "is_array({1})"), _O))
    copies = (("Array", "initialize_copy"), ("Array", "initialize_dup"))
    _add("dup", 0, Row("Array", _is("rb_ary_resurrect({0})", "rb_ivar_count({0}) == 0"), _O, also_needs=copies))
    _add("any?", 0, Row("Array", "array_has_truth({0}, &{out})", _O))
    _add("count", 0, Row("Array", _is("tag(items_of({0}).length)"), _I))
    for name, sign in (("max", 1), ("min", -1)):
        _add(
            name,
            0,
            Row(
                "Array",
                f"array_extreme({{0}}, {sign}, &{{out}})",
                _ANY,
                also_needs=(("Integer", "<=>"), ("Float", "<=>")),
            ),
        )
    _add("include?", 1, Row("Array", _is("rb_ary_includes({0}, {1})"), _O))
    span = "are_fixnums({1}, {2}) && untag({1}) >= 0"
    _add("[]", 2, Row("Array", _is("rb_ary_subseq({0}, untag({1}), untag({2}))", span), _O))
    fills = "FIXNUM_P({1}) && (unsigned long)untag({1}) < 1L << 32"
    made = (("Array", "initialize"),)
    _add("new", 2, Row("Array.", _is("array_filled(untag({1}), {2})", fills), _O, also_needs=made))
    _add("new", 1, Row("Array.", _is("array_filled(untag({1}), Qnil)", fills), _O, also_needs=made))
    _add("=== include? cover?", 1, Row("Range", "range_covers({0}, {1}, &{out})", _O, borrows=(1,)))
    by_text = "range_covers_text({0}, {1}, &{out})"
    _add("=== cover?", 1, Row("Range", by_text, _O, also_needs=(("String", "<=>"),), borrows=(1,)))
    for owner in ("Array", "Hash"):
        _add("==", 1, Row(owner, _is("Qfalse", "NIL_P({1})"), _O))
        _add("!=", 1, Row(owner, _is("Qtrue", "NIL_P({1})"), _O, also_needs=((owner, "=="),)))


def _hashes() -> None:
    _add("[]", 1, Row("Hash", "hash_read({0}, {1}, {lent}, &{out})", _ANY, borrows=(1,)))
    _add("[]=", 2, Row("Hash", _is("{2}", "hash_write({0}, {1}, {lent}, {2})"), _ANY, borrows=(1,)))
    _add("key? has_key? include? member?", 1, Row("Hash", _test("hash_find({0}, {1}, &{out})"), _O, borrows=(1,)))
    _add("fetch", 1, Row("Hash", "hash_find({0}, {1}, &{out})", _ANY, borrows=(1,)))
    _add("fetch", 2, Row("Hash", _is("rb_hash_lookup2({0}, {1}, {2})"), _ANY, borrows=(1,)))
    _add("delete", 1, Row("Hash", _is("rb_hash_delete({0}, {1})", "is_thawed({0})"), _ANY))
    _add("size length", 0, Row("Hash", _is("tag(RHASH_SIZE({0}))"), _I))
    _add("empty?", 0, Row("Hash", _test("RHASH_EMPTY_P({0})"), _O))


def _sets() -> None:
    def add(names: str, count: int, result: str, hint: Hint) -> None:
        _add(names, count, Row("Set", result, hint, since=(4, 0)))

    add("include? member?", 1, _test("rb_set_lookup({0}, {1})"), _O)
    add("<< add", 1, _is("(rb_set_add({0}, {1}), {0})", "is_thawed({0})"), _O)
    add("add?", 1, _is("rb_set_add({0}, {1}) ? {0} : Qnil", "is_thawed({0})"), _O)
    add("delete", 1, _is("(rb_set_delete({0}, {1}), {0})", "is_thawed({0})"), _O)
    add("size length", 0, _is("tag(rb_set_size({0}))"), _I)
    add("empty?", 0, _test("rb_set_size({0}) == 0"), _O)


def _strings() -> None:
    def add(names: str, count: int, c: str, hint: Hint, *borrows: int) -> None:
        _add(names, count, Row("String", c, hint, borrows=borrows))

    character = "FIXNUM_P({1}) && string_character({0}, untag({1}), &{out})"
    _add("[]", 1, Row("String", character, _O, borrows=(0,), lends=True))
    add("[]", 2, _is("rb_str_substr({0}, untag({1}), untag({2}))", "are_fixnums({1}, {2})"), _O, 0)
    add("== ===", 1, _test("is_string({1}) && strings_equal({0}, {1})", "(is_string({1}) || !is_heap({1}))"), _O, 0, 1)
    differs = _test("!is_string({1}) || !strings_equal({0}, {1})", "(is_string({1}) || !is_heap({1}))")
    _add("!=", 1, Row("String", differs, _O, also_needs=(("String", "=="),), borrows=(0, 1)))
    for name in ("<", "<=", ">", ">="):
        compares = _test(f"rb_str_cmp({{0}}, {{1}}) {name} 0", "is_string({1})")
        _add(name, 1, Row("String", compares, _O, also_needs=(("String", "<=>"),), borrows=(0, 1)))
    add("size length", 0, _is("is_ascii({0}) ? tag(RSTRING_LEN({0})) : rb_str_length({0})"), _I, 0)
    add("bytesize", 0, _is("tag(RSTRING_LEN({0}))"), _I, 0)
    add("empty?", 0, _test("RSTRING_LEN({0}) == 0"), _O, 0)
    add("getbyte", 1, "FIXNUM_P({1}) && string_byte({0}, untag({1}), &{out})", _I, 0)
    add("setbyte", 2, _is("{2}", "string_set_byte({0}, {1}, {2})"), _I)
    add("ord", 0, "is_ascii({0}) && string_byte({0}, 0, &{out})", _I, 0)
    add("include?", 1, "string_includes({0}, {1}, &{out})", _O, 0, 1)
    add("<<", 1, _is("rb_str_concat({0}, {1})", "is_thawed({0}) && (is_string({1}) || FIXNUM_P({1}))"), _O, 1)
    add("to_i", 0, _is("rb_str_to_inum({0}, 10, false)", "is_ascii({0})"), _I, 0)
    add("to_s", 0, _is("{0}"), _O)
    add("to_sym", 0, _is("rb_str_intern({0})", "is_ascii({0})"), _O, 0)
    add("start_with?", 1, "string_has_at({0}, {1}, false, &{out})", _O, 0, 1)
    add("end_with?", 1, "string_has_at({0}, {1}, true, &{out})", _O, 0, 1)
    between = _test("rb_str_cmp({0}, {1}) >= 0 && rb_str_cmp({0}, {2}) <= 0", "is_string({1}) && is_string({2})")
    _add("between?", 2, Row("String", between, _O, also_needs=(("String", "<=>"),), borrows=(0, 1, 2)))
    add("+", 1, _is("rb_str_plus({0}, {1})", "is_string({1})"), _O, 0, 1)
    _add("[]", 1, Row("Integer", _is("tag(untag({0}) >> untag({1}) & 1)", "FIXNUM_P({1}) && {1} < tag(63)"), _I))


def _objects() -> None:
    for name, c in {"== equal?": "{0} == {1}", "!=": "{0} != {1}"}.items():
        _add(name, 1, Row("Object", _test(c), _O))
    _add("!", 0, Row("Object", _test("!RTEST({0})"), _O, borrows=(0,)))
    _add("nil?", 0, Row("Object", _test("NIL_P({0})"), _O, borrows=(0,)))
    below = "FIXNUM_P({1}) && untag({1}) > 0"
    _add("rand", 0, Row("Object", _is("real(rb_genrand_real())"), _F, gives=_NUMBER))
    _add("rand", 1, Row("Object", _is("tag(rb_genrand_ulong_limited(untag({1}) - 1))", below), _I))
    _add("rand", 0, Row("Random", _is("real(rb_random_real({0}))"), _F, gives=_NUMBER))
    _add("rand", 1, Row("Random", _is("tag(rb_random_ulong_limited({0}, untag({1}) - 1))", below), _I))
    _add("class", 0, Row("Object", _is("rb_obj_class({0})"), _O))
    _add("frozen?", 0, Row("Object", _test("RB_OBJ_FROZEN({0})"), _O))
    _add("freeze", 0, Row("Object", _is("rb_obj_freeze({0})"), _O))
    _add("is_a? kind_of?", 1, Row("Object", _is("rb_obj_is_kind_of({0}, {1})", "is_module({1})"), _O))
    _add("===", 1, Row("Object", _is("rb_obj_is_kind_of({1}, {0})", "is_module({0})"), _O))


for _fill in (_numbers, _integers, _floats, _arrays, _hashes, _strings, _sets, _objects):
    _fill()
