"""Source as editors save it, in a folder with spaces and accents, and under the C locale."""

from pathlib import Path

import pytest

from tests.support import assert_prints, build, execute, interpret

SOURCE = 'text = <<~A\n  é\nA\nsum = 1 + \\\n  2\np text.encode("UTF-8").bytes, sum, ARGV.size'
VARIANTS = {
    "no final newline": SOURCE.encode(),
    "mark and crlf": SOURCE.replace("\n", "\r\n").encode("utf-8-sig"),
    "déjà vu": f"# -*- coding: iso-8859-1 -*-\n{SOURCE}\n".encode("latin-1"),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_variant(tmp_path: Path, name: str) -> None:
    program = tmp_path / "mes café" / f"{name}.rb"
    program.parent.mkdir()
    program.write_bytes(VARIANTS[name])
    expected = "[195, 169, 10]\n3\n0\n"
    assert_prints(interpret(program, LC_ALL="C"), expected)
    assert_prints(execute(build(program, tmp_path, "-O0"), cwd=tmp_path, LC_ALL="C"), expected)
