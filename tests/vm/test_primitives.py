"""Reading PRIMITIVE declarations."""

from pathlib import Path

import pytest

from pyrope.errors import PyropeError
from pyrope.vm.primitives.declarations import parse, scan
from pyrope.vm.primitives.table import Effect, Flow, Parameter, Primitive


def test_inline_primitive() -> None:
    text = "\nPRIMITIVE(reads, result = array.elements) static inline VALUE array_get(Array *array, long index) {}"
    parameters = (Parameter("array", "Array *"), Parameter("index", "long"))
    flows = (Flow("result", "array.elements"),)
    expected = Primitive("array_get", "array_get", parameters, "VALUE", Effect.READS, "a.h", 2, True, flows=flows)
    assert parse(text, "a.h") == [expected]


def test_predicate_name() -> None:
    [primitive] = parse("PRIMITIVE(pure, tests = Array) bool is_array(VALUE value);", "a.h")
    assert (primitive.name, primitive.tests, primitive.is_inline) == ("array?", "Array", False)


def test_frame_and_result_pointer_are_not_operands() -> None:
    text = """
PRIMITIVE(calls) String *describe(Frame *frame);
PRIMITIVE(writes, partial)
bool try_push(const Array *array,
              Array **result);
"""
    first, second = parse(text, "a.h")
    assert (first.parameters, first.prototype()) == ((), "String * describe(Frame *);")
    assert (second.result, second.prototype()) == ("Array *", "bool try_push(const Array *, Array * *);")


@pytest.mark.parametrize(
    ("declaration", "message"),
    [
        ("PRIMITIVE(quick) long f(void);", "unknown effect `quick`"),
        ("PRIMITIVE(pure, quick) long f(void);", "unknown note `quick`"),
        ("PRIMITIVE(pure) long f(int n);", "`int` is not a type"),
        ("PRIMITIVE(pure) char *f(void);", "is not a type"),
        ("PRIMITIVE(pure) long f(long);", "needs a type and a name"),
        ("PRIMITIVE(pure) static long f(void);", "cannot be static"),
        ("PRIMITIVE(calls) VALUE f(VALUE a);", "`Frame *frame`"),
        ("PRIMITIVE(calls) long f(Frame *frame);", "NULL when unwinding"),
        ("PRIMITIVE(reads, touches = air) long f(void);", "`touches` is one of"),
        ("PRIMITIVE(reads, borrows = b) long f(String *a);", "no parameter `b`"),
        ("PRIMITIVE(pure, range = 1) long f(void);", "a range is written"),
        ("PRIMITIVE(pure, partial) long f(long a);", "returns bool"),
        ("PRIMITIVE(pure) long count;", "expected a function"),
    ],
)
def test_mistake_is_located(declaration: str, message: str) -> None:
    with pytest.raises(PyropeError, match=r"^runtime/a\.c:2: ") as caught:
        parse(f"\n{declaration}\n", "a.c")
    assert message in str(caught.value)


def test_repeated_name(tmp_path: Path) -> None:
    for name in ("a.h", "b.h"):
        (tmp_path / name).write_text("\nPRIMITIVE(pure) long f(void);\n")
    with pytest.raises(PyropeError, match=r"b\.h:2: `f` is already a primitive, at .*a\.h:2"):
        scan(tmp_path)


def test_notes_for_the_optimizer() -> None:
    text = "PRIMITIVE(reads, speculatable, borrows = text, range = -1..2**8) long first_byte(String *text);"
    [primitive] = parse(text, "a.h")
    assert (primitive.is_speculatable, primitive.borrowed, primitive.bounds) == (True, ("text",), (-1, 256))
