"""Reads the functions of the C API from capi/, and writes C for those that are defined in Ruby.

A definition in C starts with `API`. One in Ruby is a method whose name starts with `rb_`, `ruby_` or `pyrope_`. It
takes and gives VALUEs, unless the line above it has other types:

    #: (VALUE, long) -> void
    def self.rb_ary_store(array, index, value) = ...

A variable is a key such as `rb_cArray:`, in the Hash that `CAPI.variables` gives.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from pyrope.errors import PyropeError


@dataclass(frozen=True)
class Operand:
    """How C declares a Ruby parameter, and makes a VALUE of it. `$` stands for its name."""

    declaration: str
    value: str


_SIGNED = ("int", "short", "long", "long long", "time_t", "ssize_t", "rb_pid_t", "rb_warning_category_t")
_UNSIGNED = ("unsigned", "unsigned short", "unsigned long", "unsigned long long", "size_t", "st_index_t")

OPERANDS = {
    "VALUE": Operand("VALUE $", "$"),
    "ID": Operand("ID $", "ID2SYM($)"),
    "bool": Operand("int $", "box_bool($)"),
    "double": Operand("double $", "box_float($)"),
    "text": Operand("const char *$", "capi_text($)"),  # NULL is nil
    "name": Operand("const char *$", "capi_symbol($)"),
    "bytes": Operand("const char *$, long $_length", "rb_str_new($, $_length)"),
    "memory": Operand("const void *$, size_t $_length", "rb_str_new($, $_length)"),
    "values": Operand("int $_count, const VALUE *$", "rb_ary_new_from_values($_count, $)"),
    "encoding": Operand("const struct OnigEncodingTypeST *$", "capi_encoding_number($)"),  # its number; NULL is nil
    "event": Operand("rb_trace_arg_t *$", "(VALUE)$"),  # its TracePoint
    **{name: Operand(f"{name} $", "box_word($)") for name in _SIGNED},
    **{name: Operand(f"{name} $", "ULONG2NUM($)") for name in _UNSIGNED},
}

# These come last, and become the method's block.
BLOCKS = {
    "block": Operand("", "pyrope_call->block"),  # that of the C method that is running
    "callback": Operand("rb_block_call_func_t $, VALUE $_data", "capi_callback($, $_data)"),
    "action": Operand("VALUE (*$)(VALUE), VALUE $_data", "capi_action($, $_data)"),
}

# The C type, and the statement that returns the VALUE `$`.
RESULTS = {
    "VALUE": Operand("VALUE", "return $;"),
    "void": Operand("void", "$;"),
    "never": Operand("PYROPE_NEVER void", "$; abort();"),
    "ID": Operand("ID", "return rb_sym2id($);"),
    "bool": Operand("int", "return RTEST($);"),
    "double": Operand("double", "return unbox_float($);"),
    "text": Operand("const char *", "return capi_lasting_text($);"),
    "encoding": Operand("const struct OnigEncodingTypeST *", "return capi_encoding_at($);"),
    **{name: Operand(name, "return integer_low_word($);") for name in (*_SIGNED, *_UNSIGNED)},
}

_RUBY_FUNCTION = re.compile(
    r"^(?: *#: \((?P<operands>.*)\) -> (?P<result>.+)\n)?"
    r" *def self\.(?P<name>(?:rb|ruby|pyrope)_\w+)(?:\((?P<names>[^)]*)\))?",
    re.MULTILINE,
)
_RUBY_VARIABLE = re.compile(r"\b(rb_(?:[cem][A-Z]\w*|default_rs)): ")
_C_FUNCTION = re.compile(r"^API ([^{;=]*?(\w+)\([^{;=]*\))\s*\{", re.MULTILINE)
_C_VARIABLE = re.compile(r"^API ([^{;=(]*?(\w+)(?:\[\w*\])?) *[=;]", re.MULTILINE)


@dataclass(frozen=True)
class Export:
    name: str
    declaration: str
    definition: str = ""  # for what is not written in C
    is_variable: bool = False


def exports_of(path: Path) -> list[Export]:
    text = path.read_text("utf-8")
    if path.suffix == ".c":
        variables = [Export(name, f"extern {head}", is_variable=True) for head, name in _C_VARIABLE.findall(text)]
        return [*variables, *(Export(name, head) for head, name in _C_FUNCTION.findall(text))]
    variables = [Export(name, f"extern VALUE {name}", f"VALUE {name};", True) for name in _RUBY_VARIABLE.findall(text)]
    try:
        return [*variables, *map(_forwarder, _RUBY_FUNCTION.finditer(text))]
    except ValueError as error:
        raise PyropeError(f"{path}: {error}") from None


def _forwarder(match: re.Match[str]) -> Export:
    name = match["name"]
    count = len([each for each in (match["names"] or "").split(",") if each and not each.strip().startswith("&")])
    types = [each for each in match["operands"].split(", ") if each] if match["result"] else ["VALUE"] * count
    block = BLOCKS[types.pop()] if types and types[-1] in BLOCKS else Operand("", "NIL")
    result = RESULTS.get(match["result"] or "VALUE")
    if len(types) != count or not result or not OPERANDS.keys() >= set(types):
        raise ValueError(f"the types of `{name}` are unknown, or do not fit its parameters")
    operands = [*(OPERANDS[each] for each in types), block]
    declared = [each.declaration.replace("$", f"operand{index}") for index, each in enumerate(operands)]
    *values, block_value = (each.value.replace("$", f"operand{index}") for index, each in enumerate(operands))
    head = f"{result.declaration} {name}({', '.join(filter(None, declared)) or 'void'})"
    call = "RUBY_WITH_BLOCK(" + ", ".join([block_value, f'"{name}"', *values]) + ")"
    return Export(name, head, f"{head} {{ {result.value.replace('$', call)} }}")
