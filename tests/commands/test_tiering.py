"""`pyrope run`, as it goes from the VM to native code."""

import fcntl
import os
import stat
from pathlib import Path

import pytest

from pyrope.abi import artifacts
from pyrope.toolchain.cache import trim
from tests.support import TESTS, assert_matches_recorded, assert_prints, each_in_each_mode, execute, pyrope, text

# Those that change what native code was made for.
CASES = [
    "binding_writes_hot_local",
    "constant_changes_mid_loop",
    "copied_module_has_its_own_constants",
    "evaluated_code_gets_hot",
    "fiber_switch_in_hot_block",
    "ivar_and_element_change_type",
    "late_singleton_and_prepend",
    "trace_point_in_hot_code",
]

LIBRARY = "def weight(number) = number % 7\n"
APP = 'require_relative "library"\np (1..20_000).sum { weight(it) }\n'
SUM = "59998\n"


def run(folder, *arguments, stress="", **environment):
    settings = {"PYROPE_DISABLE_JIT": "0", "XDG_CACHE_HOME": str(folder / "cache"), "PYROPE_STATS": "1"}
    return execute(artifacts.INTERPRETER, *arguments, cwd=folder, PYROPE_STRESS=stress, **settings | environment)


def native(folder):
    return folder / "cache/pyrope/native"


def has_loaded(result):
    return "libraries of native code loaded" in text(result.stderr)


def has_run_natively(result):
    return has_loaded(result) and "end of region" in text(result.stderr)


def wait_for_compilers(folder):
    for place in native(folder).glob("?.lock"):
        with place.open() as file:
            fcntl.flock(file, fcntl.LOCK_EX)


@pytest.fixture
def app(tmp_path):
    (tmp_path / "app.rb").write_text(APP)
    (tmp_path / "library.rb").write_text(LIBRARY)
    return tmp_path


@each_in_each_mode([TESTS / f"cases/{name}.rb" for name in CASES], ["tiers"])
def test_case_in_mid_run_and_from_the_cache(program: Path, mode: str, tmp_path: Path):
    for stress in (mode, "exits"):
        settings = {"PYROPE_DISABLE_JIT": "0", "XDG_CACHE_HOME": str(tmp_path / "cache"), "PYROPE_STATS": "1"}
        result = execute(artifacts.INTERPRETER, program.name, cwd=program.parent, PYROPE_STRESS=stress, **settings)
        assert_matches_recorded(result, program)
        assert has_loaded(result)
    wait_for_compilers(tmp_path)


def test_a_code_that_asks_to_be_observed_after_the_watch(tmp_path):
    program = Path(__file__).with_name("observed_after_the_watch.rb")
    result = run(tmp_path, program, stress="tiers")
    assert text(result.stdout) == program.with_suffix(".out").read_text()
    assert has_loaded(result)


def test_native_code_counts_for_coverage_and_is_not_confused_with_plain_code(app):
    (app / "library.rb").write_text("def weight(number)\n  number % 7\nend\n" + "# Long enough to be cached.\n" * 30)
    start = 'require "coverage"\nCoverage.start if ARGV[0]\n'
    (app / "app.rb").write_text(start + APP + "p Coverage.result.values[0].compact if ARGV[0]\n")
    for arguments, counts in (["on"], "[1, 20000]\n"), ([], ""), (["on"], "[1, 20000]\n"):
        result = run(app, "app.rb", *arguments, stress="tiers")
        assert_prints(result, SUM + counts)
        assert has_loaded(result)
    wait_for_compilers(app)


def test_the_next_run_is_native_until_a_file_changes(app):
    assert_prints(run(app, "app.rb", stress="tiers"), SUM)
    warm = run(app, "app.rb")
    assert_prints(warm, SUM)
    assert has_run_natively(warm)
    assert not has_loaded(run(app, "--disable-jit", "app.rb"))
    (app / "library.rb").write_text(LIBRARY.replace("7", "2"))
    assert_prints(run(app, "app.rb"), "10000\n")
    assert {stat.S_IMODE(each.stat().st_mode) for each in [native(app), *native(app).iterdir()]} == {0o700, 0o600}
    assert pyrope("cache", "clean", cwd=app, XDG_CACHE_HOME=str(app / "cache")).returncode == 0
    assert list((app / "cache/pyrope").iterdir()) == []


def test_a_first_run_leaves_its_numbers_free_for_the_next(app):
    """Otherwise some programs could never load the library of their first run."""
    names = ["uid", "of", "make", "read", "status", "contents", "directory", "failed?", "bytesize", "ftype"]
    definitions = "".join(f"def {name} = :{name}\n" for name in names)
    (app / "app.rb").write_text(f"{definitions}p 20_000.times.map {{ [{', '.join(names)}][it % 10] }}.uniq.size\n")
    run(app, "app.rb", stress="tiers")
    assert has_loaded(run(app, "app.rb"))


def test_the_timer_of_a_regexp_does_not_end_the_compiler(app):
    """A long subject is what starts that timer."""
    (app / "app.rb").write_text('("a " * 3000).scan(/\\s*(?:\\d+|\\w+)/)\np 20_000.times.count { it % 10 == 7 }\n')
    result = run(app, "app.rb", stress="tiers")
    assert_prints(result, "2000\n")
    assert has_loaded(result)


def test_code_loads_that_mentions_a_symbol_made_at_run_time(app):
    """The variables behind a Struct's members are such symbols."""
    (app / "app.rb").write_text("Pair = Struct.new(:left, :right)\np 20_000.times.sum { Pair.new(it, 1).right }\n")
    result = run(app, "app.rb", stress="tiers")
    assert_prints(result, "20000\n")
    assert has_loaded(result)


def test_a_very_long_loop_is_compiled_without_the_branches_that_have_not_run(app):
    """The second call takes those branches."""
    arms = "".join(f"    when {number} then total = (total * 3 + {number}) % 1009\n" for number in range(700))
    (app / "app.rb").write_text(
        "def mix(count, spread)\n  total = step = 0\n  while (step += 1) <= count\n    case step % spread\n"
        f"{arms}    end\n  end\n  total\nend\np [mix(5000, 4), mix(1400, 700)]\n"
    )
    result = run(app, "app.rb", stress="tiers")
    assert_prints(result, "[833, 885]\n")
    assert "code that was predicted not to run" in text(result.stderr)


def test_a_damaged_library_is_passed_over_and_made_again(app):
    run(app, "app.rb", stress="tiers")
    (library,) = native(app).glob("*.so")
    os.truncate(library, library.stat().st_size // 2)
    result = run(app, "app.rb")
    assert not has_loaded(result)
    assert_prints(result, SUM)
    assert has_loaded(run(app, "app.rb", stress="tiers"))


def test_a_flipped_bit_in_any_entry_changes_no_result(app):
    (app / "library.rb").write_text(f"# {'padding ' * 80}\n{LIBRARY}")
    run(app, "app.rb", stress="tiers")
    entries = [each for each in (app / "cache").rglob("*") if each.is_file() and each.suffix != ".lock"]
    assert {each.parent.name for each in entries} == {"images", "native"}
    for entry in entries:
        whole = entry.read_bytes()
        for distance in range(1, min(120, len(whole)), 3):
            damaged = bytearray(whole)
            damaged[-distance] ^= 4
            entry.write_bytes(damaged)
            assert_prints(run(app, "app.rb"), SUM)


SECRETS = {"text": "hunter2correct", "symbol": "xyzzyplugh", "number": "4111111111111111", "name": "qwertyuiop"}


@pytest.mark.parametrize(
    ("body", "is_compiled"),
    [
        ('"%<text>s".size + number # %<symbol>s', True),
        (":%<symbol>s.size + 4 + number", False),
        ("%<number>s %% 100 + 3 + number", False),
        ("(@%<name>s = 14) + number", False),
    ],
)
def test_evaluated_text_stays_out_of_the_cache(app, body, is_compiled):
    (app / "app.rb").write_text(
        "values = ENV.filter_map { |name, value| [name.to_sym, value] if name.match?(/\\A[a-z]+\\z/) }.to_h\n"
        'eval format("def weigh(number) = number < 0 ? raise(ArgumentError) : #{ENV["BODY"]}\\n", values)\n'
        "p (1..20_000).sum { weigh(it) }\n"
        "weigh(-1) rescue p $!.class\n"
    )
    assert_prints(run(app, "app.rb", stress="tiers", BODY=body, **SECRETS), "200290000\nArgumentError\n")
    stored = b"".join(each.read_bytes() for each in (app / "cache").rglob("*") if each.is_file())
    number = int(SECRETS["number"])
    patterns = [*map(str.encode, SECRETS.values()), *(each.to_bytes(7, "little") for each in (number, 2 * number + 1))]
    assert [each for each in patterns if each in stored] == []
    warm = run(app, "app.rb", BODY=body, **SECRETS | {"text": "another secret"})
    assert_prints(warm, "200290000\nArgumentError\n")
    assert ("(eval at" in text(warm.stderr)) == is_compiled


def test_the_compiler_gets_the_surroundings_that_the_program_started_with(app):
    changes = 'ENV.clear\nENV["CC"] = "/bin/false"\nFile.umask(0o777)\nProcess.setrlimit(:FSIZE, 0, 1 << 40)\n'
    (app / "library.rb").write_text(f"# {'padding ' * 80}\n{LIBRARY}")
    (app / "app.rb").write_text(changes + APP)
    result = run(app, "app.rb", stress="tiers")
    assert_prints(result, SUM)
    assert has_loaded(result)


@pytest.mark.parametrize("environment", [{"CC": "/no/such/compiler"}, {"XDG_CACHE_HOME": "/proc/no/such/folder"}])
def test_it_stays_on_the_vm_when_it_cannot_compile(app, environment):
    result = run(app, "app.rb", stress="tiers", PYROPE_STATS="0", **environment)
    assert_prints(result, SUM)
    assert result.stderr == b""


def test_a_library_that_comes_late_can_still_make_a_binding(app):
    (app / "late.rb").write_text("def peek(block) = block.binding.local_variable_get(:secret)\n")
    (app / "app.rb").write_text(
        "def keep(number)\n  secret = number * 2\n  proc { number }\nend\n"
        "5000.times { keep(it) }\n"
        'require_relative "late"\n'
        "p peek(keep(21))\n"
    )
    assert_prints(run(app, "app.rb", stress="tiers"), "42\n")


def test_the_program_does_not_notice_the_compiler(app):
    """It runs until the compiler, which is a script that waits here, has started."""
    compiler = app / "compiler"
    compiler.write_text(
        f'#!/bin/sh\nls -l /proc/$PPID/fd > "{app}/held"; nice > "{app}/priority"; : > "{app}/started"\n'
        f'until [ -e "{app}/ended" ]; do sleep 0.05; done\nexit 1\n'
    )
    compiler.chmod(0o700)
    (app / "app.rb").write_text(
        'signals = 0\ntrap("CHLD") { signals += 1 }\nkept = File.open("library.rb")\nprint "once "\n'
        '100_000.times { |number| [number, number + 1].max } until File.exist?("started")\n'
        "p [signals, $?, (Process.wait(-1, Process::WNOHANG) rescue $!.class)]\n"
    )
    assert_prints(run(app, "app.rb", CC=str(compiler)), "once [0, nil, Errno::ECHILD]\n")
    (app / "ended").touch()
    wait_for_compilers(app)
    assert (app / "priority").read_text() == "19\n"
    assert "library.rb" not in (app / "held").read_text()


def test_trimming_keeps_the_newest_and_the_locks(tmp_path):
    for age, name in enumerate(["new.so", "old.so", "3.lock"]):
        (tmp_path / name).write_bytes(bytes(100_000))
        os.utime(tmp_path / name, (1000 - age, 1000 - age))
    trim(tmp_path, 150_000)
    assert sorted(each.name for each in tmp_path.iterdir()) == ["3.lock", "new.so"]
