"""Running Pyrope from a test."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pyrope.abi import artifacts

TESTS = Path(__file__).parent
CHECKOUT = TESTS.parent
# Only to end a hang: no test depends on speed.
TIME_LIMIT = 300

# A compile that outlives its test would slow the others.
_QUIET = {"PYROPE_DISABLE_JIT": "1"}

Result = subprocess.CompletedProcess[bytes]

# One build of a program serves all its modes.
_binaries: dict[tuple[Path, str], Path] = {}


def execute(*command: str | Path, cwd: Path, stdin: bytes = b"", **environment: str) -> Result:
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("PYROPE_", "RUBY", "LC_"))}
    return subprocess.run(
        command,
        cwd=cwd,
        input=stdin,
        capture_output=True,
        env={**inherited, "LANG": "C.UTF-8", "PYTHONPATH": str(CHECKOUT / "src"), **_QUIET, **environment},
        timeout=TIME_LIMIT,
        check=False,
    )


def pyrope(*arguments: str | Path, cwd: Path, stdin: bytes = b"", **environment: str) -> Result:
    return execute(sys.executable, "-m", "pyrope", *arguments, cwd=cwd, stdin=stdin, **environment)


def interpret(program: Path, **environment: str) -> Result:
    return execute(artifacts.INTERPRETER, program.name, cwd=program.parent, **environment)


def build(program: Path, folder: Path, *flags: str, **environment: str) -> Path:
    binary = folder / program.stem
    result = pyrope("build", *flags, program.name, "-o", binary, cwd=program.parent, **environment)
    assert result.returncode == 0, text(result.stderr)
    return binary


def run_in_mode(program: Path, mode: str, folder: Path) -> Result:
    """A mode is `run`, `built` or `trained`, and then perhaps `+` and a value for PYROPE_STRESS."""
    tier, _, stress = mode.partition("+")
    environment = {"PYROPE_STRESS": stress} if stress else {}
    if stress == "tiers":
        environment |= {"PYROPE_DISABLE_JIT": "0", "XDG_CACHE_HOME": str(folder)}
    if tier == "run":
        return interpret(program, **environment)
    if (program, tier) not in _binaries:
        _binaries[program, tier] = build(program, folder, *(["--train", ""] if tier == "trained" else []))
    return execute(_binaries[program, tier], cwd=program.parent, **environment)


def text(output: bytes) -> str:
    return output.decode(errors="surrogateescape")


def assert_prints(result: Result, expected: str) -> None:
    assert result.returncode == 0, text(result.stderr)
    assert text(result.stdout) == expected


def assert_refused(result: Result, *parts: str) -> None:
    """One message with these parts, and no Python traceback."""
    message = text(result.stderr)
    assert result.returncode == 1, message
    assert "Traceback" not in message
    for part in parts:
        assert part in message


def assert_matches_recorded(result: Result, program: Path) -> None:
    assert_prints(result, text(program.with_suffix(".out").read_bytes()))


def programs_in(folder: Path) -> list[Path]:
    """The Ruby files with an expected output beside them. The others are files that they load."""
    return sorted(path.with_suffix(".rb") for path in folder.rglob("*.out"))


def _known_failures() -> dict[str, list[str]]:
    lines = (line.partition("#")[0].split() for line in (TESTS / "known_failures.txt").read_text().splitlines())
    return {words[0]: words[1:] for words in lines if words}


KNOWN_FAILURES = _known_failures()


def each_in_each_mode(programs: list[Path], modes: list[str]) -> pytest.MarkDecorator:
    """Gives a test its `program` and `mode`. A known failure that starts to pass fails until it leaves the list."""
    cases = []
    for program in programs:
        name = str(program.relative_to(CHECKOUT))
        for mode in modes:
            is_known = name in KNOWN_FAILURES and mode in (KNOWN_FAILURES[name] or modes)
            marks = [pytest.mark.xfail(reason="in known_failures.txt", strict=True)] if is_known else []
            cases.append(pytest.param(program, mode, id=f"{name.removeprefix('tests/')}-{mode}", marks=marks))
    return pytest.mark.parametrize(("program", "mode"), cases)


def _has_cruby() -> bool:
    return bool(shutil.which("ruby")) and text(execute("ruby", "-v", cwd=TESTS).stdout).startswith("ruby 4.0")


needs_cruby = pytest.mark.skipif(not _has_cruby(), reason="needs CRuby 4.0, as `ruby` on the PATH")
