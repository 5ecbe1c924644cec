"""Builds that are killed, run at once or repeated, and sources at the stated limits."""

import os
import shutil
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support import CHECKOUT, assert_prints, assert_refused, build, execute, interpret, pyrope

FIBONACCI = "def fibonacci(n) = n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2)\nputs fibonacci(25)\n"


@pytest.fixture
def folder(tmp_path: Path) -> Path:
    (tmp_path / "app.rb").write_text(FIBONACCI)
    return tmp_path


def test_binaries_are_reproducible(tmp_path: Path) -> None:
    """Whatever the folder, Python's hash seed and the state of the cache."""
    binaries = set()
    for name, seed, cache in [("first", "1", "a"), ("the second", "2", "b"), ("first", "3", "b")]:
        folder = tmp_path / name
        folder.mkdir(exist_ok=True)
        shutil.copy(CHECKOUT / "tests/cases/value_objects_as_hash_keys.rb", folder / "app.rb")
        result = pyrope("build", "app.rb", cwd=folder, XDG_CACHE_HOME=str(tmp_path / cache), PYTHONHASHSEED=seed)
        assert_prints(result, "")
        binaries.add((folder / "app").read_bytes())
    assert len(binaries) == 1
    assert os.fsencode(tmp_path) not in binaries.pop()


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_killed_build_leaves_all_whole(folder: Path, ending: signal.Signals) -> None:
    """The compiler writes half a file, and then has the build killed."""
    compiler = folder / "cc"
    compiler.write_text(
        f"""#!/bin/sh
        [ -z "$KILLS" ] || [ "$1" = --version ] && exec cc "$@"
        for last; do :; done
        echo half > "$last"
        mkdir once && kill -{ending.value} $PPID
        exec sleep {0 if ending == signal.SIGKILL else 30}"""
    )
    compiler.chmod(0o755)
    (folder / "app").write_text("old")
    (folder / "temporary").mkdir()
    settings = {"CC": str(compiler), "XDG_CACHE_HOME": str(folder / "cache"), "TMPDIR": str(folder / "temporary")}
    result = execute(
        "env", "--default-signal", sys.executable, "-m", "pyrope", "build", "app.rb", cwd=folder, KILLS="1", **settings
    )
    assert result.returncode != 0
    assert b"Traceback" not in result.stderr
    assert (folder / "app").read_text() == "old"
    if ending != signal.SIGKILL:
        assert list((folder / "temporary").iterdir()) == []
        return
    assert_prints(pyrope("build", "app.rb", cwd=folder, stdin=b"", **settings), "")
    assert_prints(execute(folder / "app", cwd=folder), "75025\n")


def test_builds_at_once_and_then_a_damaged_cache(folder: Path) -> None:
    def build_and_run(_number: int) -> None:
        assert_prints(pyrope("build", "app.rb", cwd=folder, XDG_CACHE_HOME=str(folder / "cache")), "")
        assert_prints(execute(folder / "app", cwd=folder), "75025\n")

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(build_and_run, range(3)))
    for entry in (folder / "cache/pyrope").glob("*/*"):
        content = entry.read_bytes()
        entry.write_bytes(content[:64] + bytes(each ^ 1 for each in content[64:-64]) + content[-64:])
    build_and_run(3)
    assert {path.name for path in folder.iterdir()} == {"app.rb", "app", "cache"}


@pytest.mark.parametrize("is_foreign", [True, False], ids=["another user's", "writable by all"])
def test_a_cache_that_others_control_is_not_used(folder: Path, is_foreign: bool) -> None:
    if is_foreign and os.geteuid() != 0:
        pytest.skip("only root can give a folder away")
    cache = folder / "cache/pyrope"
    cache.mkdir(parents=True)
    os.chown(cache, 12345, 12345) if is_foreign else cache.chmod(0o777)
    assert_prints(pyrope("build", "app.rb", cwd=folder, XDG_CACHE_HOME=str(folder / "cache")), "")
    assert_prints(execute(folder / "app", cwd=folder), "75025\n")
    assert list(cache.iterdir()) == []


# Each is the body of a hot method, and what it gives for 7.
LARGE_BODIES = [
    ("if x == 0 then 0\n" + "".join(f"elsif x == {n} then {n * n}\n" for n in range(1, 3000)) + "end", 49),
    (" + ".join(["x"] * 3000), 21_000),
    ("[" * 500 + "x" + "]" * 500 + ".flatten[0]", 7),
    ("1.times { " * 20 + "x += 1" + " }" * 20 + "; x", 8),
    ("1.times { " * 200 + "x += 1" + " }" * 200 + "; x", 8),
    ("begin\nx += 1\nrescue\nend\n" * 2000 + "x", 2007),
    ("[].push(" + "x, " * 70_000 + "x).size", 70_001),
]


def test_large_methods(tmp_path: Path) -> None:
    program = tmp_path / "large.rb"
    program.write_text(
        "".join(
            f"def large{number}(x)\n{body}\nend\np((0..7).map {{ large{number}(it) }}.last)\n"
            for number, (body, _) in enumerate(LARGE_BODIES)
        )
    )
    expected = "".join(f"{value}\n" for _, value in LARGE_BODIES)
    assert_prints(interpret(program), expected)
    assert_prints(execute(build(program, tmp_path), cwd=tmp_path), expected)


@pytest.mark.parametrize("command", ["run", "build"])
@pytest.mark.parametrize("text", ["[" * 100_000, "if x\n" * 4000 + "end\n" * 4000], ids=["brackets", "ifs"])
def test_too_deep(tmp_path: Path, command: str, text: str) -> None:
    (tmp_path / "deep.rb").write_text(text)
    assert_refused(pyrope(command, "deep.rb", cwd=tmp_path), "deep.rb:", "too deep")


@pytest.mark.parametrize("command", ["run", "build"])
def test_too_large(tmp_path: Path, command: str) -> None:
    with (tmp_path / "large.rb").open("wb") as file:
        file.truncate((256 << 20) + 1)
    assert_refused(pyrope(command, "large.rb", cwd=tmp_path), "large.rb:1", "larger than 256 MB")
