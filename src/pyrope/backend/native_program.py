"""A program's native code: runs the optimizer over its unit images, and writes the functions as C."""

import gc
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pyrope.abi import image_format, native_manifest
from pyrope.backend.numbering import Numbering
from pyrope.backend.sources import CSource, write_sources
from pyrope.optimizer.ssa import printer
from pyrope.optimizer.ssa.graph import Function
from pyrope.optimizer.stages import analyze
from pyrope.vm.instructions.reader import Unit

if TYPE_CHECKING:
    from pyrope.analysis.profile.guidance import Guidance


@dataclass(frozen=True)
class NativeProgram:
    functions: list[Function]
    sources: list[CSource]

    def readable_c(self) -> str:
        return "\n".join(f"/* ==== {each.name} ({each.optimization}) ==== */\n{each.text}" for each in self.sources)

    def ssa_listing(self) -> str:
        return "\n".join(map(printer.listing, self.functions))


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
