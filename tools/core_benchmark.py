"""`python -m tools.core_benchmark [PATTERN]`: times the most used core methods, at two sizes, beside CRuby with YJIT.

The methods are listed in benchmarks/core_methods.toml. Their results must agree between the two engines. A method
whose time grows with its input much faster than in CRuby is reported as a cliff.
"""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

from pyrope.abi import artifacts
from tools.benchmark.engines import BENCHMARKS, OURS, PEERS, is_installed

SIZES = (8, 4000)
TOLERATED_RATIO = 1.5
# A higher order of growth shows as a ratio that worsens by this factor from the small size to the large.
CLIFF_FACTOR = 5

# YJIT compiles a method only after some calls, hence the warm-up.
_MEASURE = """\
def measure(seconds)
  40.times { yield 2 }
  digest = $result.inspect.sum
  count = 1
  best = Float::INFINITY
  long_runs = 0
  while long_runs < 3
    started = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID)
    yield count
    elapsed = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID) - started
    next count *= 2 if elapsed < seconds && count < 1 << 30

    best = [best, elapsed / count].min
    long_runs += 1
  end
  puts "#{best * 1e9} #{digest}"
end
"""

_LOOP = """\
def case_{number}({parameters})
  i = 0
  while i < count
    $result = ({expression})
    i += 1
  end
end

def run_{number}(size)
  {setup}
  measure({seconds}) {{ |count| case_{number}({parameters}) }}
end
{sizes}.each {{ |size| run_{number}(size) }}
"""


@dataclass(frozen=True)
class Case:
    name: str
    expression: str
    inputs: dict[str, str]

    @property
    def sizes(self) -> tuple[int, ...]:
        return SIZES if self.inputs else SIZES[:1]

    def source(self, number: int, seconds: float) -> str:
        return _LOOP.format(
            number=number,
            parameters=", ".join(["count", *self.inputs]),
            expression=self.expression,
            setup="; ".join(f"{name} = {maker}" for name, maker in self.inputs.items()),
            seconds=seconds,
            sizes=list(self.sizes),
        )


@dataclass(frozen=True)
class Timing:
    nanoseconds: float
    digest: str


def load_cases(pattern: str) -> tuple[str, list[list[Case]]]:
    """The shared definitions, and the cases of each class."""
    tables = tomllib.loads((BENCHMARKS / "core_methods.toml").read_text())
    definitions, makers = tables.pop("definitions")["source"], tables.pop("inputs")
    groups = [
        [
            Case(f"{group} {name}", code, {key: makers[key] for key in makers if re.search(rf"\b{key}\b", code)})
            for name, code in methods.items()
            if re.search(pattern, f"{group} {name}")
        ]
        for group, methods in tables.items()
    ]
    return definitions, [group for group in groups if group]


def timings(engine: str, program: Path) -> list[Timing]:
    command = [*PEERS.get(engine, [str(artifacts.INTERPRETER)]), str(program)]
    if engine == "build":
        command = [str(program.with_suffix(""))]
        subprocess.run([sys.executable, "-m", "pyrope", "build", program, "-o", command[0]], check=True)
    output = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True, check=True).stdout
    return [Timing(float(time), digest) for time, digest in map(str.split, output.splitlines())]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m tools.core_benchmark", description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="a regular expression for names, as in 'Hash|sort'")
    parser.add_argument("-e", "--engine", choices=OURS, default="build")
    parser.add_argument("-p", "--peer", choices=PEERS, default="yjit")
    parser.add_argument("--seconds", type=float, default=0.01, help="the best of three runs this long counts")
    options = parser.parse_args()
    if not is_installed(PEERS[options.peer]):
        parser.error(f"not installed: {options.peer}")
    return options


def main() -> int:
    options = parse_arguments()
    definitions, groups = load_cases(options.pattern)
    if not groups:
        sys.exit(f"no method matches {options.pattern}")
    speeds: list[float] = []
    cliffs, wrong = [], 0
    print(f"| {'Method':34} | Size | {options.engine + ', ns':>11} | {options.peer + ', ns':>11} |   Speed |")
    print(f"|{'-' * 36}|-----:|------------:|------------:|--------:|")
    with tempfile.TemporaryDirectory(prefix="pyrope-benchmark-") as folder:
        program = Path(folder) / "methods.rb"
        for group in groups:
            loops = [case.source(number, options.seconds) for number, case in enumerate(group)]
            program.write_text("\n".join([definitions, _MEASURE, *loops]))
            rows = [(case, size) for case in group for size in case.sizes]
            measured = zip(rows, timings(options.engine, program), timings(options.peer, program), strict=True)
            for (case, size), ours, theirs in measured:
                speeds.append(theirs.nanoseconds / max(ours.nanoseconds, 0.1))
                wrong += ours.digest != theirs.digest
                verdict = f"{speeds[-1]:.2f}x" if ours.digest == theirs.digest else "wrong"
                if size == SIZES[1] and speeds[-1] < min(speeds[-2] / CLIFF_FACTOR, 1 / TOLERATED_RATIO):
                    cliffs.append(case.name)
                name = case.name.replace("|", "\\|")
                figures = f"{ours.nanoseconds:11.1f} | {theirs.nanoseconds:11.1f} | {verdict:>7}"
                print(f"| {name:34} | {size if case.inputs else '':>4} | {figures} |", flush=True)
    slow = sum(speed < 1 / TOLERATED_RATIO for speed in speeds)
    print(f"\nGeometric mean {statistics.geometric_mean(speeds):.2f}x over {len(speeds)} rows;", end=" ")
    print(f"{slow} more than {TOLERATED_RATIO} times slower; {wrong} wrong")
    print(f"Cliffs: {', '.join(cliffs) or 'none'}")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
