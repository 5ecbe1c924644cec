"""Reads the `PRIMITIVE(...)` declarations of a C file.

PRIMITIVE(reads, result = array.elements) static inline VALUE array_get(Array *array, long index) { ... }
"""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from pyrope.errors import PyropeError
from pyrope.vm.primitives.table import OPERAND_TYPES, POINTER_TYPES, TOUCHED, Effect, Flow, Parameter, Primitive

_START = re.compile(r"^PRIMITIVE\(", re.MULTILINE)
_DECLARATION = re.compile(
    r"PRIMITIVE\((?P<notes>[^()]*)\)(?P<head>[\w\s*]+)\((?P<parameters>[^{;]*?)\)[\sA-Z_]*(__attribute__[^{;]*)?[{;]"
)
_IGNORED = re.compile(r"/\*.*?\*/|//[^\n]*|__attribute__\(\(\w+\)\)", re.DOTALL)
_SPECIFIERS = {"static", "inline", "const", "ALWAYS_INLINE", "COLD"}
_FLAGS = {"speculatable": "is_speculatable", "overflows": "overflows", "plain": "is_plain", "unchills": "unchills"}
_RANGE = re.compile(r"(?P<low>-?\d+)\.\.(?:2\*\*(?P<power>\d+)|(?P<high>\d+))")


class DeclarationError(Exception):
    pass


def source_files(runtime: Path) -> list[Path]:
    return sorted(path for path in runtime.rglob("*") if path.suffix in (".c", ".h"))


def scan(runtime: Path) -> dict[str, Primitive]:
    """Every primitive in a checkout's runtime/ folder, by Ruby name."""
    found: dict[str, Primitive] = {}
    for path in source_files(runtime):
        for primitive in parse(path.read_text("utf-8"), str(path.relative_to(runtime))):
            other = found.setdefault(primitive.name, primitive)
            if other is not primitive:
                place = f"{runtime / other.file}:{other.line}"
                raise PyropeError(f"{path}:{primitive.line}: `{primitive.name}` is already a primitive, at {place}")
    return found


def declares_primitives(text: str) -> bool:
    return "\nPRIMITIVE(" in text


def parse(text: str, file: str) -> list[Primitive]:
    """`file` is the path below runtime/."""
    primitives = []
    line, counted = 1, 0
    for start in _START.finditer(text):
        line += text.count("\n", counted, start.start())
        counted = start.start()
        try:
            primitives.append(_parse_declaration(_DECLARATION.match(text, counted), file, line))
        except DeclarationError as error:
            raise PyropeError(f"runtime/{file}:{line}: {error}") from None
    return primitives


def ruby_name(c_name: str) -> str:
    return f"{c_name.removeprefix('is_')}?" if c_name.startswith("is_") else c_name


def _parse_declaration(match: re.Match[str] | None, file: str, line: int) -> Primitive:
    if match is None:
        raise DeclarationError("expected a function after PRIMITIVE(...)")
    effect_name, *notes = (note.strip() for note in match["notes"].split(","))
    if effect_name not in list(Effect):
        raise DeclarationError(f"unknown effect `{effect_name}`; the effects are {', '.join(Effect)}")
    function = _parse_variable(match["head"])
    written = _IGNORED.sub("", match["parameters"]).strip()
    parameters = [] if written in ("", "void") else [_parse_variable(part) for part in written.split(",")]

    takes_frame = bool(parameters) and parameters[0].type == "Frame *"
    if takes_frame:
        del parameters[0]
    result = function.type
    if "partial" in notes:
        if result != "bool" or not parameters or not parameters[-1].type.endswith("*"):
            raise DeclarationError("a partial primitive returns bool, and its result through a last pointer")
        result = parameters.pop().type.removesuffix("*").strip()

    primitive = Primitive(
        c_name=function.name,
        name=ruby_name(function.name),
        parameters=tuple(parameters),
        result=result,
        effect=Effect(effect_name),
        file=file,
        line=line,
        is_inline="static" in match["head"].split(),
        takes_frame=takes_frame,
        is_partial="partial" in notes,
    )
    _check_signature(primitive)
    for note in notes:
        if note != "partial":
            primitive = _with_note(primitive, note)
    return primitive


def _parse_variable(text: str) -> Parameter:
    words = re.findall(r"\w+|\*", text)
    kept = [word for word in words if word not in _SPECIFIERS]
    if len(kept) < 2 or kept[-1] == "*":
        raise DeclarationError(f"`{text.strip()}` needs a type and a name")
    return Parameter(kept[-1], " ".join(kept[:-1]), is_const="const" in words)


def _check_signature(primitive: Primitive) -> None:
    for parameter in primitive.parameters:
        if parameter.type not in OPERAND_TYPES:
            raise DeclarationError(f"`{parameter.type}` is not a type that a primitive can take")
    if primitive.result not in (*OPERAND_TYPES, "void"):
        raise DeclarationError(f"`{primitive.result}` is not a type that a primitive can return")
    if primitive.is_inline and primitive.file.endswith(".c"):
        raise DeclarationError("a primitive in a .c file cannot be static, since native code calls it")
    if primitive.effect is Effect.CALLS:
        if not primitive.takes_frame:
            raise DeclarationError("the first parameter of a `calls` primitive is `Frame *frame`")
        if primitive.is_partial or primitive.result not in ("VALUE", "Symbol", "Integer", *POINTER_TYPES):
            raise DeclarationError("a `calls` primitive returns a VALUE or a pointer: UNWIND or NULL when unwinding")


def _with_note(primitive: Primitive, note: str) -> Primitive:
    target, _, source = (side.strip() for side in note.partition("="))
    if note in _FLAGS:
        flag: dict[str, Any] = {_FLAGS[note]: True}
        return replace(primitive, **flag)
    if not source:
        raise DeclarationError(f"unknown note `{note}`")
    if target == "tests":
        return replace(primitive, tests=source)
    if target == "raises_if":
        return replace(primitive, raises_if=source)
    if target == "touches":
        if source not in TOUCHED:
            raise DeclarationError(f"`touches` is one of {', '.join(TOUCHED)}")
        return replace(primitive, touches=source)
    if target == "borrows":
        if source not in (each.name for each in primitive.parameters):
            raise DeclarationError(f"there is no parameter `{source}` to borrow")
        return replace(primitive, borrowed=(*primitive.borrowed, source))
    if target == "range":
        if not (bounds := _RANGE.fullmatch(source)):
            raise DeclarationError("a range is written as `-1..1` or `0..2**31`")
        return replace(primitive, bounds=(int(bounds["low"]), int(bounds["high"] or 2 ** int(bounds["power"]))))
    return replace(primitive, flows=(*primitive.flows, Flow(target, source)))
