"""Ruby programs against CRuby's output, which is in the `.out` file beside each."""

import os
from pathlib import Path

from tests.support import (
    CHECKOUT,
    KNOWN_FAILURES,
    TESTS,
    assert_matches_recorded,
    each_in_each_mode,
    programs_in,
    run_in_mode,
)


@each_in_each_mode(programs_in(TESTS / "ruby"), os.environ.get("TEST_MODES", "run").split())
def test_language_and_library(program: Path, mode: str, tmp_path: Path) -> None:
    assert_matches_recorded(run_in_mode(program, mode, tmp_path), program)


@each_in_each_mode(programs_in(TESTS / "cases"), ["run", "run+gc", "built", "built+gc", "built+exits"])
def test_case(program: Path, mode: str, tmp_path: Path) -> None:
    assert_matches_recorded(run_in_mode(program, mode, tmp_path), program)


# Those of `gems` need Debian's packages, and `cliffs` test nothing but speed.
BENCHMARKS = [path for path in programs_in(CHECKOUT / "benchmarks") if not {"gems", "cliffs"} & set(path.parts[-3:-1])]


@each_in_each_mode(BENCHMARKS, ["built"])
def test_benchmark(program: Path, mode: str, tmp_path: Path) -> None:
    assert_matches_recorded(run_in_mode(program, mode, tmp_path), program)


@each_in_each_mode(sorted(path.with_suffix(".rb") for path in CHECKOUT.glob("examples/*.out")), ["run", "built"])
def test_example(program: Path, mode: str, tmp_path: Path) -> None:
    assert_matches_recorded(run_in_mode(program, mode, tmp_path), program)


def test_known_failures_name_programs() -> None:
    assert [name for name in KNOWN_FAILURES if not (CHECKOUT / name).is_file()] == []
