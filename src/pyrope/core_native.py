"""The optimizer, run over the core library itself. Nothing is known of the arguments, and so nothing is guessed."""

from collections.abc import Callable, Iterator

from pyrope.emit.native_manifest import NativeManifest
from pyrope.emit.numbering import Numbering
from pyrope.emit.sources import CSource, write_sources
from pyrope.optimizer import load_program
from pyrope.passes.pipeline import run_passes
from pyrope.predict.predictor import Predictor
from pyrope.program.classes import ClassModel, Method, MethodKind
from pyrope.program.model import Program
from pyrope.specialize.planning import Planner

# Their methods mostly run on instances of other classes.
_ABSTRACT = ("BasicObject", "Object", "Module", "Class", "Numeric", "Exception", "Struct", "Data")
# A module's methods are also compiled for these includers.
_FAVOURED = {"Enumerable": ["Array"]}


def _methods(program: Program, is_selected: Callable[[list[str]], bool]) -> Iterator[tuple[Method, bool]]:
    """Each with whether its `self` is open."""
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
            if is_selected([code.unit.path.removeprefix("<internal:").removesuffix(">"), method.label]):
                yield method, has_open_self
                favoured = (program.builtin[each].lookup(name) for each in _FAVOURED.get(owner.name, []))
                yield from ((each, False) for each in favoured if each and each.code is code)


def compile_core(is_selected: Callable[[list[str]], bool], file_count: int) -> tuple[list[CSource], NativeManifest]:
    """`is_selected` is given a method's file and its label."""
    program = load_program([])
    predictor = Predictor(program)
    predictor.budget, predictor.is_guessing = 1 << 62, True
    contexts = [
        predictor.open_method(method, has_open_self) for method, has_open_self in _methods(program, is_selected)
    ]
    predictor.guess_blocks()
    predictor.fill_unwritten()
    for context in predictor.contexts.values():
        context.heat = 1
    functions = Planner(predictor).plan_core(contexts)
    run_passes(functions)
    numbering = Numbering(program, "core_", [], {})
    sources = write_sources(numbering, functions, "core_native", file_count)
    classes = {klass.name: number for klass, number in numbering.classes.items()}
    slots = {klass.name: program.slots(klass) for klass in numbering.classes if not klass.is_module}
    return sources, NativeManifest(list(numbering.symbols), classes, slots)
