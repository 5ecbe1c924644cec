"""Finds the methods that a call may reach, and how likely each is.

Sets of classes are integers. A class has one bit, and its metaclass the next.
"""

from functools import cache

from pyrope.analysis.estimate.sites import CallSite, Receiver
from pyrope.analysis.program.classes import ClassModel
from pyrope.analysis.program.facts import registers_in
from pyrope.analysis.program.model import Program, enclosing
from pyrope.vm.instructions.reader import Code

# How likely a class is to have instances: one that hot code names, one that is only named while loading, any other.
LIVE, NAMED, UNSEEN = 1.0, 0.3, 0.05

_EVERYDAY_CLASSES = ("Kernel", "BasicObject", "Module", "Enumerable", "Array", "Hash", "String", "Integer", "Symbol")
_CORE_RIVALS = 3  # a name that one of those has counts as this many more methods


class Hierarchy:
    def __init__(self, program: Program, liveness: dict[ClassModel, float]) -> None:
        self.classes = [each for klass in program.classes for each in (klass, klass.metaclass or klass)]
        self.heirs: dict[ClassModel, int] = {}
        self.methods: dict[str, list[tuple[Code, ClassModel]]] = {}
        self.owners: dict[Code, ClassModel] = {}
        self.core_names: set[str] = set()
        self.levels = {LIVE: 0, NAMED: 0, UNSEEN: -1}
        self.instances = sum(1 << bit for bit in range(0, len(self.classes), 2))
        for bit, klass in enumerate(self.classes):
            self._add(klass, 1 << bit, LIVE if klass.is_core else liveness.get(klass.attached or klass, UNSEEN))
        self.targets = cache(self._targets)

    def _add(self, klass: ClassModel, bit: int, liveness: float) -> None:
        for ancestor in [] if klass.is_module else klass.ancestors():
            self.heirs[ancestor] = self.heirs.get(ancestor, 0) | bit
        for level in self.levels:
            self.levels[level] |= bit if liveness >= level else 0
        for name, definition in klass.methods.items():
            if definition.code and not definition.code.unit.is_core:
                self.methods.setdefault(name, []).append((definition.code, klass))
                self.owners.setdefault(definition.code, klass)
            elif klass.name in _EVERYDAY_CLASSES:
                self.core_names.add(name)

    def owner(self, code: Code) -> ClassModel | None:
        return next((self.owners[each] for each in enclosing(code) if each in self.owners), None)

    def liveness(self, classes: int) -> float:
        return next((level for level, members in self.levels.items() if classes & members), UNSEEN)

    def receivers(self, code: Code) -> list[ClassModel]:
        """The classes that a method is likely to run on."""
        heirs = self.heirs.get(self.owners[code], 0)
        likely = heirs & self.levels[NAMED] or heirs
        return [self.classes[bit] for bit in registers_in(likely)]

    def _targets(self, site: CallSite, owner: ClassModel | None) -> list[tuple[Code, float]]:
        """`owner` has the method that makes the call, if that is to `self`."""
        if isinstance(site.receiver, ClassModel) and not site.is_prefix and (code := _lookup(site.receiver, site.name)):
            return [] if code.unit.is_core else [(code, 1.0)]
        known = site.receiver if isinstance(site.receiver, ClassModel) else owner
        classes = self.heirs.get(known, 0) if known and not known.is_core else 0
        chances = self._among(site, classes) if classes else {}
        is_open = not chances and (site.name or not site.is_prefix) and not (classes and site.name in self.core_names)
        if is_open and not (classes and site.receiver is Receiver.SUPER):
            chances = self._among(site, -1)
        rivals = sum(chances.values()) + _CORE_RIVALS * (site.name in self.core_names and not classes)
        share = max(rivals, 1.0) ** (-0.25 if site.is_prefix and site.name else -0.5)
        return [(code, chance * share) for code, chance in chances.items()]

    def _among(self, site: CallSite, classes: int) -> dict[Code, float]:
        names = [each for each in self.methods if each.startswith(site.name)] if site.is_prefix else [site.name]
        wanted = [(name, classes) for name in names]
        if site.name == "new":
            wanted.append(("initialize", classes >> 1 & self.instances))
        best = self.liveness(classes)
        return {
            code: min(self.liveness(common) / best, 1.0)
            for name, receivers in wanted
            for code, owner in self.methods.get(name, [])
            if (common := self.heirs.get(owner, 0) & receivers) or classes < 0
            if not (site.is_prefix and owner.is_core)
        }


def _lookup(klass: ClassModel, name: str) -> Code | None:
    found = klass.search(name)
    if name == "new" and klass.attached and not (found and found[0].code and not found[0].code.unit.is_core):
        found = klass.attached.search("initialize")
    return found[0].code if found else None
