"""A binary that is trained on a run stays in native code for that same run, also inside a gem."""

import json
from pathlib import Path

import pytest

from tests.support import assert_prints, execute, pyrope, text

LAYERS = 12
FILES = {
    "specifications/relay-1.0.gemspec": 'Gem::Specification.new { it.name = "relay"; it.version = "1.0" }\n',
    "gems/relay-1.0/lib/relay.rb": "\n".join(
        [
            f"module Relay\n  PADDING = {'x' * 110_000!r}",
            "  EXTRAS = File.expand_path('../extras', __dir__)",
            "  Layer = Struct.new(:inner)",
            *(
                f"  class Layer{n} < Layer\n    def call(row) = inner.call(row) + (row[{n}] ? row.size : {n})\n  end"
                for n in range(LAYERS)
            ),
            """
  class Last
    def call(row) = row.count { it != nil } + row.count { it == row[1] } + names.size
    def names = __method__.to_s
  end
end""",
        ]
    ),
    "gems/relay-1.0/extras/report.rb": 'require "shellwords"\ndef report(sum) = puts(["total is", sum].shelljoin)\n',
    "app.rb": f"""
        require "relay"
        require File.join(Relay::EXTRAS, ENV.fetch("PART", "report"))
        TOP = self
        def top = TOP
        stack = {LAYERS}.times.inject(Relay::Last.new) {{ |inner, n| Relay.const_get("Layer#{{n}}").new(inner) }}
        rows = Marshal.load(Marshal.dump([["a", nil, "b"], [1, nil, 2], [nil, 2, 2]]))
        report(3000.times.sum {{ |turn| top.nil? ? 0 : stack.call(rows[turn % 3]) }})
    """,
}
EXPECTED = "total\\ is 234000\n"


def test_little_is_left_to_the_vm(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("GEM_HOME", str(tmp_path))
    for name, content in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    result = pyrope("build", "--train", "", "app.rb", cwd=tmp_path)
    assert result.returncode == 0, text(result.stderr)
    assert_prints(execute(tmp_path / "app", cwd=tmp_path, PYROPE_RECORD_PROFILE="left.json"), EXPECTED)
    units = json.loads((tmp_path / "left.json").read_text())["units"]
    sites = [site for unit in units for code in unit["codes"] for site in code.get("sites", [])]
    assert [site["key"] for site in sites if max(site["runs"], site["exits"]) >= 1000] == []
