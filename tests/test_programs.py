"""Ruby programs against CRuby's output, which is in the `.out` file beside each."""

from pathlib import Path

from tests.support import (
    CHECKOUT,
    KNOWN_FAILURES,
    TESTS,
    Result,
    assert_matches_cruby,
    build,
    each_in_each_mode,
    execute,
    interpret,
    programs_in,
)


def run_in_mode(program: Path, mode: str, folder: Path) -> Result:
    """A mode is `run` or `built`, and then perhaps `+` and a value for PYROPE_STRESS."""
    tier, _, stress = mode.partition("+")
    environment = {"PYROPE_STRESS": stress} if stress else {}
    if tier == "run":
        return interpret(program, **environment)
    return execute(build(program, folder), cwd=program.parent, **environment)


@each_in_each_mode(programs_in(TESTS / "ruby"), ["run"])
def test_language_and_library(program: Path, mode: str, tmp_path: Path) -> None:
    assert_matches_cruby(run_in_mode(program, mode, tmp_path), program)


@each_in_each_mode(programs_in(TESTS / "cases"), ["run", "run+gc", "built", "built+gc", "built+exits"])
def test_case(program: Path, mode: str, tmp_path: Path) -> None:
    assert_matches_cruby(run_in_mode(program, mode, tmp_path), program)


@each_in_each_mode(programs_in(CHECKOUT / "benchmarks"), ["built"])
def test_benchmark(program: Path, mode: str, tmp_path: Path) -> None:
    assert_matches_cruby(run_in_mode(program, mode, tmp_path), program)


@each_in_each_mode(sorted(path.with_suffix(".rb") for path in CHECKOUT.glob("examples/*.out")), ["run", "built"])
def test_example(program: Path, mode: str, tmp_path: Path) -> None:
    assert_matches_cruby(run_in_mode(program, mode, tmp_path), program)


def test_known_failures_name_programs() -> None:
    assert [name for name in KNOWN_FAILURES if not (CHECKOUT / name).is_file()] == []
