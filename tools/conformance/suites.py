"""`python -m tools.conformance.suites --helpers DIR [-I DIR] [-f] FILE...`

Runs test-unit files, such as CRuby's test/ruby or a library's own tests, and counts those that CRuby passes.
"""

import argparse
import hashlib
import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from pyrope.abi import artifacts
from pyrope.toolchain.cache import cache_folder
from pyrope.toolchain.files import write_atomically
from tools.conformance.runner import FileResult, Runner, StartError

DRIVER = Path(__file__).with_name("suite_driver.rb")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m tools.conformance.suites", description="Runs test-unit files.")
    parser.add_argument("files", nargs="+", type=Path, help="test files")
    parser.add_argument("--helpers", type=Path, required=True, help="CRuby's tool folder, or test-unit-ruby-core")
    parser.add_argument("-I", dest="load_path", type=Path, action="append", default=[], help="add to the load path")
    parser.add_argument("--ruby", type=Path, default=artifacts.INTERPRETER, help="the interpreter to test")
    parser.add_argument("--reference", default="ruby", help="the CRuby whose passes are counted")
    parser.add_argument("-n", "--names", default="", help="run only the tests whose names match this regexp")
    parser.add_argument("-f", "--failures", action="store_true", help="show each failure")
    parser.add_argument("-j", "--jobs", type=int, default=1, help="files to run at once")
    parser.add_argument("--timeout", type=float, default=30, help="seconds that one test may take")
    return parser.parse_args()


def run_file(runner: Runner, file: Path) -> FileResult:
    ruby = runner.ruby
    runner = replace(runner, spec=file.parent, start=(ruby, DRIVER), variables={**runner.variables, "RUBY": str(ruby)})
    return runner.run([file.name])[file.name]


def failures_by_name(result: FileResult) -> dict[str, str]:
    return {name: details for name, _, details in (failure.partition("\n") for failure in reversed(result.failures))}


def passed_names(result: FileResult) -> set[str]:
    return {name.decode(errors="replace") for name in result.examples} - failures_by_name(result).keys()


def reference_passes(runner: Runner, file: Path) -> set[str]:
    """The tests of a file that CRuby passes, remembered until the file or the options change."""
    key = repr((runner, file, file.stat().st_mtime_ns, DRIVER.read_bytes()))
    record = cache_folder("conformance") / f"{hashlib.sha256(key.encode()).hexdigest()}.json"
    if not record.exists():
        write_atomically(record, json.dumps(sorted(passed_names(run_file(runner, file)))).encode())
    return set(json.loads(record.read_bytes()))


def print_failures(result: FileResult, missed: set[str]) -> None:
    for name, details in (dict.fromkeys(sorted(missed), "It did not run") | failures_by_name(result)).items():
        if name in missed or name.startswith("Outside"):
            print(name, *(f"    {line[:300]}" for line in details.splitlines()[:16] if line), sep="\n")


def main() -> None:
    options = parse_arguments()
    reference = shutil.which(options.reference)
    if reference is None:
        sys.exit(f"CRuby is needed to choose the tests, and `{options.reference}` was not found; see --reference")
    load_path = ":".join(str(folder.resolve()) for folder in options.load_path)
    variables = {"SUITE_LOAD_PATH": load_path, "SUITE_NAMES": options.names}
    runner = Runner(options.ruby.resolve(), Path(), options.helpers.resolve(), options.timeout, variables=variables)
    cruby = replace(runner, ruby=Path(reference), timeout=120)
    files = [file.resolve() for file in options.files]
    passed = total = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        outcomes = pool.map(lambda file: (file, reference_passes(cruby, file), run_file(runner, file)), files)
        try:
            for file, wanted, result in outcomes:
                missed = wanted - passed_names(result)
                passed, total = passed + len(wanted) - len(missed), total + len(wanted)
                if missed:
                    print(f"== {file.name}: {len(wanted) - len(missed)} / {len(wanted)}", flush=True)
                    if options.failures:
                        print_failures(result, missed)
        except (StartError, PermissionError) as error:
            sys.exit(str(error))
    print(f"total: {passed} / {total} ({passed / max(total, 1):.1%})")


if __name__ == "__main__":
    main()
