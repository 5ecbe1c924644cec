"""The ways to run a program, and what one run costs."""

import argparse
import fcntl
import os
import shlex
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

from pyrope.abi import artifacts
from pyrope.toolchain import c_compiler
from pyrope.toolchain.cache import cache_folder
from tools.benchmark import split

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
PEERS = {
    "yjit": ["ruby", "--yjit"],
    "ruby": ["ruby"],
    "zjit": ["ruby", "--zjit"],
    "truffleruby": ["truffleruby"],
    "jruby": ["jruby"],
    "monoruby": ["monoruby"],
}
OURS = {
    "build": "the built binary",
    "trained": "one built with --train on the same arguments",
    "vm": "`run` with --disable-jit",
    "first": "`run` with an empty cache, which needs --clock",
    "warm": "`run` after one earlier run",
}
BUILD_TIMEOUT = 1800


@dataclass(frozen=True)
class Program:
    name: str
    path: Path
    load_path: tuple[Path, ...] = ()
    times_itself: bool = False  # its last line of output is its time, and the rest is not compared
    reads_its_folder: bool = False

    @property
    def command_line(self) -> list[str]:
        return [*(f"-I{folder}" for folder in self.load_path), str(self.path)]


@dataclass
class Measurement:
    seconds: float = 0.0  # of CPU, user and system; or by the clock
    megabytes: float = 0.0
    failure: str | None = None
    build_seconds: float | None = None  # by the clock
    build_cpu_seconds: float | None = None
    shares: dict[str, float] = field(default_factory=dict)  # of the parts in `split`


def is_installed(command: list[str]) -> bool:
    if shutil.which(command[0]) is None:
        return False
    result = subprocess.run([*command, "-e", "1"], stdin=subprocess.DEVNULL, capture_output=True)
    return result.returncode == 0 and not result.stderr  # a ruby built without a JIT only warns


class Bench:
    def __init__(self, folder: Path, options: argparse.Namespace) -> None:
        self.folder, self.options = folder, options
        self.arguments = shlex.split(options.arguments)
        self.environment = {**os.environ, "XDG_CACHE_HOME": str(folder / "cache")}
        self.meter = folder / "meter"
        source = Path(__file__).with_name("meter.c")
        subprocess.run([*c_compiler.command(), "-O2", source, "-o", self.meter], check=True)

    def measure_program(self, program: Program, engines: list[str]) -> dict[str, Measurement]:
        recorded = program.path.with_suffix(".out")
        expected = recorded.read_bytes() if recorded.exists() and not self.arguments else None
        row = {}
        for engine in sorted(engines, key=lambda engine: engine in OURS):
            row[engine], output = self._measure_engine(engine, program)
            if row[engine].failure is None and not self.options.no_check and not program.times_itself:
                expected = output if expected is None else expected
                row[engine].failure = None if output == expected else "wrong output"
        return row

    def _measure_engine(self, engine: str, program: Program) -> tuple[Measurement, bytes]:
        if engine in PEERS:
            return self._fastest(program, [*PEERS[engine], *program.command_line], self.options.repeat)
        self._empty_cache()
        build = None
        if engine in ("build", "trained"):
            command, started = [str(self._place_for_binary(program))], time.monotonic()
            build = self._build(program, command[0], engine == "trained")
            if build.failure:
                return Measurement(failure="did not build"), b""
            build.build_seconds = time.monotonic() - started
        else:
            jit = "--disable-jit" if engine == "vm" else "--jit"
            command = [str(artifacts.INTERPRETER), jit, *program.command_line]
        if engine == "warm":
            self._fastest(program, command, 1)
        measurement, output = self._fastest(program, command, 1 if engine == "first" else self.options.repeat)
        if build:
            measurement.build_seconds, measurement.build_cpu_seconds = build.build_seconds, build.seconds
        if self.options.split and not measurement.failure:
            measurement.shares = split.shares([*command, *self.arguments], self.environment, self.folder)
        return measurement, output

    def _place_for_binary(self, program: Program) -> Path:
        """A binary's `__dir__` is its own folder, so that gets links to the program's data."""
        place = self.folder / "binary"
        shutil.rmtree(place, ignore_errors=True)
        place.mkdir()
        for entry in program.path.parent.iterdir() if program.reads_its_folder else ():
            (place / entry.name).symlink_to(entry)
        return place / "program"

    def _empty_cache(self) -> None:
        """Gems' C extensions stay compiled, as they are for the other Rubies."""
        cache = self.folder / "cache" / "pyrope"
        shutil.rmtree(cache, ignore_errors=True)
        cache.mkdir(mode=0o700, parents=True)
        (cache / "extensions").symlink_to(cache_folder("extensions"))

    def _build(self, program: Program, binary: str, is_trained: bool) -> Measurement:
        flags = shlex.split(self.options.flags)
        flags += ["--train", self.options.arguments] * is_trained + ["-g"] * self.options.split
        command = [sys.executable, "-m", "pyrope", "build", *flags, *program.command_line, "-o", binary]
        return self._run(command, BUILD_TIMEOUT)[0]

    def _fastest(self, program: Program, command: list[str], repeat: int) -> tuple[Measurement, bytes]:
        runs = []
        for _ in range(repeat):
            started = time.monotonic()
            measurement, output = self._run([*command, *self.arguments], self.options.timeout)
            if measurement.failure:
                return measurement, output
            if program.times_itself:
                measurement.seconds = float(output.split()[-1])
            elif self.options.clock:
                measurement.seconds = time.monotonic() - started
            runs.append((measurement, output))
            self._wait_for_compiler()
        return min(runs, key=lambda run: run[0].seconds)

    def _run(self, command: list[str], timeout: int) -> tuple[Measurement, bytes]:
        report = self.folder / "report"
        result = subprocess.run(
            [self.meter, report, str(timeout), *command],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=self.environment,
        )
        seconds, kilobytes, ending = report.read_text().split(maxsplit=2)
        if ending != "status 0":
            sys.stderr.buffer.write(result.stderr[:500].rstrip() + b"\n")
            return Measurement(failure=ending), b""
        return Measurement(float(seconds), int(kilobytes) / 1024), result.stdout

    def _wait_for_compiler(self) -> None:
        for place in 2 * list((self.folder / "cache").glob("pyrope/native/?.lock")):
            with place.open() as file:
                fcntl.flock(file, fcntl.LOCK_EX)  # waits for a compile that the run left behind
            time.sleep(0.1)  # for one that is taking its place
