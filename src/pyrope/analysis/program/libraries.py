"""Tells the code of gems and of the standard library from the application's own."""

import re
from functools import cache

from pyrope.abi import artifacts
from pyrope.vm.instructions.reader import Unit

_INSTALLED_GEM = re.compile(r"/.*/gems/[^/]+-\d[^/]*/")
_LARGE_BYTES = 60_000


@cache
def is_library(unit: Unit) -> bool:
    """Judged by its path."""
    return unit.path.startswith(("/<pyrope>/", str(artifacts.LIBRARY))) or bool(_INSTALLED_GEM.match(unit.path))


def is_gem(unit: Unit) -> bool:
    return bool(_INSTALLED_GEM.match(unit.path))


def has_large_libraries(units: list[Unit]) -> bool:
    """Small ones are analyzed and compiled along with the application, which is quick, and gives direct calls."""
    return sum(len(unit.image) for unit in units if is_library(unit)) >= _LARGE_BYTES
