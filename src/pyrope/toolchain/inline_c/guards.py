"""Which snippets need a jump guard. One that has none is cheaper to call, and native code can inline it."""

import os
import re
from functools import cache

from pyrope.abi import artifacts
from pyrope.toolchain.inline_c.snippets import InlineFile, Snippet

_IDENTIFIER = re.compile(r"[^\W\d]\w*")
# These can bring in names that the text does not show.
_OPAQUE = re.compile(r'##|#\s*include\s*(?:"|<ruby)')

# The names of the API that never raise, and need nothing to have been started.
_CALM = frozenset(
    _IDENTIFIER.findall(
        """Qnil Qtrue Qfalse Qundef RTEST NIL_P RBOOL FIXNUM_P SYMBOL_P RB_INTEGER_TYPE_P RB_FLOAT_TYPE_P RB_GC_GUARD
        RB_LIKELY RB_UNLIKELY INT2FIX LONG2FIX INT2NUM UINT2NUM LONG2NUM ULONG2NUM LL2NUM ULL2NUM SIZET2NUM DBL2NUM
        FIX2LONG FIX2ULONG RFLOAT_VALUE ID2SYM rb_float_new rb_intern rb_obj_class rb_obj_frozen_p rb_ary_new
        rb_hash_new"""
    )
)


@cache
def _api_names() -> frozenset[str]:
    headers = "".join(path.read_text() for path in (artifacts.CAPI_INCLUDE / "ruby/pyrope").glob("*.h"))
    macros = re.findall(r"^#define (\w+)", headers, re.MULTILINE)
    functions = re.findall(r"^PYROPE_INLINE (?:__attribute__\S+ )?.*?(\w+)\(", headers, re.MULTILINE)
    return frozenset([*macros, *functions, *artifacts.CAPI_SYMBOLS.read_text().split()])


@cache
def _returning_names() -> frozenset[str]:
    """The macros that, in a snippet's own text, return from it in place of jumping."""
    header = (artifacts.CAPI_INCLUDE / "ruby/pyrope/unguarded.h").read_text()
    return frozenset(re.findall(r"^#define (\w+)", header, re.MULTILINE))


def _raising_names(text: str) -> set[str]:
    return set(_IDENTIFIER.findall(text)) & _api_names() - _CALM


def needs_guard(file: InlineFile, snippet: Snippet) -> bool:
    if snippet.kind == "cinit":
        return False
    if _OPAQUE.search(snippet.text) or _raising_names(snippet.text) - _returning_names():
        return True
    helpers = "\n".join(each.text for each in file.snippets if each.kind == "cinit")
    if not (_raising_names(helpers) or _OPAQUE.search(helpers) or os.environ.get("CFLAGS")):
        return False
    known = {"self", "VALUE", "return", "long", "double", "int", *snippet.local_names, *_api_names()}
    names = set(_IDENTIFIER.findall(snippet.text)) - known
    return snippet.kind == "call" or any(not name.startswith("__builtin_") for name in names)
