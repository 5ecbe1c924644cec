"""The disassembler, for `--dump=insns`. A number in parentheses is a source line.

== fib (fib.rb:1) r2=n
   0  load_integer r3, 2                   (2)
   1  send r3, r2, :<, [r3]
"""

import struct

from pyrope.abi import image_format
from pyrope.vm.instructions.definition import Kind
from pyrope.vm.instructions.reader import Code, Instruction, Text, Unit


def _names(prefix: str) -> dict[int, str]:
    numbers = vars(image_format).items()
    return {number: name.removeprefix(prefix).lower() for name, number in numbers if name.startswith(prefix)}


_NUMBER_NAMES = {
    "load_special": _names("SPECIAL_"),
    "open_module": _names("OPEN_"),
    "get_frame_local": _names("FRAME_"),
    "set_frame_local": _names("FRAME_"),
}


def _operand(instruction: Instruction, name: str, kind: Kind) -> str:
    """Empty for an operand that says nothing."""
    value = getattr(instruction, name)
    match kind:
        case Kind.OUT | Kind.IN | Kind.MAYBE_IN:
            return "" if value == image_format.NO_REGISTER else f"{'&' * (name == 'block')}r{value}"
        case Kind.INS:
            return f"[{', '.join(f'r{register}' for register in value)}]"
        case Kind.NAME:
            return f":{value}"
        case Kind.NAMES:
            return " ".join(f"{keyword}:" for keyword in value)
        case Kind.CODE:
            return f"code {value.index}"
        case Kind.LABEL:
            return f"-> {value}"
    if isinstance(value, Text):
        if name == "bits":
            return repr(struct.unpack("<d", value.data)[0])
        return value.data.decode() if kind is Kind.ENCODING else repr(value.data)[1:]
    if name == "flags":
        return "|".join(flag for bit, flag in _names("CALL_").items() if value & bit)
    return _NUMBER_NAMES[instruction.op][value] if name == "which" else str(value)


def _code_lines(code: Code) -> list[str]:
    names = "".join(
        f" r{register}={name}" for register, name in enumerate(code.locals, image_format.FIRST_LOCAL_REGISTER)
    )
    lines = [f"== {code.index}: {code.name or _names('KIND_')[code.kind]} ({code.unit.path}:{code.line}){names}"]
    source_line = None
    for instruction in code.instructions:
        operands = (_operand(instruction, name, kind) for name, kind in instruction.definition.operands.items())
        text = f"{instruction.position:4}  {instruction.op} {', '.join(filter(None, operands))}".rstrip()
        lines.append(text if instruction.line == source_line else f"{text:<62} ({instruction.line})")
        source_line = instruction.line
    kinds = _names("HANDLER_")
    lines += [
        f"      {kinds[each.kind]} {each.start}...{each.end} -> {each.target}, r{each.register}"
        for each in code.handlers
    ]
    return lines


def listing(image: bytes) -> str:
    return "\n".join("\n".join(_code_lines(code)) + "\n" for code in Unit(image).codes())
