"""The C for a file's snippets. Each file is compiled alone, so that its `static` names are its own."""

import os
import re

from pyrope.toolchain.inline_c.guards import needs_guard
from pyrope.toolchain.inline_c.snippets import InlineFile, Snippet
from pyrope.vm.primitives.wrappers import wrapper, wrapper_name

_C_KEYWORDS = frozenset(
    re.findall(
        r"\w+",
        """asm auto bool break case char const continue default do double else enum errno extern false float for goto if
        inline int long register restrict return short signed sizeof static struct switch true typedef typeof union
        unsigned void volatile while""",
    )
)


def c_string(text: str) -> str:
    escaped = re.sub(rb'[^ -~]|["\\?]', lambda match: b"\\%03o" % match[0][0], os.fsencode(text))
    return f'"{escaped.decode()}"'


def snippets_source(file: InlineFile) -> str:
    guarded = [snippet for snippet in file.snippets if needs_guard(file, snippet)]
    parts = ['#include "ruby/pyrope/inline_c.h"', *_helpers(file)]
    parts += [_definitions(file, snippet, is_guarded=True) for snippet in guarded]
    parts.append('#include "ruby/pyrope/unguarded.h"')
    parts += [_definitions(file, snippet, is_guarded=False) for snippet in file.snippets if snippet not in guarded]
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


def _located(file: InlineFile, snippet: Snippet, text: str) -> str:
    """Makes the C compiler and debuggers name the Ruby line."""
    marker = f"#line {snippet.line} {c_string(str(file.source))}\n"
    return marker + (re.sub(r"(?<!\\)\n", lambda _: f"\n{marker}", text) if snippet.is_on_one_line else text)


def _definitions(file: InlineFile, snippet: Snippet, is_guarded: bool) -> str:
    name, operands, names = snippet.c_name, _operands(snippet), _visible_names(snippet)
    body = f"static inline VALUE {name}_body({_parameters(names)}) {{ {_body(snippet, names)} }}"
    head = f"VALUE {name}({_parameters(operands)})"
    if is_guarded:
        unpacked = ", ".join(f"((VALUE *)all)[{index + 1}]" for index in range(len(operands)))
        entry = f"static VALUE {name}_run(VALUE all) {{ return {name}_body(*(void **)all, {unpacked}); }}"
        packed = f"VALUE all[] = {{(VALUE)ec, {', '.join(operands)}}};"
        entry += f" {head} {{ {packed} return pyrope_run_guarded(ec, self, {name}_run, (VALUE)all); }}"
    else:
        entry = f"{head}; PYROPE_HOT {head} {{ return {name}_body(ec, {', '.join(operands)}); }}"
    return "\n".join([_located(file, snippet, body), _located(file, snippet, entry)])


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
