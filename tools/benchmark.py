"""`python -m tools.benchmark [FILE or FOLDER]...`: times Ruby programs on Pyrope and on the peers that are installed.

Each program's output must match the `.out` file beside it or, if there is none, that of the first peer.
"""

import argparse
import fcntl
import json
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path

from pyrope.abi import artifacts
from pyrope.toolchain import c_compiler

BENCHMARKS = Path(__file__).parent.parent / "benchmarks"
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
    "profiled": "one built with a profile of the same run",
    "vm": "`run` with --disable-jit",
    "first": "`run` with an empty cache, which needs --clock",
    "warm": "`run` after one earlier run",
}
USUAL = ["build", "vm", "warm"]


@dataclass
class Measurement:
    seconds: float = 0.0  # of CPU, user and system; or by the clock
    megabytes: float = 0.0
    failure: str | None = None
    build_seconds: float | None = None  # by the clock


@dataclass
class Bench:
    folder: Path
    options: argparse.Namespace
    peers: dict[str, list[str]]
    results: dict[str, dict[str, Measurement]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.meter = self.folder / "meter"
        subprocess.run(
            [*c_compiler.command(), "-O2", Path(__file__).with_name("meter.c"), "-o", self.meter], check=True
        )

    def measure_program(self, program: Path, engines: list[str]) -> dict[str, Measurement]:
        recorded = program.with_suffix(".out")
        expected = recorded.read_bytes() if recorded.exists() and not self.options.arguments else None
        row = {}
        for engine in sorted(engines, key=lambda engine: engine in OURS):
            row[engine], output = self.measure_engine(engine, program)
            if row[engine].failure is None and not self.options.no_check:
                expected = output if expected is None else expected
                row[engine].failure = None if output == expected else "wrong output"
        return row

    def measure_engine(self, engine: str, program: Path) -> tuple[Measurement, bytes]:
        if engine in self.peers:
            return self.measure([*self.peers[engine], str(program)])
        interpreter = [str(artifacts.INTERPRETER), "--disable-jit" if engine == "vm" else "--jit"]
        shutil.rmtree(self.folder / "cache", ignore_errors=True)
        if engine == "warm":
            self.run_once([*interpreter, str(program)])
        if engine in ("vm", "first", "warm"):
            return self.measure([*interpreter, str(program)], repeat=1 if engine == "first" else None)
        flags = shlex.split(self.options.flags)
        if engine == "profiled":
            flags.append(f"--profile={self.folder / 'profile'}")
            self.run_once([*interpreter, f"--record-profile={self.folder / 'profile'}", str(program)])
        binary, started = self.folder / "program", time.monotonic()
        if subprocess.run([sys.executable, "-m", "pyrope", "build", *flags, program, "-o", binary]).returncode != 0:
            return Measurement(failure="did not build"), b""
        build_seconds = time.monotonic() - started
        measurement, output = self.measure([str(binary)])
        measurement.build_seconds = build_seconds
        return measurement, output

    def measure(self, command: list[str], repeat: int | None = None) -> tuple[Measurement, bytes]:
        """The fastest of the repeated runs."""
        runs = [self.run_once(command) for _ in range(repeat or self.options.repeat)]
        return min(runs, key=lambda run: run[0].seconds)

    def run_once(self, command: list[str]) -> tuple[Measurement, bytes]:
        report, started = self.folder / "report", time.monotonic()
        result = subprocess.run(
            [self.meter, report, str(self.options.timeout), *command, *shlex.split(self.options.arguments)],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env={**os.environ, "XDG_CACHE_HOME": str(self.folder / "cache")},
        )
        elapsed = time.monotonic() - started
        for place in 2 * list((self.folder / "cache").glob("pyrope/native/?.lock")):
            with place.open() as file:
                fcntl.flock(file, fcntl.LOCK_EX)  # waits for a compile that the run left behind
            time.sleep(0.1)  # for one that is taking its place
        seconds, kilobytes, ending = report.read_text().split(maxsplit=2)
        if ending != "status 0":
            sys.stderr.buffer.write(result.stderr[-500:])
            return Measurement(failure=ending), b""
        return Measurement(elapsed if self.options.clock else float(seconds), int(kilobytes) / 1024), result.stdout


def is_installed(command: list[str]) -> bool:
    if shutil.which(command[0]) is None:
        return False
    result = subprocess.run([*command, "-e", "1"], stdin=subprocess.DEVNULL, capture_output=True)
    return result.returncode == 0 and not result.stderr  # a ruby built without a JIT only warns


def speedup(row: dict[str, Measurement], engine: str, baseline: str) -> float | None:
    if row[engine].failure or row[baseline].failure:
        return None
    return max(row[baseline].seconds, 1e-4) / max(row[engine].seconds, 1e-4)


def cell(row: dict[str, Measurement], engine: str, baseline: str) -> str:
    if failure := row[engine].failure:
        return failure
    ratio = speedup(row, engine, baseline)
    return f"{row[engine].seconds:.3f}s {row[engine].megabytes:4.0f}MB {f'{ratio:.2f}x' if ratio else '':>7}"


def mean_cell(rows: list[dict[str, Measurement]], engine: str, baseline: str) -> str:
    ratios = [ratio for row in rows if (ratio := speedup(row, engine, baseline))]
    if not ratios:
        return ""
    coverage = "" if len(ratios) == len(rows) else f"({len(ratios)} of {len(rows)}) "
    return f"{coverage}{statistics.geometric_mean(ratios):.2f}x"


def print_line(title: str, cells: list[str], last: str = "") -> None:
    print(f"{title:22}", *(f"{text:>23}" for text in cells), f"{last:>9}", flush=True)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m tools.benchmark", description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[BENCHMARKS / "kernels", BENCHMARKS / "apps"])
    ours = ", ".join(f"{name} ({meaning})" for name, meaning in OURS.items())
    parser.add_argument("-e", "--engines", help=f"some of {ours}, {', '.join(PEERS)}; ratios are to the first peer")
    parser.add_argument("--clock", action="store_true", help="time by the wall clock, and not the CPU's")
    parser.add_argument("-n", "--repeat", type=int, default=1, help="keep the fastest of this many runs")
    parser.add_argument("--flags", default="", help="for `pyrope build`, as in --flags=-O3")
    parser.add_argument("--arguments", default="", help="for each program")
    parser.add_argument("--no-check", action="store_true", help="for programs whose output varies")
    parser.add_argument("--timeout", type=int, default=120, help="seconds for each run")
    parser.add_argument("--json", type=Path, help="also write the figures to this file")
    options = parser.parse_args()
    if options.repeat < 1:
        parser.error("--repeat must be at least 1")
    if "first" in (options.engines or "").split(",") and not options.clock:
        parser.error("a first run is timed by --clock, since its compiler is another process")
    if missing := [str(path) for path in options.paths if not path.exists()]:
        parser.error(f"no such file: {', '.join(missing)}")
    return options


def main() -> int:
    options = parse_arguments()
    wanted = options.engines.split(",") if options.engines else [*USUAL, *PEERS]
    peers = {name: PEERS[name] for name in wanted if name in PEERS and is_installed(PEERS[name])}
    engines = [name for name in wanted if name in OURS or name in peers]
    if options.engines and engines != wanted:
        sys.exit(f"not installed, or unknown: {', '.join(name for name in wanted if name not in engines)}")
    baseline = next(iter(peers), engines[-1])
    programs = [file for path in options.paths for file in (sorted(path.rglob("*.rb")) if path.is_dir() else [path])]

    print(f"{'Wall' if options.clock else 'CPU'} time, peak memory, and speed relative to {baseline}")
    print_line("", engines, "to build" if "build" in engines else "")
    with tempfile.TemporaryDirectory(prefix="pyrope-benchmark-") as folder:
        bench = Bench(Path(folder), options, peers)
        for program in programs:
            row = bench.results[os.path.relpath(program)] = bench.measure_program(program, engines)
            built = row["build"].build_seconds if "build" in row else None
            print_line(program.stem, [cell(row, name, baseline) for name in engines], f"{built:.1f}s" if built else "")
    rows = list(bench.results.values())
    print_line("geometric mean", [mean_cell(rows, engine, baseline) for engine in engines])
    if options.json:
        options.json.write_text(json.dumps(bench.results, default=asdict, indent=1))
    return int(any(row[engine].failure for row in rows for engine in engines if engine in OURS))


if __name__ == "__main__":
    sys.exit(main())
