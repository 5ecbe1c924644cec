"""`python -m tools.faults [NAME...]`: plants each fault of faults.toml in a copy of the checkout, one at a time.

The differential tester must then find a difference from CRuby. The exit status is 1 if it misses any.
"""

import argparse
import os
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

from tools.checkout import CHECKOUT, copy_checkout

COPY = CHECKOUT / "build/faulty"
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(COPY / "src"), "PYROPE_QUICK_BUILD": "1"}


@dataclass(frozen=True)
class Fault:
    file: str
    right: str
    wrong: str
    grammar: str
    modes: str = "probed,probed+checks"


def load_faults() -> dict[str, Fault]:
    listed = tomllib.loads(Path(__file__).with_name("faults.toml").read_text())
    return {name: Fault(**fields) for name, fields in listed.items()}


def _run(module: str, *arguments: str) -> str:
    command = [sys.executable, "-m", module, *arguments]
    is_build = module == "pyrope.packaging"
    return subprocess.run(command, cwd=COPY, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True, check=is_build).stdout


def first_catch(fault: Fault, most_programs: int) -> int | None:
    """How many programs it took."""
    copy_checkout(COPY)
    (COPY / fault.file).write_text((CHECKOUT / fault.file).read_text().replace(fault.right, fault.wrong))
    _run("pyrope.packaging", "--quiet")
    for seed in range(1, most_programs + 1):
        options = ["--seed", str(seed), "--grammar", fault.grammar, "--modes", fault.modes, "--costly-every", "0"]
        if " differs in " in _run("tools.differential", *options, "--shrink", "0"):
            return seed
    return None


def main() -> int:
    faults = load_faults()
    parser = argparse.ArgumentParser(prog="python -m tools.faults", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="by default, all")
    parser.add_argument("-n", "--programs", type=int, default=10, help="the most to try on each")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in faults]:
        parser.error(f"unknown fault: {', '.join(unknown)}")
    missed = 0
    for name in options.names or faults:
        count = first_catch(faults[name], options.programs)
        print(f"{name}: {f'caught by program {count}' if count else 'MISSED'}", flush=True)
        missed += not count
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
