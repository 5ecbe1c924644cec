"""When the libraries' module of an earlier build can serve for a program whose own files have been edited.

It is right for any program with the same libraries and the same whole-program facts, as long as any code of the
application's that it refers to is the same. All else here only keeps it from being slow: the runtime checks that.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from pyrope.abi import image_format
from pyrope.analysis.program.classes import ClassModel
from pyrope.analysis.program.facts import facts_of
from pyrope.analysis.program.libraries import is_library
from pyrope.analysis.program.model import Program
from pyrope.analysis.program.usage import usage_of
from pyrope.backend.native_program import Module, is_applications
from pyrope.optimizer.ssa.assumptions import Kind
from pyrope.vm.instructions.reader import Code

_USES = ("send", "get_constant", "get_scoped_constant")


def key_parts(program: Program) -> Iterator[str | bytes]:
    """What the module is made from."""
    yield usage_of(program).summary()
    for unit in program.units:
        if not is_applications(program, unit):
            yield from (str(unit.number), unit.image)
    is_profiled = program.observations.codes and not program.observations.is_estimate
    yield repr(sorted(_slice_of_profile(program) if is_profiled else _uses_of_libraries(program)))


def _slice_of_profile(program: Program) -> Iterator[str]:
    """Without the counts, which differ a little from run to run."""
    for code in program.observations.hot:
        if not is_applications(program, code.unit):
            counts = program.observations.of(code)
            sites = [
                (position, site.keeps_exiting, site.unwinds > 0, [sorted(map(str, each)) for each in site.operands])
                for position, site in sorted(counts.sites.items())
            ]
            yield repr((code.unit.number, code.index, sorted(map(str, counts.receivers)), sites))


def _uses_of_libraries(program: Program) -> set[str]:
    """The libraries' methods and classes that the application names, and whether it may do so more than once."""
    libraries: set[str] = set()
    core: set[str] = set()
    for klass in _classes(program).values():
        for name, definition in klass.methods.items():
            if definition.code and definition.code.unit.is_core:
                core.add(name)
            elif definition.code and is_library(definition.code.unit):
                libraries.update([name, (klass.attached or klass).name.rpartition("::")[2]])
    names = libraries - core
    return {
        f"{each.name} {code.kind == image_format.KIND_FILE and not facts_of(code).loop_depths[each.position]}"
        for unit in program.units
        if is_applications(program, unit)
        for code in unit.codes()
        for each in code.instructions
        if each.op in _USES and each.name in names
    }


def _classes(program: Program) -> dict[str, ClassModel]:
    return {each.name: each for klass in [program.main, *program.classes] for each in (klass, klass.metaclass) if each}


@dataclass(frozen=True)
class Dependencies:
    """The parts of a program that the module relies on, and that the application can change."""

    codes: list[tuple[int, int]]  # the application's, by unit and index
    calls: list[tuple[str, str]]  # by class and method
    classes: list[str]

    @classmethod
    def of(cls, module: Module) -> "Dependencies":
        program, assumed = module.numbering.program, module.numbering.assumptions
        codes = [code for each in assumed if (code := each.method.code if each.method else each.code)]
        codes += [context.code for function in module.functions for context in function.inlined]
        kinds = (Kind.ASSUME_METHOD, Kind.ASSUME_NO_METHOD)
        return cls(
            sorted({(code.unit.number, code.index) for code in codes if is_applications(program, code.unit)}),
            sorted({(each.klass.name, each.name) for each in assumed if each.klass and each.kind in kinds}),
            sorted(klass.name for klass in module.numbering.classes),
        )

    def state_in(self, program: Program) -> str:
        """The module fits the programs for which this is what it was."""
        classes, units = _classes(program), {unit.number: unit for unit in program.units}
        state: list[object] = []
        for number, index in self.codes:
            is_there = number in units and index < units[number].code_count
            state.append(is_there and _bytecode(units[number].code(index)))
        for owner, name in self.calls:
            found = owner in classes and classes[owner].lookup(name)
            state.append(
                found and (found.label, found.definition.visibility, found.definition.data, _place(found.code))
            )
        for klass in map(classes.get, self.classes):
            state.append(klass and (klass.ancestors(), klass.is_module or program.slots(klass)))
        return repr(state)


def _place(code: Code | None) -> tuple[int, int] | None:
    return (code.unit.number, code.index) if code else None


def _bytecode(code: Code) -> list[object]:
    """With its blocks, and without its lines."""
    parameters = (code.required, code.optional, code.rest, code.post, code.keywords_required, code.keyword_rest)
    parts: list[object] = [code.index, _place(code.parent), code.kind, code.name, code.flags, parameters, code.locals]
    parts += [code.block_register, code.register_count, code.handlers, code.unit.image[:4]]
    for each in code.instructions:
        operands = (getattr(each, name) for name in each.definition.operands)
        parts += [each.op, *(_bytecode(operand) if isinstance(operand, Code) else operand for operand in operands)]
    return parts
