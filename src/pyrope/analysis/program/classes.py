"""The static model of classes, modules and method lookup.

The model may be wrong. Whatever native code takes from it becomes an assumption that the runtime verifies.
"""

from dataclasses import dataclass, field, replace

from pyrope.abi.objects import MethodKind, Visibility
from pyrope.vm.instructions.reader import Code


@dataclass(frozen=True, slots=True)
class Symbol:
    name: str


@dataclass(frozen=True, slots=True)
class Definition:
    """An entry in a module's table of methods."""

    kind: MethodKind
    name: str  # the original one, which `super` calls
    owner: "ClassModel"
    visibility: Visibility = Visibility.PUBLIC
    code: Code | None = None
    data: str = ""  # an accessor's instance variable, or a built-in's name; empty for a C extension's method
    # If the application's `define_method` made it: what is known of the variables around it, by depth and register.
    captured: tuple[tuple[tuple[int, int], object], ...] | None = None

    @property
    def is_opaque(self) -> bool:
        """A profile saw it, but its code is not at hand."""
        return self.kind is MethodKind.BLOCK and self.code is None


@dataclass(frozen=True, eq=False, slots=True)
class Method:
    """What a call on one class reaches. There is one object for each lookup, so identity compares them."""

    receiver: "ClassModel"
    called_as: str
    definition: Definition
    place: int  # among the receiver's ancestors
    after: "Method | None" = None  # the method whose `super` this is

    @property
    def code(self) -> Code | None:
        return self.definition.code

    @property
    def label(self) -> str:
        owner = self.definition.owner
        return (
            f"{owner.attached.name}.{self.definition.name}"
            if owner.attached
            else f"{owner.name}#{self.definition.name}"
        )

    def __repr__(self) -> str:
        return self.label


@dataclass(eq=False)
class ClassModel:
    """A class or a module."""

    name: str
    superclass: "ClassModel | None"
    is_module: bool = False
    is_core: bool = False
    attached: "ClassModel | None" = None  # for a metaclass, its class
    storage: str = "Object"  # what instances are: Object, String, Array, Hash, Module, Proc, or the immediate's class
    chain: "list[ClassModel]" = field(default_factory=list)
    methods: dict[str, Definition] = field(default_factory=dict)
    constants: dict[str, object] = field(default_factory=dict)
    declared_slots: list[str] = field(default_factory=list)
    subclasses: "list[ClassModel]" = field(default_factory=list)
    metaclass: "ClassModel | None" = None
    is_singleton: bool = False  # of an object that is not a module
    has_own_allocator: bool = False  # a C extension makes its instances, or the core made them all as it loaded
    loads_late: bool = False  # a core class that is autoloaded
    _found: "dict[tuple[str, Method | None], Method | None]" = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.chain.append(self)
        if self.superclass:
            self.storage = self.superclass.storage
            self.superclass.subclasses += [] if self.is_singleton else [self]

    @property
    def has_id(self) -> bool:
        """Native code can only test for a class that the runtime can find by its name."""
        return bool((self.attached or self).name)

    def take_name(self, name: str) -> None:
        self.name = name
        if self.metaclass:
            self.metaclass.name = f"#<Class:{name}>"

    def ancestors(self) -> "list[ClassModel]":
        return self.chain + (self.superclass.ancestors() if self.superclass else [])

    def inherits(self, ancestor: "ClassModel") -> bool:
        return ancestor in self.chain or (self.superclass is not None and self.superclass.inherits(ancestor))

    def search(self, name: str, start: int = 0) -> tuple[Definition, int] | None:
        visibility = None
        for place, ancestor in enumerate(self.ancestors()[start:], start):
            if definition := ancestor.methods.get(name):
                visibility = definition.visibility if visibility is None else visibility
                if definition.kind is MethodKind.UNDEFINED:
                    return None
                if definition.kind is not MethodKind.INHERITED:
                    return replace(definition, visibility=visibility), place
        return None

    def lookup(self, name: str, after: Method | None = None) -> Method | None:
        """Results are kept, so this is only for a model that is complete."""
        if (name, after) not in self._found:
            found = self.search(name, self._place_after(after) if after else 0)
            self._found[name, after] = found and Method(self, name, *found, after)
        return self._found[name, after]

    def _place_after(self, method: Method) -> int:
        ancestors = self.ancestors()
        owner = method.definition.owner
        return ancestors.index(owner, method.place) + 1 if owner in ancestors[method.place :] else len(ancestors)

    def __repr__(self) -> str:
        return self.name
