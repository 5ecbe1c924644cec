"""Compiles the core library's hot methods to native code that serves every program, whatever its arguments are."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from pyrope.abi import image_format
from pyrope.abi.native_manifest import NativeEntry, NativeManifest, TierRows
from pyrope.abi.objects import MethodKind
from pyrope.analysis.predict.predictor import Predictor
from pyrope.analysis.program.classes import ClassModel, Method
from pyrope.analysis.program.model import Program
from pyrope.backend.detours import relied_on
from pyrope.backend.numbering import Numbering
from pyrope.backend.sources import CSource, write_sources
from pyrope.backend.tables import assumption_row, entry_names, function_row
from pyrope.optimizer.passes.pipeline import run_passes
from pyrope.optimizer.specialize.planning import Planner
from pyrope.optimizer.ssa import assumptions
from pyrope.optimizer.ssa.graph import Function
from pyrope.optimizer.ssa.measures import direct_callees
from pyrope.optimizer.stages import load_program
from pyrope.vm.instructions.reader import Code

# Their methods mostly run on instances of other classes.
_ABSTRACT = ("BasicObject", "Object", "Module", "Class", "Numeric", "Exception", "Struct", "Data")
# A module's methods are also compiled for these includers.
_FAVOURED = {"Enumerable": ["Array"]}

Selection = Callable[[list[str]], bool]  # given a method's file and its label


@dataclass(frozen=True)
class Tier:
    """A part of the core's native code with tables of its own, which a binary has if it has any of that code."""

    name: str
    is_selected: Selection
    file_count: int

    @property
    def program_name(self) -> str:
        return f"{self.name}_native"


def _methods(program: Program, is_selected: Selection, is_inherited: Selection) -> Iterator[tuple[Method, bool]]:
    """Each with whether its `self` is open. An entry tries a method's versions in this order."""
    owners: list[ClassModel] = [each for klass in program.classes for each in (klass, klass.metaclass) if each]
    for owner in owners:
        has_open_self = (
            owner.is_module
            or owner.name in _ABSTRACT
            or (bool(owner.subclasses) and not owner.attached and owner.name not in program.builtin)
        )
        seen = set()
        for name, definition in owner.methods.items():
            code, method = definition.code, owner.lookup(name)
            if (
                not code
                or not method
                or definition.kind is not MethodKind.RUBY
                or code in seen
                or definition.name != name
            ):
                continue
            seen.add(code)
            names = [code.unit.path.removeprefix("<internal:").removesuffix(">"), method.label]
            if is_selected(names):
                is_doubled = is_inherited(names) and not owner.is_module
                yield from [(method, False), (method, True)] if is_doubled else [(method, has_open_self)]
                favoured = (program.builtin[each].lookup(name) for each in _FAVOURED.get(owner.name, []))
                yield from ((each, False) for each in favoured if each and each.code is code)


def compile_core(
    tiers: list[Tier], is_inherited: Selection
) -> tuple[list[list[CSource]], NativeManifest, list[NativeEntry], list[TierRows]]:
    """The sources of each tier. A method goes in the first that selects it.

    One that `is_inherited` selects is compiled twice: for instances of its own class, and for any others.
    """
    program = load_program([])
    predictor = Predictor(program)
    predictor.budget, predictor.is_guessing = 1 << 62, True
    tier_of: dict[Code, Tier] = {}
    contexts = []
    for tier in tiers:
        for method, has_open_self in _methods(program, tier.is_selected, is_inherited):
            assert method.code
            if tier_of.setdefault(method.code, tier) is tier:
                contexts.append(predictor.open_method(method, has_open_self))
    predictor.guess_blocks()
    predictor.fill_unwritten()
    for context in predictor.contexts.values():
        context.heat = 1
    functions = Planner(predictor).plan_core(contexts)
    run_passes(functions)
    sources, settled, entries, rows = [], NativeManifest(), [], []
    for tier in tiers:
        numbering = Numbering(program, f"{tier.name}_", settled)
        numbering.lists_entries = False
        own = [each for each in functions if tier_of[each.context.home.code] is tier]
        sources.append(list(write_sources(numbering, own, tier.program_name, tier.file_count)))
        methods = {(each.code.unit.number, each.code.index): _outermost(each.code).index for each in own}
        by_code: dict[tuple[int, int], list[Function]] = {}
        for each in own:
            by_code.setdefault((each.code.unit.number, each.code.index), []).append(each)
        for place, name in entry_names(numbering, own).items():
            called = sorted(map(numbering.function, _with_callees(by_code[place[:2]])))
            entries.append(NativeEntry(*place, methods[place[:2]], name, tier.program_name, called))
        rows.append(_rows(numbering, tier))
        classes = {klass.name: number for klass, number in numbering.classes.items()}
        slots = {klass.name: program.slots(klass) for klass in numbering.classes if not klass.is_module}
        settled = NativeManifest(
            tier.program_name, list(numbering.symbols), settled.classes | classes, settled.slots | slots
        )
    return sources, settled, sorted(entries), rows


def _with_callees(functions: list[Function]) -> list[Function]:
    found = list(functions)
    for function in found:
        found += [each for each in dict.fromkeys(direct_callees(function)) if each not in found]
    return found


def _rows(numbering: Numbering, tier: Tier) -> TierRows:
    def verified(function: Function) -> list[int]:
        """An assumption about `super` names the one about its caller."""
        found = relied_on(function)[0]
        for each in found:
            found += [assumptions.method(each.method.after)] if each.method and each.method.after else []
        return sorted(map(numbering.assumption, found))

    return TierRows(
        tier.program_name,
        numbering.prefix,
        [function_row(numbering, each, tier.program_name) for each in numbering.functions],
        [assumption_row(numbering, each) for each in numbering.assumptions],
        list(map(verified, numbering.functions)),
    )


def _outermost(code: Code) -> Code:
    while code.kind == image_format.KIND_BLOCK and code.parent:
        code = code.parent
    return code
