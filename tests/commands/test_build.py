"""`pyrope build`: what it makes, and what it refuses."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from tests.support import assert_prints, assert_refused, execute, pyrope, text

HELLO = 'puts "Hello, #{ARGV.first}"\n'
FIBONACCI = "def fibonacci(n) = n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2)\nputs fibonacci(25)\n"


@pytest.fixture
def folder(tmp_path: Path) -> Path:
    (tmp_path / "hello.rb").write_text(HELLO)
    (tmp_path / "fibonacci.rb").write_text(FIBONACCI)
    return tmp_path


def names_in(folder: Path) -> set[str]:
    return {path.name for path in folder.iterdir()}


def test_binary_needs_no_source_and_no_environment(folder: Path) -> None:
    assert_prints(pyrope("build", "hello.rb", cwd=folder), "")
    (folder / "hello.rb").unlink()
    assert_prints(execute("env", "-i", folder / "hello", "you", cwd=folder), "Hello, you\n")


@pytest.mark.parametrize("flag", ["-O0", "-O2", "-O3", "-g", "--static"])
def test_flag(folder: Path, flag: str) -> None:
    assert_prints(pyrope("build", flag, "fibonacci.rb", cwd=folder), "")
    assert_prints(execute(folder / "fibonacci", cwd=folder), "75025\n")


@pytest.mark.parametrize(("flags", "needed"), [([], {"libc", "libdl", "libm", "libpthread"}), (["--static"], set())])
def test_shared_libraries(folder: Path, flags: list[str], needed: set[str]) -> None:
    assert_prints(pyrope("build", *flags, "hello.rb", cwd=folder), "")
    lines = text(execute("readelf", "--dynamic", "hello", cwd=folder).stdout).splitlines()
    assert {
        line.partition("[")[2].partition(".so")[0] for line in lines if "NEEDED" in line and "[ld-" not in line
    } == needed


def test_cache_follows_the_source(folder: Path) -> None:
    for source, expected in [(FIBONACCI, "75025\n"), (FIBONACCI.replace("+", "-"), "1\n"), (FIBONACCI, "75025\n")]:
        (folder / "fibonacci.rb").write_text(source)
        assert_prints(pyrope("build", "fibonacci.rb", cwd=folder), "")
        assert_prints(execute(folder / "fibonacci", cwd=folder), expected)


def test_builds_without_a_cache(folder: Path) -> None:
    assert_prints(pyrope("build", "fibonacci.rb", cwd=folder, XDG_CACHE_HOME=str(folder / "hello.rb")), "")
    assert_prints(execute(folder / "fibonacci", cwd=folder), "75025\n")


@pytest.mark.parametrize("stem", ["two words", 'q"uo\\te$(x)*/', "日本語", "new\nline", "-dash", "bad\udcff"])
def test_odd_file_name(folder: Path, stem: str) -> None:
    source = folder / f"{stem}x.rb"
    source.parent.mkdir(exist_ok=True)
    source.write_text(FIBONACCI)
    assert_prints(pyrope("build", "-o", "odd", "--", source.relative_to(folder), cwd=folder), "")
    assert_prints(execute(folder / "odd", cwd=folder), "75025\n")


def test_byte_order_mark_and_crlf(folder: Path) -> None:
    (folder / "windows.rb").write_bytes(b"\xef\xbb\xbfp <<A, __LINE__\r\ntext\r\nA\r\n")
    assert_prints(pyrope("build", "windows.rb", cwd=folder), "")
    assert_prints(execute(folder / "windows", cwd=folder), '"text\\n"\n1\n')


def test_load_path(folder: Path) -> None:
    (folder / "lib").mkdir()
    (folder / "lib/greeting.rb").write_text("GREETING = :hi\n")
    (folder / "app.rb").write_text('require "greeting"\np GREETING\n')
    assert_prints(pyrope("build", "-I", "lib", "app.rb", cwd=folder), "")
    shutil.rmtree(folder / "lib")
    assert_prints(execute(folder / "app", cwd=folder), ":hi\n")


@pytest.mark.parametrize(
    ("flag", "expected"),
    [("--dump=insns", ":fibonacci"), ("--dump=ssa", "fibonacci"), ("-S", '#line 1 "fibonacci.rb"')],
)
def test_listing_builds_nothing(folder: Path, flag: str, expected: str) -> None:
    result = pyrope("build", flag, "fibonacci.rb", cwd=folder, CC="no-such-compiler")
    assert expected in text(result.stdout)
    assert names_in(folder) == {"hello.rb", "fibonacci.rb"}


def test_uncaught_exception(folder: Path) -> None:
    (folder / "fails.rb").write_text('def check = raise(ArgumentError, "bad")\ncheck\n')
    assert_prints(pyrope("build", "fails.rb", cwd=folder), "")
    result = execute(folder / "fails", cwd=folder)
    assert text(result.stderr) == "fails.rb:1:in 'Object#check': bad (ArgumentError)\n\tfrom fails.rb:2:in '<main>'\n"
    assert result.returncode == 1


def test_syntax_error_keeps_the_old_binary(folder: Path) -> None:
    (folder / "broken.rb").write_text("x = 1\ny = (x +)\n")
    (folder / "broken").write_text("old")
    assert_refused(pyrope("build", "broken.rb", cwd=folder), "broken.rb:2: syntax error", "y = (x +)\n", "  ^")
    assert (folder / "broken").read_text() == "old"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.rb"], "cannot read missing.rb: No such file or directory"),
        (["."], "cannot read .: Is a directory"),
        (["hello.rb", "-o", "hello.rb"], "it is the program's source"),
        (["hello.rb", "-S", "-o", "./hello.rb"], "it is the program's source"),
        (["hello.rb", "-o", "link"], "it is the program's source"),
        (["script"], "it is the program's source"),
        (["script", "-o", "hello.rb"], "it is the program's source"),
        (["hello.rb", "--embed", "script", "-o", "script"], "it is the program's source"),
        (["fibonacci.rb", "-o", "hello.rb"], "it is a Ruby file"),
        (["circle"], "Too many levels of symbolic links"),
        (["hello.rb", "-o", "new/"], "it names a directory"),
        (["hello.rb", "-o", "."], "it is a directory"),
        (["hello.rb", "-o", "pipe"], "it is not a regular file"),
        (["hello.rb", "-o", "missing/hello"], "there is no directory missing"),
        (["hello.rb", "-o", "x" * 300], "File name too long"),
        (["hello.rb", "-O0", "-S"], "-O0 makes no native code"),
        (["hello.rb", "-l", "no-such-library"], "no-such-library"),
    ],
)
def test_refusal_damages_nothing(folder: Path, arguments: list[str], message: str) -> None:
    (folder / "script").write_text('require_relative "hello"\n')
    (folder / "link").symlink_to("hello.rb")
    (folder / "circle").symlink_to("circle")
    os.mkfifo(folder / "pipe")
    before = names_in(folder)
    assert_refused(pyrope("build", *arguments, cwd=folder), message)
    assert names_in(folder) == before
    assert (folder / "hello.rb").read_text() == HELLO


def test_switches_that_a_binary_would_ignore(folder: Path) -> None:
    (folder / "filter.rb").write_text("#!/usr/bin/ruby -w -an\nputs $F[0]\n")
    assert_refused(pyrope("build", "filter.rb", cwd=folder), "filter.rb:1: ", "`-a`")


def test_switches_on_the_first_line(folder: Path) -> None:
    (folder / "lib").mkdir()
    (folder / "lib/part.rb").write_text("PART = 1\n")
    (folder / "app.rb").write_text(
        "#!/usr/bin/ruby -wr json -Ilib -E binary\ndef f; unused = 1; end\nrequire 'part'\n"
        "p [$VERBOSE, Warning[:deprecated], defined?(JSON), PART, Encoding.default_external.name]\n"
    )
    assert "app.rb:1: `-rjson` does nothing" in text(pyrope("build", "-O0", "app.rb", cwd=folder).stderr)
    interpreted = pyrope("run", "app.rb", cwd=folder)
    shutil.rmtree(folder / "lib")
    for result in (interpreted, execute(folder / "app", cwd=folder)):
        assert text(result.stdout) == '[true, false, nil, 1, "ASCII-8BIT"]\n'
        assert text(result.stderr) == "app.rb:2: warning: assigned but unused variable - unused\n"


def test_missing_compiler(folder: Path) -> None:
    result = pyrope("build", "hello.rb", cwd=folder, CC="no-such-compiler")
    assert_refused(result, "`no-such-compiler` was not found", "apt install build-essential")


def test_compiler_that_is_none(folder: Path) -> None:
    assert_refused(pyrope("build", "hello.rb", cwd=folder, CC="true"), "`true` wrote nothing")


@pytest.mark.parametrize(("redirection", "message"), [(">&-", "Bad file descriptor"), (">/dev/full", "No space left")])
def test_listing_that_cannot_be_written(folder: Path, redirection: str, message: str) -> None:
    script = f'"$0" -m pyrope build --dump=insns hello.rb {redirection}'
    assert_refused(execute("sh", "-c", script, sys.executable, cwd=folder), message)


def test_missing_gmp(folder: Path) -> None:
    compiler = folder / "cc-without-gmp"
    compiler.write_text('#!/bin/bash\nexec cc "${@/libgmp.a/libgmp-absent.a}"\n')
    compiler.chmod(0o755)
    assert_refused(pyrope("build", "hello.rb", cwd=folder, CC=str(compiler)), "apt install libgmp-dev")
