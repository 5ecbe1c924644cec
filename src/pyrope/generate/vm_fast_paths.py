"""The VM's handlers for the `send`s that have a fast path, and the table that the linker picks them from.

Each group has two handlers, after the instructions' own: one for users' code, which checks for redefinition, and one
for the core's.
"""

from pyrope.instructions.fast_paths import ANY, CALLED_BY, FAST_PATHS, FLOAT, ROUNDED, WORD, FastPath, groups
from pyrope.primitives import table, wrappers

CHOOSE_HANDLER = """unsigned fast = symbol_entry(insn->name)->fast_path;
    if (fast && fast_path_names[fast - 1].argument_count == (int)insn->arguments_count && insn->block == ABSENT_REGISTER &&
        !insn->keywords && !(insn->flags & (CALL_SPLAT | CALL_KEYWORD_SPLAT)))
      insn->handler = vm_handlers[OPCODE_COUNT + 2 * (fast - 1) + code_is_core(code)];"""

_TESTS = {
    WORD: "is_fixnum({})",
    FLOAT: "is_float({})",
    "Symbol": "is_symbol({})",
    "NilClass": "{} == NIL",
    "TrueClass": "{} == TRUE_VALUE",
    "FalseClass": "{} == FALSE_VALUE",
}


def includes() -> list[str]:
    return sorted({f'#include "{table.by_c_name()[path.primitive].file}"' for path in FAST_PATHS})


def handler_labels() -> list[str]:
    return [f"&&{variant}_{number}" for number in range(len(groups())) for variant in ("checked", "fast")]


def _attempt(path: FastPath) -> str:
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
    call = f"{primitive.c_name}({', '.join(arguments + ['&outcome'] * primitive.is_partial)})"
    finish = f"{{ REGISTER(insn->dst) = {wrappers.boxed(primitive.result, 'outcome')}; ADVANCE(size); }}"
    attempt = f"if (LIKELY({call})) {finish}" if primitive.is_partial else f"outcome = {call}; {finish}"
    return f"  if ({' && '.join(tests) or 'true'}) {{ {primitive.result} outcome; {attempt} }}"


def _handler(number: int, paths: list[FastPath]) -> str:
    count = len(paths[0].operands) - 1
    operands = ["insn->receiver", *(f"insn->arguments[{index}]" for index in range(count))]
    return "\n".join(
        [
            f"checked_{number}: /* {paths[0].name.replace('*', 'times').replace('/', 'divide')} */",
            f"  if (UNLIKELY(fast_paths_redefined & 1UL << {number})) goto do_send;",
            f"fast_{number}: {{",
            "  const struct insn_send *insn = (const void *)pc;",
            f"  const size_t size = offsetof(struct insn_send, arguments) + {count} * sizeof(Register);",
            "  __attribute__((unused)) double converted;",
            *(f"  VALUE operand_{index} = REGISTER({operand});" for index, operand in enumerate(operands)),
            *map(_attempt, paths),
            "  goto do_send;",
            "}",
        ]
    )


def handlers() -> str:
    return "\n".join(_handler(number, paths) for number, paths in enumerate(groups().values()))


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
