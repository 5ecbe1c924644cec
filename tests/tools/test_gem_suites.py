import os
import sys
import tempfile
from pathlib import Path

from tests.support import CHECKOUT, execute, needs_cruby, text

SUITE = """
require "minitest"

class SampleTest < Minitest::Test
  def test_both_pass = assert(true)
  def test_both_fail = assert(false)
  def test_crashes_here = assert(!defined?(PYROPE_VERSION) || exit!(1))
  def test_fails_here = assert(!defined?(PYROPE_VERSION))
  def test_names_a_host = assert("https://example.org")
  def test_passes_after_the_crash = assert(true)
end
"""


@needs_cruby
def test_prints_what_only_cruby_passes(tmp_path: Path) -> None:
    # Under root the suite runs as `nobody`, who cannot enter `tmp_path`.
    with tempfile.TemporaryDirectory() as folder:
        gem = Path(folder, "sample")
        (gem / "test").mkdir(parents=True)
        (gem / "test/test_sample.rb").write_text(SUITE)
        os.chmod(folder, 0o755)
        command = ["-m", "tools.conformance.gems", "--framework", "minitest", gem, "test/*.rb"]
        result = execute(sys.executable, *command, cwd=CHECKOUT, XDG_CACHE_HOME=str(tmp_path))
    assert text(result.stdout).splitlines() == [
        "CRuby passes 4 of 5",
        "SampleTest#test_crashes_here",
        "SampleTest#test_fails_here",
        "sample: 2 / 4 (50.0%)",
    ]
