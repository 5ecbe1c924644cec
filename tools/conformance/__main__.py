"""`python -m tools.conformance --spec DIR --mspec DIR [-f] core/array language/def_spec.rb ...`"""

import argparse
import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from pyrope.abi import artifacts
from pyrope.toolchain.cache import cache_folder
from pyrope.toolchain.files import write_atomically
from tools.conformance import extensions, loopback, native
from tools.conformance.runner import FileResult, Runner, StartError

# These act on processes and services that the specs did not start.
NEVER_RUN = ("core/process/setpriority_spec.rb", "library/syslog/", "optional/thread_safety/", "security/")

# These run only where there is no network but the loopback interface.
NETWORK = ("library/drb/", "library/net-", "library/openssl/", "library/resolv/", "library/socket/")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m tools.conformance", description="Runs ruby/spec on Pyrope.")
    parser.add_argument("paths", nargs="*", default=["language", "core"], help="files or folders of the checkout")
    parser.add_argument("--spec", type=Path, required=True, help="a checkout of ruby/spec")
    parser.add_argument("--mspec", type=Path, required=True, help="a checkout of ruby/mspec")
    parser.add_argument("--ruby", type=Path, default=artifacts.INTERPRETER, help="the interpreter to test")
    parser.add_argument("--reference", default="ruby", help="the CRuby whose examples are counted")
    parser.add_argument("-f", "--failures", action="store_true", help="show each failure")
    parser.add_argument("-c", "--causes", action="store_true", help="show the commonest failure messages")
    parser.add_argument("-l", "--list-files", action="store_true", help="show the count of each file with failures")
    parser.add_argument("-j", "--jobs", type=int, default=1, help="folders to run at once")
    parser.add_argument("--isolate", action="store_true", help="start a process for each file, not each folder")
    build = parser.add_mutually_exclusive_group()
    for flag, recipe, how in [("--native", native.EVERY_METHOD, "-O3"), ("--trained", native.TRAINED, "their profile")]:
        help_text = f"build the specs with {how}, and compare with the VM"
        build.add_argument(flag, dest="recipe", action="store_const", const=recipe, help=help_text)
    parser.add_argument("--timeout", type=float, default=10, help="seconds that one example may take")
    return parser.parse_args()


def find_files(spec: Path, paths: list[str]) -> list[str]:
    found: list[Path] = []
    for name in paths:
        candidates = [spec / name, spec / f"{name}_spec.rb"]
        path = next((path.resolve() for path in candidates if path.exists()), None)
        if path is None or not path.is_relative_to(spec):
            sys.exit(f"there is no {name} in {spec}")
        found += sorted(path.rglob("*_spec.rb")) if path.is_dir() else [path]
    files = (str(path.relative_to(spec)) for path in dict.fromkeys(found))
    return [file for file in files if not file.startswith(NEVER_RUN)]


def folder_of(file: str) -> str:
    parts = Path(file).parent.parts
    return "/".join(parts[: 2 if parts[:1] in (("core",), ("library",), ("optional",)) else 1])


def by_folder(files: Iterable[str]) -> dict[str, list[str]]:
    folders = defaultdict(list)
    for file in files:
        folders[folder_of(file)].append(file)
    return folders


def run_all(runner: Runner, files: list[str], jobs: int, isolate: bool) -> dict[str, FileResult]:
    if any(file.startswith(extensions.FOLDER) for file in files):
        compiled = extensions.compile_for(runner.ruby, runner.spec)
        runner = replace(runner, variables={**runner.variables, "SPEC_EXTENSIONS": str(compiled)})
    batches = {file: [file] for file in files} if isolate else by_folder(files)
    pool = ThreadPoolExecutor(jobs)
    try:
        return {file: result for batch in pool.map(runner.run, batches.values()) for file, result in batch.items()}
    finally:
        pool.shutdown(cancel_futures=True)


def reference_counts(runner: Runner, files: list[str], jobs: int) -> dict[str, int]:
    """How many examples CRuby runs in each file, remembered for each revision of the specs."""
    version = subprocess.run([runner.ruby, "-v"], capture_output=True, check=True).stdout
    state = sorted((str(path), path.stat().st_mtime_ns) for path in runner.spec.glob("*"))
    record = cache_folder("conformance") / f"{hashlib.sha256(version + repr(state).encode()).hexdigest()}.json"
    known: dict[str, int] = json.loads(record.read_bytes()) if record.exists() else {}
    keys = {file: f"{file} {(runner.spec / file).stat().st_mtime_ns}" for file in files}
    if unknown := [file for file in files if keys[file] not in known]:
        known |= {keys[file]: len(result.examples) for file, result in run_all(runner, unknown, jobs, False).items()}
        write_atomically(record, json.dumps(known).encode())
    return {file: known[keys[file]] for file in files}


def measure(
    runner: Runner, reference: Path, files: list[str], options: argparse.Namespace
) -> tuple[dict[str, FileResult], dict[str, int]]:
    results = run_all(runner, files, options.jobs, options.isolate)
    return results, reference_counts(replace(runner, ruby=reference, timeout=60), files, options.jobs)


def print_failures(results: dict[str, FileResult], spec: Path) -> None:
    for file, result in results.items():
        if result.failures:
            print(f"== {file}")
        for failure in result.failures:
            title, *details = failure.replace(f"{spec}/", "").splitlines()
            print(title, *(f"    {line[:300]}" for line in details[:24] if line), sep="\n")


def print_causes(results: dict[str, FileResult]) -> None:
    failures = [failure.partition("\n")[2] for result in results.values() for failure in result.failures]
    for cause, count in Counter(failure.partition("\n")[0][:150] for failure in failures).most_common(40):
        print(f"{count:6} {cause}")


def print_row(name: str, passed: int, total: int, crashes: int) -> None:
    rate = f"{passed / total:7.1%}" if total else ""
    print(f"{name:44} {passed:6} / {total:<6} {rate}{f'  {crashes} crashed or hung' if crashes else ''}")


def print_table(results: dict[str, FileResult], totals: dict[str, int], list_files: bool) -> None:
    def print_group(name: str, files: list[str]) -> None:
        passed = sum(min(results[file].passed, totals[file]) for file in files)
        print_row(name, passed, sum(totals[file] for file in files), sum(results[file].restarts for file in files))

    folders = by_folder(results)
    for file, result in results.items():
        if list_files and result.passed < totals[file]:
            print_group(file, [file])
    for folder, files in folders.items():
        print_group(folder, files)
    for top in ("core", "library"):
        if sum(folder.startswith(f"{top}/") for folder in folders) > 1:
            print_group(top, [file for file in results if file.startswith(f"{top}/")])
    if len(folders) > 1:
        print_group("total", list(results))


def main() -> None:
    options = parse_arguments()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it, and so would the specs
    reference = shutil.which(options.reference)
    if reference is None and not options.recipe:
        sys.exit(f"CRuby is needed to count the examples, and `{options.reference}` was not found; see --reference")
    if not os.access(options.ruby, os.X_OK):
        sys.exit(f"{options.ruby} is not an executable; build it with `python -m pyrope.packaging`")
    if not (options.mspec / "lib/mspec.rb").is_file():
        sys.exit(f"{options.mspec} is not a checkout of ruby/mspec")
    runner = Runner(options.ruby.resolve(), options.spec.resolve(), options.mspec.resolve(), options.timeout)
    files = find_files(runner.spec, options.paths)
    network = [file for file in files if file.startswith(NETWORK)]
    local = [file for file in files if not file.startswith(NETWORK)]
    try:
        if options.recipe:
            if network:
                sys.exit("the network libraries' specs run only on the VM")
            groups = {"specs": local} if options.recipe.is_trained else by_folder(local)
            sys.exit(not native.agrees_with_vm(runner, groups, options.recipe))
        assert reference
        results, totals = measure(runner, Path(reference), local, options)
        if network:
            loopback.enter()
            confined = replace(runner, variables={"SPEC_LOOPBACK_ONLY": "1"})
            more_results, more_totals = measure(confined, Path(reference), network, options)
            results, totals = results | more_results, totals | more_totals
    except (StartError, PermissionError, loopback.IsolationError) as error:
        sys.exit(str(error))
    if options.failures:
        print_failures(results, runner.spec)
    if options.causes:
        print_causes(results)
    print_table(results, totals, options.list_files)


if __name__ == "__main__":
    main()
