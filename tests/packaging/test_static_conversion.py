"""A static binary has every converter, and so loads nothing from the system to convert text."""

from pathlib import Path

from tests.support import assert_prints, execute, pyrope

PROGRAM = 'p %w[GB18030 Big5 EUC-KR ISO-2022-JP].map { "漢".encode(it).unpack1("H*") }'


def test_a_static_binary_converts_everything(tmp_path: Path) -> None:
    (tmp_path / "convert.rb").write_text(PROGRAM, "utf-8")
    assert_prints(pyrope("build", "--static", "convert.rb", cwd=tmp_path), "")
    result = execute(tmp_path / "convert", cwd=tmp_path)
    assert_prints(result, '["9d68", "ba7e", "f9d3", "1b244234411b2842"]\n')
    assert b"iconv_open" not in (tmp_path / "convert").read_bytes()
