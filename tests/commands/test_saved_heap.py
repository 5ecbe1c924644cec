"""Executables start from a heap that their build saved, and nothing of the build's process is in it."""

from pathlib import Path

import pytest

from pyrope.abi import artifacts
from tests.commands.test_requires import write
from tests.support import assert_prints, execute, pyrope, text

# Only a saved heap lies at such an address.
IS_RESTORED = 'p File.readlines("/proc/self/maps").any? { it.start_with?("4") && it.index("-") == 9 }'
APP = f"""
{IS_RESTORED}
p ARGV, ENV["COLOUR"], Encoding.default_external.name, Errno::ENOENT::Errno, {{ "size" => 1, size: 2 }}["size"]
$stderr.puts [:size.hash, "size".hash, 1.hash, rand(1 << 60), $$].join(" ")
"""


def printed(is_restored: str, encoding: str = "UTF-8") -> str:
    return f'{is_restored}\n["word"]\n"red"\n"{encoding}"\n2\n1\n'


@pytest.fixture(scope="module")
def project(tmp_path_factory) -> Path:
    folder = write(tmp_path_factory.mktemp("saved"), {"app.rb": APP})
    assert_prints(pyrope("build", "-O0", "app.rb", "-o", "app", cwd=folder), "")
    return folder


@pytest.mark.parametrize("is_built", [False, True])
def test_each_process_has_its_own_secrets_and_surroundings(project, is_built):
    command = [project / "app"] if is_built else [artifacts.INTERPRETER, "app.rb"]
    first = execute(*command, "word", cwd=project, COLOUR="red", LC_ALL="C.UTF-8")
    second = execute(*command, "word", cwd=project, COLOUR="red", LC_ALL="C")
    assert (text(first.stdout), text(second.stdout)) == (printed("true"), printed("true", "US-ASCII"))
    assert all(one != other for one, other in zip(first.stderr.split(), second.stderr.split(), strict=True))


@pytest.mark.parametrize("script", ["strip -o bare app && exec ./bare word", "ulimit -v 4000000 && exec ./app word"])
def test_a_binary_boots_when_it_cannot_use_it(project, script):
    assert text(execute("sh", "-c", script, cwd=project, COLOUR="red", LC_ALL="C.UTF-8").stdout) == printed("false")


def test_two_builds_are_the_same(project, tmp_path):
    built = pyrope("build", "-O0", "app.rb", "-o", tmp_path / "app", cwd=project, XDG_CACHE_HOME=str(tmp_path))
    assert_prints(built, "")
    assert (tmp_path / "app").read_bytes() == (project / "app").read_bytes()
