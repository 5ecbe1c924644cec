"""The model of a whole program: its units and the core library's, their classes and constants, and object layouts."""

from collections.abc import Iterator

from pyrope.abi import image_format
from pyrope.abi.objects import MethodKind, Visibility
from pyrope.abi.values import BUILTIN_CLASSES, Type
from pyrope.analysis.program.classes import ClassModel, Method
from pyrope.analysis.program.observations import Observations
from pyrope.vm.instructions.fast_paths import FastPath, groups
from pyrope.vm.instructions.reader import Code, Unit

RANGE_SLOTS = ["@%begin", "@%end", "@%exclusive"]
MISSING_METHOD_HOOKS = ("method_missing", "respond_to?", "respond_to_missing?")

_MAIN_SLOT_LIMIT = 32
_SLOT_LIMIT = 1023
_HELPER_DEPTH = 2


class Unknown:
    """The value of a constant that is computed at run time."""


class Program:
    def __init__(self, core: list[Unit], units: list[Unit]) -> None:
        self.core = core
        self.units = units
        self.unmodelled: list[Unit] = []  # files of libraries that no profiled run loaded
        self.files = [unit for unit in units if unit.code(0).kind != image_format.KIND_EVAL]
        # The units that are compiled at run time, each with the indexes of the strings that its image leaves blank.
        self.awaited: dict[Unit, tuple[int, ...]] = {}
        self.builtin: dict[str, ClassModel] = {}
        self.classes: list[ClassModel] = []
        self.bodies: dict[Code, ClassModel] = {}  # class bodies and the blocks that act as one, in order of loading
        self.eval_scopes: dict[Code, list[ClassModel]] = {}  # the modules around an evaluated text, where known
        self.observations = Observations()
        self.live_layouts: dict[str, tuple[list[str], int]] = {}  # by class name: a running process's
        self.fixed_slots: dict[str, list[str]] = {}  # by class name: layouts that the core's native code has settled
        self.raw_slots: dict[ClassModel, int] = {}  # a bit for each slot that holds a bare double
        self._slots: dict[ClassModel, list[str]] = {}
        self._initialized: dict[ClassModel, set[str]] = {}
        self._answering: dict[str, list[ClassModel]] = {}
        self._make_builtin_classes()

    def _make_builtin_classes(self) -> None:
        for name, superclass, allocates in BUILTIN_CLASSES:
            klass = self.builtin[name] = ClassModel(
                name, self.builtin[superclass] if superclass else None, is_core=True
            )
            klass.storage = name if allocates is Type.NONE else allocates.name.title()
        self.object = self.builtin["Object"]
        for klass in self.builtin.values():
            self.add_class(klass)
            self.object.constants[klass.name] = klass
        self.builtin["Range"].declared_slots = RANGE_SLOTS
        self.internal = self.add_class(ClassModel("Internal", None, is_module=True, is_core=True))
        self.runtime = self.add_class(ClassModel("Internal::Runtime", None, is_module=True, is_core=True))
        self.internal.constants |= {"Internal": self.internal, "Runtime": self.runtime}
        self.main = ClassModel("main", self.object, is_core=True)

    def add_class(self, klass: ClassModel) -> ClassModel:
        parent = (
            klass.superclass.metaclass if klass.superclass else self.builtin["Module" if klass.is_module else "Class"]
        )
        klass.metaclass = ClassModel(f"#<Class:{klass.name}>", parent, is_core=klass.is_core, attached=klass)
        self.classes.append(klass)
        return klass

    def fast_paths(self, name: str, argument_count: int) -> list[FastPath]:
        paths = groups().get(name, [])
        return paths if paths and len(paths[0].operands) == argument_count + 1 else []

    def knows_all_methods(self, klass: ClassModel) -> bool:
        """Then a call of any other is expected to raise."""
        return klass.is_core

    def add_awaited_file(self, unit: Unit) -> None:
        self.units.append(unit)
        self.files.append(unit)
        self.awaited[unit] = ()

    def describes(self, method: Method, has_block: bool) -> bool:
        """Whether the method's code is what runs for such a call."""
        return True

    def lexical_scopes(self, code: Code) -> list[ClassModel] | None:
        """From the innermost, without the top level. None if one of them is not in the model."""
        scopes = []
        for each in enclosing(code):
            if each.kind == image_format.KIND_CLASS_BODY:
                if each not in self.bodies:
                    return None
                scopes.append(self.bodies[each])
            elif each.kind == image_format.KIND_EVAL:
                return scopes + self.eval_scopes[each] if each in self.eval_scopes else None
        return scopes

    def constant_holder(self, code: Code, name: str) -> ClassModel | None:
        scopes = self.lexical_scopes(code)
        if scopes is None:
            return None
        innermost = scopes[0] if scopes else self.object
        inherited = (innermost.attached or innermost).ancestors() + self.object.ancestors()
        candidates = scopes + [self.internal] * code.unit.is_core + inherited
        return next((each for each in candidates if name in each.constants), None)

    def scoped_constant_holder(self, scope: ClassModel, name: str) -> ClassModel | None:
        holder = next((each for each in scope.ancestors() if name in each.constants), None)
        return None if holder is self.object and scope is not self.object else holder

    def slots(self, klass: ClassModel) -> list[str]:
        """The instance variables of its instances, in the order of their slots."""
        if klass not in self._slots:
            is_fixed = klass.is_core and klass.name in self.fixed_slots
            self._slots[klass] = self.fixed_slots[klass.name] if is_fixed else self._choose_slots(klass)
        return self._slots[klass]

    def _choose_slots(self, klass: ClassModel) -> list[str]:
        if klass.is_singleton and klass.superclass:
            return self.slots(klass.superclass)
        if klass is self.main:
            codes = [unit.code(0) for unit in self.files]
            codes += [each.code for each in self.object.methods.values() if each.code and not each.code.unit.is_core]
            assigned = (name for code in codes for name in _assigned_ivars(code))
            return list(dict.fromkeys([*self.live_layouts.get(klass.name, ([], 0))[0], *assigned]))[:_MAIN_SLOT_LIMIT]
        if klass.name in self.live_layouts:
            return self.live_layouts[klass.name][0]
        if klass.storage != "Object" or klass.name == "Range":
            return klass.declared_slots
        ancestors = klass.ancestors()
        names = [name for each in reversed(ancestors) for name in each.declared_slots]
        names += self._initialized_ivars(klass, 0)
        for ancestor in ancestors[: ancestors.index(self.object) if self.object in ancestors else None]:
            for definition in ancestor.methods.values():
                names += _assigned_ivars(definition.code) if definition.code else []
                names += [definition.data] * (definition.kind is MethodKind.WRITER)
        return list(dict.fromkeys(names))[:_SLOT_LIMIT]

    def _initialized_ivars(
        self, klass: ClassModel, start: int, name: str = "initialize", depth: int = 0
    ) -> Iterator[str]:
        """In the order that `initialize`, its `super` and its helpers assign them, which gives a regular shape."""
        found = klass.search(name, start)
        if not found or not found[0].code or found[0].owner in self.object.ancestors():
            return
        for each in found[0].code.instructions:
            if each.op == "set_ivar":
                yield each.name
            elif each.op == "super":
                yield from self._initialized_ivars(klass, found[1] + 1, name, depth)
            elif each.op == "send" and each.receiver == image_format.SELF_REGISTER and depth < _HELPER_DEPTH:
                yield from self._initialized_ivars(klass, 0, each.name, depth + 1)

    def is_initialized(self, klass: ClassModel, ivar: str) -> bool:
        """Whether every instance is expected to have it."""
        if klass not in self._initialized:
            declared = (name for each in klass.ancestors() for name in each.declared_slots)
            self._initialized[klass] = {*declared, *([] if klass.is_core else self._initialized_ivars(klass, 0))}
        return ivar in self._initialized[klass]

    def visible_class(self, klass: ClassModel) -> ClassModel:
        """What `class` says of its instances."""
        while klass.superclass and (klass.attached or klass.is_singleton or klass is self.main):
            klass = klass.superclass
        return klass

    @staticmethod
    def has_core_method(klass: ClassModel, name: str) -> bool:
        method = klass.lookup(name)
        return (
            method is not None
            and method.code is not None
            and method.code.unit.is_core
            and method.definition.name == name
            and (method.definition.visibility is Visibility.PUBLIC or name == "initialize")
        )

    @staticmethod
    def lacks_method(klass: ClassModel, name: str) -> bool:
        """As the primitive: there is no such method, and nothing that could stand in for it."""
        return not klass.lookup(name) and all(Program.has_core_method(klass, hook) for hook in MISSING_METHOD_HOOKS)

    def user_classes_answering(self, name: str) -> list[ClassModel]:
        """Those with no subclasses, for a name that Object does not have."""
        if name not in self._answering:
            leaves = (
                []
                if self.object.lookup(name)
                else [each for each in self.classes if not (each.is_core or each.is_module or each.subclasses)]
            )
            self._answering[name] = [
                each for each in leaves if (found := each.lookup(name)) and not found.definition.owner.is_core
            ]
        return self._answering[name]


def enclosing(code: Code) -> Iterator[Code]:
    """The code itself, then those around it."""
    current: Code | None = code
    while current:
        yield current
        current = current.parent


def _assigned_ivars(code: Code) -> Iterator[str]:
    for each in code.instructions:
        if each.op == "set_ivar":
            yield each.name
        elif each.op == "make_block":
            yield from _assigned_ivars(each.code)
