"""Which of a gem's code a build with no profile compiles, and that its guesses cannot change a result."""

import re
from pathlib import Path

import pytest

from tests.support import assert_prints, execute, pyrope, text

FILES = {
    "specifications/meter-1.0.gemspec": 'Gem::Specification.new { it.name = "meter"; it.version = "1.0" }\n',
    "gems/meter-1.0/lib/meter.rb": f"""
        module Meter
          PADDING = {"x" * 70_000!r}
          autoload :Gauge, File.join(__dir__, "meter", "gauge".dup)
          def self.total(rows) = rows.each.sum {{ |row| Gauge.new.read(row) }}
          def self.blend(low, high) = (low * 3 + high * 5) / 8 - (high - low) / 2
          def self.migrate(rows) = rows.map {{ |row| row + 1 }}
        end
    """,
    "gems/meter-1.0/lib/meter/gauge.rb": """
        class Meter::Gauge
          def read(row) = row ? Meter.blend(row, row * 2) : raise(complaint(row))
          private def complaint(row) = "no reading in #{row.inspect}".squeeze(" ")
        end
    """,
    "app.rb": """
        require "meter"
        3.times { p Meter.total([1, 20, 2.5, 2**70]), Meter.total([1r / 3, 2i]) }
        begin
          Meter.total(["text"])
        rescue TypeError, NoMethodError => error
          p error.class
        end
    """,
}
EXPECTED = "1.3281655733070877e+21\n((3/8)+(9/4)*i)\n" * 3 + "NoMethodError\n"


@pytest.fixture
def folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    monkeypatch.setenv("GEM_HOME", str(tmp_path))
    for name, content in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    return tmp_path


def test_it_follows_calls_into_autoloaded_files_and_leaves_out_the_rest(folder: Path) -> None:
    listing = text(pyrope("build", "--dump=ssa", "app.rb", cwd=folder).stdout)
    compiled = " ".join(re.findall(r"^function .*", listing, re.MULTILINE))
    assert [name for name in ("total", "read", "migrate") if name in compiled] == ["total", "read"]


def test_operands_of_other_classes_than_guessed_give_the_right_results(folder: Path) -> None:
    assert pyrope("build", "app.rb", cwd=folder).returncode == 0
    assert_prints(execute(folder / "app", cwd=folder), EXPECTED)


def test_explain_reports_on_the_application_alone_and_shows_no_counts(folder: Path) -> None:
    result = pyrope("explain", "app.rb", cwd=folder)
    report = text(result.stdout)
    assert (result.returncode, "app.rb" in report, "gauge.rb" in report, "%" in report) == (0, True, False, False)
