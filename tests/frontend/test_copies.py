"""The front end in Python and its translation in the runtime give the same bytes."""

import os
from pathlib import Path

import pytest

from pyrope.abi import artifacts
from pyrope.frontend import units
from pyrope.frontend.bytecode.unit import Options
from tests.support import CHECKOUT, execute, text

CORE = sorted(
    [*CHECKOUT.glob("core/**/*.rb"), *CHECKOUT.glob("lib/**/*.rb"), CHECKOUT / "build/generated/front_end.rb"]
)
PROGRAMS = sorted(path for folder in ("tests", "benchmarks", "examples") for path in CHECKOUT.glob(f"{folder}/**/*.rb"))


@pytest.mark.parametrize(("paths", "is_core"), [(CORE, True), (PROGRAMS, False)], ids=["core", "programs"])
def test_both_copies_agree(paths: list[Path], is_core: bool) -> None:
    assert len(paths) > 50
    different = []
    for path in paths:
        name = os.path.relpath(path, CHECKOUT)
        result = execute(artifacts.INTERPRETER, "--dump=core-image" if is_core else "--dump=image", name, cwd=CHECKOUT)
        assert result.returncode == 0, text(result.stderr)
        if result.stdout != units.lower(path.read_bytes(), name, Options(core=is_core)):
            different.append(name)
    assert different == []
