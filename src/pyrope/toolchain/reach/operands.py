"""Which instruction made each operand, where only one can have."""

from collections.abc import Iterator

from pyrope.abi import image_format
from pyrope.vm.instructions.reader import Code, Instruction

Makers = dict[int, Instruction]  # by register


def with_makers(code: Code) -> Iterator[tuple[Instruction, Makers]]:
    """Each instruction, with the makers of the temporaries as it starts. Blocks can assign locals, so none is here."""
    arriving: dict[int, Makers] = {handler.target: {} for handler in code.handlers}

    def arrive(position: int, makers: Makers) -> None:
        other = arriving.get(position, makers)
        arriving[position] = {register: maker for register, maker in makers.items() if other.get(register) is maker}

    for instruction in code.instructions:
        makers = arriving.pop(instruction.position, {})
        if instruction.op == "loop":  # the only target of backward jumps
            makers = {}
        yield instruction, makers
        if instruction.dst != image_format.NO_REGISTER and instruction.dst >= code.first_temporary:
            makers = makers | {instruction.dst: instruction}
        for position in instruction.successors:
            arrive(position, makers)


def literal_name(maker: Instruction | None) -> str | None:
    """The text of a Symbol or String literal."""
    match maker and maker.op:
        case "load_symbol" if maker:
            return maker.name
        case "load_string" | "load_frozen_string" if maker:
            return maker.text.data.decode("utf-8", "surrogateescape")
    return None


def constant_name(maker: Instruction | None) -> str | None:
    return maker.name if maker and maker.op in ("get_constant", "get_scoped_constant") else None


def method_around(code: Code) -> Code | None:
    while code.kind == image_format.KIND_BLOCK and code.parent:
        code = code.parent
    return code if code.kind == image_format.KIND_METHOD else None


def called_name(send: Instruction) -> str:
    """With no argument there is no text to evaluate, so `instance_eval` does only what `instance_exec` can."""
    is_for_block = send.name in ("instance_eval", "class_eval", "module_eval") and not send.arguments
    return send.name.replace("_eval", "_exec") if is_for_block else send.name
