"""Gives the numbers of this package to C, as a header, and to the core library, which writes one as `Abi::NAME`."""

import re

from pyrope.abi import enums, exit_format, image_format, objects, primitive_modes, values
from pyrope.errors import PyropeError

_MODULES = (values, objects, primitive_modes, image_format, exit_format)
_CONSTANTS = {
    name: value for module in _MODULES for name, value in vars(module).items() if name.isupper() and type(value) is int
}
_MEMBERS = {
    enumeration.__name__: {prefix + each.name: each.value for each in enumeration}
    for enumeration, prefix in enums.PREFIXES.items()
}
_NUMBERS = _CONSTANTS | {name: value for members in _MEMBERS.values() for name, value in members.items()}


def c_header() -> str:
    lines = ["#pragma once", *(f"#define {name} ({value})" for name, value in _CONSTANTS.items())]
    for name, members in _MEMBERS.items():
        listed = ", ".join(f"{member} = {value}" for member, value in members.items())
        lines.append(f"typedef enum {name} {{ {listed} }} {name};")
    classes = (f"CLASS({name}, {parent}, TYPE_{type_.name})" for name, parent, type_ in values.BUILTIN_CLASSES)
    lines.append(f"#define BUILTIN_CLASSES(CLASS) {' '.join(classes)}")
    lines.append(f"enum {{ {', '.join(values.FIXED_CLASS_IDS)} }};")
    return "\n".join(lines)


def with_numbers(ruby: bytes, path: str) -> bytes:
    """Each `Abi::NAME` becomes a literal, so it costs no constant at start-up and no lookup."""

    def literal(match: re.Match[bytes]) -> bytes:
        if (name := match[1].decode()) not in _NUMBERS:
            line = ruby.count(b"\n", 0, match.start()) + 1
            raise PyropeError(f"{path}:{line}: pyrope.abi has no number `{name}`")
        return b"%d" % _NUMBERS[name]

    return re.sub(rb"\bAbi::(\w+)", literal, ruby)
