"""Running out of what the system gives: each case raises a Ruby exception, or ends as CRuby does."""

import signal
from pathlib import Path

import pytest

from pyrope.abi import artifacts
from tests.support import Result, assert_matches_recorded, assert_prints, build, execute, text

HERE = Path(__file__).parent
LITTLE_MEMORY = ("prlimit", f"--as={300 << 20}")


def command_for(program: Path, tier: str, folder: Path) -> list[Path]:
    return [artifacts.INTERPRETER, program] if tier == "run" else [build(program, folder)]


@pytest.fixture(scope="module", params=["run", "built"])
def command(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> list[Path]:
    return command_for(HERE / "surroundings.rb", request.param, tmp_path_factory.mktemp("surroundings"))


def in_shell(script: str, command: list[Path]) -> Result:
    return execute("bash", "-o", "pipefail", "-c", script, "bash", *command, cwd=HERE)


@pytest.mark.parametrize("tier", ["run", "built"])
def test_memory(tier: str, tmp_path: Path) -> None:
    program = HERE / "memory.rb"
    assert_matches_recorded(execute(*LITTLE_MEMORY, *command_for(program, tier, tmp_path), cwd=tmp_path), program)


def test_copy_too_large_to_rescue_keeps_the_output(command: list[Path]) -> None:
    result = execute(*LITTLE_MEMORY, *command, "copy", cwd=HERE)
    assert (result.returncode, result.stdout) == (1, b"before\n")
    assert "failed to allocate memory (NoMemoryError)" in text(result.stderr)


def test_closed_pipe(command: list[Path]) -> None:
    result = in_shell('"$@" print | head -1', command)
    assert (result.returncode, result.stdout, result.stderr) == (128 + signal.SIGPIPE, b"0\n", b"")


def test_full_disk(command: list[Path]) -> None:
    result = in_shell('"$@" print > /dev/full', command)
    assert result.returncode == 1
    assert "(Errno::ENOSPC)" in text(result.stderr)


@pytest.mark.parametrize("case", ["loop", "recursion", "core"])
def test_interrupt(command: list[Path], case: str) -> None:
    result = execute(*command, case, cwd=HERE)
    assert (result.returncode, result.stdout) == (-signal.SIGINT, b"before\n")
    assert "Interrupt" in text(result.stderr)


def test_recursion_once_fibers_have_taken_all_addresses(command: list[Path]) -> None:
    result = execute("prlimit", f"--as={4 << 30}", *command, "recursion after fibers", cwd=HERE)
    assert_prints(result, "9000\nSystemStackError\n")


def test_more_fibers_than_there_is_room_for(command: list[Path]) -> None:
    assert_prints(execute("prlimit", f"--as={64 << 30}", *command, "fibers", cwd=HERE), "2\n")
