"""Generates the VM's C from the instruction table: `python -m pyrope.vm.generate.handlers FOLDER`.

abi.h            the numbers of pyrope.abi
instructions.h   a struct for each instruction, in the decoded ("linked") form that the VM runs
handlers.inc     the body of the interpreter loop: a labelled handler for each instruction
linker.inc       the code that fills those structs in from an image
decoding.inc     each instruction's operands as an image has them, for code that scans one
fast_paths.inc   the method names whose redefinition turns a fast path off
"""

import sys
from pathlib import Path
from typing import NamedTuple

from pyrope.abi import exports
from pyrope.vm.generate import fast_paths as vm_fast_paths
from pyrope.vm.generate import pairs
from pyrope.vm.generate.fast_paths import Variant
from pyrope.vm.instructions.definition import Definition, Flow, Kind
from pyrope.vm.instructions.table import INSTRUCTIONS


class Form(NamedTuple):
    """An operand in C. `{}` stands for its name."""

    field: str
    linking: str
    value: str  # how the handler's body sees it


_NEXT = "read_integer(cursor)"
_REGISTER = "insn->{0} = read_register_operand(cursor);"

_FORMS = {
    Kind.OUT: Form("Register {0};", _REGISTER, ""),
    Kind.IN: Form("Register {0};", _REGISTER, "VALUE {0} = REGISTER(insn->{0});"),
    Kind.MAYBE_IN: Form("Register {0};", _REGISTER, "VALUE {0} = MAYBE_REGISTER(insn->{0});"),
    Kind.INS: Form(
        "uint32_t {0}_count; Register {0}[];",
        "insn->{0}_count = read_registers(cursor, insn->{0});",
        "uint32_t {0}_count = insn->{0}_count;",
    ),
    Kind.NUMBER: Form("int32_t {0};", f"insn->{{0}} = {_NEXT};", "long {0} = insn->{0};"),
    Kind.INTEGER: Form("VALUE {0};", f"insn->{{0}} = box_fixnum({_NEXT});", "VALUE {0} = insn->{0};"),
    Kind.NAME: Form("Symbol {0};", f"insn->{{0}} = unit_symbol(code->unit, {_NEXT});", "Symbol {0} = insn->{0};"),
    Kind.NAMES: Form("Array *{0};", "insn->{0} = read_names(code, cursor);", ""),
    Kind.TEXT: Form("Text {0};", f"insn->{{0}} = unit_text(code->unit, {_NEXT});", "Text {0} = insn->{0};"),
    Kind.ENCODING: Form("int32_t {0};", "insn->{0} = read_encoding(code->unit, cursor);", "int {0} = insn->{0};"),
    Kind.PRIMITIVE: Form(
        "PrimitiveWrapper {0};", "insn->{0} = read_primitive(code->unit, cursor);", "PrimitiveWrapper {0} = insn->{0};"
    ),
    Kind.CODE: Form("Code *{0};", f"insn->{{0}} = unit_code(code->unit, {_NEXT});", "Code *{0} = insn->{0};"),
    Kind.LABEL: Form(
        "int32_t {0};",
        f"insn->{{0}} = linked->positions[{_NEXT}].offset - linked->positions[index].offset;",
        "long {0} = insn->{0};",
    ),
}
_WIDE = (Kind.INTEGER, Kind.NAME, Kind.NAMES, Kind.TEXT, Kind.PRIMITIVE, Kind.CODE)


def _register_list(definition: Definition) -> str | None:
    return next((name for name, kind in definition.operands.items() if kind is Kind.INS), None)


def _fixed_size(definition: Definition) -> str:
    struct, registers = f"struct insn_{definition.name}", _register_list(definition)
    return f"offsetof({struct}, {registers})" if registers else f"sizeof({struct})"


def _kept(definition: Definition) -> dict[str, Kind]:
    return {name: kind for name, kind in definition.operands.items() if name not in definition.link_only}


def _struct(definition: Definition) -> str:
    operands = sorted(_kept(definition).items(), key=lambda each: (each[1] is Kind.INS, each[1] not in _WIDE))
    fields = ["const void *handler;"]
    if definition.cache:
        fields.append(f"{definition.cache} cache;")
    fields += [_FORMS[kind].field.format(name) for name, kind in operands]
    return f"struct insn_{definition.name} {{ {' '.join(fields)} }};"


def instructions_header() -> str:
    opcodes = ", ".join(f"OPCODE_{definition.name}" for definition in INSTRUCTIONS)
    labels = [f"do_{definition.name}" for definition in INSTRUCTIONS] + [each.label for each in _variants()]
    return "\n".join(
        [
            "#pragma once",
            '#include "native/native.h"',
            '#include "pyrope.h"',
            '#include "vm/switch.h"',
            *vm_fast_paths.includes(),
            "#define ABSENT_REGISTER UINT32_MAX",
            "#define INSTRUCTION_ALIGNED(size) (((size) + 7) & ~7UL)",
            f"#define HANDLER_ADDRESSES {', '.join(f'&&{label}' for label in labels)}",
            "extern const void *const *vm_handlers;",
            f"enum {{ {opcodes}, OPCODE_COUNT }};",
            f"enum {{ {', '.join(f'HANDLER_{label}' for label in labels)}, HANDLER_COUNT }};",
            *vm_fast_paths.variant_tables(),
            *map(_struct, INSTRUCTIONS),
            *pairs.tables(),
        ]
    )


def _handler(definition: Definition, count: int | None = None, has_block: bool = False) -> Variant:
    """With a `count`, a copy for that many arguments, which unrolls its loops and has its own branch history.

    Such a copy also knows whether it has its optional block.
    """
    label = f"do_{definition.name}" + "_with_block" * has_block + ("" if count is None else f"_{count}")
    lines = [f"struct insn_{definition.name} *insn = (void *)pc;", "(void)insn;"]
    for name, kind in _kept(definition).items():
        if kind is Kind.INS and count is not None:
            lines.append(f"const uint32_t {name}_count = {count};")
        elif kind is Kind.MAYBE_IN and name == "block":
            given = "REGISTER(insn->block)"
            unknown = f"insn->block == ABSENT_REGISTER ? NIL : {given}"
            lines.append(f"const VALUE block = {unknown if count is None else given if has_block else 'NIL'};")
        elif value := _FORMS[kind].value:
            lines.append(f"__attribute__((unused)) {value.format(name)}")
    registers = _register_list(definition)
    size = _fixed_size(definition) + (f" + {registers}_count * sizeof(Register)" if registers else "")
    if definition.flow is Flow.NEXT:
        lines.append(f"const char *const next = pc + INSTRUCTION_ALIGNED({size});")
    lines += ["#define dst REGISTER(insn->dst)"] * ("dst" in definition.operands)
    lines += [line.strip() for line in definition.body.splitlines()]
    lines += ["#undef dst"] * ("dst" in definition.operands)
    lines.append("JUMP_TO(next);" if definition.flow is Flow.NEXT else "__builtin_unreachable();")
    return Variant(label, lines)


def _variants() -> list[Variant]:
    """The handlers besides the instructions' own. runtime/vm/handlers.c chooses among them."""
    counted = [definition for definition in INSTRUCTIONS if definition.name in ("send", "yield", "new_array")]
    send = next(definition for definition in counted if definition.name == "send")
    return [
        *(_handler(send, count, has_block=True) for count in range(vm_fast_paths.COUNTED_LIMIT)),
        *(_handler(definition, count) for definition in counted for count in range(vm_fast_paths.COUNTED_LIMIT)),
        Variant("do_jump_back", ["pc += ((const struct insn_jump *)pc)->target;", "goto do_loop;"]),
        Variant("do_new_array_with_splat", ["NEW_ARRAY_WITH_SPLAT();"]),
        Variant("do_observe", ["goto *observe(ENVIRONMENT, pc);"]),
        Variant("do_trace", ["TRACE();"]),
        *vm_fast_paths.variants(),
        *pairs.variants(),
    ]


def _linker_case(definition: Definition) -> str:
    given = " ".join(_FORMS[definition.operands[name]].field.format(name) for name in definition.link_only)
    lines = [
        f"struct insn_{definition.name} *insn = place;",
        "(void)insn;",
        *[f"struct {{ {given} }} given;"] * bool(given),
    ]
    for name, kind in definition.operands.items():
        step = _FORMS[kind].linking.format(name)
        lines.append(step.replace("insn->", "given.") if name in definition.link_only else step)
    return "\n    ".join([f"  case OPCODE_{definition.name}: {{", *lines, definition.link, "break;"]) + "\n  }"


def _layout(definition: Definition) -> str:
    kinds = list(definition.operands.values())
    lists = [kind for kind in (Kind.INS, Kind.NAMES) if kind in kinds]
    singles = len(kinds) - len(lists)
    if kinds[singles:] != lists:
        raise ValueError(f"{definition.name}: a list of registers, and then one of names, must come last")
    return f"  {{{_fixed_size(definition)}, {singles}, {int(Kind.INS in lists)}, {int(Kind.NAMES in lists)}}},"


def linker() -> str:
    return "\n".join(
        [
            "struct InstructionLayout { uint16_t size, single_count; bool has_registers, has_names; };",
            "static const struct InstructionLayout instruction_layouts[] = {",
            *map(_layout, INSTRUCTIONS),
            "};",
            "static void link_instruction(Code *code, Linked *linked, long index, long opcode,",
            "                             const uint8_t **cursor) {",
            "  void *place = linked->instructions + linked->positions[index].offset;",
            "  switch (opcode) {",
            *map(_linker_case, INSTRUCTIONS),
            "  }",
            "}",
        ]
    )


def decoding() -> str:
    """Each instruction's name, and the kinds of its operands as a string."""
    operands = {each.name: "".join(f"\\{kind.value:o}" for kind in each.operands.values()) for each in INSTRUCTIONS}
    rows = (f'  {{"{name}", "{kinds}"}},' for name, kinds in operands.items())
    kinds = ", ".join(f"OPERAND_{kind.name} = {kind.value}" for kind in Kind)
    table = "static const struct { const char *name, *operands; } instruction_forms[] = {"
    return "\n".join([f"enum {{ {kinds} }};", table, *rows, "};"])


def write(folder: Path) -> None:
    files = {
        "abi.h": exports.c_header(),
        "instructions.h": instructions_header(),
        "handlers.inc": "\n".join(each.source() for each in [*map(_handler, INSTRUCTIONS), *_variants()]),
        "linker.inc": linker(),
        "decoding.inc": decoding(),
        "fast_paths.inc": vm_fast_paths.names_table(),
    }
    for name, text in files.items():
        (folder / name).write_text(
            f"/* Generated from pyrope.vm.instructions by pyrope.vm.generate.handlers. */\n{text}\n"
        )


if __name__ == "__main__":
    write(Path(sys.argv[1]))
