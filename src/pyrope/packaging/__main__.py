"""`python -m pyrope.packaging`: builds the runtime and the core library of a checkout, redoing only what changed."""

import argparse
import compileall
import fcntl
import os
import subprocess
import sys
from pathlib import Path

import ninja

from pyrope.abi import artifacts
from pyrope.errors import PyropeError
from pyrope.packaging import graph
from pyrope.toolchain import c_compiler
from pyrope.toolchain.embedding import interpreter_source
from pyrope.toolchain.files import write_if_changed

CHECKOUT = Path(__file__).resolve().parents[3]
NINJA_FILE = graph.BUILD / "build.ninja"


def target_for(name: str) -> str:
    path = Path(name)
    if path.suffix in (".c", ".h"):
        return str(graph.object_of(path))
    return str(graph.CORE_UNITS) if path.suffix == ".rb" else name


def build(targets: list[str], keep_going: bool, ninja_flags: list[str]) -> int:
    if not NINJA_FILE.exists():
        c_compiler.require_gmp()
    artifacts.BUILT.mkdir(exist_ok=True)
    write_if_changed(graph.EMPTY_PROGRAM, interpreter_source())
    write_if_changed(NINJA_FILE, graph.Graph(keep_going).render())

    # As pip does for a wheel. Otherwise, under PYTHONDONTWRITEBYTECODE, each compile would start with Pyrope's own.
    compileall.compile_dir(CHECKOUT / "src", quiet=2)

    search_path = [str(CHECKOUT / "src"), *filter(None, [os.environ.get("PYTHONPATH")])]
    command = [str(Path(ninja.BIN_DIR, "ninja")), "-f", str(NINJA_FILE), f"-j{len(os.sched_getaffinity(0))}"]
    command += [*ninja_flags, *["-k0"] * keep_going]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(search_path)}
    return subprocess.run([*command, *map(target_for, targets)], env=environment, check=False).returncode


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m pyrope.packaging", description=__doc__)
    parser.add_argument("targets", nargs="*", help="check only these C or Ruby files, or build only `front-end`")
    parser.add_argument("-k", "--keep-going", action="store_true", help="report every error, and build what can be")
    parser.add_argument("-v", "--verbose", action="store_true", help="show the commands")
    parser.add_argument("-q", "--quiet", action="store_true", help="show no progress")
    options = parser.parse_args()
    ninja_flags = ["--verbose"] if options.verbose else ["--quiet"] * (options.quiet or not sys.stdout.isatty())
    os.chdir(CHECKOUT)
    graph.BUILD.mkdir(exist_ok=True)
    with (graph.BUILD / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            return build(options.targets, options.keep_going, ninja_flags)
        except PyropeError as error:
            sys.exit(f"pyrope: {error}")


if __name__ == "__main__":
    sys.exit(main())
