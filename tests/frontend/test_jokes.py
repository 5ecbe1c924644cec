"""The joke instructions, run and built. Their errors are in test_lowering.py."""

from pathlib import Path

import pytest

from pyrope.vm.generate.reference import refreshed
from tests.support import CHECKOUT, TESTS, assert_prints, build, execute, interpret, programs_in, pyrope, text

each_program = pytest.mark.parametrize("program", programs_in(TESTS / "frontend/jokes"), ids=lambda path: path.stem)


@each_program
def test_run(program: Path) -> None:
    assert_prints(pyrope("run", "--joke", program.name, cwd=program.parent), program.with_suffix(".out").read_text())


@each_program
def test_built(program: Path, tmp_path: Path) -> None:
    binary = build(program, tmp_path, "--joke", "-O3")
    assert_prints(execute(binary, cwd=tmp_path), program.with_suffix(".out").read_text())


def test_listing_shows_them() -> None:
    listing = text(pyrope("run", "--joke", "--dump=insns", "tour.rb", cwd=TESTS / "frontend/jokes").stdout)
    assert all(f"  {name} " in listing for name in ["answer", "bitblt", "jump"])


def test_error_without_the_flag_names_it() -> None:
    result = interpret(TESTS / "frontend/jokes/tour.rb")
    assert result.returncode == 1
    assert "NameError" in text(result.stderr)
    assert "--joke" in text(result.stderr)


def test_reference_is_current() -> None:
    page = (CHECKOUT / "docs/instructions.md").read_text(encoding="utf-8")
    assert page == refreshed(page)
