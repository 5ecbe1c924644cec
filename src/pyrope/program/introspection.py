"""The calls that look at their caller's frame, which native code may not have."""

from collections.abc import Iterator
from functools import cache

from pyrope.bytecode import format as image_format
from pyrope.instructions.reader import Code, Instruction

# These reach the caller's variables or block, so code that calls one stays on the VM.
_REFLECTIVE = frozenset(["binding", "eval", "local_variables", "using", "nesting", "block_given?", "iterator?"])
_REFLECTIVE_WITHOUT_BLOCK = frozenset(["instance_eval", "class_eval", "module_eval"])

# An exit can give the rest what they need: the caller's Method, or its lexical scope.
_READ_METHOD = frozenset(["__method__", "__callee__"])
_READ_SCOPE = frozenset(["autoload", "autoload?", "constants"])
_DEFINE_IN_SCOPE = frozenset(
    {"public", "protected", "private", "module_function", "include", "ruby2_keywords"}
    | {"attr", "attr_reader", "attr_writer", "attr_accessor", "define_method"}
)
_SCOPE_INSTRUCTIONS = frozenset(["define_method", "open_module", "run_body", "set_constant"])

_SENDS = frozenset(["send", "__send__", "public_send"])
_LONGEST_ARGUMENT_LIST = 16  # in instructions


def called_name(code: Code, call: Instruction) -> str:
    """Through a `send` with a literal name. Empty for any other instruction than a call."""
    if call.op != "send":
        return ""
    if call.name in _SENDS and call.arguments:
        before = code.instructions[max(call.position - _LONGEST_ARGUMENT_LIST, 0) : call.position]
        source = next((each for each in reversed(before) if each.dst == call.arguments[0]), None)
        if source and source.op == "load_symbol":
            return source.name
        if source and source.op in ("load_string", "load_frozen_string"):
            return source.text.data.decode(errors="replace")
    return call.name


def reflective_name(code: Code, instruction: Instruction) -> str | None:
    if instruction.op == "runtime_call":
        return "defined?(super)" if instruction.name == "super_defined?" else None
    name = called_name(code, instruction)
    if name in _REFLECTIVE_WITHOUT_BLOCK:
        # A block beside arguments is one that is passed on, and may be nil.
        given = len(instruction.arguments) - (name != instruction.name)
        return name if instruction.block == image_format.NO_REGISTER or given else None
    return name if name in _REFLECTIVE else None


def asks_its_name(code: Code, instruction: Instruction) -> bool:
    return called_name(code, instruction) in _READ_METHOD


def _outwards(code: Code) -> Iterator[Code]:
    yield code
    if code.kind == image_format.KIND_BLOCK and code.parent:
        yield from _outwards(code.parent)


@cache
def _names_a_definer(code: Code) -> bool:
    return any(each.op == "load_symbol" and each.name in _DEFINE_IN_SCOPE for each in code.instructions)


def _needs_scope(code: Code, call: Instruction) -> bool:
    """The definers look at the scope only from outside a method's own body, and only if it is the receiver's."""
    name = called_name(code, call)
    if not name or name in _READ_SCOPE or code.kind == image_format.KIND_METHOD:
        return name in _READ_SCOPE
    *_, home = _outwards(code)
    if call.receiver != image_format.SELF_REGISTER and home.kind != image_format.KIND_CLASS_BODY:
        return False
    return name in _DEFINE_IN_SCOPE or (name in _SENDS and any(map(_names_a_definer, _outwards(code))))


def needs_vm(code: Code, instruction: Instruction) -> bool:
    return (
        instruction.op in _SCOPE_INSTRUCTIONS
        or reflective_name(code, instruction) is not None
        or asks_its_name(code, instruction)
        or (not code.unit.is_core and _needs_scope(code, instruction))
    )
