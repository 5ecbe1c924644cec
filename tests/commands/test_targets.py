"""`build --target`. Each target but this machine's compiles the runtime again, so TEST_TARGETS must name it."""

import os
import re
import sys
from pathlib import Path

import pytest

from pyrope.toolchain.targets import HOST, OLDEST_GLIBC, TARGETS, Target
from tests.commands.test_c_extensions import c_gem
from tests.commands.test_gems import homes
from tests.commands.test_requires import write
from tests.support import (
    TESTS,
    Result,
    assert_matches_recorded,
    assert_prints,
    assert_refused,
    build,
    execute,
    pyrope,
    text,
)

SAMPLE = [
    "ruby/loading/unnamed_parts",
    "ruby/numbers/math_last_digits",
    "toolchain/inline_c/values",
    "optimizer/programs/vector_loops",
]
QUICK = {"PYROPE_QUICK_BUILD": "1"}


@pytest.fixture(params=os.environ.get("TEST_TARGETS", str(HOST)).split())
def target(request) -> Target:
    return TARGETS[request.param]


def start(binary: Path, target: Target, cwd: Path) -> Result:
    """For a dynamic binary, qemu needs QEMU_LD_PREFIX."""
    return execute(*[f"qemu-{target.processor}-static"] * (not target.runs_here), binary, cwd=cwd)


@pytest.mark.parametrize("name", SAMPLE)
def test_a_program_gives_the_same_results(name, target, tmp_path):
    program = TESTS / f"{name}.rb"
    binary = build(program, tmp_path, f"--target={target}", **QUICK)
    assert_matches_recorded(start(binary, target, program.parent), program)


def test_gems_with_c_extensions_are_compiled_for_it_and_linked_apart(target, tmp_path):
    checks = """
        abort unless have_func("rb_ary_push") && !have_func("rb_absent") && check_sizeof("long") == 8
        abort if have_header("gmp.h") # which this machine has
        $defs << "-DIS_ARM=#{RUBY_PLATFORM.start_with?("aarch64") ? 1 : 0}"
    """
    gems = c_gem("one", answer="SIZEOF_LONG + IS_ARM", checks=checks) | c_gem("two", answer="2")
    project = write(tmp_path / "project", {"app.rb": 'require "one"; require "two"; p one, two', **gems})
    environment = homes(project) | QUICK | {"COMPILED": str(tmp_path / "compiled")}
    built = pyrope("build", "-O0", f"--target={target}", "app.rb", cwd=project, **environment)
    assert built.returncode == 0, text(built.stderr)
    answer = 9 if target.processor == "aarch64" else 8
    assert_prints(start(project / "app", target, tmp_path), f"one 1.0\ntwo 1.0\n{answer}\n2\n")


def test_a_default_binary_needs_no_recent_glibc(tmp_path):
    write(tmp_path, {"whole.rb": "eval ARGV[0]"})
    versions = re.findall(rb"\0GLIBC_2\.(\d+)", build(tmp_path / "whole.rb", tmp_path, "-O0").read_bytes())
    assert max(map(int, versions)) <= int(OLDEST_GLIBC.partition(".")[2])


def test_a_wrong_target_gets_one_message(tmp_path):
    write(tmp_path, {"app.rb": ""})
    assert_refused(pyrope("build", "--target=arm", "app.rb", cwd=tmp_path), "unknown target 'arm'", *TARGETS)
    assert_refused(pyrope("build", f"--target={HOST}", "--static", "app.rb", cwd=tmp_path), "-linux-musl")


def test_a_missing_extra_gets_the_command_that_installs_it(tmp_path):
    write(tmp_path, {"app.rb": ""})
    without_zig = "import runpy, sys; sys.modules['ziglang'] = None; runpy.run_module('pyrope')"
    result = execute(sys.executable, "-c", without_zig, "build", f"--target={HOST}", "app.rb", cwd=tmp_path)
    assert_refused(result, 'pip install ".[cross]"')
