"""Reads of constants, and reads and writes of global variables."""

from dataclasses import replace

from pyrope.abi import image_format
from pyrope.analysis.program.classes import ClassModel, Symbol
from pyrope.analysis.program.model import enclosing
from pyrope.analysis.program.usage import is_users_global
from pyrope.optimizer.specialize import classes
from pyrope.optimizer.specialize.builder import Builder
from pyrope.optimizer.ssa import constants, operations
from pyrope.optimizer.ssa.assumptions import Assumption, Kind
from pyrope.optimizer.ssa.constants import Cache, Constant
from pyrope.optimizer.ssa.graph import Value
from pyrope.vm.instructions.reader import Code, Instruction


def get_constant(b: Builder, instruction: Instruction) -> Value:
    code, name = b.frame.code, instruction.name
    holder = b.program.constant_holder(code, name)
    return read_constant(b, holder, Assumption(Kind.ASSUME_CONSTANT, name, code=_scope_code(b)))


def _scope_code(b: Builder) -> Code:
    """Codes in the same body see the same constants, so they can share an assumption."""
    inner = (image_format.KIND_METHOD, image_format.KIND_BLOCK)
    return next(each for each in enclosing(b.frame.code) if each.kind not in inner)


def get_scoped_constant(b: Builder, instruction: Instruction) -> Value:
    has_scope = instruction.scope != image_format.NO_REGISTER
    scope = classes.as_constant(b, b.register(instruction.scope)) if has_scope else constants.module(b.program.object)
    module = scope.value if isinstance(scope, Constant) else None
    if isinstance(module, ClassModel) and (holder := b.program.scoped_constant_holder(module, instruction.name)):
        return read_constant(b, holder, Assumption(Kind.ASSUME_CONSTANT, instruction.name, module))
    operands = (b.box(scope), constants.symbol(instruction.name), constants.data(Cache("ConstantCache")))
    return b.call(operations.GET_SCOPED_CONSTANT, *operands)


def _known(value: object) -> Constant | None:
    match value:
        case ClassModel() if value.has_id and value.metaclass:
            return constants.module(value)
        case Symbol():
            return constants.symbol(value.name)
        case int() | float() if constants.immediate_bits(value) is not None:
            return constants.number(value)
    return None


def read_constant(b: Builder, holder: ClassModel | None, assumption: Assumption) -> Value:
    value = holder.constants[assumption.name] if holder else None
    known = _known(value)
    is_hidden = holder is not None and holder.name.split("::")[0] == "Internal" and holder.is_core
    if known and is_hidden and not (isinstance(value, ClassModel) and value.loads_late):
        return known
    if known:
        expected = value if isinstance(value, ClassModel | Symbol) else constants.immediate_bits(value)
        assumption = replace(assumption, expected=expected)
    linked = b.emit(operations.READ_CONSTANT, constants.link(b.assume(assumption)))
    linked.name = assumption.name
    b.guard(b.emit(operations.IS_DEFINED, linked), f"{assumption.name} is not the predicted constant")
    return known or linked


def _global(b: Builder, name: str) -> tuple[Value, bool]:
    """Its cell, and whether that can be used directly."""
    cell = constants.link(b.assume(Assumption(Kind.LINK_GLOBAL, name)))
    is_plain = is_users_global(name)
    if is_plain:
        b.guard(b.emit(operations.IS_PLAIN_GLOBAL, cell), f"{name} is traced")
    return cell, is_plain


def get_global(b: Builder, name: str) -> Value:
    cell, is_plain = _global(b, name)
    return (
        b.emit(operations.OR_NIL, b.emit(operations.LOAD_GLOBAL, cell))
        if is_plain
        else b.call(operations.GET_GLOBAL, cell)
    )


def set_global(b: Builder, name: str, value: Value) -> None:
    cell, is_plain = _global(b, name)
    if is_plain:
        b.emit(operations.STORE_GLOBAL, cell, b.box(value))
    else:
        b.call(operations.SET_GLOBAL, cell, b.box(value))
