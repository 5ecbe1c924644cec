"""`pyrope explain`: runs the optimizer as `build` does, and reports on its work in place of compiling it."""

import os
from pathlib import Path

from rich.console import Console

from pyrope.analysis.program.libraries import is_library
from pyrope.commands.cli.build import BuildOptions, read_program
from pyrope.commands.cli.output import check_output, write_output
from pyrope.commands.explain import page, text
from pyrope.commands.explain.collect import collect
from pyrope.commands.explain.report import Source
from pyrope.optimizer import stages


def explain_program(options: BuildOptions, html: str | None) -> None:
    program = read_program(options)
    if html is not None:
        check_output(Path(html), [*program.sources, *map(Path, options.profiles)])
    predictor, functions = stages.analyze(program.images, options.level, program.guidance)
    units = zip(predictor.program.units, program.sources, strict=False)
    observations = predictor.program.observations
    hot_units = {code.unit for code in observations.hot if observations.has_seen(code)}
    sources = {
        unit: Source(os.path.relpath(path), _lines(path.read_bytes()))
        for unit, path in units
        if not is_library(unit) or unit in hot_units
    }
    profiled = program.guidance.awaited if program.guidance else []
    for unit, awaited in zip(predictor.program.awaited, profiled, strict=False):  # an estimate awaits files too
        if awaited.text and unit in hot_units:
            sources[unit] = Source(unit.path, _lines(os.fsencode(awaited.text.source)), awaited.text.line)
    report = collect(predictor, functions, sources)
    if html is None:
        console = Console(soft_wrap=True)
        console.print(text.render(report))
    else:
        write_output(Path(html), page.render(report).encode(errors="replace"), executable=False)


def _lines(text: bytes) -> list[str]:
    """Lines end where Ruby's do, which is not everywhere that `splitlines` would cut."""
    content = text.decode("utf-8-sig", errors="replace").removesuffix("\n")
    return [line.removesuffix("\r") for line in content.split("\n")]
