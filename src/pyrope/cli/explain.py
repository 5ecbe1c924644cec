"""`pyrope explain`: runs the optimizer as `build` does, and reports on its work in place of compiling it."""

import os
from pathlib import Path

from rich.console import Console

from pyrope import optimizer
from pyrope.cli.build import BuildOptions, read_program
from pyrope.cli.output import check_output, write_output
from pyrope.explain import page, text
from pyrope.explain.collect import collect
from pyrope.explain.report import Source
from pyrope.program.model import is_library


def explain_program(options: BuildOptions, html: str | None) -> None:
    program = read_program(options)
    if html is not None:
        check_output(Path(html), program.sources)
    predictor, functions = optimizer.analyze(program.images, options.level)
    units = zip(predictor.program.units, program.sources, strict=False)
    report = collect(predictor, functions, {unit: _read(path) for unit, path in units if not is_library(unit)})
    if html is None:
        console = Console(soft_wrap=True)
        console.print(text.render(report))
    else:
        write_output(Path(html), page.render(report).encode(errors="replace"), executable=False)


def _read(path: Path) -> Source:
    """Lines end where Ruby's do, which is not everywhere that `splitlines` would cut."""
    content = path.read_bytes().decode("utf-8-sig", errors="replace").removesuffix("\n")
    return Source(os.path.relpath(path), [line.removesuffix("\r") for line in content.split("\n")])
