"""Generates the VM's specialized handlers: for `send`s that have a fast path, and for the commonest primitives.

Some are superinstructions, which also do the work of the `load_integer` before them or of the branch after them. Those
instructions stay in place, so a jump, a side exit or a slow path can still arrive between the two.
"""

from typing import NamedTuple

from pyrope.vm.instructions.fast_paths import ANY, CALLED_BY, FAST_PATHS, FLOAT, ROUNDED, WORD, FastPath, groups
from pyrope.vm.instructions.queries import AFTER_FAST_PATHS, QUERIES, UNIVERSAL, Query
from pyrope.vm.primitives import table, wrappers
from pyrope.vm.primitives.table import Primitive

# Calls with fewer arguments than this have a handler for each count.
COUNTED_LIMIT = 4

# Besides the type tests, the primitives that run with no call. Their C names.
_INLINED = [
    *["is_same", "is_kind_of", "is_frozen", "class_of", "error_info", "set_error_info"],
    *["slot_get", "slot_set", "record_size", "word_equal", "word_greater_or_equal"],
    *["array_length", "array_is_empty", "array_get", "array_at", "array_set", "array_push"],
    *["hash_size", "hash_first", "hash_end", "hash_key_at", "hash_value_at"],
    *["string_bytesize", "string_encoding", "string_byte", "string_byte_at", "string_append_byte"],
]

_BRANCHES = ["branch_if", "branch_unless"]

# For two fixnums, a C condition that leaves the result in `tagged`. It spares them being unboxed and boxed again.
_TAGGED = {
    "word_add": "!__builtin_add_overflow((long)operand_0, (long)operand_1 - 1, &tagged)",
    "word_subtract": "!__builtin_sub_overflow((long)operand_0, (long)operand_1 - 1, &tagged)",
    "word_and": "(tagged = operand_0 & operand_1, true)",
    "word_or": "(tagged = operand_0 | operand_1, true)",
    "word_shift_right": "operand_1 < box_fixnum(64) && (tagged = (long)operand_0 >> unbox_fixnum(operand_1) | 1, true)",
}

_TESTS = {
    WORD: "is_fixnum({})",
    FLOAT: "is_float({})",
    "Symbol": "is_symbol({})",
    "NilClass": "{} == NIL",
    "TrueClass": "{} == TRUE_VALUE",
    "FalseClass": "{} == FALSE_VALUE",
}


class Variant(NamedTuple):
    label: str
    lines: list[str]

    def source(self) -> str:
        return "\n  ".join([f"{self.label}: {{", *self.lines]) + "\n}"


def _inlined() -> list[Primitive]:
    known = table.by_c_name()
    return [each for each in known.values() if each.tests and each.is_inline] + [known[name] for name in _INLINED]


def includes() -> list[str]:
    primitives = [*(table.by_c_name()[path.primitive] for path in FAST_PATHS), *_inlined()]
    return sorted({f'#include "{primitive.file}"' for primitive in primitives})


def _finish(result: str, branch: str | None) -> str:
    """Stores `outcome`, and goes on after the instruction or after the branch that follows it."""
    store = f"REGISTER(insn->dst) = {'NIL' if result == 'void' else wrappers.boxed(result, 'outcome')};"
    if branch is None:
        return f"{store} JUMP_TO(next);"
    truth = "outcome" if result == "bool" else "is_truthy(outcome)"
    jumps = truth if branch == "branch_if" else f"!{truth}"
    return (
        f"{store} if ({jumps}) {{ JUMP_TO(next + ((const struct insn_{branch} *)next)->target); }}"
        f" JUMP_TO(next + sizeof(struct insn_{branch}));"
    )


def _call(primitive: Primitive, tests: list[str], arguments: list[str], branch: str | None) -> str:
    call = f"{primitive.c_name}({', '.join(arguments + ['&outcome'] * primitive.is_partial)})"
    finish = _finish(primitive.result, branch)
    if primitive.is_partial:
        attempt = f"{primitive.result} outcome; if (LIKELY({call})) {{ {finish} }}"
    else:
        attempt = (
            f"{call}; {finish}" if primitive.result == "void" else f"{primitive.result} outcome = {call}; {finish}"
        )
    return f"if (LIKELY({' && '.join(tests) or 'true'})) {{ {attempt} }}"


def _attempt(path: FastPath, branch: str | None) -> str:
    primitive = table.by_c_name()[path.primitive]
    tests, arguments = [], []
    for index, (kind, parameter) in enumerate(zip(path.operands, primitive.parameters, strict=True)):
        operand = f"operand_{index}"
        if kind != ANY:
            tests.append(_TESTS.get(kind, f"has_class_id({{}}, CLASS_{kind})").format(operand))
        if kind != WORD or parameter.type != "double":
            arguments.append(wrappers.unboxed(parameter.type, operand))
        elif path.conversion == ROUNDED:
            arguments.append(f"{ROUNDED}(unbox_fixnum({operand}))")
        else:
            tests.append(f"{path.conversion}(unbox_fixnum({operand}), &converted)")
            arguments.append("converted")
    general = _call(primitive, tests, arguments, branch)
    if path.primitive not in _TAGGED:
        return general
    condition = " && ".join([*tests, _TAGGED[path.primitive]])
    return f"long tagged; if (LIKELY({condition})) {{ REGISTER(insn->dst) = tagged; JUMP_TO(next); }} {general}"


def _opening(instruction: str, count: int) -> list[str]:
    size = f"offsetof(struct insn_{instruction}, arguments) + {count} * sizeof(Register)"
    return [
        f"const struct insn_{instruction} *insn = (const void *)pc;",
        f"const char *const next = pc + INSTRUCTION_ALIGNED({size});",
        "__attribute__((unused)) double converted;",
    ]


def _label(base: str, branch: str | None) -> str:
    return f"{base}_{branch}" if branch else base


def _branches(results: set[str]) -> list[str | None]:
    return [None, *_BRANCHES] if results == {"bool"} else [None]


def _group_branches(paths: list[FastPath]) -> list[str | None]:
    return _branches({table.by_c_name()[path.primitive].result for path in paths})


def _with_integer(paths: list[FastPath]) -> list[FastPath]:
    """Of the paths whose argument is an Integer, the first, which is the likeliest."""
    return [path for path in paths if path.operands[1:] == (WORD,)][:1]


def _send(number: int, paths: list[FastPath], branch: str | None) -> Variant:
    count = len(paths[0].operands) - 1
    name = paths[0].name
    is_off = f"UNLIKELY(fast_paths_doubted & 1UL << {number}) && !fast_path_holds({number}, CODE)"
    if name in UNIVERSAL:
        is_off += f" && !has_plain(REGISTER(insn->receiver), {UNIVERSAL[name]})"
    return Variant(
        _label(f"fast_{number}", branch),
        [
            *_opening("send", count),
            f"if ({is_off}) goto do_send_{count};",
            *_send_operands(count),
            *(_attempt(path, branch) for path in paths),
            *([_ask(AFTER_FAST_PATHS[name], count, branch)] if name in AFTER_FAST_PATHS else []),
            f"goto do_send_{count};",
        ],
    )


def _send_operands(count: int) -> list[str]:
    operands = ["insn->receiver", *(f"insn->arguments[{index}]" for index in range(count))]
    return [f"VALUE operand_{index} = REGISTER({operand});" for index, operand in enumerate(operands)]


def _ask(function: str, count: int, branch: str | None) -> str:
    call = f"{function}({', '.join(f'operand_{index}' for index in range(count + 1))})"
    return f"VALUE outcome = {call}; if (LIKELY(outcome != UNDEFINED)) {{ {_finish('VALUE', branch)} }}"


def _query(query: Query, branch: str | None) -> Variant:
    count = query.argument_count
    lines = [*_opening("send", count), *_send_operands(count), _ask(query.function, count, branch)]
    return Variant(_label(f"do_{query.function}", branch), [*lines, f"goto do_send_{count};"])


def _send_after_integer(number: int, path: FastPath, branch: str | None) -> Variant:
    general = _label(f"fast_{number}", branch)
    return Variant(
        f"integer_{general}",
        [
            "const struct insn_load_integer *load = (const void *)pc;",
            "VALUE operand_1 = REGISTER(load->dst) = load->value;",
            "if (!is_fixnum(operand_1)) __builtin_unreachable();",
            "pc += sizeof *load;",
            *_opening("send", 1),
            f"if (UNLIKELY(fast_paths_doubted & 1UL << {number})) goto {general};",
            "VALUE operand_0 = REGISTER(insn->receiver);",
            _attempt(path, branch),
            f"goto {general};",
        ],
    )


def _primitive(primitive: Primitive, branch: str | None) -> Variant:
    operands = [(f"operand_{index}", parameter.type) for index, parameter in enumerate(primitive.parameters)]
    tests = [test for name, c_type in operands if (test := wrappers.type_test(c_type, name))]
    return Variant(
        _label(f"inline_{primitive.c_name}", branch),
        [
            *_opening("primitive", len(operands)),
            *(f"VALUE {name} = REGISTER(insn->arguments[{index}]);" for index, (name, _) in enumerate(operands)),
            _call(primitive, tests, [wrappers.unboxed(c_type, name) for name, c_type in operands], branch),
            "goto do_primitive;",
        ],
    )


def variants() -> list[Variant]:
    found = [_primitive(each, branch) for each in _inlined() for branch in _branches({each.result})]
    for number, paths in enumerate(groups().values()):
        for branch in _group_branches(paths):
            found.append(_send(number, paths, branch))
            found += [_send_after_integer(number, path, branch) for path in _with_integer(paths)]
    return found + [_query(each, branch) for each in QUERIES for branch in [None, *_BRANCHES * each.is_test]]


def variant_tables() -> list[str]:
    """What runtime/vm/handlers.c chooses by."""
    labels = [variant.label for variant in variants()]

    def handler(label: str) -> str:
        return f"HANDLER_{label}" if label in labels else "0"

    def fusions(label: str) -> str:
        return ", ".join(map(handler, [*(_label(label, branch) for branch in _BRANCHES), f"integer_{label}"]))

    inlined = [
        f"{{{wrappers.wrapper_name(each)}, {len(each.parameters)}, HANDLER_inline_{each.c_name}}}"
        for each in _inlined()
    ]
    queries = [f'{{"{each.name}", {each.argument_count}, HANDLER_do_{each.function}}}' for each in QUERIES]
    return [
        f"#define QUERY_HANDLERS {', '.join(queries)}",
        f"#define COUNTED_LIMIT {COUNTED_LIMIT}",
        f"#define FUSIONS {', '.join(f'[HANDLER_{label}] = {{{fusions(label)}}}' for label in labels)}",
        f"#define FAST_HANDLERS {', '.join(f'HANDLER_fast_{number}' for number in range(len(groups())))}",
        f"#define INLINED_PRIMITIVES {', '.join(inlined)}",
        *(f"VALUE {wrappers.wrapper_name(each)}(Frame *, const VALUE *, const Register *);" for each in _inlined()),
    ]


def names_table() -> str:
    names = [*groups(), *(name for name in CALLED_BY if name not in groups())]
    rows = []
    for name in names:
        affected = [each for each in [name, *CALLED_BY.get(name, [])] if each in groups()]
        bits = " | ".join(f"1UL << {names.index(each)}" for each in affected)
        receivers = sorted({path.operands[0] for each in affected for path in groups()[each]})
        classes = "0" if ANY in receivers else " | ".join(f"1UL << CLASS_{receiver}" for receiver in receivers)
        count = len(groups()[name][0].operands) - 1 if name in groups() else -1
        rows.append(f'  {{"{name}", {bits}, {classes}, {count}}},')
    return "\n".join(["const FastPathName fast_path_names[] = {", *rows, "};"])
