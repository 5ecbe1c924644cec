"""Recording a profile, and building with one."""

import json
import shutil
from pathlib import Path

import pytest

from pyrope.abi import artifacts
from tests.support import assert_prints, assert_refused, build, execute, pyrope, text

HERE = Path(__file__).parent
EXPECTED = (HERE / "shapes.out").read_text()
FIRST_LINE = EXPECTED.splitlines(keepends=True)[0]


@pytest.fixture
def folder(tmp_path):
    shutil.copy(HERE / "shapes.rb", tmp_path)
    assert_prints(pyrope("run", "--record-profile", "seen.json", "shapes.rb", cwd=tmp_path), FIRST_LINE)
    return tmp_path


def listing(folder, profile="seen.json"):
    result = pyrope("build", "--profile", profile, "--dump=ssa", "shapes.rb", cwd=folder)
    assert result.returncode == 0, text(result.stderr)
    return text(result.stdout), text(result.stderr)


def test_evaluated_code_runs_natively_and_follows_later_changes(folder):
    binary = build(folder / "shapes.rb", folder, "--profile", "seen.json")
    assert_prints(execute(binary, "change", cwd=folder), EXPECTED)
    assert_prints(execute(binary, "change", cwd=folder, PYROPE_STRESS="exits"), EXPECTED)
    assert_prints(execute(binary, cwd=folder, PYROPE_RECORD_PROFILE="left.json"), FIRST_LINE)
    left = json.loads((folder / "left.json").read_text())
    on_the_vm = {code["key"][0] for unit in left["units"] for code in unit["codes"] if code.get("calls", 0) > 50}
    assert left["beside_native_code"]
    assert on_the_vm.isdisjoint({"area", "total"})


def test_a_profile_of_version_1_still_opens(folder):
    functions, warnings = listing(folder, HERE / "version_1.json")
    assert warnings == ""
    assert "area on Circle is Circle#area" in functions


def test_a_stale_profile_is_reported(folder):
    (folder / "shapes.rb").write_text((HERE / "shapes.rb").read_text().replace("3.0", "4.0"))
    functions, warnings = listing(folder)
    assert "seen.json is ignored, since it is stale" in warnings
    assert "Circle#area" not in functions


def test_one_changed_file_is_named(tmp_path):
    (tmp_path / "shapes.rb").write_text('require_relative "part"\n300.times { part }\n')
    (tmp_path / "part.rb").write_text("def part = 1\n")
    assert_prints(pyrope("run", "--record-profile=seen.json", "shapes.rb", cwd=tmp_path), "")
    (tmp_path / "part.rb").write_text("def part = 2\n")
    assert "part.rb has changed" in listing(tmp_path)[1]


def test_files_that_share_a_name_are_told_apart_after_a_move(tmp_path):
    """One is edited, one is in the binary but never ran, and one ran but is not in the binary."""
    old, new = tmp_path / "old", tmp_path / "new"
    for name in ("old/edited/part", "old/unused/part", "old/same", "outside/part"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / f"{name}.rb").write_text(f"def part = {name!r}\n")
    (old / "shapes.rb").write_text(
        'require_relative "edited/part"\nrequire_relative "same"\nrequire_relative "unused/part" if ARGV[1]\n'
        "load ARGV[0]\n300.times { part }\n"
    )
    assert_prints(pyrope("run", "--record-profile=seen.json", "shapes.rb", "../outside/part.rb", cwd=old), "")
    old.rename(new)
    assert "stale" not in listing(new)[1]
    (new / "edited/part.rb").write_text("def part = 2\n")
    (warning,) = [line for line in listing(new)[1].splitlines() if "stale" in line]
    assert "edited/part.rb has changed" in warning


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda data: data[: len(data) // 2], "it is damaged"),
        (lambda data: data.replace(b'"runs":', b'"runs":-', 1), "it is damaged"),
        (lambda data: data.replace(b'"superclass":', b'"superclass":999', 1), "it is damaged"),
        (lambda data: data.replace(b'"version":1', b'"version":99'), "it has version 99"),
        (lambda data: b"{}", "it is not a profile"),
    ],
)
def test_a_damaged_profile_is_reported(folder, damage, reason):
    (folder / "seen.json").write_bytes(damage((folder / "seen.json").read_bytes()))
    assert f"seen.json is ignored, since {reason}" in listing(folder)[1]


def test_a_profile_that_lies_changes_no_result(folder):
    profile = json.loads((folder / "seen.json").read_text())
    modules = {module["name"]: module for module in profile["modules"]}
    modules["Square"]["methods"], modules["Circle"]["methods"] = (
        modules["Circle"]["methods"],
        modules["Square"]["methods"],
    )
    modules["Square"]["superclass"] = list(modules).index("Array")
    (folder / "seen.json").write_text(json.dumps(profile))
    binary = build(folder / "shapes.rb", folder, "--profile", "seen.json")
    assert_prints(execute(binary, "change", cwd=folder), EXPECTED)


def test_recording_overwrites_only_a_profile(folder):
    source = (folder / "shapes.rb").read_bytes()
    assert_refused(pyrope("run", "--record-profile", "shapes.rb", "shapes.rb", cwd=folder), "is not a profile")
    assert (folder / "shapes.rb").read_bytes() == source
    assert_refused(pyrope("run", "--record-profile", "no/such.json", "shapes.rb", cwd=folder), "no/such.json")
    assert_refused(pyrope("build", "--profile", "seen.json", "-o", "seen.json", "shapes.rb", cwd=folder), "seen.json")
    assert_refused(pyrope("build", "--profile", "absent.json", "shapes.rb", cwd=folder), "absent.json")


def test_a_program_that_fails_still_leaves_its_profile(tmp_path):
    latin = 'eval("def caf\\xe9 = 1; 2000.times { caf\\xe9 }".force_encoding("ISO-8859-1"))'
    (tmp_path / "shapes.rb").write_text(f'Dir.chdir("/")\n{latin}\nraise "no"\n')
    assert_refused(pyrope("run", "--record-profile", "seen.json", "shapes.rb", cwd=tmp_path), "no (RuntimeError)")
    assert listing(tmp_path)[1] == ""


def test_explain_shows_hot_lines_and_evaluated_source(folder):
    report = text(pyrope("explain", "--profile", "seen.json", "shapes.rb", cwd=folder).stdout)
    assert "def area = @size * @size * SCALE" in report
    assert "ran 5,000 times" in report


def test_explain_shows_where_a_binary_exited(tmp_path):
    (tmp_path / "grow.rb").write_text("def square(x) = x * x\np (1..400).sum { square(it > 300 ? it << 40 : it) }\n")
    execute(build(tmp_path / "grow.rb", tmp_path), cwd=tmp_path, PYROPE_RECORD_PROFILE="seen.json")
    report = text(pyrope("explain", "--profile", "seen.json", "grow.rb", cwd=tmp_path).stdout)
    assert "native code left for the VM here" in report


def test_training_builds_what_a_recorded_profile_does(folder):
    result = pyrope("build", "--train", "", "--dump=ssa", "shapes.rb", cwd=folder)
    assert (text(result.stdout), text(result.stderr)) == (listing(folder)[0], FIRST_LINE)


def test_each_training_run_has_its_own_arguments_and_the_load_path(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/shout.rb").write_text("def shout(words) = p(words)\n")
    (tmp_path / "app.rb").write_text('require "shout"\nshout(ARGV)\nexit ARGV.size\n')
    result = pyrope("build", "-Ilib", "--train", "", "--train=-e 'a b' $HOME;", "app.rb", cwd=tmp_path)
    warning = "pyrope: warning: the training run `app.rb -e 'a b' '$HOME;'` ended with status 3\n"
    assert (result.returncode, text(result.stderr)) == (0, '[]\n["-e", "a b", "$HOME;"]\n' + warning)
    assert_prints(execute(tmp_path / "app", cwd=tmp_path), "[]\n")


@pytest.mark.parametrize(
    ("source", "flags", "message"),
    [
        ("exit!(4)", ["--train", ""], "ended with status 4 and left no profile"),
        ('File.write("ran", "")', ["--train", "", "--train", "'a"], "no closing quotation"),
        ('File.write("ran", "")', ["--train", "", "-O0"], "nothing to train"),
        ('File.write("ran", "")', ["--train", "", "-o", "app.rb"], "cannot write app.rb"),
    ],
)
def test_training_is_refused(tmp_path, source, flags, message):
    (tmp_path / "app.rb").write_text(source)
    assert_refused(pyrope("build", *flags, "app.rb", cwd=tmp_path), message)
    assert [path.name for path in tmp_path.iterdir()] == ["app.rb"]


def test_a_trained_binary_holds_no_folder_of_the_builder_and_no_gemfile(tmp_path):
    project = tmp_path / "private-folder"
    project.mkdir()
    (project / "Gemfile").write_text('TOKEN = "secret-token"\n')
    (project / "version.rb").write_text("VERSION = 1\n")
    (project / "app.rb").write_text(
        'require_relative "version" if ARGV[0]\n'
        'eval("def twice(n) = 2 * n", nil, File.expand_path(__FILE__))\n'
        "p 1000.times.sum { twice(it) }\n"
    )
    result = pyrope("build", "--train", "", "app.rb", cwd=project)
    assert (result.returncode, text(result.stderr)) == (0, "999000\n")
    binary = (project / "app").read_bytes()
    assert [each for each in (b"private-folder", b"secret-token", bytes(artifacts.LIBRARY)) if each in binary] == []
    assert_prints(execute(project / "app", cwd=project, PYROPE_RECORD_PROFILE="left.json"), "999000\n")
    left = json.loads((project / "left.json").read_text())
    assert all(
        code.get("calls", 0) < 50 for unit in left["units"] for code in unit["codes"] if code["key"][0] == "twice"
    )


def test_evaluated_text_that_names_a_library_is_native_and_holds_no_folder(tmp_path):
    (tmp_path / "app.rb").write_text(
        'require "forwardable"\n'
        "class Idle\n  extend Forwardable\n  def_delegator :@items, :size\nend\n"
        "class Stack\n  extend Forwardable\n  def_delegator :@items, :size\n  def initialize = @items = [1, 2]\nend\n"
        "stack = Stack.new\np 1000.times.sum { stack.size }\n"
    )
    assert pyrope("build", "--train", "", "app.rb", cwd=tmp_path).returncode == 0
    assert bytes(artifacts.LIBRARY) not in (tmp_path / "app").read_bytes()
    result = execute(tmp_path / "app", cwd=tmp_path, PYROPE_STATS="1")
    assert text(result.stdout) == "2000\n"
    assert " 0 functions refused" in text(result.stderr)
