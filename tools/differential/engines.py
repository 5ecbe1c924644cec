"""Running one program in each way, and finding the first output that differs."""

import os
import re
import resource
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

from pyrope.abi import artifacts
from pyrope.optimizer.ssa.graph import END_OF_REGION
from tools.differential.grammar import Program
from tools.probe import PROVOKING_SEED, probing_compiler

_BUILD_ARGUMENTS = {
    "probed": ["build", "-o", "probed"],
    "built": ["build", "-o", "built"],
    "O3": ["build", "-O3", "-o", "O3"],
    "profiled": ["build", "--profile", "profile", "-o", "profiled"],
    "ext": ["ext", "-O3"],
    # Such an extension runs each whole method as it would the rest of one after an exit.
    "ext-recording": ["ext", "--record-profile", "recorded"],
}
# Unless `--optimized` is given, their C is compiled with no optimization, and with checks that can be made to fail.
_PROBING_TIERS = ("probed", "profiled", "tiered", "ext")
_STRESSES: dict[str, list[dict[str, str]]] = {
    "": [{}],
    "gc": [{"PYROPE_STRESS": "gc"}],
    "exits": [{"PYROPE_STRESS": "exits"}],
    "checks": [{PROVOKING_SEED: "1"}, {PROVOKING_SEED: "2"}, {PROVOKING_SEED: "3", "PYROPE_STRESS": "gc"}],
}
# A mode is a tier, and then perhaps `+` and a stress.
CHEAP_MODES = ["vm", "vm+gc", "probed", "probed+exits", "probed+gc", "probed+checks"]
COSTLY_MODES = [
    *["built", "built+exits", "built+gc", "profiled", "profiled+exits", "profiled+gc", "profiled+checks"],
    # The first compiles in mid-run, and the others start with what it left in the cache.
    *["O3", "O3+exits", "O3+gc", "tiered+tiers", "tiered", "tiered+gc", "tiered+checks"],
    # CRuby runs the program as an extension.
    *["ext", "ext+checks", "ext-recording"],
]
MODES = [*CHEAP_MODES, *COSTLY_MODES]
OPTIMIZABLE_MODES = [mode for mode in COSTLY_MODES if not mode.endswith("+checks")]

_LINES_PER_WATCH = 80
_RUN_SECONDS = 60
_BUILD_SECONDS = 3600
_MEMORY_BYTES = 4 << 30
_LOADED = "libraries of native code loaded"
_EXIT_COUNT = re.compile(r"^ *\d+  program\.rb:(\d+): (.*)$", re.MULTILINE)
_EXTENSION_EXIT_COUNT = re.compile(r"^pyrope: line (\d+), (.*): \d+ side exits$", re.MULTILINE)
# An extension's backtraces lack the frames of inlined calls, so neither it nor its reference shows any.
_REQUIRING = "class Exception; def backtrace_locations = []; end; require ARGV.pop"


@dataclass(frozen=True)
class Outcome:
    lines: list[str]
    ending: str | None  # None if it went well
    errors: str = ""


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


def leading_to(mode: str) -> list[str]:
    """The modes to run for this one to show what it does."""
    return list(dict.fromkeys(["tiered+tiers", mode])) if mode.startswith("tiered") else [mode]


def is_extension(mode: str) -> bool:
    return mode.startswith("ext")


def _limit_memory() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))


def _difference(mode: str, expected: Outcome, actual: Outcome) -> Difference | None:
    for wanted, found in zip_longest(expected.lines, actual.lines):
        if wanted != found:
            is_failure = found is None and actual.ending is not None
            return Difference(mode, wanted or "the end", found or actual.ending or "the end", is_failure)
    return Difference(mode, "the end", actual.ending, True) if actual.ending else None


@dataclass
class Comparer:
    folder: Path
    reference: str  # `ruby`, or `vm`
    is_optimized: bool = False
    # For each mode of the last comparison, the lines at which native code left for the VM, with the reasons.
    exits: dict[str, set[tuple[int, str]]] = field(default_factory=dict)

    def first_difference(self, source: str, modes: list[str]) -> Difference | None:
        (self.folder / "program.rb").write_text(source)
        shutil.rmtree(self.folder / "cache", ignore_errors=True)
        builds: dict[str, Outcome] = {}
        references: dict[str, Outcome] = {}
        self.exits = {mode: set() for mode in modes}
        for mode in modes:
            tier, _, stress = mode.partition("+")
            if (reference := "required" if is_extension(tier) else self.reference) not in references:
                references[reference] = self._outcome(reference, {}, builds)
            if (expected := references[reference]).ending:
                raise InvalidProgramError(expected.ending)
            # The two watches should take in most of the cases, so that the next run starts with them native.
            watching = [{"PYROPE_STRESS": f"tiers={1 + len(expected.lines) // _LINES_PER_WATCH}"}]
            for variables in watching if stress == "tiers" else _STRESSES[stress]:
                actual = self._outcome(tier, {**variables, "PYROPE_STATS": "1"}, builds)
                counts = (_EXTENSION_EXIT_COUNT if is_extension(tier) else _EXIT_COUNT).findall(actual.errors)
                self.exits[mode] |= {(int(line), reason) for line, reason in counts}
                if difference := _difference(mode, expected, actual):
                    return difference
        return None

    def exited_cases(self, program: Program, mode: str) -> set[int]:
        """Those that left native code before its end, in the last comparison."""
        owners = program.case_at_each_line()
        return {owners[line] for line, reason in self.exits[mode] if line in owners and reason != END_OF_REGION}

    def _outcome(self, tier: str, variables: dict[str, str], builds: dict[str, Outcome]) -> Outcome:
        if tier == "tiered":
            return self._tiered_outcome(variables)
        if tier == "required":
            return self._execute(["ruby", "-e", _REQUIRING, "./program.rb"], _RUN_SECONDS, variables)
        if tier not in _BUILD_ARGUMENTS:
            interpreter = "ruby" if tier == "ruby" else str(artifacts.INTERPRETER)
            return self._execute([interpreter, "program.rb"], _RUN_SECONDS, variables)
        if tier not in builds:
            builds[tier] = self._build(tier)
        if builds[tier].ending:
            return Outcome([], f"the build failed, {builds[tier].ending}")
        command = ["ruby", "-e", _REQUIRING, "./program.so"] if is_extension(tier) else [f"./{tier}"]
        return self._execute(command, _RUN_SECONDS, variables)

    def _tiered_outcome(self, variables: dict[str, str]) -> Outcome:
        """`run` hides a failed compile by staying on the VM, so that must be looked for."""
        variables = {**variables, **self._compiling("tiered"), "PYROPE_DISABLE_JIT": "0"}
        outcome = self._execute([str(artifacts.INTERPRETER), "program.rb"], _BUILD_SECONDS, variables)
        logs = (path.read_text(errors="replace") for path in self.folder.glob("cache/pyrope/native/*.lock"))
        if complaint := "".join(log.partition("\n")[2] for log in logs):
            return Outcome([], f"the build failed: {complaint[-1200:]}")
        return outcome if outcome.ending or _LOADED in outcome.errors else Outcome([], "no native code was loaded")

    def _build(self, tier: str) -> Outcome:
        if tier == "profiled":
            command = [str(artifacts.INTERPRETER), "--record-profile", "profile", "program.rb"]
            if (recording := self._execute(command, _RUN_SECONDS, {})).ending:
                return recording
        command = [sys.executable, "-m", "pyrope", *_BUILD_ARGUMENTS[tier], "program.rb"]
        return self._execute(command, _BUILD_SECONDS, self._compiling(tier))

    def _compiling(self, tier: str) -> dict[str, str]:
        """No object will be wanted for another program, so the user's cache is spared them."""
        variables = {"XDG_CACHE_HOME": str(self.folder / "cache")}
        if tier == "probed":
            variables["PYROPE_STRESS"] = "vectors"
        if tier in _PROBING_TIERS and not self.is_optimized:
            variables["CC"] = shlex.join(probing_compiler())
        return variables

    def _execute(self, command: list[str], seconds: int, variables: dict[str, str]) -> Outcome:
        try:
            result = subprocess.run(
                command,
                cwd=self.folder,
                env={**os.environ, "PYROPE_DISABLE_JIT": "1", **variables},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=seconds,
                preexec_fn=_limit_memory,
            )
        except subprocess.TimeoutExpired:
            return Outcome([], f"still running after {seconds} s")
        output, errors = (each.decode(errors="replace") for each in (result.stdout, result.stderr))
        ending = f"status {result.returncode}: {errors[:600]} ... {errors[600:][-600:]}" if result.returncode else None
        return Outcome(output.splitlines(), ending, errors)
