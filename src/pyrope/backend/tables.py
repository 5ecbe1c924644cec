"""The NativeProgram: the tables through which the runtime finds native code and verifies its assumptions."""

from collections.abc import Iterable

from pyrope.analysis.program.classes import ClassModel, Symbol
from pyrope.analysis.program.usage import usage_of
from pyrope.backend import text
from pyrope.backend.detours import relied_on
from pyrope.backend.entries import entry_name
from pyrope.backend.numbering import Numbering
from pyrope.optimizer.ssa import assumptions
from pyrope.optimizer.ssa.assumptions import Assumption, Kind
from pyrope.optimizer.ssa.graph import Function, Role
from pyrope.vm.instructions.fast_paths import groups
from pyrope.vm.instructions.reader import Unit


def _listed(numbers: Iterable[int]) -> str:
    return f"(const int32_t[]){{{', '.join(map(str, [*sorted(numbers), -1]))}}}"


def function_row(numbering: Numbering, function: Function, name: str) -> str:
    relied, covered = relied_on(function)
    assumed, callees = _listed(map(numbering.assumption, relied)), _listed(map(numbering.function, covered))
    return f"{{.program = &{name}, .assumptions = {assumed}, .callees = {callees}}}"


def assumption_row(numbering: Numbering, assumption: Assumption) -> str:
    fields: dict[str, object] = {"kind": assumption.kind.name, "other": -1, "code": "{-1, -1}"}
    code, method, expected = assumption.code, assumption.method, assumption.expected
    if assumption.name and assumption.kind is not Kind.ASSUME_FAST_PATHS:
        fields["name"] = numbering.symbol(assumption.name)
    if assumption.klass:
        fields["class_id"] = numbering.class_id(assumption.klass)
    if method:
        code = method.code
        fields |= {
            "method_kind": int(method.definition.kind),
            "visibility": int(method.definition.visibility),
        }
        fields |= {"value": numbering.symbol(method.definition.data)} if method.definition.data else {}
        fields |= {"other": numbering.assumption(assumptions.method(method.after))} if method.after else {}
    if code:
        fields["code"] = f"{{{code.unit.number}, {code.index}}}"
    if isinstance(expected, ClassModel):
        fields |= {
            "other": numbering.class_id(expected),
            "value": int(assumption.kind is Kind.ASSUME_ANCESTOR and assumption.is_true),
        }
    elif expected is not None:
        fields["value"] = f"{numbering.symbol(expected.name) if isinstance(expected, Symbol) else expected}UL"
    if assumption.text:
        fields |= {"other": assumption.text[0].index, "value": assumption.text[1].index}
    if assumption.kind is Kind.ASSUME_FAST_PATHS:
        fields["value"] = f"1UL << {list(groups()).index(assumption.name)}"
    return "{" + ", ".join(f".{name} = {value}" for name, value in fields.items()) + "}"


def _class_row(numbering: Numbering, klass: ClassModel) -> str:
    program = numbering.program
    slots = [] if klass.is_module else [str(numbering.symbol(name)) for name in program.slots(klass)]
    path = text.string_literal(b"" if klass is program.main else text.encoded(klass.name))
    kind = "MODULE_MODULE" if klass.is_module else "MODULE_SINGLETON" if klass.is_singleton else "MODULE_CLASS"
    base = klass.superclass
    while base and not klass.is_singleton and base not in numbering.fixed:
        base = base.superclass
    raw = program.raw_slots.get(klass, 0)
    numbers = f"{numbering.class_id(klass)}, {kind}, {numbering.class_id(base) if base else 0}, {len(slots)}"
    return f"  {{{path}, {numbers}, (const Symbol[]){{{', '.join(slots) or '0'}}}, {raw}UL}},"


def _class_rows(numbering: Numbering) -> list[str]:
    """A row may number a further class."""
    rows: list[str] = []
    while len(rows) < len(numbering.classes):
        rows += [_class_row(numbering, each) for each in list(numbering.classes)[len(rows) :]]
    return rows + [_class_row(numbering, each) for each in [numbering.program.main] if numbering.program.units]


def entry_names(numbering: Numbering, functions: list[Function]) -> dict[tuple[int, int, int], str]:
    """By unit, code and instruction, in order."""
    rows = {}
    for function in functions:
        code = function.code
        if function.role is Role.REGION:
            rows[code.unit.number, code.index, function.start] = numbering.function_name(function)
        elif function.has_entry:
            rows[code.unit.number, code.index, -1] = entry_name(numbering, code)
    return dict(sorted(rows.items()))


def _awaited_units(numbering: Numbering) -> list[Unit]:
    """Those that the module refers to, and those that would retire it if it did not know them: see vm/units.c.

    Units with one image take their numbers in turn, so those of the same size come along.
    """

    def size(unit: Unit) -> int:
        return len(unit.image) - unit.string_offset(1)

    codes = [each.method.code if each.method else each.code for each in numbering.assumptions]
    codes += [function.code for function in numbering.functions]
    sizes = {size(code.unit) for code in codes if code}
    is_fragile = not usage_of(numbering.program).keeps_all_locals
    return [
        unit
        for unit in numbering.program.awaited
        if size(unit) in sizes or (is_fragile and not {"binding", "eval"}.isdisjoint(unit.names()))
    ]


def write_tables(numbering: Numbering, functions: list[Function], name: str) -> str:
    prefix = numbering.prefix
    records = [f"  {function_row(numbering, each, name)}," for each in numbering.functions]
    rows: list[str] = []
    while len(rows) < len(numbering.assumptions):
        new = list(numbering.assumptions)[len(rows) :]
        rows += [f"  {assumption_row(numbering, each)}, {text.comment(str(each)[:100])}" for each in new]
    unread = [
        f"[{index}] = UNDEFINED,"
        for index, each in enumerate(numbering.assumptions)
        if each.kind is Kind.ASSUME_CONSTANT
    ]
    classes = _class_rows(numbering)
    names = entry_names(numbering, functions) if numbering.lists_entries else {}
    entries = [f"  {{{{{unit}, {index}}}, {position}, {name}}}," for (unit, index, position), name in names.items()]
    own_symbols = list(numbering.symbols.items())[numbering.inherited_symbol_count :]
    symbols = [
        text.zigzag(number) + text.zigzag(len(text.encoded(each))) + text.encoded(each) for each, number in own_symbols
    ]
    awaited = [
        f"  {{{unit.number}, {len(unit.image)}, (const uint8_t *){text.string_literal(unit.image)},"
        f" {_listed(numbering.program.awaited[unit])}}},"
        for unit in _awaited_units(numbering)
    ]
    weak = "" if numbering.lists_entries else "__attribute__((weak)) "  # a binary may have only some of the core's rows
    return "\n".join(
        [
            f"extern const NativeProgram {', '.join(filter(None, [name, numbering.base]))};",
            f"{weak}VALUE {prefix}links[{len(rows) + 1}] = {{{' '.join(unread)}}};",
            f"static uint8_t states[{len(rows) + 1}];",
            *[f"{weak or 'static '}const Assumption {prefix}assumptions[] = {{", *rows, "};"],
            *["static const PredictedClass classes[] = {", *classes, "};"],
            *["static const AwaitedUnit awaited[] = {", *awaited, "};"],
            *["static const NativeEntry entries[] = {", *entries, "};"],
            *[
                "static const char *const reasons[] = {",
                *(f"  {text.string_literal(text.encoded(each))}," for each in numbering.reasons),
                "};",
            ],
            *[f"{weak}NativeFunction {prefix}functions[] = {{", *records, "};"],
            f"const NativeProgram {name} = {{",
            f"  &{numbering.base}," if numbering.base else "  NULL,",
            *(f"  {text.string_literal(each)}" for each in symbols),
            f'  "", {len(symbols)}, entries, {len(entries)}, classes, {len(classes)},',
            f"  {prefix}assumptions, {prefix}links, states, {len(rows)}, {prefix}functions, {len(records)}, reasons,",
            f"  awaited, {len(awaited)}, {int(usage_of(numbering.program).keeps_all_locals)},",
            "};\n",
        ]
    )
