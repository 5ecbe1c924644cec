"""Tells the code of gems and of the standard library from the application's own."""

import re
from functools import cache

from pyrope.abi import artifacts
from pyrope.vm.instructions.reader import Unit

_INSTALLED_GEM = re.compile(r"/.*/gems/[^/]+-\d[^/]*/")


@cache
def is_library(unit: Unit) -> bool:
    """Judged by its path."""
    return unit.path.startswith(("/<pyrope>/", str(artifacts.LIBRARY))) or bool(_INSTALLED_GEM.match(unit.path))
