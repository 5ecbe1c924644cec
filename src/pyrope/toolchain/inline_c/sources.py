"""The C for a file's snippets. Each file is compiled alone, so that its `static` names are its own."""

import os
import re
from functools import cache

from pyrope.abi import artifacts
from pyrope.toolchain.inline_c.snippets import InlineFile, Snippet
from pyrope.vm.primitives.wrappers import wrapper, wrapper_name

_IDENTIFIER = re.compile(r"[^\W\d]\w*")
_C_KEYWORDS = frozenset(
    re.findall(
        r"\w+",
        """asm auto bool break case char const continue default do double else enum extern false float for goto if
        inline int long register restrict return short signed sizeof static struct switch true typedef typeof union
        unsigned void volatile while""",
    )
)


def c_string(text: str) -> str:
    escaped = re.sub(rb'[^ -~]|["\\?]', lambda match: b"\\%03o" % match[0][0], os.fsencode(text))
    return f'"{escaped.decode()}"'


def snippets_source(file: InlineFile) -> str:
    parts = ['#include "inline/ruby.h"', *_helpers(file)]
    parts.append("#if __COUNTER__ > 0\n#define PYROPE_HELPERS_RAISE\n#endif")
    for snippet in file.snippets:
        plain = _definitions(file, snippet, is_guarded=False)
        if _may_call_helpers(snippet):
            parts += ["#ifdef PYROPE_HELPERS_RAISE", _definitions(file, snippet, True), "#else", plain, "#endif"]
        else:
            parts.append(plain)
    return "\n".join(parts) + "\n"


def cruby_source(file: InlineFile) -> str:
    """The same snippets against CRuby's own headers, as the methods of a module."""
    parts = ["#include <ruby.h>", "typedef struct rb_execution_context_struct rb_execution_context_t;"]
    parts += ["#define RBOOL(truth) ((truth) ? Qtrue : Qfalse)", *_helpers(file)]
    definitions = []
    for snippet in file.snippets:
        name, names = snippet.c_name, _visible_names(snippet)
        values = ", ".join(f"pyrope_values[{index}]" for index in range(len(names)))
        body = f"static VALUE {name}_body({_parameters(names)}) {{ {_body(snippet, names)} }}"
        parts += [
            _located(file, snippet, body),
            f"static VALUE {name}(int pyrope_count, VALUE *pyrope_values, VALUE self) {{",
        ]
        parts += [
            f"  rb_check_arity(pyrope_count, {len(names)}, {len(names)});",
            f"  return {name}_body(NULL, {values});",
            "}",
        ]
        definitions.append(f'  rb_define_singleton_method(module, "{name}", {name}, -1);')
    return "\n".join([*parts, "void pyrope_define_snippets(VALUE module) {", *definitions, "}\n"])


def table_source(snippets: list[Snippet], table_name: str) -> str:
    """The VM's wrappers. It is apart from the snippets, which must not see the runtime's names."""
    lines = ['#include "vm/primitive.h"']
    for snippet in snippets:
        lines += [snippet.primitive.prototype(), wrapper(snippet.primitive)]
    lines.append(f'__attribute__((visibility("default"))) const PrimitiveEntry {table_name}[] = {{')
    lines += [f"  {{{c_string(snippet.name)}, {wrapper_name(snippet.primitive)}}}," for snippet in snippets]
    return "\n".join([*lines, "  {NULL, NULL},", "};\n"])


def _helpers(file: InlineFile) -> list[str]:
    return [_located(file, snippet, snippet.text) for snippet in file.snippets if snippet.kind == "cinit"]


@cache
def _header_names() -> frozenset[str]:
    header = (artifacts.INCLUDE / "inline/ruby.h").read_text()
    return frozenset(re.findall(r"^(?:#define |(?:static inline )?(?:bool|long|VALUE|ID) )(\w+)", header, re.MULTILINE))


def _may_call_helpers(snippet: Snippet) -> bool:
    known = {"self", "VALUE", *snippet.local_names, *_C_KEYWORDS, *_header_names()}
    names = _IDENTIFIER.findall(snippet.text) if snippet.kind != "cinit" else []
    return snippet.kind == "call" or any(name not in known and not name.startswith("__builtin_") for name in names)


def _located(file: InlineFile, snippet: Snippet, text: str) -> str:
    """Makes the C compiler and debuggers name the Ruby line."""
    marker = f"#line {snippet.line} {c_string(str(file.source))}\n"
    return marker + (re.sub(r"(?<!\\)\n", lambda _: f"\n{marker}", text) if snippet.is_on_one_line else text)


def _definitions(file: InlineFile, snippet: Snippet, is_guarded: bool) -> str:
    operands, names = _operands(snippet), _visible_names(snippet)
    body_name = f"{snippet.c_name}_body"
    call = f"{body_name}(ec, {', '.join(operands)})"
    head = f"VALUE {snippet.c_name}({_parameters(operands)})"
    if is_guarded:
        guard = "PyropeGuard guard = {ec}; if (__builtin_setjmp(guard.jump)) return PYROPE_FAILED;"
        entry = f"{head} {{ {guard} pyrope_guard = &guard; return {call}; }}"
    else:
        entry = f"{head}; PYROPE_HOT {head} {{ return {call}; }}"
    opening = (
        f"static {'__attribute__((noinline))' if is_guarded else 'inline'} VALUE {body_name}({_parameters(names)})"
    )
    return "\n".join(
        [
            "#undef PYROPE_TRY",
            f"#define PYROPE_TRY {'PYROPE_BY_JUMP' if is_guarded else 'PYROPE_BY_RETURN'}",
            _located(file, snippet, f"{opening} {{ {_body(snippet, names)} }}"),
            _located(file, snippet, entry),
        ]
    )


def _operands(snippet: Snippet) -> list[str]:
    return ["self", *(f"pyrope_operand{index}" for index in range(1, snippet.operand_count))]


def _visible_names(snippet: Snippet) -> list[str]:
    names = _operands(snippet)
    for index, name in enumerate(snippet.local_names, 1):
        if name not in _C_KEYWORDS and name != "ec":
            names[index] = name
    return names


def _parameters(names: list[str]) -> str:
    return ", ".join(["rb_execution_context_t *ec", *(f"VALUE {name}" for name in names)])


def _body(snippet: Snippet, names: list[str]) -> str:
    # A last line that is a directive or has a comment would swallow what follows it.
    text = snippet.text.rstrip()
    text += "\n" if re.search(r"//|^\s*#", text.rpartition("\n")[2]) else ""
    match snippet.kind:
        case "cinit":
            return "return Qnil;"
        case "call":
            return f"return {text}(ec, {', '.join(names)});"
        case "cstmt":
            return f"{{ {text} }} return Qnil;"
        case _:
            return f"return ({text});"
