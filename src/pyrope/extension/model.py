"""The model of one file that runs in CRuby, over the prelude. The rest of the application is not in it."""

from dataclasses import dataclass
from functools import cache

from pyrope.abi import image_format
from pyrope.analysis.program import records
from pyrope.analysis.program.classes import ClassModel, Method, Symbol
from pyrope.analysis.program.declarations import define
from pyrope.analysis.program.facts import facts_of
from pyrope.analysis.program.loading import UNKNOWN, Body, Reader
from pyrope.analysis.program.model import RANGE_SLOTS, Program, enclosing
from pyrope.analysis.program.usage import usage_of
from pyrope.extension.fast_paths import FAST_PATHS
from pyrope.extension.ruby_text import resource
from pyrope.frontend import units
from pyrope.toolchain.inline_c.snippets import read_snippets
from pyrope.vm.core_library import CoreUnit
from pyrope.vm.instructions.fast_paths import FastPath
from pyrope.vm.instructions.reader import Code, Instruction, Unit
from pyrope.vm.primitives import declarations, table
from pyrope.vm.primitives.table import Primitive

_SHARED_HEADERS = ("vm/operators.h", "native/numbers.h", "number/float.h")
_OWN_HEADERS = ("c/value.h", "c/primitives.h")
# The methods that these have in the prelude suit an instance of any class.
GENERAL_OWNERS = ("BasicObject", "Kernel", "Module")
# If one of these primitives fails in the prelude, CRuby's own method does the whole call.
DEMANDS = ("fixnum", "expect", "as_real", "not_negative")
# The borrowed methods that are also inlined without a block, to give an Enumerator.
_ENUMERATING = ("each", "each_index", "each_cons", "each_slice", "each_byte", "map", "times", "upto", "downto")

HIDDEN_PREFIX = "@%__"  # of an Enumerator's variables, as against a Struct's members


class HostProgram(Program):
    def __init__(self, prelude: Unit, unit: Unit) -> None:
        super().__init__([prelude], [unit])
        self.patched: set[ClassModel] = set()  # the core's classes of which the file redefines a method
        self.stand_ins: dict[ClassModel, ClassModel] = {}  # for a module, any class that includes it
        self.helpers: dict[str, Code] = {}  # by name, the prelude's methods that CRuby does not have

    def fast_paths(self, name: str, argument_count: int) -> list[FastPath]:
        return [path for path in FAST_PATHS.get(name, []) if len(path.operands) == argument_count + 1]

    def knows_all_methods(self, klass: ClassModel) -> bool:
        return klass is self.builtin["NilClass"]

    def describes(self, method: Method, has_block: bool) -> bool:
        code, owner = method.code, method.definition.owner
        if code is None or not code.unit.is_core:
            return True
        if records.is_record_method(method) or code.name == "to_proc" or method.receiver in self.patched:
            return False
        if not method.receiver.is_core and owner.name not in GENERAL_OWNERS:
            return False
        if self.is_helper(method):
            return True
        if self.is_borrowed(code):
            return has_block or method.called_as in _ENUMERATING
        return has_block in _block_choices(code)

    def is_borrowed(self, code: Code) -> bool:
        return code.unit is not self.core[0]

    def is_helper(self, method: Method) -> bool:
        return self.helpers.get(method.called_as) is method.code is not None

    def slots(self, klass: ClassModel) -> list[str]:
        """The optimizer allocates only objects that have some."""
        return super().slots(klass) or ["@unused"] * (not klass.is_core)

    def is_enumerator(self, klass: ClassModel) -> bool:
        enumeration = self.internal.constants["Enumeration"]
        return isinstance(enumeration, ClassModel) and klass.inherits(enumeration)

    def receivers(self) -> list[ClassModel]:
        classes = (each for klass in self.classes for each in (klass, klass.metaclass) if each)
        return [self.main, *(each for each in classes if each.has_id and not each.is_module), *self.stand_ins.values()]


@cache
def _block_choices(code: Code) -> tuple[bool, ...]:
    """Whether a method of the prelude can be called with a block, without one, or both."""
    if any(each.labels and image_format.BLOCK_REGISTER in each.reads for each in code.instructions):
        return True, False
    return (bool(facts_of(code).live_before[0] >> image_format.BLOCK_REGISTER & 1),)


@dataclass(frozen=True)
class _Foreign:
    """A constant of the application's."""

    path: str


class _Reader(Reader):
    """It knows the prelude's `borrow`. A class is in the model even if its superclass or its scope is foreign."""

    def send(self, body: Body, instruction: Instruction) -> object:
        if not body.code.unit.is_core or instruction.name != "borrow":
            return super().send(body, instruction)
        file, *names = body.read_all(instruction.arguments)
        unit = Unit(CoreUnit(f"core/{file}.rb", ()).image())
        self.program.core.append(unit)
        methods = {each.name: each for each in unit.codes() if each.kind == image_format.KIND_METHOD}
        for name in (each.name for each in names if isinstance(each, Symbol)):
            self.program.bodies |= dict.fromkeys(list(enclosing(methods[name]))[1:-1], body.scope.module)
            define(body.scope, name, methods[name])
        return UNKNOWN

    def _constant(self, body: Body, instruction: Instruction) -> object:
        found = super()._constant(body, instruction)
        scope = body.read(instruction.reads[0]) if instruction.reads else None
        if found is not UNKNOWN or not isinstance(scope, _Foreign | None):
            return found
        return _Foreign(f"{scope.path}::{instruction.name}" if scope else instruction.name)

    def _open_module(self, body: Body, instruction: Instruction) -> object:
        if isinstance(scope := body.read(instruction.scope), _Foreign):
            body.registers[instruction.scope] = self.program.add_class(ClassModel(scope.path, None, is_module=True))
        if instruction.superclass in instruction.reads and not isinstance(
            body.read(instruction.superclass), ClassModel
        ):
            unknown = body.registers[instruction.superclass] = self.program.add_class(
                ClassModel("", self.program.object)
            )
            unknown.has_own_allocator = True
        return super()._open_module(body, instruction)


def is_internal(module: object) -> bool:
    """Whether it is one of the prelude's modules of helpers, which CRuby does not have."""
    return isinstance(module, ClassModel) and module.is_core and module.is_module and "Internal::" in module.name


def is_available(primitive: Primitive | None) -> bool:
    """The runtime's other primitives stay in the table only for the analysis."""
    if primitive is None:
        return False
    return primitive.file in _OWN_HEADERS or (primitive.file in _SHARED_HEADERS and primitive.is_inline)


def load(image: bytes) -> HostProgram:
    for name in _OWN_HEADERS:
        table.add(declarations.parse(resource(name).decode(), name))
    table.add([snippet.primitive for snippet in read_snippets(image)])

    prelude, unit = Unit(units.lower_core(resource("ruby/prelude.rb"), "pyrope"), 0), Unit(image, 1)
    for code in prelude.codes():
        _keep_arguments(code)
    program = HostProgram(prelude, unit)
    reader = _Reader(program, ())
    reader.read_unit(prelude)
    for klass in (each for owner in program.classes for each in (owner, owner.metaclass) if each):
        own = {name: each.code for name, each in klass.methods.items() if each.code}
        program.helpers |= {
            name: code for name, code in own.items() if is_internal(klass.attached) or name.startswith("%")
        }
    before = {klass: _methods_of(klass) for klass in program.receivers()}
    reader.read_unit(unit)
    program.patched = {klass for klass, known in before.items() if not known.items() <= _methods_of(klass).items()}

    for klass in program.classes:
        inherited = (each.has_own_allocator or each.name == "Exception" for each in klass.ancestors())
        klass.has_own_allocator = any(inherited)
        if not klass.is_core and any(
            each in RANGE_SLOTS or each.startswith(HIDDEN_PREFIX) for each in records.members(klass)
        ):
            klass.name = ""  # its members would be taken for those, so nothing is assumed of it
        if klass is program.object or (klass.is_module and not klass.is_core):
            stand_in = program.stand_ins[klass] = ClassModel(f"any {klass.name}", program.object)
            stand_in.chain += klass.chain * klass.is_module
    program.raw_slots = dict.fromkeys([*program.classes, *program.receivers()], 0)
    # definitions.py leaves to CRuby the methods that reflection can reach.
    usage = usage_of(program)
    usage.calls_reflection_indirectly = usage.keeps_all_locals = False
    return program


def _keep_arguments(code: Code) -> None:
    """They stay live until the last demand, since one that fails passes them on to CRuby's method."""
    demands = [each.position for each in code.instructions if each.op == "primitive" and each.name in DEMANDS]
    live = facts_of(code).live_before
    for position in range(max(demands, default=-1) + 1):
        live[position] |= live[0]


def _methods_of(klass: ClassModel) -> dict[str, object]:
    names = (name for each in klass.ancestors() for name in each.methods)
    return {name: found[0] for name in names if (found := klass.search(name))}
