"""Adds to the model the classes and methods that a profiled run had, and that reading the source missed.

Like the rest of the model these are predictions, which the runtime verifies.
"""

from collections.abc import Callable

from pyrope.abi import image_format
from pyrope.abi.objects import MethodKind, Visibility
from pyrope.analysis.profile import format as profile_format
from pyrope.analysis.program import declarations
from pyrope.analysis.program.classes import ClassModel, Definition, Symbol
from pyrope.analysis.program.model import Program
from pyrope.vm.instructions.reader import Code, Unit

_METHOD_KINDS = {
    "def": MethodKind.RUBY,
    "define_method": MethodKind.BLOCK,
    "reader": MethodKind.READER,
    "writer": MethodKind.WRITER,
    "undef": MethodKind.UNDEFINED,
    "inherited": MethodKind.INHERITED,
}
_CODE_KINDS = {MethodKind.RUBY: image_format.KIND_METHOD, MethodKind.BLOCK: image_format.KIND_BLOCK}

CodeFinder = Callable[[int, profile_format.Key], Code | None]


class Modules:
    def __init__(
        self, program: Program, listed: list[profile_format.Module], find_code: CodeFinder, paired: set[Unit]
    ) -> None:
        self.paired = paired
        self.program = program
        self.listed = listed
        self.find_code = find_code
        self.by_name = {each.name: each for klass in program.classes for each in (klass, klass.metaclass) if each}
        self.by_name |= {"main": program.main}
        self.by_name.pop("", None)
        self.indexes = {module.name: index for index, module in enumerate(listed)}
        self.models: dict[int, ClassModel | None] = {}

    def add_all(self) -> None:
        for index, module in enumerate(self.listed):
            if module.name and module.methods:
                self.model(index)

    def model(self, index: int | None) -> ClassModel | None:
        """None for one that cannot be modelled, such as its own superclass."""
        if index is None:
            return None
        if index not in self.models:
            self.models[index] = None
            module = self.listed[index]
            if klass := self.by_name.get(module.name) or self._make(module):
                self.models[index] = klass
                self.by_name |= {module.name: klass} if module.name else {}
                self._fill(klass, module)
        return self.models[index]

    def _make(self, module: profile_format.Module) -> ClassModel | None:
        if module.name.startswith("#<Class:"):
            attached = self.model(self.indexes.get(module.name.removeprefix("#<Class:").removesuffix(">")))
            return attached.metaclass if attached and not attached.is_singleton else None
        superclass = self.model(module.superclass)
        if module.superclass is not None and (not superclass or superclass.is_module or superclass.is_singleton):
            return None
        if module.name.startswith("#<Singleton:"):
            is_plain = superclass and superclass.has_id and superclass.storage == "Object"
            made = ClassModel(module.name, superclass, is_singleton=True)
            return self.program.add_class(made) if is_plain else None
        members: list[object] = [Symbol(each.removeprefix("@%")) for each in module.members]
        record = None
        if superclass and superclass.is_core and members:
            record = declarations.record_class(self.program, superclass, members, module.takes_positions)
        klass = record or self.program.add_class(ClassModel("", superclass, is_module=superclass is None))
        klass.take_name(module.name)
        self._add_constant(klass)
        return klass

    def _add_constant(self, klass: ClassModel) -> None:
        path, _, name = klass.name.rpartition("::")
        scope = (self.by_name.get(path) or self.model(self.indexes.get(path))) if path else self.program.object
        if scope and name:
            scope.constants[name] = klass

    def _fill(self, klass: ClassModel, module: profile_format.Module) -> None:
        chain = [self.model(each) for each in module.chain]
        mixins = [each for each in dict.fromkeys(chain) if each and (each is klass or each.is_module)]
        if klass in mixins:
            klass.chain = mixins
        klass.has_own_allocator |= module.allocates_in_c
        for method in module.methods:
            kind, visibility = _METHOD_KINDS.get(method.kind), Visibility[method.visibility.upper()]
            code = self.find_code(*method.code) if method.code and kind in _CODE_KINDS else None
            if method.kind == "builtin" and not method.data:  # of a C extension
                klass.methods[method.name] = Definition(MethodKind.BUILTIN, method.original, klass, visibility)
            elif kind is not None and _CODE_KINDS.get(kind) == (code.kind if code else None):
                data = method.data if kind in (MethodKind.READER, MethodKind.WRITER) else ""
                klass.methods[method.name] = Definition(kind, method.original, klass, visibility, code, data)
            elif kind in _CODE_KINDS and not self._is_edited(klass.methods.get(method.name)):
                klass.methods[method.name] = Definition(MethodKind.BLOCK, method.original, klass, visibility)

    def _is_edited(self, definition: Definition | None) -> bool:
        """Whether it is from a file that the profile does not match."""
        code = definition.code if definition else None
        return code is not None and not code.unit.is_core and code.unit not in self.paired
