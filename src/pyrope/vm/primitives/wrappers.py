"""The VM's wrappers of primitives, which check and unbox the operands and box the result."""

from pyrope.vm.primitives.table import POINTER_TYPES, Primitive

_TESTS = {
    "long": "is_fixnum",
    "Word": "is_fixnum",
    "double": "is_float",
    "Symbol": "is_symbol",
    "Integer": "is_integer",
}
_UNBOXERS = {"long": "unbox_fixnum", "Word": "unbox_fixnum", "double": "unbox_float", "bool": "is_truthy"}
_BOXERS = {"long": "box_fixnum", "Word": "box_word", "double": "box_float", "bool": "box_bool"}
_RUBY_NAMES = {"long": "fixnum", "Word": "fixnum", "double": "Float"}

_NOTICE = "/* Generated from the PRIMITIVE declarations. */"


def type_test(c_type: str, value: str) -> str | None:
    """The C condition under which a VALUE is of the type, or None if every value is."""
    if c_type in POINTER_TYPES:
        return f"has_type({value}, TYPE_{c_type.removesuffix(' *').upper()})"
    return f"{_TESTS[c_type]}({value})" if c_type in _TESTS else None


def unboxed(c_type: str, value: str) -> str:
    if c_type in POINTER_TYPES:
        return f"({c_type}){value}"
    return f"{_UNBOXERS[c_type]}({value})" if c_type in _UNBOXERS else value


def boxed(c_type: str, expression: str) -> str:
    if c_type in POINTER_TYPES:
        return f"(VALUE){expression}"
    return f"{_BOXERS[c_type]}({expression})" if c_type in _BOXERS else expression


def wrapper_name(primitive: Primitive) -> str:
    return f"vm_primitive_{primitive.c_name}"


def wrapper(primitive: Primitive) -> str:
    lines = []
    arguments = ["frame"] * primitive.takes_frame
    for index, parameter in enumerate(primitive.parameters):
        operand = f"operand{index}"
        lines.append(f"VALUE {operand} = read_register(registers, operands[{index}]);")
        if test := type_test(parameter.type, operand):
            expected = _RUBY_NAMES.get(parameter.type, parameter.type.removesuffix(" *"))
            failure = f'raise_wrong_operand(frame, "{primitive.name}", "{expected}", {operand})'
            lines.append(f"if (UNLIKELY(!{test})) return {failure};")
        arguments.append(unboxed(parameter.type, operand))
    call = f"{primitive.c_name}({', '.join(arguments + ['&result_'] * primitive.is_partial)})"
    if primitive.is_partial:
        lines += [f"{primitive.result} result_;", f"return {call} ? {boxed(primitive.result, 'result_')} : UNDEFINED;"]
    elif primitive.result == "void":
        lines += [f"{call};", "return NIL;"]
    elif primitive.takes_frame and primitive.result in POINTER_TYPES:
        lines.append(f"return or_unwind({call});")
    else:
        lines.append(f"return {boxed(primitive.result, call)};")
    head = f"VALUE {wrapper_name(primitive)}(Frame *frame, const VALUE *registers, const Register *operands) {{"
    return "\n  ".join([head, "(void)frame, (void)registers, (void)operands;", *lines]) + "\n}\n"


def file_source(file: str, primitives: list[Primitive]) -> str:
    """Compiled in place of `file`, so that the C compiler can inline each primitive into its wrapper."""
    includes = ["pyrope.h", file] if file.endswith(".h") else [file, "vm/primitive.h"]
    return "\n".join([_NOTICE, *(f'#include "{name}"' for name in includes), "", *map(wrapper, primitives)])


def table_source(wrappers: dict[str, str]) -> str:
    """`wrappers` has the name of each primitive's, in the order of the primitives' names."""
    return "\n".join(
        [
            _NOTICE,
            '#include "vm/primitive.h"',
            *(f"VALUE {each}(Frame *, const VALUE *, const Register *);" for each in wrappers.values()),
            "const PrimitiveEntry primitive_table[] = {",
            *(f'  {{"{name}", {wrapper}}},' for name, wrapper in wrappers.items()),
            "};",
            f"const int primitive_count = {len(wrappers)};\n",
        ]
    )
