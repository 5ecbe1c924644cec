"""Eight runs and two builds at a time on one cache, of which some are killed.

The same scripts run with other `-I` folders and other gems, so code that is wrongly reused gives a wrong sum.
"""

import os
import signal
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from random import Random
from subprocess import PIPE, STDOUT

from pyrope.abi import artifacts
from pyrope.analysis.profile.format import checksum
from pyrope.toolchain.cache import is_cached

RUN_COUNT, BUILD_COUNT = 8, 2
KILLED_SHARE = 0.3
PATIENCE = 600  # seconds, for a run or a build
TURNS = 20_000
VARIANTS = list(product((3, 5), (7, 11), (13, 17)))  # a script's factor, a library's modulus and a gem's term

SCRIPT = 'require "library"\nrequire "term"\np (1..{turns}).sum {{ weight(it * {factor}) + Term.of(it) }}\n'
LIBRARY = "def weight(number) = number % {modulus}\n"
GEM = "module Term\n  def self.of(number) = number & {term}\nend\n"
GEMSPEC = 'Gem::Specification.new("term", "1.0") { |gem| gem.files = ["lib/term.rb"] }\n'


@dataclass
class _Soak:
    folder: Path
    counts: Counter[str] = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)

    def write_programs(self) -> None:
        for factor, modulus, term in VARIANTS:
            files = {
                f"app{factor}.rb": SCRIPT.format(turns=TURNS, factor=factor),
                f"lib{modulus}/library.rb": LIBRARY.format(modulus=modulus),
                f"home{term}/gems/term-1.0/lib/term.rb": GEM.format(term=term),
                f"home{term}/specifications/term-1.0.gemspec": GEMSPEC,
            }
            for name, text in files.items():
                (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
                (self.folder / name).write_text(text)

    def keep_trying(self, binary: str | None, deadline: float, random: Random) -> None:
        while time.monotonic() < deadline:
            is_killed = random.random() < KILLED_SHARE
            self.attempt(binary, random.choice(VARIANTS), random.expovariate(0.2) if is_killed else PATIENCE)

    def attempt(self, binary: str | None, variant: tuple[int, ...], seconds: float) -> None:
        """Builds that binary and runs it, or with none runs the script."""
        factor, modulus, term = variant
        arguments = ["-I", f"lib{modulus}", f"app{factor}.rb"]
        commands = (
            [[sys.executable, "-m", "pyrope", "build", *arguments, "-o", binary], [f"./{binary}"]]
            if binary
            else [[str(artifacts.INTERPRETER), *arguments]]
        )
        kind, output = "builds" if binary else "runs", ""
        for command in commands:
            if (printed := self._output(command, term, seconds)) is None:
                self.counts[f"killed {kind}"] += 1
                self.faults += [f"{command} hung"] * (seconds == PATIENCE)
                return
            output += printed
        self.counts[kind] += 1
        if output != f"{sum(turn * factor % modulus + (turn & term) for turn in range(1, TURNS + 1))}\n":
            self.faults.append(f"{commands[0]} with gem {term} gave {output[:400]!r}")

    def _output(self, command: list[str], term: int, seconds: float) -> str | None:
        settings = {"XDG_CACHE_HOME": str(self.folder / "cache"), "GEM_HOME": str(self.folder / f"home{term}")}
        environment = os.environ | settings | {"PYROPE_DISABLE_JIT": "0", "PYROPE_STRESS": "tiers"}
        child = subprocess.Popen(
            command, stdout=PIPE, stderr=STDOUT, cwd=self.folder, env=environment, text=True, process_group=0
        )
        with child:
            try:
                return child.communicate(timeout=seconds)[0]
            except subprocess.TimeoutExpired:
                os.killpg(child.pid, signal.SIGKILL)
                return None

    def check_entries(self) -> None:
        cache = self.folder / "cache/pyrope"
        sealed, modules = [*cache.glob("objects/*.o"), *cache.glob("native/*.json")], list(cache.glob("native/*.so"))
        self.counts["entries"] = len(sealed) + len(modules)
        damaged = [each for each in sealed if not is_cached(each)]
        damaged += [each for each in modules if not each.stem.endswith(f"-{checksum(each.read_bytes())}")]
        self.faults += [f"{each} is damaged" for each in damaged]
        # After its line of process ids, a lock has the reason why a compile failed.
        reasons = (each.read_text().partition("\n")[2] for each in cache.glob("native/*.lock"))
        self.faults += [f"a compile failed: {each[-400:]}" for each in reasons if each]


def soak(folder: Path, seconds: float, random: Random) -> list[str]:
    state, deadline = _Soak(folder), time.monotonic() + seconds
    state.write_programs()
    binaries = [*[None] * RUN_COUNT, *(f"binary{number}" for number in range(BUILD_COUNT))]
    with ThreadPoolExecutor(len(binaries)) as pool:
        for each in [pool.submit(state.keep_trying, binary, deadline, Random(random.random())) for binary in binaries]:
            each.result()
    for binary, variant in product((None, "binary"), VARIANTS):
        state.attempt(binary, variant, PATIENCE)
    state.check_entries()
    print(dict(state.counts))
    return state.faults
