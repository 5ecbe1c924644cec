"""`pyrope ext`, in each CRuby that is installed. A program must print what it does with the source."""

import re
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest

from pyrope.errors import PyropeError
from pyrope.extension.target import probe
from tests.support import CHECKOUT, TESTS, assert_prints, assert_refused, execute, needs_cruby, pyrope, text
from tools.differential.__main__ import grammar_for
from tools.differential.engines import Comparer
from tools.differential.grammar import Grower

PROGRAMS = Path(__file__).parent / "programs"
RUBIES = list(dict.fromkeys(str(Path(shutil.which(name) or name).resolve()) for name in ("ruby", "/usr/bin/ruby")))
# For what does not depend on CRuby's version.
in_one_ruby = pytest.mark.parametrize("ruby", RUBIES[:1], indirect=True)
SQUARES = "def squares(n) = (1..n).sum { |i| i * i }\n"


@pytest.fixture(params=RUBIES)
def ruby(request: pytest.FixtureRequest) -> str:
    try:
        probe(request.param)
    except PyropeError as error:
        pytest.skip(str(error))
    return str(request.param)


def make_extension(source: Path, folder: Path, ruby: str, *flags: str) -> str:
    result = pyrope("ext", source.name, "-o", folder, "--ruby", ruby, *flags, cwd=source.parent)
    assert result.returncode == 0, text(result.stderr)
    return text(result.stdout)


def run_both_ways(folder: Path, ruby: str, names: str, *flags: str) -> bytes:
    """Gives the extensions' statistics."""
    for name in names.split():
        make_extension(PROGRAMS / f"{name}.rb", folder, ruby, *flags)
    script = PROGRAMS / f"use_{names.split()[0]}.rb"
    expected = execute(ruby, "-I", PROGRAMS, script, cwd=folder)
    assert expected.returncode == 0, text(expected.stderr)
    result = execute(ruby, "-I", folder, script, cwd=folder, PYROPE_STATS="1")
    assert_prints(result, text(expected.stdout))
    return result.stderr


@pytest.mark.parametrize(
    "names",
    ["edges", "crossing", "application", "waiting hot", "frames", "hooked hot", "unwinding", "replaced"],
)
def test_programs(tmp_path: Path, ruby: str, names: str) -> None:
    statistics = run_both_ways(tmp_path, ruby, names, "-O3")
    assert re.search(rb"ran compiled|after [1-9]\d* calls back", statistics)


def test_sees_through_overrides_that_only_call_super(tmp_path: Path, ruby: str) -> None:
    """The parent process, which has only the harmless ones, reports last."""
    statistics = run_both_ways(tmp_path, ruby, "overridden", "-O3")
    entries = re.findall(rb"ran compiled.*", statistics)
    assert [b"ran in CRuby" in each for each in entries[-4:]] == [False] * 4
    assert b"Range#step was not the method that compiled code expects" in statistics


@pytest.mark.parametrize(
    "source",
    [
        b"\xef\xbb\xbfdef f(n)\r\n  (1..n).sum { |i| i }.to_s\r\nend\r\n__END__\r\ndata",
        b"# encoding: iso-8859-1\ndef f(n) = n.times.map { |i| 'a\xe9'.size + i }.sum\n",
        b"def f(n) = n.times.map { |i| <<~A * i }.join\n  text\nA\n",
        b"def f(n) total = 0; n.times { |i| total += i }; total\nensure n = 0\nend",
        b"def f(n, if: 1) = n.times { }",
        b"limit = 2\nLIMIT = limit * 2\nprivate def f(n) = n.times.sum { |i| i * LIMIT }",
        b"class Integer\n  def g = times.sum { |i| i * self }\nend\ndef f(n) = n.g",
        b"def f(n) = n",
        b"def f(n)\n  x = 1 / 0 rescue nil or n += 1\n  n.times.sum { |i| i + x.to_i }\nend",
        b"using(Module.new { refine(Integer) { def +(_) = 0 } })\ndef f(n) = n.times.map { |i| i + 1 }",
    ],
)
def test_shapes_of_source(tmp_path: Path, ruby: str, source: bytes) -> None:
    (tmp_path / "odd-name.rb").write_bytes(source)
    make_extension(tmp_path / "odd-name.rb", tmp_path, ruby, "-O3")
    expected, result = (execute(ruby, f"-r./odd-name.{kind}", "-e", "p f(3)", cwd=tmp_path) for kind in ("rb", "so"))
    assert_prints(result, text(expected.stdout))
    assert result.stderr == b""


@needs_cruby
def test_interpolation_keeps_the_encoding_of_its_first_part(tmp_path: Path) -> None:
    (tmp_path / "joining.rb").write_text('def joined(a, b) = 2.times.map { |i| ["#{a}#{i}", "#{i}#{a}#{b}", "#{a}:"] }')
    make_extension(tmp_path / "joining.rb", tmp_path, "ruby", "-O3")
    script = 'texts = [+"u", "b".b, "".b, 7.to_s].each(&:valid_encoding?)\n'
    script += "texts.product(texts) { p joined(*it).flatten.map(&:encoding) }"
    expected, result = (execute("ruby", f"-r./joining.{kind}", "-e", script, cwd=tmp_path) for kind in ("rb", "so"))
    assert_prints(result, text(expected.stdout))


def test_builds_with_clang(tmp_path: Path, ruby: str) -> None:
    (tmp_path / "odd-name.rb").write_text("def f(n) = n.times.sum { |i| i * 2 }")
    # Zig's clang needs to be told where its headers are, and cannot link.
    zig = Path(find_spec("ziglang").origin).parent
    compiler = tmp_path / "clang"
    compiler.write_text(
        f'#!/bin/sh\ncase " $* " in *" -shared "*) exec cc "$@";; esac\n'
        f'exec "{zig}/zig" clang -isystem "{zig}/lib/include" "$@"\n'
    )
    compiler.chmod(0o755)
    result = pyrope("ext", "-O3", "odd-name.rb", "--ruby", ruby, cwd=tmp_path, CC=str(compiler))
    assert result.returncode == 0, text(result.stderr)
    assert_prints(execute(ruby, "-r./odd-name.so", "-e", "p f(3)", cwd=tmp_path), "6\n")


def test_random_programs(tmp_path: Path, ruby: str, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PATH", str(Path(ruby).parent), prepend=":")
    modes = ["ext", "ext+checks"]
    program = Grower(grammar_for("arithmetic", modes), seed=1).program(case_count=12)
    comparer = Comparer(tmp_path, "ruby")
    assert comparer.first_difference(str(program), modes) is None
    unprovoked, provoked = (comparer.exited_cases(program, mode) for mode in modes)
    assert len(unprovoked) < len(provoked)


def test_iterators_with_exits_anywhere(tmp_path: Path, ruby: str, monkeypatch: pytest.MonkeyPatch) -> None:
    """Most are the core library's own, so this also shows that an edit there has not broken an extension."""
    monkeypatch.setenv("PATH", str(Path(ruby).parent), prepend=":")
    source = (PROGRAMS / "iterating.rb").read_text()
    comparer = Comparer(tmp_path, "ruby")
    assert comparer.first_difference(source, ["ext", "ext+checks"]) is None
    inside = {number for number, line in enumerate(source.splitlines(), 1) if "yield" in line and "{ |" in line}
    assert inside <= {line for line, _ in comparer.exits["ext+checks"]}


def test_recording_changes_no_result(tmp_path: Path, ruby: str) -> None:
    """It runs every method as its bytecode written back as Ruby, which is how a call goes on after a side exit."""
    run_both_ways(tmp_path, ruby, "edges", "--record-profile", str(tmp_path / "edges.profile"))


def test_stress_of_crubys_collector(tmp_path: Path, ruby: str) -> None:
    make_extension(PROGRAMS / "hot.rb", tmp_path, ruby, "-O3")
    script = (PROGRAMS / "use_hot.rb").read_text().replace("50_000", "20").replace("GC.start", "GC.compact")
    (tmp_path / "use.rb").write_text(script.replace('require "hot"', 'require "hot"; GC.stress = ARGV.any? && 1'))
    expected = execute(ruby, "-I", PROGRAMS, "use.rb", cwd=tmp_path)
    assert_prints(execute(ruby, "-I.", "use.rb", "stress", cwd=tmp_path), text(expected.stdout))


@in_one_ruby
def test_lists_what_is_left(tmp_path: Path, ruby: str) -> None:
    report = make_extension(PROGRAMS / "application.rb", tmp_path, ruby).splitlines()
    assert "application.rb:6: Shop::Till#total is compiled" in report
    assert "application.rb:14: Shop.shout is left to CRuby: its time would go to calling CRuby, for `puts`" in report
    assert re.fullmatch(r'Load it with: require_relative ".*application\.so"', report[-1])


@in_one_ruby
def test_changed_source_wins(tmp_path: Path, ruby: str) -> None:
    (tmp_path / "hot.rb").write_text(SQUARES)
    make_extension(tmp_path / "hot.rb", tmp_path, ruby)
    command = [ruby, "-w", "-e", 'require "./hot.so"; p squares(3), require("./hot")']
    result = execute(*command, cwd=tmp_path)
    assert (result.stdout, result.stderr) == (b"14\nfalse\n", b"")
    (tmp_path / "hot.rb").write_text(SQUARES.replace("*", "+"))
    result = execute(*command, cwd=tmp_path)
    assert_prints(result, "12\nfalse\n")
    assert "has changed since hot.so was built" in text(result.stderr)


def test_coverage_sees_the_source(tmp_path: Path, ruby: str) -> None:
    (tmp_path / "hot.rb").write_text(SQUARES)
    make_extension(tmp_path / "hot.rb", tmp_path, ruby)
    script = 'Coverage.start; require "./hot.so"; squares(3); p Coverage.result.values'
    assert_prints(execute(ruby, "-rcoverage", "-e", script, cwd=tmp_path), "[[5]]\n")


def test_gem_falls_back_on_the_source(tmp_path: Path, ruby: str) -> None:
    (tmp_path / "hot.rb").write_text(SQUARES)
    assert pyrope("ext", "hot.rb", "--gem", "gem", "--ruby", ruby, cwd=tmp_path).returncode == 0
    listing = 'p Gem::Specification.load("gem/hot.gemspec").files.sort'
    assert_prints(execute(ruby, "-e", listing, cwd=tmp_path), '["lib/hot.rb", "lib/hot/hot.rb", "lib/hot/hot.so"]\n')
    command = [ruby, "-Igem/lib", "-rhot", "-e", "p squares(3), defined?(PyropeExtensions)"]
    assert_prints(execute(*command, cwd=tmp_path), '14\n"constant"\n')
    (tmp_path / "gem/lib/hot/hot.so").write_bytes(b"made for another system")
    assert_prints(execute(*command, cwd=tmp_path), "14\nnil\n")


def test_inline_c(tmp_path: Path, ruby: str) -> None:
    checksum = CHECKOUT / "examples/inline_c/checksum.rb"
    make_extension(checksum, tmp_path, ruby, "-lz")
    make_extension(TESTS / "toolchain/inline_c/two_files/text/native.rb", tmp_path, ruby)
    script = 'p Text.kind(:a), Text.max3(4, 11, 7), Text.spaces("a b c")'
    result = execute(ruby, "-I.", "-rchecksum", "-rnative", "-e", script, cwd=tmp_path)
    assert_prints(result, checksum.with_suffix(".out").read_text() + "Symbol\n11\n2\n")


@pytest.mark.parametrize(
    ("name", "source", "flags", "message"),
    [
        ("hot.rb", "def f(\n", [], "hot.rb:1: syntax error"),
        ("two words.rb", SQUARES, [], "its name must be"),
        ("hot.rb", SQUARES, ["--ruby", "no-such-ruby"], "--ruby"),
        ("hot.rb", SQUARES, ["--ruby", "true"], "is not a CRuby"),
    ],
)
def test_refusal(tmp_path: Path, name: str, source: str, flags: list[str], message: str) -> None:
    (tmp_path / name).write_text(source)
    assert_refused(pyrope("ext", name, *flags, cwd=tmp_path), message)
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize("name", ["gotos", "tour"])
def test_jokes(tmp_path: Path, ruby: str, name: str) -> None:
    """What is evaluated is CRuby's affair, so that line is replaced by its value. Ruby 3.1 has no `it`."""
    program = TESTS / f"frontend/jokes/{name}.rb"
    (tmp_path / program.name).write_text(re.sub(r"p eval\(.*", "p 128", program.read_text()).replace("(it)", "(_1)"))
    make_extension(tmp_path / program.name, tmp_path, ruby, "--joke")
    result = execute(ruby, f"-r./{name}.so", "-e", "", cwd=tmp_path)
    assert_prints(result, program.with_suffix(".out").read_text())


@in_one_ruby
def test_profile_shows_what_is_hot(tmp_path: Path, ruby: str) -> None:
    source, command = (
        tmp_path / "hot.rb",
        [ruby, "-r./hot.so", "-e", "p total([1.5] * 100, false), total([2.5], false)"],
    )
    source.write_text("def total(list, shows) = list.inject(0) { |sum, x| shows ? (p x; sum) : sum + x }\n")
    assert "is left to CRuby" in make_extension(source, tmp_path, ruby)
    make_extension(source, tmp_path, ruby, "--record-profile", "hot.profile")
    assert_prints(execute(*command, cwd=tmp_path), "150.0\n2.5\n")
    assert "total is compiled" in make_extension(source, tmp_path, ruby, "--profile", "hot.profile")
    assert_prints(execute(*command, cwd=tmp_path), "150.0\n2.5\n")
    released = Path(__file__).parent / "version_1.json"  # from the recorder of the first release
    assert "total is compiled" in make_extension(source, tmp_path, ruby, "--profile", str(released))
    assert_prints(execute(*command, cwd=tmp_path), "150.0\n2.5\n")
    source.write_text(SQUARES)
    assert "is stale" in text(pyrope("ext", "-S", "hot.rb", "--profile", "hot.profile", cwd=tmp_path).stderr)
