"""Programs that once broke, or could break, what native code takes for granted."""

from pathlib import Path

import pytest

from tests.support import build, execute, text

PROGRAMS = sorted((Path(__file__).parent / "programs").glob("*.rb"))


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda each: each.stem)
def test_matches_cruby(program: Path, tmp_path: Path) -> None:
    binary = build(program, tmp_path, "-O3")
    for stress in ("", "exits", "gc"):
        result = execute(binary, cwd=program.parent, PYROPE_STRESS=stress)
        assert text(result.stdout) == program.with_suffix(".out").read_text(), f"{stress}: {text(result.stderr)}"
