"""Outlines a region of a method as a C function, for those of CRuby's functions that take a callback.

That is `rb_rescue2`, for a `begin` with `rescue`, and `rb_hash_foreach`. The region, a *part*, gets the variables that
it uses in a struct. It writes each assignment through to that at once, since an exception may end it anywhere. It
returns zero, or the number of the outer label that it jumped to.
"""

from collections.abc import Callable

from pyrope.extension.in_place.builder import Builder, Function
from pyrope.extension.in_place.listing import function_text
from pyrope.extension.in_place.values import Hint, Value


def run(b: Builder, write_body: Callable[[], object], hash_value: Value | None = None) -> Value:
    """The code after this gets the exception that ended the part, or nil. With a Hash, it sees `key` and `value`."""
    outer, inner = b.function, Function(b.fresh(f"{b.method.c_name}_part"))
    b.function = inner
    try:
        write_body()
    finally:
        b.function = outer
    members = "".join(f" {each.form.value} {each.name};" for each in inner.shared)
    loads = [f"{each.form.value} {each.name} = shared->{each.name};" for each in inner.shared]
    opening = [f"struct {inner.name} *shared = data;", *loads, *inner.declarations]
    head = f"APART VALUE {inner.name}(void *data, VALUE key, VALUE value)"
    b.parts += [f"struct {inner.name} {{{members} }};", function_text(head, opening, [*inner.lines, "return 0;"])]
    listed = ", ".join(map(b.name_of, inner.shared))
    shared = b.temporary(f"struct {inner.name}", f"(struct {inner.name}){{{listed}}}")
    part = b.temporary("Part", f"(Part){{{inner.name}, &{shared}, {hash_value.tag if hash_value else 'Qnil'}}}")
    error = b.compute(f"run_part(&{part})", Hint.OBJECT)
    for variable in (each for each, is_assigned in inner.shared.items() if is_assigned):
        b.store(variable, f"{shared}.{variable.name}")
        b.keep_local(variable)
    for number, target in enumerate(inner.exits, 1):
        b.emit(f"if ({part}.ending == {number})")
        b.go(target)
    return error
