"""Inline C in users' files. CRuby cannot run these programs, so each `.out` states what is wanted."""

from pathlib import Path

import pytest

from tests.support import (
    CHECKOUT,
    assert_matches_recorded,
    assert_prints,
    assert_refused,
    build,
    each_in_each_mode,
    execute,
    interpret,
    programs_in,
    pyrope,
    run_in_mode,
    text,
)

CHECKSUM = CHECKOUT / "examples/inline_c/checksum.rb"


@each_in_each_mode(programs_in(Path(__file__).parent), ["run", "built", "built+gc"])
def test_program(program: Path, mode: str, tmp_path: Path) -> None:
    assert_matches_recorded(run_in_mode(program, mode, tmp_path), program)


def test_library(tmp_path: Path) -> None:
    assert_matches_recorded(execute(build(CHECKSUM, tmp_path, "-lz"), cwd=tmp_path), CHECKSUM)
    assert_matches_recorded(interpret(CHECKSUM, LDFLAGS="-lz"), CHECKSUM)


def test_a_training_run_gets_the_library(tmp_path: Path) -> None:
    result = pyrope("build", "--train", "", "--dump=ssa", "-lz", CHECKSUM, cwd=tmp_path)
    assert (result.returncode, text(result.stderr)) == (0, CHECKSUM.with_suffix(".out").read_text())


def test_forgotten_library(tmp_path: Path) -> None:
    assert_refused(pyrope("build", "-O0", CHECKSUM, cwd=tmp_path), "crc32")
    assert_refused(interpret(CHECKSUM), "crc32", "LDFLAGS")


def test_header_beside_the_source_is_not_stale(tmp_path: Path) -> None:
    program = tmp_path / "app.rb"
    program.write_text('# primitives: true\nPrimitive.cinit! \'#include "n.h"\'\np Primitive.cconst!("INT2FIX(N)")\n')
    for number in (1, 2):
        (tmp_path / "n.h").write_text(f"#define N {number}\n")
        assert_prints(interpret(program), f"{number}\n")


def test_hot_snippet_is_inlined(tmp_path: Path) -> None:
    program = tmp_path / "app.rb"
    program.write_text(
        "# primitives: true\n"
        'def zeros(n) = Primitive.cexpr!("LONG2NUM(__builtin_ctzl(NUM2LONG(n)))")\n'
        "total = 0\n"
        "1.upto(1_000_000) { total += zeros(it) }\n"
        "p total\n"
    )
    binary = build(program, tmp_path, "-g")
    assert_prints(execute(binary, cwd=tmp_path), "999993\n")
    symbols = [line.split()[-1] for line in text(execute("nm", binary, cwd=tmp_path).stdout).splitlines()]
    assert [name for name in symbols if name.startswith(("inline_c_2_", "RB_NUM2LONG"))] == []


@pytest.mark.parametrize(
    ("source", "messages"),
    [
        ('\nPrimitive.cexpr! "missing + 1"', ["app.rb:3", "missing"]),
        ("Primitive.cstmt! <<~C\n  int a = 1;\n  return a +;\nC", ["app.rb:4", "expected expression"]),
        ('Primitive.cinit! "int a;\\nint b = ;"', ["app.rb:2", "expected expression"]),
        ('n = 1\nPrimitive.cconst! "n"', ["app.rb:3", "undeclared"]),
        (
            'Primitive.cinit! "static VALUE f(rb_execution_context_t *ec, VALUE self) { return 0; }"\nPrimitive.f(1)',
            ["app.rb:3", "too many arguments"],
        ),
        ("Primitive.absent(1)", ["app.rb:2", "absent"]),
        ('text = "1"\nPrimitive.cexpr! text', ["app.rb:3", "must be a string literal"]),
        ('Primitive.cexpr! "#{1}"', ["app.rb:2", "no interpolation"]),
        ("Primitive.attr! :fast", ["app.rb:2", "unknown attribute `fast`"]),
    ],
)
@pytest.mark.parametrize("command", ["build", "run"])
def test_mistake_names_its_line(tmp_path: Path, command: str, source: str, messages: list[str]) -> None:
    (tmp_path / "app.rb").write_text(f"# primitives: true\n{source}\n")
    assert_refused(pyrope(command, "app.rb", cwd=tmp_path), *messages)


def test_missing_magic_comment(tmp_path: Path) -> None:
    assert_refused(pyrope("run", "-e", 'Primitive.cexpr! "Qnil"', cwd=tmp_path), "NameError", "# primitives: true")


@pytest.mark.parametrize(
    ("attribute", "is_inlined", "is_leaf"),
    [("nil", False, False), ("Primitive.attr! :inline", True, False), ("Primitive.attr! :leaf", False, True)],
)
def test_attribute_guides_the_optimizer(tmp_path: Path, attribute: str, is_inlined: bool, is_leaf: bool) -> None:
    program = tmp_path / "app.rb"
    padding = "n = n * 3 % 1000; " * 40
    program.write_text(
        "# primitives: true\n"
        f'def long(n) = ({attribute}; {padding}Primitive.cexpr!("LONG2NUM(NUM2LONG(n))"))\n'
        "p(1000.times.sum { |i| long(i) + long(-i) })\n"
    )
    uses = [
        line for line in text(pyrope("build", "-S", program, cwd=tmp_path).stdout).splitlines() if "= inline_c_" in line
    ]
    assert (len(uses) > 1, not any("is_valid" in line for line in uses)) == (is_inlined, is_leaf)
