"""A program's native code: runs the optimizer over its unit images, and writes the functions as modules of C.

A module has its own tables, and calls other modules only as the VM would. It goes on from the numbers that the one
before it gave to symbols and classes, so those are constants in its C.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from pyrope.abi import image_format, native_manifest
from pyrope.abi.process_numbers import ProcessNumbers
from pyrope.analysis.predict.predictor import Predictor, every_code
from pyrope.analysis.program.libraries import has_large_libraries, is_library
from pyrope.analysis.program.model import Program
from pyrope.backend.effort import lower_priority_of_lukewarm
from pyrope.backend.numbering import Numbering
from pyrope.backend.sources import CSource, write_sources
from pyrope.optimizer import stages
from pyrope.optimizer.ssa import printer
from pyrope.optimizer.ssa.graph import Function
from pyrope.vm.instructions.reader import Code, Unit

if TYPE_CHECKING:
    from pyrope.analysis.profile.guidance import Guidance

LIBRARIES_PREFIX = "libraries_"


@dataclass(frozen=True)
class Module:
    numbering: Numbering
    functions: list[Function]
    is_draft: bool = False
    predictor: Predictor | None = None  # for a module that is the whole program's

    def sources(self) -> Iterator[CSource]:
        lower_priority_of_lukewarm(self.functions, self.numbering.program.observations)
        name = f"{self.numbering.prefix}native_program"
        return write_sources(self.numbering, self.functions, name, is_draft=self.is_draft)


def may_repeat(images: list[bytes], guidance: "Guidance | None") -> bool:
    """With no method, block or loop, every instruction runs once at most."""
    kinds = (image_format.KIND_METHOD, image_format.KIND_BLOCK)
    return bool(guidance and guidance.awaited) or any(
        code.kind in kinds or any(each.op == "loop" for each in code.instructions)
        for image in images
        for code in Unit(image).codes()
    )


def is_applications(program: Program, unit: Unit) -> bool:
    """Whether it is one of the files that are edited between builds."""
    return not (unit.is_core or unit in program.awaited or is_library(unit))


def has_separate_libraries(program: Program) -> bool:
    return has_large_libraries(program.units)


def module_of(
    program: Program, level: int, numbers: ProcessNumbers | None = None, owns: Callable[[Code], bool] = every_code
) -> Module:
    predictor = stages.predict(program, level, owns)
    functions = stages.optimize(predictor, level, owns)
    return Module(Numbering(program, "", native_manifest.load(), numbers), functions, predictor=predictor)


def libraries_module(program: Program, level: int) -> Module:
    """It inlines nothing of the application's, so that it outlasts an edit."""

    def is_other(code: Code) -> bool:
        return not is_applications(program, code.unit)

    functions = stages.optimize(stages.predict(program, level), level, is_other, is_other)
    return Module(Numbering(program, LIBRARIES_PREFIX, native_manifest.load()), functions)


def application_module(program: Program, level: int, libraries: ProcessNumbers) -> Module:
    def is_own(code: Code) -> bool:
        return is_applications(program, code.unit)

    program.live_layouts = libraries.layouts
    settled = replace(native_manifest.load(), name=f"{LIBRARIES_PREFIX}native_program")
    functions = stages.optimize(stages.predict(program, level, is_own), level, is_own)
    return Module(Numbering(program, "", settled, libraries), functions)


def listing(images: list[bytes], level: int, guidance: "Guidance | None", as_c: bool) -> str:
    """Of the modules that a build would make: their C, or else their SSA."""
    if not may_repeat(images, guidance):
        return ""
    program = stages.load_program(images, guidance)
    is_divided = has_separate_libraries(program)
    modules = [libraries_module(program, level) if is_divided else module_of(program, level)]
    sources = list(modules[0].sources()) if is_divided or modules[0].functions else []
    if is_divided:
        modules.append(application_module(program, level, modules[0].numbering.settled()))
        sources += modules[1].sources()
    if as_c:
        return "\n".join(f"/* ==== {each.name} ({each.flags[0]}) ==== */\n{each.text}" for each in sources)
    return "\n".join(printer.listing(function) for module in modules for function in module.functions)
