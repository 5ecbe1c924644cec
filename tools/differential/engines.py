"""Running one program in each way, and finding the first output that differs."""

import os
import resource
import subprocess
import sys
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from pyrope.toolchain import layout

# Each is a tier, and then perhaps `+` and a value for PYROPE_STRESS. `O3` is built with every method native.
MODES = ["run", "run+exits", "run+gc", "built", "built+exits", "built+gc", "O3", "O3+exits", "O3+gc"]
_BUILD_FLAGS = {"built": [], "O3": ["-O3"]}
_RUN_SECONDS = 20
_BUILD_SECONDS = 600
_MEMORY_BYTES = 4 << 30


@dataclass(frozen=True)
class Outcome:
    lines: list[str]
    ending: str | None  # None if it went well


@dataclass(frozen=True)
class Difference:
    mode: str
    expected: str
    actual: str
    is_failure: bool  # it did not build, or did not end well

    @property
    def case(self) -> int | None:
        number = self.expected.partition(" ")[0]
        return int(number) if number.isdigit() else None

    def __str__(self) -> str:
        return f"{self.mode}\n  expected: {self.expected[:400]}\n  actual:   {self.actual[:1500]}"


class InvalidProgramError(Exception):
    """The reference itself cannot run it."""


def _limit_memory() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))


def _execute(command: list[str], folder: Path, seconds: int, stress: str = "") -> Outcome:
    environment = {**os.environ, "PYROPE_STRESS": stress} if stress else None
    try:
        result = subprocess.run(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=seconds,
            preexec_fn=_limit_memory,
        )
    except subprocess.TimeoutExpired:
        return Outcome([], f"still running after {seconds} s")
    ending = f"status {result.returncode}: {result.stderr[-1200:].decode(errors='replace')}"
    return Outcome(result.stdout.decode(errors="replace").splitlines(), ending if result.returncode else None)


@dataclass(frozen=True)
class Comparer:
    folder: Path
    reference: str  # `ruby`, or `run`

    def first_difference(self, source: str, modes: list[str]) -> Difference | None:
        (self.folder / "program.rb").write_text(source)
        builds: dict[str, Outcome] = {}
        expected = self._outcome(self.reference, builds)
        if expected.ending:
            raise InvalidProgramError(expected.ending)
        for mode in modes:
            actual = self._outcome(mode, builds)
            for wanted, found in zip_longest(expected.lines, actual.lines):
                if wanted != found:
                    is_failure = found is None and actual.ending is not None
                    return Difference(mode, wanted or "the end", found or actual.ending or "the end", is_failure)
            if actual.ending:
                return Difference(mode, "the end", actual.ending, True)
        return None

    def _outcome(self, mode: str, builds: dict[str, Outcome]) -> Outcome:
        tier, _, stress = mode.partition("+")
        if tier not in _BUILD_FLAGS:
            interpreter = "ruby" if tier == "ruby" else str(layout.INTERPRETER)
            return _execute([interpreter, "program.rb"], self.folder, _RUN_SECONDS, stress)
        if tier not in builds:
            command = [sys.executable, "-m", "pyrope", "build", *_BUILD_FLAGS[tier], "program.rb", "-o", tier]
            builds[tier] = _execute(command, self.folder, _BUILD_SECONDS)
        if builds[tier].ending:
            return Outcome([], f"the build failed, {builds[tier].ending}")
        return _execute([f"./{tier}"], self.folder, _RUN_SECONDS, stress)
