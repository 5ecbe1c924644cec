"""`python -m tools.benchmark [FILE or FOLDER]...`: times Ruby programs on Pyrope and on the peers that are installed.

Each program's output must match the `.out` file beside it or, if there is none, that of the first peer.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

from tools.benchmark import ruby_bench
from tools.benchmark.engines import BENCHMARKS, OURS, PEERS, Bench, Measurement, Program, is_installed

USUAL = ["build", "vm", "warm"]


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


def print_line(title: str, cells: list[str]) -> None:
    print(f"{title:22}", *(f"{text:>23}" for text in cells), flush=True)


def print_program(name: str, row: dict[str, Measurement], engines: list[str], baseline: str) -> None:
    print_line(name, [cell(row, engine, baseline) for engine in engines])
    builds = [row[engine] for engine in engines]
    cells = [
        f"{each.build_seconds:.1f}s, CPU {each.build_cpu_seconds:.1f}s" if each.build_seconds else "" for each in builds
    ]
    if any(cells):
        print_line("  to build", cells)
    for engine in engines:
        if shares := row[engine].shares:
            print(f"  {engine:20}", ", ".join(f"{part} {share:.0%}" for part, share in shares.items()), flush=True)


def chosen_programs(options: argparse.Namespace) -> list[Program]:
    paths = options.paths or [BENCHMARKS / "kernels", BENCHMARKS / "apps"] * (not options.ruby_bench)
    files = [file for path in paths for file in (sorted(path.rglob("*.rb")) if path.is_dir() else [path])]
    programs = [Program(file.stem, file) for file in files]
    programs += ruby_bench.programs(options.ruby_bench) if options.ruby_bench else []
    return [program for program in programs if re.fullmatch(options.only, program.name)]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m tools.benchmark", description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, help="by default benchmarks/kernels and benchmarks/apps")
    parser.add_argument("--ruby-bench", type=Path, metavar="CHECKOUT", help="time the steady state of its programs")
    parser.add_argument("-k", "--only", default=".*", help="a regular expression for whole names, as in 'mail|rack'")
    parser.add_argument("--split", action="store_true", help="also say where the time goes, which needs perf")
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
    if options.split and not shutil.which("perf"):
        parser.error("--split needs perf")
    if missing := [str(path) for path in [*options.paths, options.ruby_bench] if path and not path.exists()]:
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
    programs = chosen_programs(options)
    if not programs:
        sys.exit("no program was chosen")

    print(f"{'Wall' if options.clock else 'CPU'} time, peak memory, and speed relative to {baseline}")
    print_line("", engines)
    results = {}
    with tempfile.TemporaryDirectory(prefix="pyrope-benchmark-") as folder:
        bench = Bench(Path(folder), options)
        for program in programs:
            row = results[os.path.relpath(program.path)] = bench.measure_program(program, engines)
            print_program(program.name, row, engines, baseline)
    rows = list(results.values())
    print_line("geometric mean", [mean_cell(rows, engine, baseline) for engine in engines])
    if options.json:
        options.json.write_text(json.dumps(results, default=asdict, indent=1))
    return int(any(row[engine].failure for row in rows for engine in engines if engine in OURS))


if __name__ == "__main__":
    sys.exit(main())
