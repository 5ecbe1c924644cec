"""The benchmark harness gives no figure for a program that is wrong."""

import json
import sys
from pathlib import Path

from tests.support import CHECKOUT, execute, text


def test_checks_output_and_status(tmp_path: Path) -> None:
    for name, source in {"right": "puts 1", "wrong": "puts 2", "failing": "puts 1; exit 3"}.items():
        (tmp_path / f"{name}.rb").write_text(source)
        (tmp_path / f"{name}.out").write_text("1\n")
    figures = tmp_path / "figures.json"
    result = execute(sys.executable, "-m", "tools.benchmark", "-e", "vm", "--json", figures, tmp_path, cwd=CHECKOUT)
    failures = {Path(name).stem: row["vm"]["failure"] for name, row in json.loads(figures.read_bytes()).items()}
    assert failures == {"right": None, "wrong": "wrong output", "failing": "status 3"}
    assert "(1 of 3)" in text(result.stdout)
    assert result.returncode == 1
