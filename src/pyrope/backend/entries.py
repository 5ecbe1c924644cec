"""Entry stubs, through which the VM and dynamic calls reach native functions.

A stub binds the arguments, picks the function that was specialized for their types, and falls back to the VM if there
is none.
"""

from pyrope.abi import image_format
from pyrope.analysis.program.classes import ClassModel
from pyrope.analysis.program.facts import facts_of
from pyrope.backend import text
from pyrope.backend.function import OUTCOMES
from pyrope.backend.numbering import Numbering
from pyrope.backend.operands import box
from pyrope.optimizer.ssa import assumptions
from pyrope.optimizer.ssa.graph import Function, Role
from pyrope.optimizer.ssa.types import Representation
from pyrope.vm.instructions.reader import Code

_IMMEDIATE_TESTS = {
    "Integer": "is_integer(self)",
    "Float": "is_float(self)",
    "Symbol": "is_symbol(self)",
    "NilClass": "self == NIL",
    "TrueClass": "self == TRUE_VALUE",
    "FalseClass": "self == FALSE_VALUE",
}
_REST_LIMIT = 1 << 16  # well below the bit that marks keywords
_UNBOXINGS = {Representation.WORD: ("is_fixnum", "unbox_fixnum"), Representation.FLOAT: ("is_float", "unbox_float")}


def entry_name(numbering: Numbering, code: Code) -> str:
    return f"{numbering.prefix}enter_{text.identifier(code.name or 'block')}_{code.unit.number}_{code.index}"


def entry_prototype(numbering: Numbering, code: Code) -> str:
    parameters = "Frame *caller, Callable *callee, VALUE self, Arguments arguments, const VALUE *argv, VALUE block"
    return f"VALUE {entry_name(numbering, code)}({parameters})"


def _self_test(numbering: Numbering, klass: ClassModel) -> str:
    if klass.attached:
        return f"self == (VALUE)class_table[{numbering.class_id(klass.attached)}]"
    return _IMMEDIATE_TESTS.get(klass.storage) or f"has_class_id(self, {numbering.class_id(klass)})"


def _predicted_self(function: Function) -> ClassModel | None:
    classes = {atom.klass for atom in function.context.parameters[image_format.SELF_REGISTER].types}
    klass = classes.pop() if len(classes) == 1 else None
    return klass if klass and klass.has_id else None


def _attempt(numbering: Numbering, function: Function, has_rivals: bool) -> list[str]:
    """A block of a method that several classes inherit has a function for each."""
    method = function.context.method
    tests, operands = [], ["caller"]
    if function.role is Role.GENERIC:
        operands.append("(VALUE)callee")
    elif method:
        tests.append(_self_test(numbering, method.receiver))
    if function.role is Role.GENERIC and has_rivals and (klass := _predicted_self(function)):
        tests.append(_self_test(numbering, klass))
    sources = ["self", "block", *(f"argv[{index}]" for index in range(function.code.parameter_count))]
    for source, wanted in zip(sources, function.parameter_types, strict=True):
        if wanted and wanted.representation in _UNBOXINGS:
            test, unbox = _UNBOXINGS[wanted.representation]
            tests.append(f"{test}({source})")
            operands.append(f"{unbox}({source})")
        elif wanted:
            operands.append(source)
    tests.append(f"native_may_enter(&{numbering.record(function)})")
    if method and function.role is Role.METHOD and facts_of(function.code).needs_own_method:
        tests.append(f"has_same_place(callee, {numbering.link(assumptions.method(method))})")
    representation = function.result.representation
    return [
        f"  if ({' && '.join(tests)}) {{",
        f"    {OUTCOMES[representation]}Outcome outcome = {numbering.function_name(function)}({', '.join(operands)});",
        f"    return LIKELY(outcome.is_normal) ? {box(representation, 'outcome.value')} : native_boxed_result;",
        "  }",
    ]


def _binding(code: Code) -> list[str]:
    """Leaves the parameters in `argv`. The commonest shapes of call need no help from the runtime."""
    count = code.parameter_count
    general = "if (!bind_parameters(caller, callee, self, arguments, argv, bound)) return UNWIND;"
    lines = [f"  VALUE bound[{max(count, 1)}];"]
    if count == code.required and not (count == 1 and code.flags & image_format.CODE_SPREADS_ARRAY):
        differs = f"arguments != {count}"
        if code.kind != image_format.KIND_BLOCK:
            return [*lines, f"  if (UNLIKELY({differs})) {{ {general} argv = bound; }}"]
        if code.flags & image_format.CODE_SPREADS_ARRAY:
            lines.append(f"  if (spreads_fully(callee, arguments, argv, {count})) argv = array_view((Array *)argv[0]);")
            lines.append("  else")
        differs += f" && !has_spare_arguments(callee, arguments, {count})"
        return [*lines, f"  if ({differs}) {{ {general} argv = bound; }}"]
    if code.post or any(code.keywords_required):
        return [*lines, f"  {general}", "  argv = bound;"]
    given = code.required + code.optional
    values = [
        f"argv[{index}]" if index < code.required else f"arguments > {index} ? argv[{index}] : UNDEFINED"
        for index in range(given)
    ]
    values += (
        [f"(VALUE)array_from(argv + {given}, arguments > {given} ? arguments - {given} : 0)"] * code.rest
        + ["UNDEFINED"] * len(code.keywords)
        + ["(VALUE)hash_new()"] * code.keyword_rest
    )
    filling = " ".join(f"bound[{index}] = {value};" for index, value in enumerate(values))
    fits = f"arguments - {code.required} <= {_REST_LIMIT if code.rest else code.optional}"
    if code.flags & image_format.CODE_SPREADS_ARRAY:
        fits += " && arguments != 1"
    return [
        *lines,
        f"  if ({fits}) {{ {filling} }}",
        f"  else {general}",
        "  argv = bound;",
    ]


def write_entry(numbering: Numbering, code: Code, functions: list[Function]) -> str:
    def specificity(function: Function) -> int:
        return -sum(
            each is not None and each.representation is not Representation.BOXED for each in function.parameter_types
        )

    ordered = sorted(functions, key=lambda function: (function.role is Role.GENERIC, specificity(function)))
    return "\n".join(
        [
            f"{entry_prototype(numbering, code)} {{",
            *_binding(code),
            *(line for function in ordered for line in _attempt(numbering, function, function is not ordered[-1])),
            f"  return vm_enter_bound(caller, callee, self, {code.parameter_count}, argv, block);",
            "}\n",
        ]
    )
