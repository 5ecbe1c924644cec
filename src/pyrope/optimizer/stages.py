"""The optimizer's stages in order: model the program, predict, choose what to compile, build SSA, run the passes."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from pyrope.abi import native_manifest
from pyrope.analysis.estimate.applying import load_estimated
from pyrope.analysis.predict import heat
from pyrope.analysis.predict.predictor import Predictor, every_code
from pyrope.analysis.program import loading
from pyrope.analysis.program.model import Program
from pyrope.optimizer.passes.pipeline import run_passes
from pyrope.optimizer.specialize.planning import Planner
from pyrope.optimizer.ssa.graph import Function
from pyrope.vm import core_library
from pyrope.vm.instructions.reader import Code, Unit

if TYPE_CHECKING:
    from pyrope.analysis.profile.guidance import Guidance

EVERYTHING = 3  # the level at which every method is compiled, hot or not

# Inlining and prediction both recurse through calls, a dozen Python frames for each.
_RECURSION_LIMIT = 20_000


def allow_deep_recursion() -> None:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))


def load_program(images: list[bytes], guidance: "Guidance | None" = None) -> Program:
    allow_deep_recursion()
    core = [(Unit(each.image(), number), bool(each.autoload)) for number, each in enumerate(core_library.load())]
    units = [Unit(image, number) for number, image in enumerate(images, len(core))]
    if guidance and guidance.spares is not None:
        program = load_estimated(core, units, guidance.spares)
    elif guidance:
        from pyrope.analysis.profile.applying import load_guided  # the package's build does without its dependencies

        program = load_guided(core, units, guidance)
    else:
        program = loading.load(core, units)
    program.fixed_slots = native_manifest.load().slots if program.units else {}  # else they are being chosen
    return program


def predict(program: Program, level: int, wanted: Callable[[Code], bool] = every_code) -> Predictor:
    predictor = Predictor(program)
    predictor.run(level >= EVERYTHING, wanted)
    heat.estimate(predictor.roots, predictor.file_count, program.observations)
    return predictor


def optimize(
    predictor: Predictor,
    level: int,
    owns: Callable[[Code], bool] = every_code,
    may_inline: Callable[[Code], bool] = every_code,
) -> list[Function]:
    """The functions of one module, after the passes."""
    functions = list(Planner(predictor, owns, may_inline).plan_program(compiles_everything=level >= EVERYTHING))
    run_passes(functions)
    return functions


def specialize(images: list[bytes], level: int, guidance: "Guidance | None" = None) -> tuple[Predictor, list[Function]]:
    """What is predicted of the program, and its native functions as the builder leaves them."""
    predictor = predict(load_program(images, guidance), level)
    return predictor, list(Planner(predictor).plan_program(compiles_everything=level >= EVERYTHING))


def analyze(images: list[bytes], level: int, guidance: "Guidance | None" = None) -> tuple[Predictor, list[Function]]:
    """The same, after the passes."""
    predictor = predict(load_program(images, guidance), level)
    return predictor, optimize(predictor, level)
