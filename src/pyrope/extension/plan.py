"""Decides which methods can run on copies, and which of those CRuby may enter."""

from collections import defaultdict
from dataclasses import dataclass, field

from pyrope.extension.outline import Constant, Method, Outline
from pyrope.extension.parameters import MOST_PARAMETERS, Parameter, parameters_of
from pyrope.extension.target import Target
from pyrope.extension.uses import Uses, Vocabulary, find_uses

# What the core may call on the file's objects although the code does not name it.
PROTOCOL = frozenset(
    b"""== === <=> + - * / allocate call coerce deconstruct deconstruct_keys each eql? hash initialize initialize_clone
    initialize_copy initialize_dup inspect method_missing respond_to? respond_to_missing? succ to_a to_ary to_f to_hash
    to_i to_int to_proc to_s to_str""".split()
)


@dataclass
class Entry:
    """A method whose calls from CRuby may run in the guest."""

    method: Method
    parameters: list[Parameter]
    names: set[bytes]  # all that it may call or read
    uses_module_state: bool
    has_super: bool


@dataclass
class Plan:
    outline: Outline
    uses: dict[Method | Constant, Uses]
    entries: list[Entry] = field(default_factory=list)
    left: set[Method] = field(default_factory=set)  # those that are not self-contained
    # The constants whose values the guest does not compute, but only copies.
    copied: set[Constant] = field(default_factory=set)


def make_plan(outline: Outline, target: Target) -> Plan:
    vocabulary = Vocabulary(outline, target)
    uses: dict[Method | Constant, Uses] = {}
    for method in outline.methods:
        uses[method] = find_uses([part for part in (method.node.parameters, method.node.body) if part], vocabulary)
    for constant in outline.constants:
        uses[constant] = find_uses([constant.node.value], vocabulary)
    planner = _Planner(Plan(outline, uses), target)
    planner.find_methods_left()
    planner.find_copied_constants()
    planner.find_entries()
    return planner.plan


class _Planner:
    def __init__(self, plan: Plan, target: Target) -> None:
        self.plan = plan
        self.target = target
        self.outline = plan.outline
        self.named: dict[bytes, list[Method]] = defaultdict(list)
        for method in self.outline.methods:
            self.named[method.node.name].append(method)
        for new, old_names in self.outline.aliases.items():
            self.named[new] += [method for old in old_names for method in self.named[old]]

    def find_methods_left(self) -> None:
        left = self.plan.left
        for method in self.outline.methods:
            uses = self.plan.uses[method]
            has_foreign_state = uses.has_variables and (
                not method.owner or method.owner[0] in self.target.value_classes
            )
            if uses.reaches_outside or has_foreign_state:
                left.add(method)
        while fresh := {each for each in self.outline.methods if self._calls_one_left(self.plan.uses[each])} - left:
            left |= fresh

    def _calls_one_left(self, uses: Uses) -> bool:
        return any(self.plan.left.issuperset(self.named[name]) for name in uses.own_calls - self.outline.attributes)

    def _reach(self, uses: Uses, also: frozenset[bytes] = frozenset()) -> tuple[set[bytes], set[Method]]:
        """The names and the file's methods that code may get to, going by names alone."""
        names, methods = set(), set()
        pending = [*uses.names, *also]
        while pending:
            name = pending.pop()
            if name not in names:
                names.add(name)
                pending += self.outline.aliases.get(name, ())
                methods.update(self.named[name])
                pending += [each for callee in self.named[name] for each in self.plan.uses[callee].names]
        return names, methods

    def find_copied_constants(self) -> None:
        """The guest computes the others only so that the optimizer knows them. It takes their values from CRuby too."""
        copied_names: set[bytes] = set()
        for constant in self.outline.constants:
            uses = self.plan.uses[constant]
            names, methods = self._reach(uses, PROTOCOL if b"new" in uses.names else frozenset())
            is_computable = not (
                uses.reaches_outside or uses.has_variables or uses.local_reads & set(constant.scope.locals)
            )
            needs_state = any(self._has_module_state(method) for method in methods)
            if not is_computable or needs_state or names & copied_names or not methods.isdisjoint(self.plan.left):
                self.plan.copied.add(constant)
                copied_names.add(constant.node.name)

    def _has_module_state(self, method: Method) -> bool:
        return self.plan.uses[method].has_variables and (
            method.is_singleton or method.owner not in self.outline.classes
        )

    def find_entries(self) -> None:
        for method in self.outline.methods:
            if method in self.plan.left:
                continue
            uses = self.plan.uses[method]
            parameters = parameters_of(method.node)
            if uses.takes_block or parameters is None or len(parameters) > MOST_PARAMETERS:
                continue
            if self._does_work(method):
                names, methods = self._reach(uses, PROTOCOL | {method.node.name})
                has_state = any(map(self._has_module_state, methods)) or bool(names & self.outline.module_attributes)
                self.plan.entries.append(Entry(method, parameters, names, has_state, uses.has_super))

    def _does_work(self, method: Method) -> bool:
        callees = self._likely_callees(method)
        return any(self.plan.uses[each].has_loop or each in self._likely_callees(each) for each in {method, *callees})

    def _likely_callees(self, method: Method) -> set[Method]:
        """A call such as `x + y` is taken to be the core's, even if the file has a method of that name."""
        found: set[Method] = set()
        pending = [method]
        while pending:
            uses = self.plan.uses[pending.pop()]
            names = uses.own_calls | (uses.names - self.target.value_methods - PROTOCOL)
            fresh = {callee for name in names for callee in self.named[name]} - found
            found |= fresh
            pending += fresh
        return found
