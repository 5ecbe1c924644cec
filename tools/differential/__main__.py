"""`python -m tools.differential [--seed N] [--programs N]`: compares random programs between CRuby and Pyrope's tiers.

A program is a batch of independent cases. One that differs is shrunk and saved, and the exit status is then 1.
"""

import argparse
import re
import shutil
import sys
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

from tools.differential import (
    arithmetic,
    calling,
    constructing,
    dispatching,
    disturbed,
    hashing,
    interrupted,
    living,
    looping,
    sharing,
    spelling,
    tangled,
    unwinding,
)
from tools.differential.engines import (
    CHEAP_MODES,
    COSTLY_MODES,
    MODES,
    OPTIMIZABLE_MODES,
    Comparer,
    InvalidProgramError,
    is_extension,
)
from tools.differential.grammar import Grammar, Grower, Program
from tools.differential.shrinker import Shrinker

GRAMMARS = {
    "arithmetic": arithmetic.GRAMMAR,
    "disturbed": disturbed.GRAMMAR,
    "tangled": tangled.GRAMMAR,
    "calling": calling.GRAMMAR,
    "looping": looping.GRAMMAR,
    "unwinding": unwinding.GRAMMAR,
    "dispatching": dispatching.GRAMMAR,
    "sharing": sharing.GRAMMAR,
    "living": living.GRAMMAR,
    "interrupted": interrupted.GRAMMAR,
    "hashing": hashing.GRAMMAR,
    "spelling": spelling.GRAMMAR,
    "constructing": constructing.GRAMMAR,
}
# With one of these forms, `pyrope ext` would not compile the method at all.
_LEFT_TO_CRUBY = re.compile(r"->|\b(redo|lambda|proc|Proc|Fiber|keep|binding|eval|instance_exec)\b|\)\.\.+\(")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m tools.differential", description=__doc__)
    parser.add_argument("-s", "--seed", type=int, default=1, help="of the first program")
    parser.add_argument("-n", "--programs", type=int, default=1, help="for each grammar")
    parser.add_argument("-c", "--cases", type=int, default=100, help="in each program")
    parser.add_argument("-g", "--grammar", choices=GRAMMARS, action="append", help="by default, all of them")
    parser.add_argument("-m", "--modes", help=f"by default {','.join(MODES)}")
    parser.add_argument("--optimized", action="store_true", help="compile all C as a user's build does")
    parser.add_argument(
        "--costly-every",
        type=int,
        default=20,
        metavar="SEEDS",
        help=f"how often to add one of {', '.join(_tiers(COSTLY_MODES))}; 0 adds all of them always",
    )
    parser.add_argument("--reference", choices=["ruby", "vm"], default="ruby", help="CRuby, or the VM")
    parser.add_argument("--shrink", type=int, default=100, metavar="ATTEMPTS", help="each may need a build")
    parser.add_argument("--save", type=Path, default=Path("build/differences"), metavar="FOLDER")
    parser.add_argument("--print", action="store_true", help="only print the first program")
    options = parser.parse_args()
    possible = OPTIMIZABLE_MODES if options.optimized else MODES
    options.modes = options.modes.split(",") if options.modes else possible
    if unknown := [mode for mode in options.modes if mode not in possible]:
        parser.error(f"not a possible mode: {', '.join(unknown)}")
    if options.reference == "ruby" and not options.print and not shutil.which("ruby"):
        parser.error("CRuby is not on the PATH; `--reference vm` compares with the VM")
    return options


def _tiers(modes: list[str]) -> list[str]:
    return list(dict.fromkeys(mode.partition("+")[0] for mode in modes))


def modes_for(seed: int, modes: list[str], costly_every: int) -> list[str]:
    """The costly tiers take turns."""
    costly = _tiers([mode for mode in modes if mode in COSTLY_MODES])
    if not costly_every or not costly or costly == _tiers(modes):
        return modes
    chosen = [] if seed % costly_every else [costly[seed // costly_every % len(costly)]]
    return [mode for mode in modes if mode in CHEAP_MODES or _tiers([mode]) == chosen]


def grammar_for(name: str, modes: list[str]) -> Grammar:
    return GRAMMARS[name].without(_LEFT_TO_CRUBY) if all(map(is_extension, modes)) else GRAMMARS[name]


def agrees(comparer: Comparer, program: Program, name: str, modes: list[str], options: argparse.Namespace) -> bool:
    try:
        difference = comparer.first_difference(str(program), modes)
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
    failures = streak = 0
    agreed, exited = Counter[str](), Counter[str]()
    # An interrupted run still gives its totals.
    with suppress(KeyboardInterrupt), tempfile.TemporaryDirectory(prefix="pyrope-differential-") as folder:
        comparer = Comparer(Path(folder), options.reference, options.optimized)
        for seed in seeds:
            for name in options.grammar or GRAMMARS:
                program = Grower(grammar_for(name, options.modes), seed).program(options.cases)
                if options.print:
                    print(program)
                    return 0
                modes = modes_for(seed, options.modes, options.costly_every)
                if agrees(comparer, program, f"{name}_{seed}", modes, options):
                    streak += options.cases
                    agreed.update(dict.fromkeys(modes, options.cases))
                    exited.update({mode: len(comparer.exited_cases(program, mode)) for mode in modes})
                else:
                    failures, streak = failures + 1, 0
            print(f"seed {seed}: {streak} cases in a row agree", flush=True)
    print(f"{'mode':14} {'agree':>7} {'took an exit':>13}")
    for mode, count in agreed.items():
        print(f"{mode:14} {count:7} {exited[mode]:13}")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
