"""`ruby`'s command line in pyrope-ruby. The expected outputs are CRuby's."""

import sys
from pathlib import Path

import pytest

from pyrope.abi import artifacts
from tests.support import assert_prints, assert_refused, execute


@pytest.mark.parametrize(
    ("arguments", "stdin", "expected"),
    [
        (["-e", "p 1", "-ep ARGV, __LINE__, $0", "--", "-x"], b"", '1\n["-x"]\n2\n"-e"\n'),
        (["-", "a"], b"p ARGV, $0, DATA.read\n__END__\nrest", '["a"]\n"-"\n"rest"\n'),
        (["-ne", "print if /b/"], b"a\nb\n", "b\n"),
        (["-pe", "gsub(/a/, 'x')"], b"aa\nb\n", "xx\nb\n"),
        (["-F:", "-lane", "print $F[1]"], b"a:b\nc:d\n", "b\nd\n"),
        (["-00", "-ne", "p $_"], b"a\n\n\nb\n", '"a\\n\\n"\n"b\\n"\n'),
        (["-Ifolder", "-rhelper", "-e", "p HELPER"], b"", "1\n"),
        (["-c", "-e", "raise"], b"", "Syntax OK\n"),
        (["-W0", "-e", "p $VERBOSE"], b"", "nil\n"),
        (["-w", "-e", "p $VERBOSE, Warning[:deprecated]"], b"", "true\ntrue\n"),
        (["-x", "-"], b"prose\n#!ruby -w\np $VERBOSE\n", "true\n"),
        (["-s", "-", "-a-b=c", "-d", "e"], b"p $a_b, $d, ARGV", '"c"\ntrue\n["e"]\n'),
        (["--enable=frozen-string-literal", "-e", "p ''.frozen?"], b"", "true\n"),
        (["--parser=prism", "--yjit", "--disable-gems", "-C", "folder", "-e", "p Dir['*']"], b"", '["helper.rb"]\n'),
    ],
)
def test_flags(tmp_path: Path, arguments: list[str], stdin: bytes, expected: str) -> None:
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder/helper.rb").write_text("HELPER = 1")
    assert_prints(execute(artifacts.INTERPRETER, *arguments, cwd=tmp_path, stdin=stdin), expected)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-Z"], "invalid option -Z"),
        (["--nonsense"], "invalid option --nonsense"),
        (["-e"], "no code specified for -e"),
        (["absent.rb"], "No such file or directory -- absent.rb (LoadError)"),
        (["."], "Is a directory -- . (LoadError)"),
        (["-e", "1 1"], "-e:1: syntax error found"),
        (["-x", "/dev/null"], "no Ruby script found in input"),
    ],
)
def test_refusals(tmp_path: Path, arguments: list[str], message: str) -> None:
    assert_refused(execute(artifacts.INTERPRETER, *arguments, cwd=tmp_path), message)


def test_editing_in_place(tmp_path: Path) -> None:
    (tmp_path / "notes").write_text("one\n")
    assert_prints(execute(artifacts.INTERPRETER, "-i.old", "-pe", "$_.upcase!", "notes", cwd=tmp_path), "")
    assert [(tmp_path / name).read_text() for name in ("notes", "notes.old")] == ["ONE\n", "one\n"]


def test_listing_comes_from_the_python_command(tmp_path: Path) -> None:
    command = tmp_path / "pyrope"
    command.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m pyrope "$@"\n')
    command.chmod(0o755)
    result = execute(artifacts.INTERPRETER, "--dump=insns", "-e", "p 1", cwd=tmp_path, PATH=str(tmp_path))
    assert b"load_integer" in result.stdout
