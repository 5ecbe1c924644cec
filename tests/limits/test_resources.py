"""Running out of what the system gives: each case raises a Ruby exception, or ends as CRuby does."""

from pathlib import Path

import pytest

from pyrope.toolchain import layout
from tests.support import assert_matches_recorded, build, execute

HERE = Path(__file__).parent
MEMORY_LIMIT = 300 << 20

in_each_tier = pytest.mark.parametrize("tier", ["run", "built"])


def command_for(program: Path, tier: str, folder: Path) -> list[Path]:
    return [layout.INTERPRETER, program] if tier == "run" else [build(program, folder)]


@in_each_tier
def test_memory(tier: str, tmp_path: Path) -> None:
    program = HERE / "memory.rb"
    result = execute("prlimit", f"--as={MEMORY_LIMIT}", *command_for(program, tier, tmp_path), cwd=tmp_path)
    assert_matches_recorded(result, program)
