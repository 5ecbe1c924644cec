"""From a program's unit images to C: model, predict, choose what to compile, build SSA, run the passes, emit."""

import gc
import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pyrope.bytecode import format as image_format
from pyrope.emit import native_manifest
from pyrope.emit.numbering import Numbering
from pyrope.emit.sources import CSource, write_sources
from pyrope.instructions.reader import Unit
from pyrope.passes.pipeline import run_passes
from pyrope.predict import heat
from pyrope.predict.predictor import Predictor
from pyrope.program import loading
from pyrope.program.model import Program
from pyrope.specialize.planning import Planner
from pyrope.ssa import printer
from pyrope.ssa.graph import Function
from pyrope.toolchain import core_library

if TYPE_CHECKING:
    from pyrope.profile.guidance import Guidance

EVERYTHING = 3  # the level at which every method is compiled, hot or not

# Inlining and prediction both recurse through calls, a dozen Python frames for each.
_RECURSION_LIMIT = 20_000


@dataclass(frozen=True)
class NativeProgram:
    functions: list[Function]
    sources: list[CSource]

    def readable_c(self) -> str:
        return "\n".join(f"/* ==== {each.name} ({each.optimization}) ==== */\n{each.text}" for each in self.sources)

    def ssa_listing(self) -> str:
        return "\n".join(map(printer.listing, self.functions))


def load_program(images: list[bytes], guidance: "Guidance | None" = None) -> Program:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
    core = [(Unit(each.image(), number), bool(each.autoload)) for number, each in enumerate(core_library.load())]
    units = [Unit(image, number) for number, image in enumerate(images, len(core))]
    if not guidance:
        return loading.load(core, units)
    from pyrope.profile.applying import load_guided  # the package's own build does without its dependencies

    return load_guided(core, units, guidance)


def specialize(images: list[bytes], level: int, guidance: "Guidance | None" = None) -> tuple[Predictor, list[Function]]:
    """What is predicted of the program, and its native functions as the builder leaves them."""
    program = load_program(images, guidance)
    program.fixed_slots = native_manifest.load().slots
    predictor = Predictor(program)
    predictor.run(guesses_everything=level >= EVERYTHING)
    heat.estimate(predictor.roots, len(program.units), program.observations)
    functions = Planner(predictor).plan_program(compiles_everything=level >= EVERYTHING)
    return predictor, functions


def analyze(images: list[bytes], level: int, guidance: "Guidance | None" = None) -> tuple[Predictor, list[Function]]:
    """The same, after the passes."""
    predictor, functions = specialize(images, level, guidance)
    run_passes(functions)
    return predictor, functions


def _may_repeat(image: bytes) -> bool:
    """With no method, block or loop, every instruction runs once at most."""
    codes = Unit(image).codes()
    has_loop = any(each.op == "loop" for code in codes for each in code.instructions)
    return has_loop or any(code.kind in (image_format.KIND_METHOD, image_format.KIND_BLOCK) for code in codes)


def optimize(images: list[bytes], level: int, guidance: "Guidance | None" = None) -> NativeProgram:
    if not any(map(_may_repeat, images)) and not (guidance and guidance.awaited):
        return NativeProgram([], [])
    gc.disable()  # nearly all that is made here lives to the end, and looking through it doubles the time
    try:
        (predictor, functions), settled = analyze(images, level, guidance), native_manifest.load()
        numbering = Numbering(predictor.program, "", settled, guidance.process if guidance else None)
        return NativeProgram(functions, write_sources(numbering, functions, "native_program") if functions else [])
    finally:
        gc.enable()
