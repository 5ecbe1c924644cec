"""`--static` links the OpenSSL functions that lib/ names, callbacks included."""

from pathlib import Path

from tests.support import assert_prints, execute, pyrope

PROGRAM = Path(__file__).parents[1] / "ruby/openssl/tls_callbacks.rb"


def test_static_binary_speaks_tls(tmp_path: Path) -> None:
    assert_prints(pyrope("build", "--static", "-O0", PROGRAM, "-o", "tls", cwd=tmp_path), "")
    assert_prints(execute(tmp_path / "tls", cwd=tmp_path), PROGRAM.with_suffix(".out").read_text())
