"""A program with large libraries, whose native code is divided into modules."""

import fcntl
import shlex
from pathlib import Path

import pytest

from pyrope.abi import artifacts
from pyrope.toolchain import c_compiler
from tests.support import assert_prints, execute, pyrope, text

STEPS = 60
LIBRARY = "\n".join(
    [
        f"module Scales\n  PADDING = {'x' * 110_000!r}",
        *(
            f"  def self.step_{n}(sum, item) = sum.odd? ? (sum * 3 + item.weight) % 1009 : sum / 2 + {n}"
            for n in range(STEPS)
        ),
        "  def self.weigh(item, count)\n    sum = 0\n    while (count -= 1) >= 0",
        *(f"      sum = step_{n}(sum + count, item)" for n in range(STEPS)),
        "    end\n    sum\n  end\nend\n",
    ]
)
APP = """require "scales"
class Parcel
  def weight = 5
end
p Scales.weigh(Parcel.new, 200)
"""
SPECIFICATION = 'Gem::Specification.new { |gem| gem.name = "scales"; gem.version = "1.0"; gem.summary = "" }\n'
GEM = "gems/scales-1.0/lib"


@pytest.fixture
def folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    monkeypatch.setenv("GEM_HOME", str(tmp_path))
    (tmp_path / "specifications").mkdir()
    (tmp_path / "specifications/scales-1.0.gemspec").write_text(SPECIFICATION)
    (tmp_path / GEM).mkdir(parents=True)
    (tmp_path / GEM / "scales.rb").write_text(LIBRARY)
    (tmp_path / "app.rb").write_text(APP)
    return tmp_path


def on_the_vm(folder: Path) -> str:
    return text(execute(artifacts.INTERPRETER, "--disable-jit", "app.rb", cwd=folder).stdout)


def compiles_libraries(folder: Path, source: str) -> bool:
    """Builds it, and checks what the binary prints."""
    (folder / "app.rb").write_text(source)
    log = folder / "log"
    log.write_text("")
    logging = shlex.join(["sh", "-c", 'echo "$@" >> "$0"; exec "$@" -O0', str(log), *c_compiler.command()])
    result = pyrope("build", "app.rb", cwd=folder, CC=logging, XDG_CACHE_HOME=str(folder / "cache"))
    assert ("--train" in text(result.stderr), text(result.stderr).count("\n")) == (True, 1)
    assert_prints(execute(folder / "app", cwd=folder), on_the_vm(folder))
    return "libraries_native_" in log.read_text()


def test_the_libraries_are_compiled_again_only_if_an_edit_concerns_them(folder: Path) -> None:
    assert compiles_libraries(folder, APP)
    assert not compiles_libraries(folder, APP.replace("5", "7") + "3.times { |number| p :more, number }\n")
    assert compiles_libraries(folder, APP.replace("class", "def Scales.step_3(sum, _) = sum + 1\nclass"))
    (folder / GEM / "scales.rb").write_text(LIBRARY.replace("1009", "1013"))
    assert compiles_libraries(folder, APP)


def run(folder: Path, stress: str = "") -> list[str]:
    """Gives the modules that the cache lists afterwards."""
    settings = {"PYROPE_DISABLE_JIT": "0", "XDG_CACHE_HOME": str(folder / "cache"), "PYROPE_STATS": "1"}
    result = execute(artifacts.INTERPRETER, "-I", GEM, "app.rb", cwd=folder, PYROPE_STRESS=stress, **settings)
    assert_prints(result, on_the_vm(folder))
    assert "libraries of native code loaded" in text(result.stderr)
    native = folder / "cache/pyrope/native"
    for place in native.glob("?.lock"):
        with place.open() as file:
            fcntl.flock(file, fcntl.LOCK_EX)
    return sorted(each.name for each in native.glob("*.so"))


def test_run_loads_drafts_and_keeps_them_after_an_edit(folder: Path) -> None:
    modules = run(folder, stress="tiers=60")
    assert len(modules) > 1
    assert all("draft" in name for name in modules)
    (folder / "app.rb").write_text(APP.replace("5", "6").replace("200", "2"))
    run(folder)
