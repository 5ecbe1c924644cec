"""Loads a program with an estimate in place of a profile, which has few classes of operands."""

from collections import Counter

from pyrope.abi import image_format
from pyrope.analysis.estimate.autoloading import AutoloadingReader
from pyrope.analysis.estimate.call_graph import CallGraph
from pyrope.analysis.estimate.operands import guessed_operands
from pyrope.analysis.estimate.sites import frequencies
from pyrope.analysis.program.facts import LONGEST_NATIVE
from pyrope.analysis.program.libraries import is_library
from pyrope.analysis.program.model import Program
from pyrope.analysis.program.observations import OTHER, Seen, SiteCounts
from pyrope.vm.instructions.reader import Code, Instruction, Unit

_INSTRUCTION_BUDGET = 20_000
_LEAST_HEAT = 0.02
_CALLS = 1000  # of the hottest
_MOST_COPIES = 1  # of a method, for the classes that inherit it
# Spare files are numbered from a multiple of this, so that their native code outlasts a new file of the application's.
_NUMBER_STEP = 256


def load_estimated(core: list[tuple[Unit, bool]], units: list[Unit], spares: list[bytes]) -> Program:
    first = ((len(core) + len(units)) // _NUMBER_STEP + 1) * _NUMBER_STEP
    program = Program([unit for unit, _ in core], units)
    reader = AutoloadingReader(program, [Unit(image, number) for number, image in enumerate(spares, first)])
    reader.read_program(core)
    graph = CallGraph(reader)
    observations = program.observations
    observations.is_estimate = True
    for code in hottest(graph):
        calls = graph.heat[code] * _CALLS
        sites = {
            each.position: SiteCounts(max(round(calls * frequency), 1), 0, 0, _operands(program, code, each))
            for each, frequency in zip(code.instructions, frequencies(code), strict=True)
        }
        observations.add(code, round(calls), _receivers(graph, code, round(calls)), sites)
        observations.note_hot(code, was_left_on_vm=False)
    return program


def hottest(graph: CallGraph, room: int = _INSTRUCTION_BUDGET) -> list[Code]:
    chosen = []
    for code in sorted(graph.heat, key=lambda code: -graph.heat[code]):
        is_callable = code.kind in (image_format.KIND_METHOD, image_format.KIND_BLOCK)
        fits = len(code.instructions) <= min(room, LONGEST_NATIVE)
        if is_callable and fits and is_library(code.unit) and graph.heat[code] >= _LEAST_HEAT:
            chosen.append(code)
            room -= len(code.instructions)
    return chosen


def _operands(program: Program, code: Code, instruction: Instruction) -> list[Seen]:
    guesses = [*guessed_operands(code, instruction), (), (), ()][:3]
    return [Counter(program.builtin[name] for name in guess) for guess in guesses]


def _receivers(graph: CallGraph, code: Code, calls: int) -> Seen:
    is_method = code.kind == image_format.KIND_METHOD and code in graph.hierarchy.owners
    classes = graph.hierarchy.receivers(code) if is_method else []
    is_few = 0 < len(classes) <= _MOST_COPIES and all(each.has_id for each in classes)
    return Counter(dict.fromkeys(classes, calls) if is_few else {OTHER: calls})
