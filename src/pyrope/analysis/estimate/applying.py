"""Loads a program with an estimate in place of a profile, which has few classes of operands."""

from collections import Counter
from math import ceil
from statistics import fmean

from pyrope.abi import image_format
from pyrope.analysis.estimate.autoloading import AutoloadingReader
from pyrope.analysis.estimate.call_graph import CallGraph
from pyrope.analysis.estimate.operands import guessed_operands
from pyrope.analysis.estimate.sites import frequencies
from pyrope.analysis.program.facts import LONGEST_NATIVE
from pyrope.analysis.program.libraries import is_gem, is_library
from pyrope.analysis.program.model import Program
from pyrope.analysis.program.observations import OTHER, Seen, SiteCounts
from pyrope.vm.instructions.reader import Code, Instruction, Unit

_INSTRUCTION_BUDGET = 26_000
_LEAST_HEAT = 0.002
# A script that only parses its options and prints some JSON should not wait for much of those libraries to compile.
_LEAST_STANDARD_HEAT = 0.01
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
        observations.add(code, ceil(calls), _receivers(graph, code, ceil(calls)), sites)
        observations.note_hot(code, was_left_on_vm=False)
    return program


def hottest(graph: CallGraph) -> list[Code]:
    """By the heat of their average instruction."""
    kinds = (image_format.KIND_METHOD, image_format.KIND_BLOCK)
    heats = {
        code: heat * fmean(frequencies(code))
        for code, heat in graph.heat.items()
        if code.kind in kinds and is_library(code.unit) and len(code.instructions) <= LONGEST_NATIVE
    }
    chosen, room = [], _INSTRUCTION_BUDGET
    for code in sorted(heats, key=lambda code: -heats[code]):
        if len(code.instructions) <= room and heats[code] >= (
            _LEAST_HEAT if is_gem(code.unit) else _LEAST_STANDARD_HEAT
        ):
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
