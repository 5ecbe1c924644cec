"""What a program's own bytecode uses.

A method or a constant is used only by a name that is written out, or by one that is given to a *name taker*: `send`,
`const_get`, `&` and their like. So if each of those is given a literal, the text shows all that the program can use.
"""

from collections import Counter
from collections.abc import Collection, Iterator

from pyrope.abi import image_format
from pyrope.toolchain.reach.core_map import ANYTHING
from pyrope.toolchain.reach.operands import Makers, called_name, literal_name, method_around, with_makers
from pyrope.vm.instructions.reader import Code, Instruction, Unit

# Any other name taker may take each of its arguments for a name.
_NAME_COMES_FIRST = frozenset(
    """send __send__ public_send to_enum enum_for const_get const_set const_source_location define_method
    define_singleton_method""".split()  # noqa: SIM905
)
# Only `super` in the method's body can call by the name.
_DEFINERS = ("define_method", "define_singleton_method")
_FOLDS = ("inject", "reduce")
_OWN_NAME = ("__method__", "__callee__")
_NUMBERS = ("load_integer", "load_float")
_PROC_MAKERS = ("lambda", "proc", "method")


class ProgramUses:
    def __init__(self, unit: Unit, name_takers: Collection[str]) -> None:
        self._name_takers = name_takers
        self._instructions = [(code, *each) for code in unit.codes() for each in with_makers(code)]
        self._has_super_in_block = any(
            each.op == "super" and code.kind == image_format.KIND_BLOCK for code, each, _ in self._instructions
        )
        self._assignments = Counter(_assigned(code, each) for code, each, _ in self._instructions)
        # A call of one of these may not be the core's method.
        self._redefined = {
            literal_name(each) if each.op != "define_method" else each.name for _, each, _ in self._instructions
        }

    def __iter__(self) -> Iterator[str]:
        for code, instruction, makers in self._instructions:
            yield from self._uses(code, instruction, makers)

    def _uses(self, code: Code, instruction: Instruction, makers: Makers) -> Iterator[str]:
        match instruction.op:
            case "send":
                yield called_name(instruction)
                if instruction.name in self._name_takers and (
                    self._has_super_in_block or instruction.name not in _DEFINERS
                ):
                    for register in _name_arguments(instruction, makers):
                        yield from self._given_name(makers.get(register), code)
                if instruction.name == "to_proc" and not self._is_proc(code, instruction.receiver, makers):
                    yield from self._given_name(makers.get(instruction.receiver), code)
            case "super":
                method = method_around(code)
                # In a block it calls whatever `define_method` was given, which has been counted there.
                yield from self._passed_on(method.name) if method else ()
            case "to_block" if not self._is_proc(code, instruction.source, makers):
                yield from self._given_name(makers.get(instruction.source), code)
            case "runtime_call" | "primitive":
                yield f"{'Runtime.' if instruction.op == 'runtime_call' else 'primitive '}{instruction.name}"
                for maker in map(makers.get, instruction.arguments):
                    yield from self._passed_on(maker.name) if maker and maker.op == "load_symbol" else ()
                if instruction.name == "alias_in_scope":  # its Symbols may be interpolated
                    yield from self._given_name(makers.get(instruction.arguments[-1]), code)
            case "get_constant" | "get_scoped_constant" | "set_constant" | "open_module" | "get_global" | "set_global":
                yield instruction.name

    def _given_name(self, maker: Instruction | None, code: Code) -> list[str]:
        if (name := literal_name(maker)) is not None:
            return [each for part in name.split("::") for each in self._passed_on(part)]
        if self._is_core_call(maker, _OWN_NAME) and code.kind == image_format.KIND_METHOD:
            return self._passed_on(code.name)
        return [] if maker and maker.op in _NUMBERS else [ANYTHING]

    def _passed_on(self, name: str) -> list[str]:
        """Its arguments are not in sight."""
        return [ANYTHING if name in self._name_takers else name]

    def _is_proc(self, code: Code, register: int, makers: Makers) -> bool:
        """Whether the operand of `&` is sure not to be a Symbol."""
        if not (maker := makers.get(register)):
            return self._is_block_parameter(code, register)
        if maker.op == "get_outer":
            return self._is_block_parameter(_outer(code, maker.depth), maker.index)
        return maker.op == "make_block" or self._is_core_call(maker, _PROC_MAKERS)

    def _is_block_parameter(self, code: Code, register: int) -> bool:
        return register == code.block_register and self._assignments[code, register] == 1

    def _is_core_call(self, maker: Instruction | None, names: tuple[str, ...]) -> bool:
        is_call = maker is not None and maker.op == "send" and maker.receiver == image_format.SELF_REGISTER
        return is_call and maker is not None and maker.name in names and maker.name not in self._redefined


def _name_arguments(call: Instruction, makers: Makers) -> list[int]:
    if call.name not in _FOLDS:
        return call.arguments[:1] if call.name in _NAME_COMES_FIRST else call.arguments
    block = makers.get(call.block)
    has_block = block is not None and block.op == "make_block"  # `&block` may be nil
    is_spread = call.flags & (image_format.CALL_SPLAT | image_format.CALL_KEYWORD_SPLAT)
    return [] if has_block and len(call.arguments) < 2 and not is_spread else call.arguments[-1:]


def _outer(code: Code, depth: int) -> Code:
    for _ in range(depth):
        code = code.parent or code
    return code


def _assigned(code: Code, instruction: Instruction) -> tuple[Code, int]:
    if instruction.op == "set_outer":
        return _outer(code, instruction.depth), instruction.index
    return code, instruction.dst
