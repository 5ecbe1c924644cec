"""`python -m tools.differential [--seed N] [--programs N]`: compares random programs between CRuby and Pyrope's tiers.

A program is a batch of independent cases. One that differs is shrunk and saved, and the exit status is then 1.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from tools.differential import arithmetic, disturbed, tangled
from tools.differential.engines import MODES, Comparer, InvalidProgramError
from tools.differential.grammar import Grower, Program
from tools.differential.shrinker import Shrinker

GRAMMARS = {"arithmetic": arithmetic.GRAMMAR, "disturbed": disturbed.GRAMMAR, "tangled": tangled.GRAMMAR}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m tools.differential", description=__doc__)
    parser.add_argument("-s", "--seed", type=int, default=1, help="of the first program")
    parser.add_argument("-n", "--programs", type=int, default=10, help="for each grammar")
    parser.add_argument("-c", "--cases", type=int, default=5, help="in each program")
    parser.add_argument("-g", "--grammar", choices=GRAMMARS, action="append", help="by default, all of them")
    parser.add_argument("-m", "--modes", default=",".join(MODES), help="by default %(default)s")
    parser.add_argument("--reference", choices=["ruby", "run"], default="ruby", help="CRuby, or the VM")
    parser.add_argument("--shrink", type=int, default=100, metavar="ATTEMPTS", help="each may need a build")
    parser.add_argument("--save", type=Path, default=Path("build/differences"), metavar="FOLDER")
    parser.add_argument("--print", action="store_true", help="only print the first program")
    options = parser.parse_args()
    options.modes = options.modes.split(",")
    if unknown := [mode for mode in options.modes if mode not in MODES]:
        parser.error(f"unknown mode: {', '.join(unknown)}")
    if options.reference == "ruby" and not options.print and not shutil.which("ruby"):
        parser.error("CRuby is not on the PATH; `--reference run` compares with the VM")
    return options


def agrees(comparer: Comparer, program: Program, name: str, options: argparse.Namespace) -> bool:
    try:
        difference = comparer.first_difference(str(program), options.modes)
    except InvalidProgramError as error:
        problem = f"fails on the reference: {error}"
    else:
        if not difference:
            return True
        shrinker = Shrinker(comparer, program, difference, options.shrink)
        shrinker.shrink()
        program, problem = shrinker.program, f"differs in {shrinker.difference}"
    options.save.mkdir(parents=True, exist_ok=True)
    path = options.save / f"{name}.rb"
    path.write_text(str(program))
    print(path, problem, flush=True)
    return False


def main() -> int:
    options = parse_arguments()
    seeds = range(options.seed, options.seed + options.programs)
    jobs = [(name, seed) for seed in seeds for name in options.grammar or GRAMMARS]
    failures = 0
    with tempfile.TemporaryDirectory(prefix="pyrope-differential-") as folder:
        comparer = Comparer(Path(folder), options.reference)
        for name, seed in jobs:
            program = Grower(GRAMMARS[name], seed).program(options.cases)
            if options.print:
                print(program)
                return 0
            failures += not agrees(comparer, program, f"{name}_{seed}", options)
    print(f"{len(jobs) - failures} of {len(jobs)} programs agree, with {options.cases} cases in each")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
