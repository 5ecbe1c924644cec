"""A whole program: the core's units and the user's, and the classes that they define."""

import re
from collections.abc import Iterator
from functools import cache, cached_property

from pyrope.abi import artifacts, image_format
from pyrope.analysis.program.classes import ClassModel, MethodKind
from pyrope.analysis.program.facts import facts_of
from pyrope.analysis.program.introspection import called_name
from pyrope.analysis.program.observations import Observations
from pyrope.vm.instructions.fast_paths import ANY, CALLED_BY, groups
from pyrope.vm.instructions.reader import Code, Instruction, Unit

# As BUILTIN_CLASSES in runtime/value.h: name, superclass, and what instances are if that differs from above.
_BUILTIN_CLASSES = [
    ("BasicObject", None, "Object"),
    ("Object", "BasicObject", None),
    ("Module", "Object", "Module"),
    ("Class", "Module", None),
    ("NilClass", "Object", "NilClass"),
    ("TrueClass", "Object", "TrueClass"),
    ("FalseClass", "Object", "FalseClass"),
    ("Numeric", "Object", None),
    ("Integer", "Numeric", "Integer"),
    ("Float", "Numeric", "Float"),
    ("Symbol", "Object", "Symbol"),
    ("String", "Object", "String"),
    ("Array", "Object", "Array"),
    ("Hash", "Object", "Hash"),
    ("Range", "Object", None),
    ("Proc", "Object", "Proc"),
    ("Exception", "Object", None),
]

RANGE_SLOTS = ["@%begin", "@%end", "@%exclusive"]
MISSING_METHOD_HOOKS = ("method_missing", "respond_to?", "respond_to_missing?")

_MAIN_SLOT_LIMIT = 32
_SLOT_LIMIT = 1023
_HELPER_DEPTH = 2
_INSTALLED_GEM = re.compile(r"/.*/gems/[^/]+-\d[^/]*/")
_REFLECTIVE_NAMES = ("binding", "eval")
_CALLS_BY_NAME = ("send", "__send__", "public_send", "method", "alias_method")


class Unknown:
    """The value of a constant that is computed at run time."""


class Program:
    def __init__(self, core: list[Unit], units: list[Unit]) -> None:
        self.core = core
        self.units = units
        self.files = [unit for unit in units if unit.code(0).kind != image_format.KIND_EVAL]
        self.awaited: list[Unit] = []  # those of the units that are compiled at run time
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
        for name, superclass, storage in _BUILTIN_CLASSES:
            klass = self.builtin[name] = ClassModel(
                name, self.builtin[superclass] if superclass else None, is_core=True
            )
            klass.storage = storage or klass.storage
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

    @cached_property
    def user_constant_names(self) -> set[str]:
        return {each.name for each in self.user_instructions if each.op == "set_constant"}

    @cached_property
    def own_instruction_count(self) -> int:
        """Without the standard library."""
        return sum(len(code.instructions) for unit in self.units if not is_library(unit) for code in unit.codes())

    @cached_property
    def user_instructions(self) -> list[Instruction]:
        return [each for unit in self.units for code in unit.codes() for each in code.instructions]

    @cached_property
    def calls_reflection_indirectly(self) -> bool:
        """With `send(:binding)` or an alias, any call may be one that needs its caller's variables."""
        if any(each.op == "load_symbol" and each.name in _REFLECTIVE_NAMES for each in self.user_instructions):
            return True
        own = [
            each for unit in self.units if not is_library(unit) for code in unit.codes() for each in code.instructions
        ]
        texts = {each.text.data for each in own if each.op in ("load_string", "load_frozen_string")}
        sends_by_name = any(each.op == "send" and each.name in _CALLS_BY_NAME for each in own)
        return sends_by_name and any(name.encode() in texts for name in _REFLECTIVE_NAMES)

    @cached_property
    def keeps_all_locals(self) -> bool:
        """Whether a Binding may be made for code that does not ask for one itself, as by `block.binding`."""
        return self.calls_reflection_indirectly or any(
            each.op == "send" and each.name == "binding" and not each.flags & image_format.CALL_FUNCTIONAL
            for each in self.user_instructions
        )

    @cached_property
    def uses_ruby2_keywords(self) -> bool:
        return any(each.op == "send" and each.name.startswith("ruby2_keywords") for each in self.user_instructions)

    @cached_property
    def refining_units(self) -> set[Unit]:
        def refines(code: Code) -> bool:
            return any(called_name(code, each) in ("using", "refine") for each in code.instructions)

        return {unit for unit in self.units if any(map(refines, unit.codes()))}

    def can_be_native(self, code: Code) -> bool:
        return self.can_have_regions(code) and facts_of(code).can_be_native

    def can_have_regions(self, code: Code) -> bool:
        is_plain = code.unit not in self.refining_units and not code.unit.has_legacy_text
        return is_plain and facts_of(code).is_reducible and not _reaches_past_eval(code)

    def is_minor(self, code: Code) -> bool:
        """Most of a library goes unused, so the optimizer spends little on it, unless a profile says otherwise."""
        return is_library(code.unit) and code not in self.observations.hot

    @cached_property
    def redefined_fast_paths(self) -> set[str]:
        """The groups that users' code should not count on, since the program is seen to switch them off."""
        defined = {each.name for each in self.user_instructions if each.op == "define_method"}
        names = {name for name, paths in groups().items() if name in defined and paths[0].operands[0] == ANY}
        for name in [*groups(), *CALLED_BY]:
            for receiver in {
                path.operands[0] for group in [name, *CALLED_BY.get(name, [])] for path in groups().get(group, [])
            }:
                found = self.builtin[receiver].search(name) if receiver != ANY else None
                if found and found[0].code and not found[0].code.unit.is_core:
                    names |= {name, *CALLED_BY.get(name, [])}
        if any(not (klass.is_module or klass.is_core or klass.inherits(self.object)) for klass in self.classes):
            names.add("nil?")
        return names | (defined & set(groups()) if self.refining_units else set())


def is_library(unit: Unit) -> bool:
    """By its path in a binary, or under `run`."""
    return unit.path.startswith(("/<pyrope>/", str(artifacts.LIBRARY))) or bool(_INSTALLED_GEM.match(unit.path))


@cache
def _reaches_past_eval(code: Code) -> bool:
    """Nothing is known of the frames around an `eval`."""
    depth, home = next(each for each in enumerate(enclosing(code)) if each[1].kind != image_format.KIND_BLOCK)
    return home.kind == image_format.KIND_EVAL and any(
        each.op == "return_from_block" or (each.op in ("get_outer", "set_outer") and each.depth > depth)
        for each in code.instructions
    )


def is_users_global(name: str) -> bool:
    """The core hooks no lower-case name but those of the streams."""
    return name[1:2].islower() and not name.startswith("$std")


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
