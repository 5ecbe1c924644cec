"""`python -m tools.fuzz.profiles`: builds a program with damaged copies of its profile.

Each must be refused with a warning or be used, and the program must print what it always does. One that fails is
saved, and the exit status is then 1.
"""

import argparse
import copy
import io
import json
import os
import signal
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import redirect_stderr
from pathlib import Path
from random import Random
from typing import Any

from pyrope.abi import artifacts
from pyrope.commands.cli.build import BuildOptions, build_program

PROGRAM = Path(__file__).with_name("profiled.rb")
_SECONDS = 120
_NUMBERS = [-1, 0, 1, 2, 3, 7, 255, 2**31 - 1, -(2**31), 2**32, 2**62 - 1, 2**64]
_NAMES = ["", "::", "main", "Object", "Kernel", "Integer", "Array", "Class", "Struct", "#<Class:", "#<Singleton:1>"]
_TEXTS = [
    *_NAMES,
    "#<Class:Object>",
    "@%x",
    "%x",
    "+",
    "initialize",
    "*/ \0",
    "\udcff",
    "\ud800",
    "é",
    "def",
    "UTF-16LE",
]

Place = tuple[Any, int | str]


def places(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Place]]:
    """Each member of each container, with the names of the fields that lead to it."""
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else []
    for key in keys:
        inner = (*path, key if isinstance(key, str) else "")
        yield inner, (value, key)
        yield from places(value[key], inner)


def damage(profile: Any, random: Random) -> bytes:
    """Most changes keep the shape, so that they get past the reader. Each field is as likely as any other."""
    profile = copy.deepcopy(profile)
    fields: dict[tuple[str, ...], list[Place]] = {}
    for path, place in places(profile):
        if len(path) > 2:
            fields.setdefault(path, []).append(place)
    for alike in random.choices(list(fields.values()), k=random.randint(1, 6)):
        (holder, key), (other, other_key) = random.choices(alike, k=2)
        choices = [copy.deepcopy(other[other_key])] * 12
        match holder[key]:
            case bool(flag):
                choices = [not flag]
            case int() | None:
                choices += _NUMBERS
            case str():
                choices += _TEXTS
            case list(items):
                choices += [[], items * 2, items[::-1], items[1:]] * 3
        holder[key] = random.choice(choices)
    data = json.dumps(profile).encode()
    return data[: random.randrange(len(data))] if random.random() < 0.02 else data


def run(*command: str | Path) -> bytes:
    environment = os.environ | {"PYROPE_DISABLE_JIT": "1"}
    return subprocess.run(command, env=environment, stdout=subprocess.PIPE, timeout=_SECONDS, check=True).stdout


def too_slow(_signal: int, _frame: object) -> None:
    raise TimeoutError(f"the build took over {_SECONDS} s of CPU")


def fault_with(profile: Path, expected: bytes, compiles: bool) -> str | None:
    output = profile.with_name("program")
    options = BuildOptions(str(PROGRAM), str(output), profiles=(str(profile),), print_c=not compiles)
    previous = signal.signal(signal.SIGPROF, too_slow)
    signal.setitimer(signal.ITIMER_PROF, _SECONDS)
    try:
        with redirect_stderr(io.StringIO()):
            build_program(options)
        return "the program prints something else" if compiles and run(output) != expected else None
    except Exception:
        return traceback.format_exc(-3)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)


def faults(seeds: range, compile_every: int) -> Iterator[tuple[int, bytes, str]]:
    with tempfile.TemporaryDirectory(prefix="pyrope-fuzz-") as folder:
        path = Path(folder, "profile.json")
        expected = run(artifacts.INTERPRETER, "--record-profile", path, PROGRAM)
        profile = json.loads(path.read_bytes())
        for seed in seeds:
            path.write_bytes(data := damage(profile, Random(seed)))
            if fault := fault_with(path, expected, seed % compile_every == 0):
                yield seed, data, fault


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.fuzz.profiles", description=__doc__)
    parser.add_argument("-s", "--seed", type=int, default=1, help="of the first profile")
    parser.add_argument("-n", "--profiles", type=int, default=200)
    parser.add_argument("--compile-every", type=int, default=10, metavar="N", help="the others stop at the C")
    parser.add_argument("--save", type=Path, default=Path("build/differences"), metavar="FOLDER")
    options = parser.parse_args()
    failures = 0
    for seed, data, fault in faults(range(options.seed, options.seed + options.profiles), options.compile_every):
        failures += 1
        options.save.mkdir(parents=True, exist_ok=True)
        (path := options.save / f"profile_{seed}.json").write_bytes(data)
        print(f"{path}: {fault}", flush=True)
    print(f"{options.profiles - failures} of {options.profiles} profiles do no harm")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
