"""Recognizes calls that inspect their caller's frame, such as `binding`, `block_given?` and `private`.

Native code has no frame for them to look at, so it either exits to the VM before such a call or is not compiled.
"""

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

SENDS = frozenset(["send", "__send__", "public_send"])
_TAKE_METHOD = frozenset(["method", "public_method", "singleton_method", "instance_method"])

_FIND_BY_NAME = SENDS | _TAKE_METHOD | {"respond_to?"}

# A `send` of a computed name exits to the VM if it turns out to be one of these.
NEED_CALLER = _REFLECTIVE | _REFLECTIVE_WITHOUT_BLOCK | _READ_METHOD | _READ_SCOPE | _DEFINE_IN_SCOPE | SENDS

_SET_FRAME_LOCALS = frozenset(["=~", "!~", "match", "scan", "sub", "sub!", "gsub", "gsub!", "grep", "gets", "readline"])
_LONGEST_ARGUMENT_LIST = 16  # in instructions


def _literal_name(code: Code, call: Instruction) -> str | None:
    """The call's first argument, if that is a literal Symbol or String on every path."""
    register = call.arguments[0]
    before = code.instructions[max(call.position - _LONGEST_ARGUMENT_LIST, 0) : call.position]
    source = next((each for each in reversed(before) if each.dst == register), None)
    if source is None or register < code.first_temporary:
        return None
    if any(
        label > source.position
        for each in before
        if each.position < source.position
        for label in each.labels
        if label <= call.position
    ):
        return None
    if source.op in ("load_string", "load_frozen_string"):
        is_blanked = b"\0" in source.text.data  # as `run` does to evaluated strings
        return None if is_blanked else source.text.data.decode(errors="replace")
    return source.name if source.op == "load_symbol" else None


def called_name(code: Code, call: Instruction) -> str:
    """The method that a call reaches, looking through a `send` with a literal name. Empty for other instructions."""
    if call.op != "send":
        return ""
    return (_literal_name(code, call) if call.name in SENDS and call.arguments else None) or call.name


def reflective_name(code: Code, instruction: Instruction) -> str | None:
    if instruction.op == "runtime_call":
        return "defined?(super)" if instruction.name == "super_defined?" else None
    name = called_name(code, instruction)
    if name in _REFLECTIVE_WITHOUT_BLOCK:
        # A block beside arguments is one that is passed on, and may be nil.
        given = len(instruction.arguments) - (name != instruction.name)
        return name if instruction.block == image_format.NO_REGISTER or given else None
    return name if name in _REFLECTIVE else None


def takes_method(call: Instruction) -> bool:
    return call.name in _TAKE_METHOD


def has_computed_name(code: Code, call: Instruction) -> bool:
    """Whether a user's call sends a method, or takes it as an object, that may turn out to read the caller's frame."""
    if call.op != "send" or not call.arguments or code.unit.is_core:
        return False
    if call.name in _TAKE_METHOD:
        return (_literal_name(code, call) or "binding") in _REFLECTIVE | _READ_METHOD
    return called_name(code, call) in SENDS


def suggests_frame_locals(code: Code, instruction: Instruction) -> bool:
    """Whether it is a sign that `$~` or `$_` gets a value, or that a computed name may ask for one."""
    if instruction.op == "runtime_call":
        return "regexp" in instruction.name
    is_constant = instruction.op in ("get_constant", "get_scoped_constant")
    return instruction.name == "Regexp" if is_constant else called_name(code, instruction) in _SET_FRAME_LOCALS


def names_every_call(code: Code) -> bool:
    """Whether all the methods that refinements could change for it are named in its own bytecode."""
    return not any(
        each.op == "super"
        or (each.op == "send" and each.name in _FIND_BY_NAME)
        or (
            each.op == "to_block"
            and each.source != image_format.BLOCK_REGISTER
            and code.instructions[each.position - 1].op != "load_symbol"
        )
        for each in code.instructions
    )


def asks_its_name(code: Code, instruction: Instruction) -> bool:
    return called_name(code, instruction) in _READ_METHOD


def codes_around(code: Code) -> Iterator[Code]:
    """The codes whose variables a block can see, from the innermost."""
    while code.kind == image_format.KIND_BLOCK and code.parent:
        code = code.parent
        yield code


def _needs_scope(code: Code, call: Instruction) -> bool:
    """The definers look at the scope only from outside a method's own body, and only if it is the receiver's."""
    name = called_name(code, call)
    if not name or name in _READ_SCOPE or code.kind == image_format.KIND_METHOD:
        return name in _READ_SCOPE
    *_, home = code, *codes_around(code)
    if call.receiver != image_format.SELF_REGISTER and home.kind != image_format.KIND_CLASS_BODY:
        return False
    return name in _DEFINE_IN_SCOPE


def needs_vm(code: Code, instruction: Instruction) -> bool:
    return (
        instruction.definition.changes_scope
        or reflective_name(code, instruction) is not None
        or asks_its_name(code, instruction)
        or (not code.unit.is_core and _needs_scope(code, instruction))
    )
