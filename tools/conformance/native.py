"""Builds spec files, so that they test the optimizer, and compares each example's result with the VM's."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from tools.conformance.runner import DRIVER, FileResult, Runner
from tools.probe import PROVOKING_SEED, probing_compiler

# A spec asks where this is without loading it.
_LIBRARIES = ["pp"]
_COLUMNS = ("examples", "pass", "native", "exits", "differ")
_BROKEN_FIXTURE = re.compile(r"^(\S+/fixtures/\S+):\d+: syntax errors? found", re.MULTILINE)
_EXIT_COUNT = re.compile(rb"^ *\d+  (?:<program>/)?(.*?):(\d+): ", re.MULTILINE)


@dataclass(frozen=True)
class Recipe:
    main: Path
    batch_bytes: int  # of spec files in one binary
    runs: list[dict[str, str]]  # the variables of each
    is_trained: bool


# Every method is compiled. With more source in one binary, the optimizer's budgets would leave some of it on the VM.
EVERY_METHOD = Recipe(
    DRIVER.with_name("native_driver.rb"), 90_000, [{}, *({PROVOKING_SEED: seed} for seed in "12")], is_trained=False
)
# A user's build, mspec included, from the profile of a run of the same specs.
TRAINED = Recipe(DRIVER, 400_000, [{}, {"PYROPE_STRESS": "exits"}, {"PYROPE_STRESS": "gc"}], is_trained=True)


def agrees_with_vm(runner: Runner, folders: dict[str, list[str]], recipe: Recipe) -> bool:
    """Prints each difference, and a row for each folder."""
    total = Counter[str]()
    print(f"{'':24}", *(f"{each:>9}" for each in _COLUMNS))
    with tempfile.TemporaryDirectory(prefix="pyrope-native-spec-") as name:
        # In a copy, the build does not find mspec beside the specs, and the binary can lie at their root.
        root = Path(name).resolve() / "spec"
        root.parent.chmod(0o777)  # the specs' user writes the profile here
        shutil.copytree(runner.spec, root, symlinks=True, ignore=shutil.ignore_patterns(".git"))
        for script in (recipe.main, DRIVER):
            shutil.copy(script, root)
        for folder, files in folders.items():
            counts = Counter[str]()
            for batch in _batches(root, files, recipe.batch_bytes):
                counts += _compare(replace(runner, spec=root), batch, recipe)
            _print_row(folder, counts)
            total += counts
    _print_row("total", total)
    return not total["differ"]


def _print_row(name: str, counts: Counter[str]) -> None:
    print(f"{name:24}", *(f"{counts[each]:9}" for each in _COLUMNS), flush=True)


def _batches(root: Path, files: list[str], most_bytes: int) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for file in files:
        if batch and size + (root / file).stat().st_size > most_bytes:
            yield batch
            batch, size = [], 0
        batch.append(file)
        size += (root / file).stat().st_size
    yield batch


def _build(root: Path, arguments: list[str], variables: dict[str, str]) -> str | None:
    """What went wrong, if anything. A fixture that is meant not to parse is left out, to be loaded from the disk."""
    build = subprocess.run(
        [sys.executable, "-m", "pyrope", "build", *arguments],
        cwd=root,
        env={**os.environ, "XDG_CACHE_HOME": os.devnull, **variables},
        capture_output=True,
        check=False,
    )
    errors = build.stderr.decode(errors="replace")
    if build.returncode and (broken := _BROKEN_FIXTURE.search(errors)):
        hidden = (root / broken[1]).rename(root / f"{broken[1]}.hidden")
        try:
            return _build(root, arguments, variables)
        finally:
            hidden.rename(root / broken[1])
    return errors[-3000:] if build.returncode else None


def _compare(runner: Runner, files: list[str], recipe: Recipe) -> Counter[str]:
    main, binary, profile = runner.spec / recipe.main.name, runner.spec / "specs", runner.spec.parent / "profile"
    expected = replace(runner, start=(runner.ruby, main)).run(files)
    if recipe.is_trained:
        replace(runner, start=(runner.ruby, Path(f"--record-profile={profile}"), main)).run(files)
        options, variables = [f"--profile={profile}", f"-I{runner.mspec / 'lib'}"], {}
    else:
        options, variables = ["-O3"], {"CC": shlex.join(probing_compiler())}
    options += [f"--include={file}" for file in [*files, *_LIBRARIES]]
    if (errors := _build(runner.spec, [main.name, f"--output={binary}", *options], variables)) is not None:
        print(f"== the batch that starts with {files[0]} did not build\n{errors}")
        return Counter(differ=1)
    outputs: list[bytes] = []
    differences: dict[tuple[str, str], str] = {}
    for variables in recipe.runs:
        actual = replace(runner, start=(binary,), variables={"PYROPE_STATS": "1", **variables}, outputs=outputs).run(
            files
        )
        for file in files:
            for title, text in _differences(expected[file], actual[file]):
                differences.setdefault((file, title), f"{variables or 'natively'}: {text}")
    for (file, title), text in differences.items():
        print(f"== {file}: {title}", *(f"    {line[:300]}" for line in text.splitlines()[:12]), sep="\n")
    places = [place for result in expected.values() for place in result.places]
    exits = {(path, int(line)) for path, line in _EXIT_COUNT.findall(b"".join(outputs))}
    return Counter(
        {
            "examples": sum(len(result.examples) for result in expected.values()),
            "pass": sum(result.passed for result in expected.values()),
            "native": _count_with_exits(places, exits),
            "exits": len(exits),
            "differ": len(differences),
        }
    )


def _differences(expected: FileResult, actual: FileResult) -> Iterator[tuple[str, str]]:
    wanted, found = (
        {text.partition("\n")[0]: text.partition("\n")[2] for text in each.failures} for each in (expected, actual)
    )
    yield from ((title, text) for title, text in found.items() if title not in wanted)
    yield from ((title, "it fails only on the VM") for title in wanted if title not in found)
    if (len(expected.examples), expected.restarts) != (len(actual.examples), actual.restarts):
        yield "the file", f"{len(actual.examples)} examples ran, with {actual.restarts} crashes or hangs"


def _count_with_exits(places: list[bytes], exits: set[tuple[bytes, int]]) -> int:
    """How many of the examples that start at these places were seen to leave native code, and so had been in it."""
    starts = [(path, int(line)) for path, _, line in (place.rpartition(b":") for place in places)]
    ordered = sorted(set(starts))
    seen = (
        {start for each in exits if (start := ordered[bisect_right(ordered, each) - 1])[0] == each[0]}
        if starts
        else set()
    )
    return sum(start in seen for start in starts)
