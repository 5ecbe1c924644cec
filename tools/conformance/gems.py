"""`python -m tools.conformance.gems --framework NAME [-I DIR] [-x GLOB] [-f] GEM GLOB...`

Runs a gem's own test suite under CRuby and Pyrope, and prints the tests that only CRuby passes.
"""

import argparse
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from pyrope.abi import artifacts
from pyrope.toolchain.cache import cache_folder
from pyrope.toolchain.files import write_atomically
from tools.conformance.runner import FileResult, Runner, StartError
from tools.conformance.suites import passed_names, print_failures

DRIVER = Path(__file__).with_name("gem_driver.rb")
OTHER_HOSTS = Path(__file__).with_name("other_hosts.rb")
EXIT_OUTSIDE_CORE = re.compile(rb"^ *\d+  (?!<internal:)(.+?:\d+): ", re.MULTILINE)
MODULES_LOADED = re.compile(rb"libraries of native code loaded: (\d+)")


def setting(text: str) -> tuple[str, str]:
    name, value = text.split("=", 1)
    return name, value


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m tools.conformance.gems", description="Runs a gem's test suite.")
    parser.add_argument("gem", type=Path, help="the gem's source folder, in which the tests run")
    parser.add_argument("globs", nargs="+", help="test files, relative to that folder")
    parser.add_argument("--framework", choices=["minitest", "test-unit", "rspec"], required=True)
    parser.add_argument("-I", dest="load_path", type=Path, action="append", default=[], help="add to the load path")
    parser.add_argument("-x", "--exclude", action="append", default=[], help="a glob of test files to leave out")
    parser.add_argument("-e", "--env", type=setting, action="append", default=[], help="NAME=VALUE for the tests")
    parser.add_argument("--ruby", type=Path, default=artifacts.INTERPRETER, help="the interpreter to test")
    parser.add_argument("--reference", default="ruby", help="the CRuby whose passes are counted")
    parser.add_argument("--again", action="store_true", help="run only the tests that the last run missed")
    parser.add_argument("--tiering", action="store_true", help="let hot code be compiled while the tests run")
    parser.add_argument("--trained", action="store_true", help="run a binary that is built from the suite's profile")
    parser.add_argument("-f", "--failures", action="store_true", help="show each failure")
    parser.add_argument("--timeout", type=float, default=60, help="seconds that one test may take")
    return parser.parse_args()


def find_files(options: argparse.Namespace) -> list[Path]:
    gem = options.gem.resolve()
    excluded = {file for glob in options.exclude for file in gem.glob(glob)}
    files = [file for glob in options.globs for file in sorted(gem.glob(glob)) if file not in excluded]
    if not files:
        sys.exit(f"no test file in {gem} matches {' '.join(options.globs)}")
    return files


def make_plan(files: list[Path], options: argparse.Namespace) -> list[str]:
    """The lines that tell the driver what to load."""
    load_path = [f"load_path {folder.resolve()}" for folder in options.load_path]
    return [f"framework {options.framework}", *load_path, *(f"file {file}" for file in files)]


def tests_naming_other_hosts(cruby: Path, options: argparse.Namespace) -> list[str]:
    folders = {options.gem.resolve() / Path(glob).parts[0] for glob in options.globs}
    files = [file for folder in folders for file in folder.rglob("*.rb") if file.is_file()]
    found = subprocess.run([cruby, OTHER_HOSTS, *files], stdout=subprocess.PIPE, text=True, check=True)
    return [f"leave_out {line}" for line in found.stdout.splitlines()]


def print_statistics(output: bytes) -> None:
    """What PYROPE_STATS=1 shows of native code having run, without which a pass says nothing of the optimizer."""
    if counts := MODULES_LOADED.findall(output):
        print(f"native code was loaded in {int(counts[-1])} modules")
    if lines := set(EXIT_OUTSIDE_CORE.findall(output)):
        print(f"native code was seen to exit at {len(lines)} lines outside the core")


def run_suite(ruby: Path, plan: list[str], options: argparse.Namespace, driver: tuple[Path, ...] = ()) -> FileResult:
    """`driver` is a command to use in place of `ruby` and the driver's source."""
    gem = options.gem.resolve()
    with tempfile.NamedTemporaryFile("w", prefix="pyrope-plan-") as file:
        file.write("\n".join(plan))
        file.flush()
        plan_path = Path(file.name)
        plan_path.chmod(0o644)
        tiering = (Path("env"), Path("--unset=PYROPE_DISABLE_JIT")) if options.tiering else ()
        start = (*tiering, *(driver or (ruby, DRIVER)), plan_path)
        outputs: list[bytes] = []
        result = Runner(ruby, gem, gem, options.timeout, start, dict(options.env), outputs).run(["."])["."]
    print_statistics(b"".join(outputs))
    return result


def run_trained(plan: list[str], options: argparse.Namespace) -> FileResult:
    """The program and its binary are in the gem's folder, so that the tests find their data where they expect it."""
    ruby, gem = options.ruby.resolve(), options.gem.resolve()
    source, profile = gem / "pyrope_suite.rb", gem / "pyrope_suite.profile"
    binary = gem / ("pyrope_suite_vectors" if "vectors" in os.environ.get("PYROPE_STRESS", "") else "pyrope_suite")
    load_path = [f"-I{folder.resolve()}" for folder in (gem / "lib", *options.load_path)]
    plan = [line for line in plan if not line.startswith("load_path ")]
    if not binary.exists() or binary.stat().st_mtime < ruby.stat().st_mtime:
        shutil.copy(DRIVER, source)
        run_suite(ruby, plan, options, (ruby, *map(Path, [*load_path, f"--record-profile={profile}"]), source))
        build = [sys.executable, "-m", "pyrope", "build", *load_path, f"--profile={profile}", str(source)]
        build += [f"--include={file}" for file in find_files(options)]
        variables = {**os.environ, **dict(options.env), "BUNDLE_GEMFILE": ""}
        subprocess.run([*build, f"--output={binary}"], cwd=gem, env=variables, check=True)
    return run_suite(ruby, plan, options, (binary,))


def compare(cruby: Path, options: argparse.Namespace) -> None:
    files = find_files(options)
    plan = make_plan(files, options)
    key = repr((cruby, plan, options.env))
    record_path = cache_folder("conformance") / f"{hashlib.sha256(key.encode()).hexdigest()}.json"
    if record_path.exists() and all(file.stat().st_mtime < record_path.stat().st_mtime for file in files):
        record = json.loads(record_path.read_bytes())
    else:
        left_out = tests_naming_other_hosts(cruby, options)
        reference = run_suite(cruby, plan + left_out, options)
        passes = sorted(passed_names(reference))
        print(f"CRuby passes {len(passes)} of {len(reference.examples)}")
        print_failures(reference, set())
        if not passes:
            sys.exit("CRuby passes no test: is a dependency missing from -I?")
        record = {"left_out": left_out, "passes": passes, "missed": passes}
    wanted = record["missed"] if options.again else record["passes"]
    only = [f"only {name}" for name in wanted]
    run = run_trained if options.trained else partial(run_suite, options.ruby.resolve())
    result = run(plan + record["left_out"] + only, options) if only else FileResult()
    missed = set(wanted) - passed_names(result)
    write_atomically(record_path, json.dumps({**record, "missed": sorted(missed)}).encode())
    if options.failures:
        print_failures(result, missed)
    else:
        print(*sorted(missed), sep="\n", end="\n" if missed else "")
    total = len(record["passes"])
    print(f"{options.gem.resolve().name}: {total - len(missed)} / {total} ({1 - len(missed) / total:.1%})")


def main() -> None:
    options = parse_arguments()
    reference = shutil.which(options.reference)
    if reference is None:
        sys.exit(f"CRuby is needed to choose the tests, and `{options.reference}` was not found; see --reference")
    try:
        compare(Path(reference), options)
    except (StartError, PermissionError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
