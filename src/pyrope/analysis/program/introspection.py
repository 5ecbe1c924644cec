"""The calls that look at their caller's frame, which native code may not have."""

from collections.abc import Iterator

from pyrope.abi import image_format
from pyrope.vm.instructions.reader import Code, Instruction

# These reach the caller's variables or block, so code that calls one stays on the VM.
_READ_BLOCK = frozenset(["block_given?", "iterator?"])
_REFLECTIVE = _READ_BLOCK | {"binding", "eval", "local_variables", "using", "nesting"}
_REFLECTIVE_WITHOUT_BLOCK = frozenset(["instance_eval", "class_eval", "module_eval"])

# An exit can give the rest what they need: the caller's Method, or its lexical scope.
_READ_METHOD = frozenset(["__method__", "__callee__"])
_READ_SCOPE = frozenset(["autoload", "autoload?", "constants"])
_DEFINE_IN_SCOPE = frozenset(
    {"public", "protected", "private", "module_function", "include", "ruby2_keywords"}
    | {"attr", "attr_reader", "attr_writer", "attr_accessor", "define_method"}
)
_SCOPE_INSTRUCTIONS = frozenset(["define_method", "open_module", "run_body", "set_constant"])

SENDS = frozenset(["send", "__send__", "public_send"])
# A `send` of a computed name exits if it turns out to be one of these. The block and the very Method may be gone
# even then, so those who ask for them are left to be refused.
NEED_CALLER = (_REFLECTIVE - _READ_BLOCK) | _REFLECTIVE_WITHOUT_BLOCK | _READ_SCOPE | _DEFINE_IN_SCOPE
_LONGEST_ARGUMENT_LIST = 16  # in instructions


def called_name(code: Code, call: Instruction) -> str:
    """Through a `send` with a literal name. Empty for any other instruction than a call."""
    if call.op != "send":
        return ""
    if call.name in SENDS and call.arguments:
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


def sends_computed_name(code: Code, instruction: Instruction) -> bool:
    return called_name(code, instruction) in SENDS and not code.unit.is_core


def asks_its_name(code: Code, instruction: Instruction) -> bool:
    return called_name(code, instruction) in _READ_METHOD


def _outwards(code: Code) -> Iterator[Code]:
    yield code
    if code.kind == image_format.KIND_BLOCK and code.parent:
        yield from _outwards(code.parent)


def _needs_scope(code: Code, call: Instruction) -> bool:
    """The definers look at the scope only from outside a method's own body, and only if it is the receiver's."""
    name = called_name(code, call)
    if not name or name in _READ_SCOPE or code.kind == image_format.KIND_METHOD:
        return name in _READ_SCOPE
    *_, home = _outwards(code)
    if call.receiver != image_format.SELF_REGISTER and home.kind != image_format.KIND_CLASS_BODY:
        return False
    return name in _DEFINE_IN_SCOPE


def needs_vm(code: Code, instruction: Instruction) -> bool:
    return (
        instruction.op in _SCOPE_INSTRUCTIONS
        or reflective_name(code, instruction) is not None
        or asks_its_name(code, instruction)
        or (not code.unit.is_core and _needs_scope(code, instruction))
    )
