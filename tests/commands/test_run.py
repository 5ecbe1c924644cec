"""`pyrope run` hands everything to the interpreter."""

from pathlib import Path

from tests.support import assert_prints, assert_refused, pyrope, text


def test_arguments_are_untouched(tmp_path: Path) -> None:
    (tmp_path / "show.rb").write_text("p ARGV\n")
    result = pyrope("run", "show.rb", "--help", "--", "--dump=insns", "", cwd=tmp_path, CC="no-such-compiler")
    assert_prints(result, '["--help", "--", "--dump=insns", ""]\n')


def test_standard_input_and_exit_status(tmp_path: Path) -> None:
    result = pyrope("run", "-e", "print gets.upcase; exit 7", cwd=tmp_path, stdin=b"abc\n")
    assert (result.stdout, result.returncode) == (b"ABC\n", 7)


def test_each_failure_at_exit_is_reported_once(tmp_path: Path) -> None:
    result = pyrope("run", "-e", 'at_exit { raise "last" }; at_exit { raise "next" }; raise "first"', cwd=tmp_path)
    assert [line.split()[-2] for line in text(result.stderr).splitlines()] == ["next", "last", "first"]


def test_listing_does_not_run_the_program(tmp_path: Path) -> None:
    result = pyrope("run", "--dump=insns", "-e", "exit 7", cwd=tmp_path)
    assert result.returncode == 0
    assert ":exit" in text(result.stdout)


def test_missing_script(tmp_path: Path) -> None:
    assert_refused(pyrope("run", "missing.rb", cwd=tmp_path), "No such file or directory", "missing.rb")
    assert_refused(pyrope("run", "--dump=insns", "missing.rb", cwd=tmp_path), "No such file or directory", "missing.rb")


def test_syntax_error(tmp_path: Path) -> None:
    assert_refused(pyrope("run", "-e", "(1 +)", cwd=tmp_path), "-e:1: syntax error", "^")


def test_failure_is_reported_when_nil_answers_everything(tmp_path: Path) -> None:
    program = 'def nil.method_missing(*) = 0; raise "boom"'
    assert_refused(pyrope("run", "-e", program, cwd=tmp_path), "boom (RuntimeError)")
