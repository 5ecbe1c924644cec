"""Builds the model by reading files and class bodies in the order that they would run, ignoring their branches."""

import struct
from collections.abc import Container
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from pyrope.abi import image_format
from pyrope.abi.objects import Visibility
from pyrope.analysis.program import declarations
from pyrope.analysis.program.classes import ClassModel, Symbol
from pyrope.analysis.program.facts import facts_of
from pyrope.analysis.program.folding import fold
from pyrope.analysis.program.libraries import is_library
from pyrope.analysis.program.macros import Macros
from pyrope.analysis.program.model import Program, Unknown
from pyrope.vm.instructions.fast_paths import FLOAT, WORD, groups
from pyrope.vm.instructions.reader import Code, Instruction, Unit

UNKNOWN = Unknown()
_HOOKS = {"include": "included", "prepend": "prepended", "extend": "extended"}


@dataclass
class Body:
    """A body that is being read. Registers hold a ClassModel, a Code, a literal's value or UNKNOWN."""

    code: Code
    scope: declarations.DefinitionTarget
    registers: dict[int, object] = field(default_factory=dict)

    def read(self, register: int) -> object:
        return self.registers.get(register, UNKNOWN)

    def read_all(self, registers: list[int]) -> list[object]:
        return [self.read(register) for register in registers]


def load(core: list[tuple[Unit, bool]], units: list[Unit], skipped: Container[Code] = ()) -> Program:
    """`core` has each unit with whether it is autoloaded. `skipped` methods are not defined."""
    program = Program([unit for unit, _ in core], units)
    Reader(program, skipped, expands_macros=True).read_program(core)
    return program


class Reader:
    def __init__(self, program: Program, skipped: Container[Code], expands_macros: bool = False) -> None:
        self.skipped = skipped
        self.program = program
        self.files_by_name: dict[str, list[Unit]] = {}
        for unit in program.files:
            self.files_by_name.setdefault(unit.path.rpartition("/")[2], []).append(unit)
        self.is_autoloading = False
        self.is_optional = False  # a library's file that no other is seen to require, so its patches are not expected
        self.hooks_read: set[tuple[Code, ClassModel]] = set()
        self.macros = Macros(program, self._literal) if expands_macros else None

    def read_program(self, core: list[tuple[Unit, bool]]) -> None:
        for unit, is_autoloaded in sorted(core, key=lambda each: each[1]):
            self.is_autoloading = is_autoloaded
            if not self.program.units or "/generated/" not in unit.path:  # users' code never calls the front end
                self.read_unit(unit)
        self.is_autoloading = False
        for unit in sorted(self.program.files, key=is_library):
            self.is_optional = is_library(unit)
            self.read_unit(unit)

    def read_unit(self, unit: Unit) -> None:
        if unit.code(0) not in self.program.bodies:
            self.read_body(unit.code(0), self.program.object, Visibility.PRIVATE)

    def read_body(self, code: Code, module: ClassModel, visibility: Visibility = Visibility.PUBLIC) -> None:
        self.program.bodies[code] = module
        body = Body(code, declarations.DefinitionTarget(module, visibility))
        body.registers[image_format.SELF_REGISTER] = module
        self._read(body)

    def _read_hook(self, mixin: ClassModel, name: str, base: ClassModel) -> None:
        """Such as an `included` that extends its argument."""
        hook = mixin.metaclass and mixin.metaclass.search(name)
        code = hook[0].code if hook else None
        if code and not code.unit.is_core and (code, base) not in self.hooks_read:
            self.hooks_read.add((code, base))
            given: dict[int, object] = {image_format.SELF_REGISTER: mixin, image_format.FIRST_LOCAL_REGISTER: base}
            self._read(Body(code, declarations.DefinitionTarget(mixin), given))

    def _read(self, body: Body) -> None:
        facts = facts_of(body.code)
        for instruction in body.code.instructions:
            if instruction.position in facts.leaders and instruction.position > 0:
                body.registers = {register: value for register, value in body.registers.items() if register == 0}
            body.registers[instruction.dst] = self._evaluate(body, instruction)
            body.registers.pop(image_format.NO_REGISTER, None)

    def _literal(self, code: Code, instruction: Instruction) -> object:
        is_literal = instruction.op.startswith("load_") or instruction.op in ("get_constant", "make_block")
        body = Body(code, declarations.DefinitionTarget(self.program.object))
        return self._evaluate(body, instruction) if is_literal else UNKNOWN

    def _evaluate(self, body: Body, instruction: Instruction) -> object:
        match instruction.op:
            case "move":
                return body.read(instruction.source)
            case "load_special" if instruction.which == image_format.SPECIAL_TRUE:
                return True
            case "load_integer":
                return instruction.value
            case "load_bignum":
                return int(instruction.digits.data, 16)
            case "load_float":
                return struct.unpack("<d", instruction.bits.data)[0]
            case "load_symbol":
                return Symbol(instruction.name)
            case "load_string" | "load_frozen_string":
                return instruction.text.data.decode("utf-8", "surrogateescape")
            case "new_array":
                return body.read_all(instruction.items)
            case "new_hash":
                items = body.read_all(instruction.items)
                if all(isinstance(key, Symbol | str) for key in items[::2]):
                    return dict(zip(items[::2], items[1::2], strict=True))
            case "make_block":
                return instruction.code
            case "get_constant" | "get_scoped_constant":
                return self._constant(body, instruction)
            case "set_constant":
                self._assign_constant(body, instruction)
            case "open_module":
                return self._open_module(body, instruction)
            case "run_body" if isinstance(module := body.read(instruction.module), ClassModel):
                self.read_body(instruction.code, module)
            case "define_method":
                owner = None if instruction.owner == image_format.NO_REGISTER else body.read(instruction.owner)
                self._define(body, owner, instruction)
                return Symbol(instruction.name)
            case "send":
                result = self.send(body, instruction)
                if self.macros and not (body.code.unit.is_core or is_library(body.code.unit)):
                    self.macros.expand(body.code, body.registers, body.scope, instruction)
                return result
            case "primitive" | "runtime_call":
                declarations.internal_call(body.scope, instruction.name, body.read_all(instruction.arguments))
        return UNKNOWN

    def _define(self, body: Body, owner: object, instruction: Instruction) -> None:
        if instruction.code in self.skipped:
            return
        if owner is None and self.is_optional and instruction.name in body.scope.module.methods:
            return
        if owner is None:
            declarations.define(body.scope, instruction.name, instruction.code)
        elif body.code.kind == image_format.KIND_FILE and instruction.owner == image_format.SELF_REGISTER:
            declarations.define(declarations.DefinitionTarget(self.program.main), instruction.name, instruction.code)
        elif isinstance(owner, ClassModel) and owner.metaclass:
            declarations.define(declarations.DefinitionTarget(owner.metaclass), instruction.name, instruction.code)

    def _named_scope(self, body: Body, register: int) -> object:
        if register != image_format.NO_REGISTER:
            return body.read(register)
        scopes = self.program.lexical_scopes(body.code)
        return scopes[0] if scopes else self.program.object

    def _constant(self, body: Body, instruction: Instruction) -> object:
        scope: object = None
        if instruction.op == "get_scoped_constant":
            is_top_level = instruction.scope == image_format.NO_REGISTER
            scope = self.program.object if is_top_level else body.read(instruction.scope)
        holder = self.holder_of(body.code, scope, instruction.name) if isinstance(scope, ClassModel | None) else None
        return holder.constants[instruction.name] if holder else UNKNOWN

    def holder_of(self, code: Code, scope: ClassModel | None, name: str) -> ClassModel | None:
        """The module that has the constant `scope::name`, or with no scope `name` as this code sees it."""
        return self.program.scoped_constant_holder(scope, name) if scope else self.program.constant_holder(code, name)

    def _path(self, scope: ClassModel, name: str) -> str:
        return name if scope is self.program.object else scope.name and f"{scope.name}::{name}"

    def _assign_constant(self, body: Body, instruction: Instruction) -> None:
        scope, value = self._named_scope(body, instruction.scope), body.read(instruction.source)
        if not isinstance(scope, ClassModel):
            return
        if value is self.program.object and body.code.kind == image_format.KIND_FILE:  # which also stands for `main`
            value = UNKNOWN
        if isinstance(value, ClassModel) and not value.name and instruction.name not in scope.constants:
            value.take_name(self._path(scope, instruction.name))
        if isinstance(earlier := scope.constants.get(instruction.name), ClassModel) and not earlier.is_core:
            earlier.name = ""  # there is no telling which of the two will take the name's id
        is_known = instruction.name not in scope.constants and value is not True
        scope.constants[instruction.name] = value if is_known else UNKNOWN

    def _open_module(self, body: Body, instruction: Instruction) -> object:
        scope = self._named_scope(body, instruction.scope)
        if not isinstance(scope, ClassModel):
            return UNKNOWN
        if instruction.which == image_format.OPEN_SINGLETON_CLASS:
            is_main = body.code.kind == image_format.KIND_FILE and instruction.scope == image_format.SELF_REGISTER
            return self.program.main if is_main else scope.metaclass or UNKNOWN
        if instruction.name == "Internal" and body.code.unit.is_core:
            return self.program.internal
        if instruction.name not in scope.constants:
            is_module = instruction.which == image_format.OPEN_MODULE
            superclass = (
                self.program.object
                if instruction.superclass == image_format.NO_REGISTER
                else body.read(instruction.superclass)
            )
            if not isinstance(superclass, ClassModel) or superclass.is_module or scope.attached:
                return UNKNOWN
            klass = ClassModel(self._path(scope, instruction.name), None if is_module else superclass, is_module)
            klass.is_core, klass.loads_late = body.code.unit.is_core, self.is_autoloading
            scope.constants[instruction.name] = self.program.add_class(klass)
        return scope.constants[instruction.name]

    def send(self, body: Body, instruction: Instruction) -> object:
        receiver, arguments = body.read(instruction.receiver), body.read_all(instruction.arguments)
        block = body.read(instruction.block)
        if instruction.flags & image_format.CALL_SPLAT:
            if not isinstance(arguments[0], list):
                return UNKNOWN
            arguments = arguments[0]
        if instruction.name in ("require", "require_relative") and arguments and isinstance(arguments[0], str):
            self._require(arguments[0])
        elif instruction.name == "freeze":
            return receiver
        elif isinstance(receiver, int | float):
            return _arithmetic(instruction.name, [receiver, *arguments])
        elif isinstance(receiver, ClassModel) and receiver.name == "Internal::Mixins":
            # The core includes Kernel before Module#include exists.
            if isinstance(arguments[0], ClassModel):
                declarations.declare(declarations.DefinitionTarget(arguments[0]), instruction.name, arguments[1:], None)
        elif isinstance(receiver, ClassModel) and not (self.is_optional and instruction.name == "prepend"):
            if made := declarations.new_class(self.program, receiver, instruction.name, arguments):
                made.is_core = body.code.unit.is_core
                if isinstance(block, Code):
                    self.read_body(block, made)
                return made
            scope = body.scope if receiver is body.scope.module else declarations.DefinitionTarget(receiver)
            names = declarations.declare(scope, instruction.name, arguments, block)
            for mixin in reversed(arguments) if instruction.name in _HOOKS else []:
                if isinstance(mixin, ClassModel):
                    self._read_hook(mixin, _HOOKS[instruction.name], receiver)
            return names or UNKNOWN
        return UNKNOWN

    def _require(self, feature: str) -> None:
        parts = tuple(part for part in PurePosixPath(feature.removesuffix(".rb") + ".rb").parts if part != "..")
        for unit in self.files_by_name.get(parts[-1], []):
            if PurePosixPath(unit.path).parts[-len(parts) :] == parts:
                self.read_unit(unit)


def _arithmetic(name: str, operands: list[object]) -> object:
    kinds = tuple(WORD if isinstance(each, int) else FLOAT if isinstance(each, float) else "" for each in operands)
    for path in groups().get(name, []):
        if path.operands == kinds and len(set(kinds)) == 1:
            result = fold(path.primitive, operands)
            return UNKNOWN if result is None or isinstance(result, bool) else result
    return UNKNOWN
